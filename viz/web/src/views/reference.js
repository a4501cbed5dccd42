// The suite against the reference: what production or a random driver reaches.

import { register } from "../address.js";
import { searched } from "../controls.js";
import { endpoints, stored } from "../data.js";
import { h } from "../dom.js";
import { endpointInService } from "../names.js";
import { breakable, card, figure, gauge, heading, meter } from "../parts.js";
import { matching } from "../search.js";
import { mainTable, table, tableCard } from "../table.js";
import { counted, fraction, grouped } from "../words.js";

const { reference } = stored.depth;
/** With more columns than this, their figures would overlap. */
const MOST_LABELLED = 12;

register({
  id: "reference",
  group: "Gaps",
  title: "Real traffic",
  available: reference !== null,
  render: () => [
    heading("Compared with real traffic", [
      "The traces that you gave as ",
      h("code", {}, "--reference"),
      ", from production or a random driver, show which endpoints are really in use.",
    ]),
    reference &&
      searched("Search service, path or file", () => [
        figures(reference),
        gaps(reference),
        runs(reference),
      ]),
  ],
});

/** @param {Reference} reference */
function figures({ bound, reached, traffic }) {
  const rows = [
    { name: "Endpoints that real traffic reaches", ratio: bound },
    { name: "Of those, the ones that tests cover", ratio: reached },
    { name: "Real requests that go to covered endpoints", ratio: traffic },
  ];
  return mainTable({
    label: "Figures",
    rows: matching(rows, ({ name }) => [name]),
    columns: [
      { title: "Figure", cell: ({ name }) => name },
      { title: "Count", look: "number", cell: ({ ratio }) => fraction(ratio) },
      { title: "Share", look: "chart", cell: ({ ratio }) => gauge(ratio) },
    ],
  });
}

/** @param {Reference} reference */
function gaps({ gaps }) {
  return tableCard({
    title: "Busiest gaps",
    lead: "Real traffic reaches these endpoints, and no test does.",
    rows: gaps.map(([position, hits]) => ({ endpoint: endpoints[position], hits })),
    about: ({ endpoint }) => [endpoint],
    columns: [
      { title: "Endpoint", cell: ({ endpoint }) => endpointInService(endpoint) },
      {
        title: "Requests",
        look: "chart",
        cell: ({ hits }) => meter(grouped(hits), { uncovered: hits }, gaps[0][1]),
      },
    ],
  });
}

/** @param {Reference} reference */
function runs({ runs }) {
  const steps = runs.map((run, index) => ({
    ...run,
    number: index + 1,
    added: run.so_far - (runs[index - 1]?.so_far ?? 0),
  }));
  const rows = matching(steps, ({ name }) => [name]);
  if (rows.length === 0) return null;
  const idle = steps.length - 1 - steps.findLastIndex(({ added }) => added > 0);
  const lead =
    idle > 0
      ? `Probably not: the last ${idle === 1 ? "recording" : counted(idle, "recording")} reached no new endpoint.`
      : "It may: the last recording still reached new endpoints.";
  const columns = steps.map(({ number, so_far, added }) => {
    const title = `After recording ${number}: ${counted(so_far, "endpoint")}`;
    const column = h("span", { title }, h("i", { class: "new" }), h("i", { class: "earlier" }));
    column.style.height = `${(100 * so_far) / Math.max(1, runs.at(-1)?.so_far ?? 0)}%`;
    column.style.gridTemplateRows = `${added}fr ${so_far - added}fr`;
    if (steps.length <= MOST_LABELLED)
      column.append(h("b", {}, grouped(so_far)), h("small", {}, String(number)));
    return column;
  });
  // The key shows the colours and does not name them, since they differ between the schemes.
  const key = h(
    "div",
    { class: "heat-foot" },
    h("span", { class: "shades" }, h("i", { class: "new" }), "New endpoints"),
    h("span", { class: "shades" }, h("i", { class: "earlier" }), "Reached before"),
  );
  return card(
    { title: "Would more traffic reach more endpoints?", lead },
    steps.length > 1 &&
      h("div", { "aria-hidden": "true" }, h("div", { class: "plot" }, columns), key),
    table({
      label: "Recordings",
      rows,
      page: 8,
      columns: [
        { title: "Recording", cell: ({ number, name }) => [`${number}. `, breakable(name)] },
        { title: "Endpoints", look: "number", cell: ({ reached }) => figure(reached) },
        { title: "New", look: "number", cell: ({ added }) => figure(added) },
        { title: "So far", look: "number", cell: ({ so_far }) => figure(so_far) },
      ],
    }),
  );
}
