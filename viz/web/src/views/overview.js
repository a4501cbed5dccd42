// What is untested and what to test next, at a glance. The headline above it is in the markup.

import { address, register } from "../address.js";
import {
  cheapGains,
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
  bounds,
  endpointLink,
  overlapNote,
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
  group: "Overview",
  title: "Overview",
  render: () =>
    h(
      "div",
      { class: "columns" },
      h("div", { class: "stack" }, byKind(), byService(), byTest(), bySuite()),
      h("div", { class: "stack" }, gaps(), testNext(), trust(), spread()),
    ),
});

function byKind() {
  const title = "Coverage by kind of endpoint";
  return (
    stored.kinds.length > 1 &&
    card(
      { title },
      table({
        label: title,
        rows: stored.kinds,
        columns: [
          {
            title: "Kind",
            cell: ({ name, title }) => h("a", { href: address("services", { kind: name }) }, title),
          },
          { title: "Covered", look: "number", cell: ({ ratio }) => fraction(ratio) },
          { title: "Coverage", look: "chart", cell: ({ ratio }) => gauge(ratio) },
        ],
      }),
    )
  );
}

/** The endpoints that are not covered, by the kind of test that they need, and the broken calls. */
function gaps() {
  const { frontEnd, suite, brokenCalls } = stored;
  const inBrowser = frontEnd ? frontEnd.total - frontEnd.covered : 0;
  /** @type {[text: string, href: string, count: number][]} */
  const parts = [
    [
      "Endpoints that a browser test can reach",
      address("services", { state: "uncovered", way: "browser" }),
      inBrowser,
    ],
    [
      "Endpoints that need an API test, or can go",
      address("services", { state: "uncovered", way: "api" }),
      frontEnd ? suite.total - suite.covered - inBrowser : 0,
    ],
    ["Broken calls, which no endpoint serves", address("calls"), brokenCalls.url.length],
  ];
  const items = parts
    .filter(([, , count]) => count > 0)
    .map(([text, href, count]) => h("li", {}, h("a", { href }, text), h("b", {}, grouped(count))));
  return items.length > 0 && card({ title: "What is missing" }, h("ul", { class: "rows" }, items));
}

function byService() {
  const rows = services.filter(({ total }) => total > 0);
  const head = {
    title: "Coverage by service",
  };
  if (rows.length === 0)
    return card(head, empty("No endpoints", "None was found, or all are excluded."));
  return card(
    { ...head, more: ["All endpoints", address("services")] },
    table({
      label: head.title,
      rows,
      page: 10,
      order: "-Not covered",
      columns: [
        {
          title: "Service",
          cell: (service) => [serviceLink(service), serviceTags(service)],
          by: ({ name }) => name,
        },
        {
          title: "Not covered",
          look: "number",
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
        "Nothing tells the tests apart",
        "Pass --tests, or have each test send its id, to see what each test reaches.",
      ),
    );
  return card(
    {
      title,
      lead: `Each test’s share of all endpoints. A full bar is ${counted(widestReach, "endpoint")}.`,
      more: ["All tests", address("tests")],
    },
    overlapNote(),
    table({
      label: title,
      rows: tests,
      page: 8,
      order: "-Endpoints",
      columns: [
        {
          title: "Test",
          cell: (test) => [testLink(test), test.status === "failed" && tag("failed", "bad")],
          by: ({ name }) => name,
        },
        {
          title: "Endpoints",
          look: "number",
          cell: (test) => (test.measured ? bounds(test) : muted("–")),
          by: ({ covered, ambiguous }) => covered + ambiguous,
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
          { title: "Only this suite", look: "number", cell: ({ only }) => figure(only) },
          { title: "Covered", look: "number", cell: fraction },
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
    lead: [
      "New tests, by the endpoints that they could add.",
      cheapGains.length > 0 &&
        ` Repeating a test on other data could add ${grouped(new Set(cheapGains.map(({ endpoint }) => endpoint)).size)} too.`,
    ],
  };
  return (
    items.length > 0 &&
    card({ ...head, more: ["All", address("next")] }, h("ol", { class: "rows" }, items))
  );
}

function trust() {
  const items = doubts().map(({ title, count, serious }) =>
    h(
      "li",
      {},
      h("span", { class: `check ${count === 0 ? "clear" : serious ? "serious" : "noted"}` }, title),
      h("b", {}, figure(count)),
    ),
  );
  return card(
    { title: "How far to trust the figure", more: ["Details", address("trust")] },
    h("ul", { class: "rows" }, items),
  );
}

function spread() {
  const lists = /** @type {const} */ (["services", "tests"]).flatMap((name) => {
    const figures = stored.statistics[name];
    // The statistics count only what a test reached for certain, which says little if tests overlap.
    const isKnown = name === "services" || tests.every(({ ambiguous }) => ambiguous === 0);
    return figures && isKnown ? { name, figures } : [];
  });
  const statistics = /** @type {const} */ ([
    ["Minimum", "min"],
    ["Mean", "mean"],
    ["Median", "median"],
    ["Maximum", "max"],
    ["Most common", "mode"],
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
            title: `Of ${name}`,
            look: /** @type {const} */ ("number"),
            cell: (/** @type {Statistic} */ [, field]) => percentage(figures[field]),
          })),
        ],
      }),
    )
  );
}
