// Line coverage: of each service, against its dependencies, and behind each endpoint.

import { register } from "../address.js";
import { searched } from "../controls.js";
import { stored } from "../data.js";
import { h } from "../dom.js";
import { linesBehind, missedLines } from "../endpoint.js";
import { endpointInService } from "../names.js";
import { breakable, card, gauge, heading, muted, tag } from "../parts.js";
import { matching } from "../search.js";
import { tableCard } from "../table.js";
import { counted, fraction, grouped, percent } from "../words.js";

const measured = stored.lines?.services ?? [];
const known = measured.filter(({ extent }) => extent !== "unknown");

/** @param {Ratio} ratio */
const share = ({ covered, total }) => (total === 0 ? -1 : covered / total);
/** @param {number | null} count */
const amount = (count) => (count === null ? muted("–") : grouped(count));

register({
  id: "lines",
  group: "Depth",
  title: "Lines of code",
  available: measured.length > 0,
  render: () => [
    heading("Line coverage", summary()),
    searched("Search service, path or file", () => [
      servicesCard(),
      endpointsCard(),
      testsCard(),
      plotCard(),
    ]),
  ],
});

function summary() {
  if (!stored.lines || known.length === 0) return "No service's lines are known.";
  const { ratio } = stored.lines;
  const bound = known.some(({ extent }) => extent === "partial") ? "At least " : "";
  return `${bound}${percent(ratio)} of the lines ran (${fraction(ratio)}), in ${counted(known.length, "service")}, as JaCoCo counts them.`;
}

function servicesCard() {
  return tableCard({
    title: "Lines of each service",
    lead: "What ran before the tests is mostly the service’s start-up.",
    rows: measured,
    order: "Service",
    page: 20,
    about: ({ name }) => [name],
    columns: [
      {
        title: "Service",
        by: ({ name }) => name,
        cell: ({ name, extent }) => [name, " ", extent !== "whole" && tag(extent, "doubt")],
      },
      { title: "Before the tests", look: "number", cell: ({ before }) => amount(before) },
      {
        title: "Added by tests",
        look: "number",
        by: ({ gained }) => gained ?? -1,
        cell: ({ gained }) => amount(gained),
      },
      { title: "Lines that ran", look: "number", cell: ({ ratio }) => fraction(ratio) },
      {
        title: "Coverage",
        look: "chart",
        by: ({ ratio }) => share(ratio),
        cell: ({ ratio }) => gauge(ratio),
      },
      {
        title: "Services it calls",
        look: "number",
        by: ({ dependencies }) => dependencies,
        cell: ({ dependencies }) => grouped(dependencies),
      },
    ],
  });
}

/** The table of services holds the same figures, so the plot is one picture to a screen reader. */
function plotCard() {
  const plotted = matching(known, ({ name }) => [name]);
  if (plotted.length < 2) return null;
  const most = Math.max(1, ...plotted.map(({ dependencies }) => dependencies));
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
  const ticks = Array.from({ length: Math.floor(most / step) + 1 }, (_, index) =>
    place(h("span", { class: "tick" }, String(index * step)), index * step, null),
  );
  /** @type {ServiceLines[]} */
  const named = [];
  const dots = plotted.map((service) => {
    const { name, ratio, dependencies, extent } = service;
    const hasRoom = named.every(
      (other) =>
        Math.abs(other.dependencies - dependencies) >= step ||
        Math.abs(share(other.ratio) - share(ratio)) > 0.055,
    );
    if (hasRoom) named.push(service);
    const title = `${name}: ${percent(ratio)}, calls ${counted(dependencies, "service")}`;
    const side = dependencies > most / 2 ? "right" : "left";
    const dot = h(
      "span",
      { class: `dot ${extent} ${side}`, title },
      hasRoom && h("span", {}, name),
    );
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
  /** @param {Ratio | null} ratio */
  const left = (ratio) => (ratio ? ratio.total - ratio.covered : 0);
  return tableCard({
    title: "Lines behind each endpoint",
    lead: "The lines of its handler, and of the methods that the handler uses in the same service. A line counts whichever request ran it.",
    rows: [...linesBehind].map(([endpoint, code]) => ({ endpoint, code })),
    order: "-Never ran",
    page: 20,
    about: ({ endpoint, code }) => [
      endpoint,
      ...Object.keys(code.missed).map((file) => ({ file, line: null })),
    ],
    columns: [
      {
        title: "Endpoint",
        by: ({ endpoint }) => endpoint.key,
        cell: ({ endpoint }) => endpointInService(endpoint),
      },
      {
        title: "Handler",
        look: "number",
        by: ({ code }) => share(code.handler),
        cell: ({ code }) => fraction(code.handler),
      },
      {
        title: "Methods it uses",
        look: "number",
        cell: ({ code }) => (code.callees ? fraction(code.callees) : muted("unknown")),
      },
      {
        title: "Never ran",
        look: "source",
        by: ({ code }) => left(code.handler) + left(code.callees),
        cell: ({ code }) => missedLines(code, 2),
      },
    ],
  });
}

function testsCard() {
  return tableCard({
    title: "Lines of each test",
    lead: stored.lines?.reset
      ? "The lines that ran during each test."
      : "The lines that each test was the first to run.",
    rows: stored.lines?.tests ?? [],
    about: ({ id, lines }) => [id, ...Object.keys(lines)],
    columns: [
      { title: "Test", cell: ({ id }) => breakable(id) },
      {
        title: "Lines",
        cell: ({ lines }) =>
          Object.entries(lines)
            .map(([service, count]) => `${grouped(count)} in ${service}`)
            .join(", ") || muted("none"),
      },
    ],
  });
}
