// What is untested and what to test next, at a glance. The headline above it is in the markup.

import { address, register } from "../address.js";
import {
  rowsOf,
  services,
  stored,
  suggestions,
  tests,
  testsAreKnown,
  widestReach,
} from "../data.js";
import { h } from "../dom.js";
import { doubts } from "../doubts.js";
import {
  endpointLink,
  serviceGauge,
  serviceLink,
  serviceTags,
  testGauge,
  testLink,
} from "../names.js";
import { card, empty, figure, gauge, muted, tag } from "../parts.js";
import { table } from "../table.js";
import { counted, fraction, grouped, percentage } from "../words.js";

register({
  id: "overview",
  title: "Overview",
  render: () =>
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, byService(), byTest(), bySuite(), spread()),
      h("div", { class: "stack" }, testNext(), trust()),
    ),
});

function byService() {
  const rows = services.filter(({ total }) => total > 0);
  const head = {
    title: "Coverage by service",
    lead: "Each service’s covered endpoints, out of its own.",
  };
  if (rows.length === 0)
    return card(head, empty("No endpoint counts", "None was found, or all are excluded."));
  return card(
    { ...head, more: ["All endpoints", address("services")] },
    table({
      label: head.title,
      rows,
      page: 12,
      sort: "services",
      order: "-Uncovered",
      columns: [
        {
          title: "Service",
          cell: (service) => [serviceLink(service), serviceTags(service)],
          by: ({ name }) => name,
        },
        {
          title: "Uncovered",
          look: "number minor",
          cell: ({ covered, total }) => figure(total - covered),
          by: ({ covered, total }) => total - covered,
        },
        { title: "Covered", look: "number", cell: fraction, by: ({ covered }) => covered },
        {
          title: "Coverage",
          look: "chart",
          cell: (service) => serviceGauge(service),
          by: ({ covered, total }) => covered / total,
        },
      ],
    }),
  );
}

function byTest() {
  const title = "Coverage by test";
  if (!testsAreKnown)
    return card(
      { title },
      empty(
        "Nothing tells tests apart",
        "Pass --tests, or tag requests, to see what each test reaches.",
      ),
    );
  return card(
    {
      title,
      lead: `Out of all endpoints. A full bar is ${counted(widestReach, "endpoint")}.`,
      more: ["All tests", address("tests")],
    },
    table({
      label: title,
      rows: tests,
      page: 8,
      sort: "tests",
      order: "-Endpoints",
      columns: [
        {
          title: "Test",
          cell: (test) => [testLink(test), test.status === "failed" && tag("failed", "bad")],
          by: ({ name }) => name,
        },
        {
          title: "Endpoints",
          look: "number minor",
          cell: (test) => (test.measured ? figure(test.covered) : muted("–")),
          by: ({ covered }) => covered,
        },
        { title: "Coverage", look: "chart", cell: (test) => testGauge(test) },
      ],
    }),
  );
}

function bySuite() {
  const title = "Coverage by suite";
  return (
    stored.suites.length > 1 &&
    card(
      { title },
      table({
        label: title,
        rows: stored.suites,
        columns: [
          {
            title: "Suite",
            cell: ({ label }) => h("a", { href: address("services", { suite: label }) }, label),
          },
          { title: "It alone", look: "number", cell: ({ only }) => figure(only) },
          { title: "Covered", look: "number minor", cell: fraction },
          { title: "Coverage", look: "chart", cell: (suite) => gauge(suite) },
        ],
      }),
    )
  );
}

function testNext() {
  const items = suggestions
    .slice(0, 5)
    .map(({ endpoint, reaches }) =>
      h(
        "li",
        {},
        h("div", {}, endpointLink(endpoint), h("p", {}, endpoint.service.name)),
        h(
          "b",
          { class: "gain", title: `Up to ${counted(reaches.length + 1, "endpoint")} more` },
          `+${grouped(reaches.length + 1)}`,
        ),
      ),
    );
  const head = {
    title: "What to test next",
    lead: "Entry points, by the endpoints they could add.",
  };
  return (
    items.length > 0 &&
    card({ ...head, more: ["All", address("next")] }, h("ol", { class: "rows" }, items))
  );
}

function trust() {
  const setAside = rowsOf(stored.setAside).reduce((sum, { count }) => sum + count, 0);
  const lead = `${counted(stored.spans.read, "span")}: ${counted(stored.spans.hits, "hit")}, ${grouped(setAside)} set aside.`;
  const items = doubts().map(({ title, count, serious }) =>
    h(
      "li",
      {},
      h("span", { class: `check ${count === 0 ? "clear" : serious ? "serious" : "noted"}` }, title),
      h("b", {}, figure(count)),
    ),
  );
  return card(
    { title: "How far to trust it", lead, more: ["Details", address("trust")] },
    h("ul", { class: "rows" }, items),
  );
}

function spread() {
  const lists = /** @type {const} */ (["services", "tests"]).flatMap((name) => {
    const figures = stored.statistics[name];
    return figures ? { name, figures } : [];
  });
  const statistics = /** @type {const} */ ([
    ["Minimum", "min"],
    ["Mean", "mean"],
    ["Median", "median"],
    ["Maximum", "max"],
    ["Mode", "mode"],
  ]);
  /** @typedef {(typeof statistics)[number]} Statistic */
  return (
    lists.length > 0 &&
    card(
      { title: "Spread of coverage" },
      table({
        label: "Spread of coverage",
        rows: [...statistics],
        columns: [
          { title: "Statistic", cell: ([label]) => label },
          ...lists.map(({ name, figures }) => ({
            title: `Over ${name}`,
            look: "number",
            cell: (/** @type {Statistic} */ [, field]) => percentage(figures[field]),
          })),
        ],
      }),
    )
  );
}
