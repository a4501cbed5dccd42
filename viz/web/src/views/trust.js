// Everything that the figure leaves out, assumes or is unsure of.

import { register } from "../address.js";
import { searched } from "../controls.js";
import { rowsOf, stored } from "../data.js";
import { h } from "../dom.js";
import {
  ambiguousEndpoints,
  doubts,
  silentServices,
  silentTests,
  untaggedEndpoints,
} from "../doubts.js";
import {
  ENDPOINT_COLUMNS,
  endpointInService,
  serviceLink,
  signature,
  sourceLink,
  testLink,
} from "../names.js";
import { aside, breakable, card, gauge, heading, muted, tag } from "../parts.js";
import { matching } from "../search.js";
import { table, tableCard } from "../table.js";
import { counted, grouped } from "../words.js";

register({
  id: "trust",
  group: "Trust",
  title: "Trust",
  render: () => [
    heading(
      "How far to trust the figure",
      "Everything that it leaves out or assumes, and what you can do about each.",
    ),
    searched("Search service, path or file", () => [
      findings("Warnings", stored.warnings, "doubt"),
      ...sections(),
      spans(),
      findings("Notices", stored.notices, "plain"),
      checkedAndClear(),
    ]),
  ],
});

/**
 * @param {string} title
 * @param {Finding[]} all
 * @param {"doubt" | "plain"} tone
 */
function findings(title, all, tone) {
  const list = matching(all, ({ code, message }) => [code, message]);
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

/**
 * Why spans were set aside, and the next step where there is one.
 * @param {string} slug
 */
function reasonInWords(slug) {
  const { meaning, advice } = stored.reasons[slug] ?? {};
  const sentence = meaning && meaning[0].toUpperCase() + meaning.slice(1);
  return h("div", {}, sentence, " ", aside(slug), advice && h("p", { class: "muted" }, advice));
}

function spans() {
  const { read, hits } = stored.spans;
  const setAside = rowsOf(stored.setAside).sort((a, b) => b.count - a.count);
  const rows = matching([{ reason: "", count: hits }, ...setAside], ({ reason }) => [reason]);
  return (
    rows.length > 0 &&
    card(
      {
        title: `What became of ${counted(read, "span")}`,
        lead: "A span is one step in a trace. Each is a request that reached an endpoint, or is set aside for one reason.",
      },
      table({
        label: "Spans",
        rows,
        columns: [
          {
            title: "Outcome",
            cell: ({ reason }) => (reason ? reasonInWords(reason) : "Reached an endpoint"),
          },
          { title: "Spans", look: "number", cell: ({ count }) => grouped(count) },
          {
            title: "Share",
            look: "chart",
            cell: ({ reason, count }) =>
              gauge({ covered: count, total: read }, { [reason ? "neutral" : "covered"]: count }),
          },
        ],
      }),
    )
  );
}

/** A card for each reason, so that its next step stands once, above the paths that it is for. */
function unmatchedPaths() {
  const cut = stored.unmatchedTruncated;
  const busiestFirst = rowsOf(stored.unmatched).sort((a, b) => b.hits - a.hits);
  return [...Map.groupBy(busiestFirst, ({ reason }) => reason)].map(([reason, rows]) =>
    tableCard({
      title: stored.reasons[reason]?.title ?? `Paths that were set aside as ${reason}`,
      lead: [
        stored.reasons[reason]?.advice,
        cut.length > 0 && ` More such paths than are listed went to ${cut.join(", ")}.`,
      ],
      rows,
      about: ({ service, method, path }) => [service, method, path, reason],
      columns: [
        { title: "Path", cell: (request) => [signature(request), " ", aside(request.service)] },
        { title: "Requests", look: "number", cell: ({ hits }) => grouped(hits) },
      ],
    }),
  );
}

function sections() {
  return [
    tableCard({
      title: "Services with no traces",
      lead: "Their endpoints count as not covered. If the tests do use these services, check that their tracing works, with spancov doctor.",
      rows: silentServices,
      about: ({ name }) => [name],
      columns: [
        { title: "Service", cell: serviceLink },
        { title: "Endpoints", look: "number", cell: ({ total }) => grouped(total) },
      ],
    }),
    tableCard({
      title: "Code that could not be read",
      lead: "These are the unresolved items, whose endpoints are missing from the total. List them in a file for --inventory, or exclude the file with a reason.",
      rows: stored.unresolved,
      about: (item) => [item, item.reason, item.code],
      columns: [
        { title: "Source", cell: (place) => sourceLink(place, true) },
        {
          title: "Cause",
          cell: ({ code, reason }) => [breakable(reason), " ", code && aside(code)],
        },
      ],
    }),
    ...unmatchedPaths(),
    tableCard({
      title: "Requests of overlapping tests",
      lead: "They came while several tests ran, so they count for the suite and for no single test. Have each test send its id to tell them apart.",
      rows: ambiguousEndpoints,
      about: (endpoint) => [endpoint],
      columns: [
        { title: "Endpoint", cell: endpointInService },
        {
          title: "Requests",
          look: "number",
          cell: ({ ambiguousHits, hits }) => `${grouped(ambiguousHits)} of ${grouped(hits)}`,
        },
      ],
    }),
    tableCard({
      title: "Reached only without a test id",
      lead: "These endpoints are not covered. If a test has a second client that sends no id, --count-untagged counts them.",
      rows: untaggedEndpoints,
      about: (endpoint) => [endpoint],
      columns: ENDPOINT_COLUMNS,
    }),
    tableCard({
      title: "Tests with no traces",
      lead: "They call no traced service, or their times are wrong. Check --tests-zone and --clock-offset.",
      rows: silentTests,
      about: ({ name }) => [name],
      columns: [
        { title: "Test", cell: testLink },
        { title: "Result", look: "status", cell: ({ status }) => status },
      ],
    }),
    tableCard({
      title: "Excluded endpoints",
      lead: "Your rules leave them out of every total.",
      rows: rowsOf(stored.excluded),
      about: (endpoint) => [
        endpoint,
        endpoint.service,
        endpoint.method,
        endpoint.path,
        endpoint.reason,
      ],
      columns: [
        {
          title: "Endpoint",
          cell: (endpoint) => [signature(endpoint), " ", aside(endpoint.service)],
        },
        { title: "Reason", cell: ({ reason }) => reason },
        { title: "Source", look: "source", cell: (place) => sourceLink(place) },
      ],
    }),
    tableCard({
      title: "Excluded code",
      lead: "It could not be read, and your rules accept that its endpoints are in no total.",
      rows: stored.excludedUnresolved,
      about: ({ item, rule, reason }) => [item, rule, reason],
      columns: [
        { title: "Source", cell: ({ item }) => sourceLink(item, true) },
        { title: "Rule", cell: ({ rule }) => h("code", {}, rule) },
        { title: "Reason", cell: ({ reason }) => reason },
      ],
    }),
  ];
}

function checkedAndClear() {
  const clear = doubts().filter(({ count }) => count === 0);
  const items = matching(clear, ({ title }) => [title]).map(({ title }) =>
    h("li", {}, h("span", { class: "check clear" }, title), muted("none")),
  );
  return (
    items.length > 0 && card({ title: "Checked and clear" }, h("ul", { class: "rows" }, items))
  );
}
