// Every test, with the endpoints that it reaches and those that only it reaches.

import { address, recall, register } from "../address.js";
import { filtered, searchBox, segments } from "../controls.js";
import { reachOf, tests, testsAreKnown, widestReach } from "../data.js";
import { h } from "../dom.js";
import { endpointInService, testGauge, traceLink } from "../names.js";
import { empty, facts, figure, heading, muted, shortList, tag } from "../parts.js";
import { table } from "../table.js";
import { counted, duration, grouped, matcher } from "../words.js";

/** @type {{ value: string, label: string, holds: (test: Test) => boolean }[]} */
const KINDS = [
  { value: "", label: "All", holds: () => true },
  { value: "failed", label: "Failed", holds: ({ status }) => status === "failed" },
  { value: "alone", label: "Sole cover", holds: ({ alone }) => alone.length > 0 },
  {
    value: "idle",
    label: "Reach nothing",
    holds: (test) => test.measured && test.covered + test.ambiguous === 0,
  },
];

register({
  id: "tests",
  title: "Tests",
  render: () => [
    heading(
      "Tests",
      !testsAreKnown
        ? [
            "Nothing tells tests apart, so every request belongs to one. Pass ",
            h("code", {}, "--tests"),
            " to see each test.",
          ]
        : `What each test reaches, out of all endpoints, and what it alone does. A full bar is ${counted(widestReach, "endpoint")}.`,
    ),
    filtered(controls, results),
  ],
});

/** @param {() => void} changed */
function controls(changed) {
  const options = KINDS.map((kind) => ({ ...kind, count: tests.filter(kind.holds).length }));
  return [searchBox("Search tests", changed), segments("kind", options, changed)];
}

function results() {
  const matches = matcher(recall("q"));
  const { holds } = KINDS.find(({ value }) => value === recall("kind")) ?? KINDS[0];
  const rows = tests.filter((test) => holds(test) && matches(test.text));
  const summary = `${grouped(rows.length)} of ${counted(tests.length, "test")}`;
  if (rows.length === 0) {
    return {
      summary,
      content: empty("No test matches", h("a", { href: "#tests" }, "Clear the filters")),
    };
  }
  const content = table({
    label: "Tests",
    rows,
    sort: "sort",
    order: "-Endpoints",
    unfold: {
      name: "open",
      key: ({ name }) => name,
      render: detail,
      atFirst: () => rows.length === 1,
    },
    columns: [
      {
        title: "Test",
        by: ({ name }) => name,
        cell: ({ name, status, notes }) => [
          name,
          status === "failed" && tag("failed", "bad"),
          status === "skipped" && tag("skipped"),
          notes.map((note) => tag(note, "doubt")),
        ],
      },
      {
        title: "Duration",
        look: "number minor",
        cell: ({ millis }) => muted(duration(millis)),
        by: ({ millis }) => millis ?? -1,
      },
      {
        title: "It alone",
        look: "number minor",
        cell: (test) => count(test, test.alone.length),
        by: ({ alone }) => alone.length,
      },
      {
        title: "Endpoints",
        look: "number",
        cell: (test) => count(test, test.covered),
        by: ({ covered }) => covered,
      },
      { title: "Coverage", look: "chart", cell: (test) => testGauge(test) },
    ],
  });
  return { summary, content };
}

/**
 * @param {Test} test
 * @param {number} endpoints
 */
function count({ measured }, endpoints) {
  return measured ? figure(endpoints) : muted("–");
}

/** @param {Test} test */
function detail(test) {
  const alone = new Set(test.alone);
  const path = h(
    "a",
    { href: address("graph", { test: test.name }) },
    "Show its path in the graph →",
  );
  return facts([
    [
      "Reach",
      test.covered > 0
        ? [
            `${counted(test.covered, "endpoint")} in ${counted(reachOf(test).size, "service")}. `,
            path,
          ]
        : whyNothing(test),
    ],
    ["Only this test", shortList(test.alone, endpointInService)],
    [
      "Shared",
      shortList(
        test.endpoints.filter((endpoint) => !alone.has(endpoint)),
        endpointInService,
      ),
    ],
    [
      "Result",
      test.status !== "unknown" &&
        test.status + (test.millis === null ? "" : `, in ${duration(test.millis)}`),
    ],
    ["Example trace", traceLink(test.trace)],
  ]);
}

/** @param {Test} test */
function whyNothing({ status, measured, ambiguous, spans }) {
  if (status === "skipped") return "It did not run.";
  if (!measured) return "Unknown: it has no time and no tag, so no request can be tied to it.";
  if (ambiguous > 0)
    return `Up to ${counted(ambiguous, "endpoint")}, by requests that another test may have made.`;
  if (spans === 0) return "It left no span: it calls no traced service, or its times are wrong.";
  return `None of its ${counted(spans, "span")} covers an endpoint.`;
}
