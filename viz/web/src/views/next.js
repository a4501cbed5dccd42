// The tests that would add most, and those that would cost least.

import { address, register } from "../address.js";
import { searched } from "../controls.js";
import { cheapGains, stored, suggestions } from "../data.js";
import { h } from "../dom.js";
import { endpointDetail, firstPage } from "../endpoint.js";
import { endpointInService, signature, sourceLink, testLink } from "../names.js";
import { aside, empty, heading, meter, muted, shortList } from "../parts.js";
import { tableCard } from "../table.js";
import { counted, grouped, percent } from "../words.js";

register({
  id: "next",
  group: "Gaps",
  title: "Test next",
  render: () => [
    heading(
      "What to test next",
      "One test often covers several endpoints, since services call each other. A gain is the most that a test could add: it may not take every branch, and gains overlap.",
    ),
    cutNote(),
    suggestions.length + cheapGains.length === 0
      ? h("div", { class: "card" }, nothingLeft())
      : searched("Search service, path or test", () => [repeats(), ...newTests()]),
  ],
});

function repeats() {
  return tableCard({
    title: "Repeat a test on other data",
    lead: "These are the cheapest gains. A covered handler calls each endpoint, probably in a branch that no test has taken.",
    rows: cheapGains,
    page: 5,
    about: ({ endpoint, behind, test }) => [endpoint, behind, test?.name ?? null],
    columns: [
      { title: "Not covered", cell: ({ endpoint }) => endpointInService(endpoint) },
      { title: "Called by", cell: ({ behind }) => endpointInService(behind) },
      { title: "Test to repeat", cell: ({ test }) => (test ? testLink(test) : muted("unknown")) },
    ],
  });
}

function newTests() {
  const lead = "The endpoints that no test reaches, by how many others they lead to.";
  if (!stored.frontEnd) return [ranking("Write a new test", lead, suggestions)];
  return [
    ranking(
      "Write a browser test",
      "The front end requests these endpoints, and no test has made it do so.",
      suggestions.filter(({ endpoint }) => endpoint.fromUi),
    ),
    ranking(
      "Write an API test",
      "No page or script leads to these endpoints. Those that nothing else uses can be removed.",
      suggestions.filter(({ endpoint }) => !endpoint.fromUi),
    ),
  ];
}

/**
 * @param {string} title
 * @param {string} lead
 * @param {typeof suggestions} rows
 */
function ranking(title, lead, rows) {
  const { covered, total } = stored.suite;
  const best = Math.max(...suggestions.map(({ reaches }) => reaches.length + 1));
  return tableCard({
    title,
    lead,
    rows,
    page: 15,
    about: ({ endpoint }) => [endpoint, firstPage(endpoint)],
    unfold: {
      key: ({ endpoint }) => endpoint.key,
      render({ endpoint, reaches }) {
        const gain = reaches.length + 1;
        const coverage = percent({ covered: covered + gain, total });
        return endpointDetail(endpoint, [
          ["Could add", `${counted(gain, "endpoint")}, for a coverage of ${coverage}.`],
          ["Leads to", shortList(`${endpoint.key} gains`, reaches, endpointInService)],
        ]);
      },
    },
    columns: [
      {
        title: "Endpoint",
        cell: ({ endpoint }) => [signature(endpoint), " ", aside(endpoint.service.name)],
      },
      rows.some(({ endpoint }) => firstPage(endpoint)) && {
        title: "Page or script",
        look: "source",
        cell: ({ endpoint }) => sourceLink(firstPage(endpoint) ?? { file: null, line: null }),
      },
      {
        title: "Gain",
        look: "chart",
        cell: ({ reaches: { length } }) =>
          meter(`+${grouped(length + 1)}`, { covered: length + 1 }, best),
      },
    ],
  });
}

function cutNote() {
  return (
    stored.nextLeftOut > 0 &&
    h(
      "p",
      { class: "note" },
      `These are the best ${grouped(suggestions.length)} new tests, of ${grouped(suggestions.length + stored.nextLeftOut)}. `,
      allGaps(),
    )
  );
}

function allGaps() {
  return h(
    "a",
    { href: address("services", { state: "uncovered" }) },
    "See every endpoint that is not covered",
  );
}

function nothingLeft() {
  return stored.suite.total === stored.suite.covered
    ? empty("Nothing is left", "Every endpoint is covered.")
    : empty("Only other services call the endpoints that are left", allGaps());
}
