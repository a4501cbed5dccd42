// The calls that the sources declare: which were exercised, which are broken, and what none reaches.

import { recall, register } from "../address.js";
import { filtered, searchBox, segments } from "../controls.js";
import { endpoints, rowsOf, services, stored } from "../data.js";
import { h } from "../dom.js";
import { endpointInService, serviceLink, signature, sourceLink } from "../names.js";
import { aside, empty, figure, heading, shortList, tag } from "../parts.js";
import { table, tableCard } from "../table.js";
import { counted, grouped, matcher, percent } from "../words.js";

/** @import { Column } from "../table.js" */

const pairs = rowsOf(stored.dependencies).map((pair) => ({
  ...pair,
  from: services[pair.from],
  endpoint: endpoints[pair.endpoint],
}));
const [broken, unknown] = [stored.brokenCalls, stored.unknownCalls].map(rowsOf);

/** @type {{ value: string, label: string, holds: (pair: (typeof pairs)[number]) => boolean }[]} */
const KINDS = [
  { value: "", label: "All", holds: () => true },
  { value: "missed", label: "Not exercised", holds: ({ covered }) => !covered },
  { value: "exercised", label: "Exercised", holds: ({ covered }) => covered },
  { value: "failing", label: "Seen to fail", holds: ({ errors }) => errors > 0 },
];

/** @type {Column<OpenCall>[]} */
const OPEN_CALL = [
  {
    title: "Call",
    cell: ({ from, method, url }) => [
      url && signature({ method: method ?? "?", path: url }),
      " ",
      aside(`from ${from}`),
    ],
  },
  { title: "Cause", cell: ({ reason }) => reason },
  { title: "Source", look: "source minor", cell: (place) => sourceLink(place) },
];

register({
  id: "calls",
  title: "Calls",
  available: pairs.length + broken.length + unknown.length + stored.removalCandidates.length > 0,
  render: () => [
    heading(
      "Calls between services",
      "Each pair of a service and an endpoint that its sources call, and whether a test made that call.",
    ),
    h(
      "div",
      { class: "stack" },
      tableCard(
        "Broken calls",
        "They match no endpoint of the service that they call.",
        broken,
        OPEN_CALL,
      ),
      pairs.length > 0 && h("div", {}, filtered(controls, results)),
      tableCard(
        "Calls with no known target",
        "Their target cannot be worked out, or lies outside the system. They are in no total.",
        unknown,
        OPEN_CALL,
      ),
      tableCard(
        "Candidates for removal",
        "No declared call, gateway route or request reaches them. A client outside these sources still may.",
        stored.removalCandidates.map((position) => endpoints[position]),
        [
          { title: "Endpoint", cell: endpointInService },
          { title: "Source", look: "source minor", cell: (endpoint) => sourceLink(endpoint) },
        ],
      ),
    ),
  ],
});

/** @param {() => void} changed */
function controls(changed) {
  const options = KINDS.map((kind) => ({ ...kind, count: pairs.filter(kind.holds).length }));
  return [
    searchBox("Search caller, service or path", changed),
    segments("state", options, changed),
  ];
}

function results() {
  const matches = matcher(recall("q"));
  const { holds } = KINDS.find(({ value }) => value === recall("state")) ?? KINDS[0];
  const rows = pairs.filter(
    (pair) => holds(pair) && matches(`${pair.from.name.toLowerCase()} ${pair.endpoint.text}`),
  );
  const ratio = { covered: rows.filter(({ covered }) => covered).length, total: rows.length };
  if (rows.length === 0) {
    return {
      summary: "0 calls",
      content: empty("No call matches", h("a", { href: "#calls" }, "Clear the filters")),
    };
  }
  const content = table({
    label: "Declared calls",
    rows,
    sort: "sort",
    order: "Caller",
    page: 20,
    isMiss: ({ covered }) => !covered,
    columns: [
      {
        title: "Caller",
        look: "caller",
        cell: ({ from }) => serviceLink(from),
        by: ({ from }) => from.name,
      },
      {
        title: "Endpoint",
        by: ({ endpoint }) => endpoint.key,
        cell: ({ endpoint, errors }) => [
          ...endpointInService(endpoint),
          errors > 0 && tag(`${grouped(errors)} failed`, "bad"),
        ],
      },
      {
        title: "State",
        look: "status",
        by: ({ covered }) => Number(covered),
        cell: ({ covered }) =>
          h(
            "span",
            { class: `state ${covered ? "covered" : "uncovered"}` },
            covered ? "Exercised" : "Not exercised",
          ),
      },
      {
        title: "Hits",
        look: "number minor",
        cell: ({ hits }) => figure(hits),
        by: ({ hits }) => hits,
      },
      {
        title: "Source",
        look: "source minor",
        cell: ({ sites }) =>
          shortList(sites, ([file, line]) => sourceLink({ file: stored.files[file], line }), 1),
      },
    ],
  });
  return {
    summary: `${grouped(ratio.covered)} of ${counted(ratio.total, "call")} exercised (${percent(ratio)})`,
    content,
  };
}
