// The suite against what production or a random driver reaches.

import { register } from "../address.js";
import { endpoints, stored } from "../data.js";
import { h } from "../dom.js";
import { endpointInService } from "../names.js";
import { bar, card, figure, gauge, heading } from "../parts.js";
import { table, tableCard } from "../table.js";
import { counted, fraction, grouped } from "../words.js";

const { reference } = stored.depth;
/** With more columns than this, their figures would overlap. */
const MOST_LABELLED = 12;

register({
  id: "reference",
  title: "Reference",
  available: reference !== null,
  render: () => [
    heading(
      "Against the reference",
      "What production or a random driver reaches is the upper bound of what tests can.",
    ),
    reference &&
      h("div", { class: "stack" }, figures(reference), gaps(reference), settling(reference)),
  ],
});

/** @param {Reference} reference */
function figures({ bound, reached, traffic }) {
  const rows = [
    { name: "Endpoints that the reference reached, of all", ratio: bound },
    { name: "Of those, the ones that tests cover", ratio: reached },
    { name: "Its requests that go to covered endpoints", ratio: traffic },
  ];
  return h(
    "div",
    { class: "card" },
    table({
      label: "Figures",
      rows,
      columns: [
        { title: "Figure", cell: ({ name }) => name },
        { title: "Count", look: "number minor", cell: ({ ratio }) => fraction(ratio) },
        { title: "Share", look: "chart", cell: ({ ratio }) => gauge(ratio) },
      ],
    }),
  );
}

/** @param {Reference} reference */
function gaps(reference) {
  return tableCard(
    "Busiest gaps",
    "The reference reaches them, and no test does.",
    reference.gaps,
    [
      { title: "Endpoint", cell: ([at]) => endpointInService(endpoints[at]) },
      {
        title: "Requests",
        look: "chart",
        cell: ([, hits]) =>
          h(
            "span",
            { class: "gauge" },
            h("b", {}, grouped(hits)),
            bar({ uncovered: hits }, reference.gaps[0][1]),
          ),
      },
    ],
  );
}

/** @param {Reference} reference */
function settling({ runs, bound }) {
  const steps = runs.map((run, at) => ({
    ...run,
    number: at + 1,
    added: run.so_far - (runs[at - 1]?.so_far ?? 0),
  }));
  const idle = steps.length - 1 - steps.findLastIndex(({ added }) => added > 0);
  const verdict =
    idle > 0
      ? `It has stood still for ${counted(idle, "run")}.`
      : "The last run still added to it, so another may too.";
  const columns = steps.map(({ number, so_far, added }) => {
    const column = h(
      "span",
      { title: `After run ${number}: ${counted(so_far, "endpoint")}` },
      h("i"),
      h("i"),
    );
    column.style.height = `${(100 * so_far) / Math.max(1, bound.covered)}%`;
    column.style.gridTemplateRows = `${added}fr ${so_far - added}fr`;
    const labelled = steps.length <= MOST_LABELLED;
    if (labelled) column.append(h("b", {}, grouped(so_far)), h("small", {}, String(number)));
    return column;
  });
  return card(
    {
      title: "How the bound settles",
      lead: `The endpoints reached after each run, with its new ones in dark. ${verdict}`,
    },
    steps.length > 1 && h("div", { class: "plot", "aria-hidden": "true" }, columns),
    table({
      label: "Runs of the reference",
      rows: steps,
      page: 8,
      columns: [
        { title: "Run", cell: ({ number, name }) => `${number}. ${name}` },
        { title: "Reached", look: "number minor", cell: ({ reached }) => figure(reached) },
        { title: "New", look: "number", cell: ({ added }) => figure(added) },
        { title: "So far", look: "number", cell: ({ so_far }) => figure(so_far) },
      ],
    }),
  );
}
