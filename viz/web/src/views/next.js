// The uncovered entry points that lead to most.

import { address, register } from "../address.js";
import { stored, suggestions } from "../data.js";
import { h } from "../dom.js";
import { endpointInService, flagTag, serviceLink, signature, sourceLink } from "../names.js";
import { bar, empty, facts, heading, shortList } from "../parts.js";
import { table } from "../table.js";
import { counted, grouped, percent } from "../words.js";

register({
  id: "next",
  title: "Test next",
  render: () => [
    heading(
      "What to test next",
      "Uncovered endpoints that no other service calls, ranked by the uncovered endpoints that their declared calls lead to. " +
        "A gain is an upper bound: a call may sit in a branch that a test does not take, and gains overlap.",
    ),
    h("div", { class: "card" }, suggestions.length > 0 ? ranking() : nothing()),
  ],
});

function ranking() {
  const { covered, total } = stored.suite;
  const best = suggestions[0].reaches.length + 1;
  return table({
    label: "What to test next",
    rows: suggestions,
    page: 25,
    unfold: {
      name: "open",
      key: ({ endpoint }) => endpoint.key,
      atFirst: ({ reaches }, index) => index === 0 && reaches.length > 0,
      render: ({ endpoint, reaches }) =>
        facts([
          [
            "Could add",
            `${counted(reaches.length + 1, "endpoint")}, for a coverage of ${percent({ covered: covered + reaches.length + 1, total })}.`,
          ],
          [
            "Leads to",
            shortList(reaches, endpointInService) ??
              "No other uncovered endpoint, by the calls that the sources declare.",
          ],
          ["Service", serviceLink(endpoint.service)],
          ["Source", sourceLink(endpoint, true)],
        ]),
    },
    columns: [
      { title: "Entry point", cell: ({ endpoint }) => [signature(endpoint), flagTag(endpoint)] },
      { title: "Service", look: "minor", cell: ({ endpoint }) => serviceLink(endpoint.service) },
      {
        title: "Gain",
        look: "chart",
        cell: ({ reaches }) =>
          h(
            "span",
            { class: "gauge" },
            h("b", {}, `+${grouped(reaches.length + 1)}`),
            bar({ covered: reaches.length + 1 }, best),
          ),
      },
    ],
  });
}

function nothing() {
  const left = stored.suite.total - stored.suite.covered;
  if (left === 0) return empty("Nothing is left", "Every endpoint that counts is covered.");
  const link = h("a", { href: address("services") }, `See ${counted(left, "uncovered endpoint")}`);
  return empty("No uncovered entry point", link);
}
