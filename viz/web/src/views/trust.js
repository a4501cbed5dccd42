// Everything that the figure leaves out, assumes or is unsure of.

import { register } from "../address.js";
import { rowsOf, stored } from "../data.js";
import { h } from "../dom.js";
import {
  ambiguousEndpoints,
  doubts,
  silentServices,
  silentTests,
  untaggedEndpoints,
} from "../doubts.js";
import { endpointInService, serviceLink, signature, sourceLink, testLink } from "../names.js";
import { aside, card, gauge, heading, muted, tag } from "../parts.js";
import { table, tableCard } from "../table.js";
import { counted, grouped } from "../words.js";

register({
  id: "trust",
  title: "Trust",
  render: () => [
    heading(
      "How far to trust it",
      "Every span and every way in is accounted for. This is what the figure leaves out or assumes.",
    ),
    h(
      "div",
      { class: "stack" },
      findings("Warnings", stored.warnings, "doubt"),
      spans(),
      sections(),
      findings("Notices", stored.notices, "plain"),
      clear(),
    ),
  ],
});

/**
 * @param {string} title
 * @param {Finding[]} list
 * @param {"doubt" | "plain"} tone
 */
function findings(title, list, tone) {
  const items = list.map(({ code, direction, message, help }) =>
    h(
      "li",
      {},
      h(
        "div",
        { class: "finding" },
        tag(code, tone),
        direction && h("b", {}, ` The figure ${direction}.`),
        h("p", {}, message),
        help && h("pre", {}, help),
      ),
    ),
  );
  return (
    list.length > 0 &&
    card({ title: `${title} (${list.length})` }, h("ul", { class: "rows" }, items))
  );
}

function spans() {
  const { read, hits } = stored.spans;
  const setAside = rowsOf(stored.setAside).sort((a, b) => b.count - a.count);
  const rows = [
    { reason: "hit", meaning: "a request that reached an endpoint", count: hits },
    ...setAside,
  ];
  return card(
    {
      title: `What became of ${counted(read, "span")}`,
      lead: "Each is a hit, or is set aside for one reason.",
    },
    table({
      label: "Spans",
      rows,
      columns: [
        { title: "Outcome", cell: ({ reason }) => h("code", {}, reason) },
        { title: "Meaning", look: "minor", cell: ({ meaning }) => muted(meaning) },
        { title: "Spans", look: "number", cell: ({ count }) => grouped(count) },
        {
          title: "Share",
          look: "chart",
          cell: (row) =>
            gauge(
              { covered: row.count, total: read },
              { [row === rows[0] ? "covered" : "neutral"]: row.count },
            ),
        },
      ],
    }),
  );
}

function sections() {
  const cut = stored.unmatchedTruncated;
  return [
    tableCard(
      "Services with no traces",
      "Nothing called them, or their agents do not report. Their endpoints count as uncovered.",
      silentServices,
      [
        { title: "Service", cell: serviceLink },
        { title: "Endpoints", look: "number", cell: ({ total }) => grouped(total) },
      ],
    ),
    tableCard(
      "Unresolved items",
      "Their endpoints are missing from the total.",
      stored.unresolved,
      [
        { title: "Source", cell: (place) => sourceLink(place, true) },
        { title: "Cause", cell: ({ code, reason }) => [reason, " ", code && tag(code)] },
      ],
    ),
    tableCard(
      "Paths that fit no endpoint",
      `Many of them point to a wrong name or base path.${cut.length > 0 ? ` There were more than are listed in ${cut.join(", ")}.` : ""}`,
      rowsOf(stored.unmatched).sort((a, b) => b.hits - a.hits),
      [
        { title: "Request", cell: (request) => [signature(request), " ", aside(request.service)] },
        { title: "Reason", look: "minor", cell: ({ reason }) => tag(reason) },
        { title: "Requests", look: "number", cell: ({ hits }) => grouped(hits) },
      ],
    ),
    tableCard(
      "Endpoints with ambiguous hits",
      "Such a hit counts for the suite, but for none of the tests that may have made it.",
      ambiguousEndpoints,
      [
        { title: "Endpoint", cell: endpointInService },
        {
          title: "Ambiguous",
          look: "number",
          cell: ({ ambiguousHits, hits }) => `${grouped(ambiguousHits)} of ${grouped(hits)}`,
        },
      ],
    ),
    tableCard(
      "Reached only by untagged requests",
      "They are uncovered. If a test has a second client that sends no id, --count-untagged counts them.",
      untaggedEndpoints,
      [{ title: "Endpoint", cell: endpointInService }],
    ),
    tableCard(
      "Tests with no span",
      "They call no traced service, or their times are wrong.",
      silentTests,
      [
        { title: "Test", cell: testLink },
        { title: "Result", look: "status", cell: ({ status }) => status },
      ],
    ),
    tableCard("Excluded endpoints", "They are in no total.", rowsOf(stored.excluded), [
      {
        title: "Endpoint",
        cell: (endpoint) => [signature(endpoint), " ", aside(endpoint.service)],
      },
      { title: "Reason", cell: ({ reason }) => reason },
      { title: "Source", look: "source minor", cell: (place) => sourceLink(place) },
    ]),
    tableCard(
      "Unresolved and excluded",
      "A rule accepts that their endpoints are in no total.",
      stored.excludedUnresolved,
      [
        { title: "Source", cell: ({ item }) => sourceLink(item, true) },
        { title: "Rule", cell: ({ rule }) => h("code", {}, rule) },
        { title: "Reason", cell: ({ reason }) => reason },
      ],
    ),
  ];
}

function clear() {
  const items = doubts()
    .filter(({ count }) => count === 0)
    .map(({ title }) => h("li", {}, h("span", { class: "check clear" }, title), muted("none")));
  return (
    items.length > 0 && card({ title: "Checked and clear" }, h("ul", { class: "rows" }, items))
  );
}
