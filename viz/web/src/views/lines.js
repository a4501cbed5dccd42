// Line coverage: of each service, against its dependencies, and behind each endpoint.

import { register } from "../address.js";
import { stored } from "../data.js";
import { h } from "../dom.js";
import { signature } from "../names.js";
import { aside, card, gauge, heading, muted, shortList, tag } from "../parts.js";
import { table, tableCard } from "../table.js";
import { counted, fraction, grouped, percent } from "../words.js";

const measured = stored.lines?.services ?? [];
const known = measured.filter(({ extent }) => extent !== "unknown");

/** @param {Ratio} ratio */
const share = ({ covered, total }) => (total === 0 ? -1 : covered / total);
/** @param {number | null} count */
const amount = (count) => (count === null ? muted("–") : grouped(count));

register({
  id: "lines",
  title: "Lines",
  available: measured.length > 0,
  render: () => [
    heading("Line coverage", summary()),
    h("div", { class: "stack" }, servicesCard(), plotCard(), endpointsCard(), testsCard()),
  ],
});

function summary() {
  if (!stored.lines || known.length === 0) return "No service's lines are known.";
  const { ratio } = stored.lines;
  const bound = known.some(({ extent }) => extent === "partial") ? "At least " : "";
  return `${bound}${percent(ratio)} of the lines ran (${fraction(ratio)}), in ${counted(known.length, "service")}, as JaCoCo counts them.`;
}

function servicesCard() {
  return card(
    { title: "Services", lead: "What ran before the tests is mostly the start-up." },
    table({
      label: "Lines of each service",
      rows: measured,
      sort: "sort",
      order: "Service",
      columns: [
        {
          title: "Service",
          by: ({ name }) => name,
          cell: ({ name, extent }) => [name, " ", extent !== "whole" && tag(extent, "doubt")],
        },
        { title: "Before", look: "number minor", cell: ({ before }) => amount(before) },
        {
          title: "Gained",
          look: "number",
          by: ({ gained }) => gained ?? -1,
          cell: ({ gained }) => amount(gained),
        },
        { title: "After", look: "number minor", cell: ({ ratio }) => fraction(ratio) },
        {
          title: "Coverage",
          look: "chart",
          by: ({ ratio }) => share(ratio),
          cell: ({ ratio }) => gauge(ratio),
        },
        {
          title: "Dependencies",
          look: "number minor",
          by: ({ dependencies }) => dependencies,
          cell: ({ dependencies }) => grouped(dependencies),
        },
      ],
    }),
  );
}

/** The table above holds the same figures, so the plot is one picture to a screen reader. */
function plotCard() {
  if (known.length < 2) return null;
  const most = Math.max(1, ...known.map(({ dependencies }) => dependencies));
  const step = Math.ceil(most / 8);
  /** @type {(element: HTMLElement, x: number | null, y: number | null) => HTMLElement} */
  const place = (element, x, y) => {
    if (x !== null) element.style.left = `${(100 * (x + step / 2)) / (most + 1.5 * step)}%`;
    if (y !== null) element.style.bottom = `${100 * y}%`;
    return element;
  };
  const levels = [0, 25, 50, 75, 100].map((y) =>
    place(h("div", { class: "level" }, h("span", {}, `${y}%`)), null, y / 100),
  );
  const ticks = Array.from({ length: Math.floor(most / step) + 1 }, (_, at) =>
    place(h("span", { class: "tick" }, String(at * step)), at * step, null),
  );
  /** @type {ServiceLines[]} */
  const named = [];
  const dots = known.map((service) => {
    const { name, ratio, dependencies, extent } = service;
    const hasRoom = named.every(
      (other) =>
        Math.abs(other.dependencies - dependencies) >= step ||
        Math.abs(share(other.ratio) - share(ratio)) > 0.055,
    );
    if (hasRoom) named.push(service);
    const title = `${name}: ${percent(ratio)}, calls ${counted(dependencies, "service")}`;
    const dot = h("span", { class: `dot ${extent}`, title }, hasRoom && h("span", {}, name));
    return place(dot, dependencies, share(ratio));
  });
  const title = "Line coverage against dependencies";
  return card(
    { title, lead: "Each dependency adds error paths, which run only when it fails." },
    h("div", { class: "scatter", role: "img", "aria-label": title }, levels, ticks, dots),
    h("p", { class: "scatter-axis muted" }, "Services that it calls"),
  );
}

function endpointsCard() {
  const rows = known.flatMap(({ name, endpoints }) => endpoints.map((one) => ({ ...one, name })));
  if (rows.length === 0) return null;
  /** @param {Ratio | null} ratio */
  const left = (ratio) => (ratio ? ratio.total - ratio.covered : 0);
  return card(
    {
      title: "Behind each endpoint",
      lead: "Its handler, and the methods that this calls in its service. A line counts whichever request ran it.",
    },
    table({
      label: "Lines behind each endpoint",
      rows,
      sort: "by",
      order: "-Missed",
      page: 20,
      columns: [
        {
          title: "Endpoint",
          by: ({ name, path }) => `${name} ${path}`,
          cell: (row) => [signature(row), " ", aside(row.name)],
        },
        {
          title: "Handler",
          look: "number",
          by: ({ handler }) => share(handler),
          cell: ({ handler }) => fraction(handler),
        },
        {
          title: "What it calls",
          look: "number",
          cell: ({ callees }) => (callees ? fraction(callees) : muted("unknown")),
        },
        {
          title: "Missed",
          look: "source minor",
          by: ({ handler, callees }) => left(handler) + left(callees),
          cell: ({ missed }) =>
            shortList(
              Object.entries(missed),
              ([file, lines]) => h("code", { title: file }, `${file.split("/").at(-1)}:${lines}`),
              2,
            ),
        },
      ],
    }),
  );
}

function testsCard() {
  const lead = stored.lines?.reset
    ? "The lines that ran during each test."
    : "The lines that each test was the first to run.";
  return tableCard("Tests", lead, stored.lines?.tests ?? [], [
    { title: "Test", cell: ({ id }) => id },
    {
      title: "Lines",
      cell: ({ lines }) =>
        Object.entries(lines)
          .map(([service, count]) => `${grouped(count)} in ${service}`)
          .join(", ") || muted("none"),
    },
  ]);
}
