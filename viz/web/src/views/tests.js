// Every test, with the endpoints that it reaches and those that only it reaches.

import { address, register } from "../address.js";
import { filtered, search, segments } from "../controls.js";
import { possibleEndpoints, reachOf, tests, testsAreKnown, widestReach } from "../data.js";
import { h } from "../dom.js";
import {
  bounds,
  endpointInService,
  overlapNote,
  reachInWords,
  testGauge,
  traceLink,
} from "../names.js";
import { breakable, facts, figure, heading, muted, shortList, tag } from "../parts.js";
import { mainTable } from "../table.js";
import { counted, duration, grouped } from "../words.js";

/** @type {import("../controls.js").Choice<Test>[]} */
const CHOICES = [
  { value: "failed", label: "Failed", holds: ({ status }) => status === "failed" },
  { value: "unique", label: "Cover what no other does", holds: ({ unique }) => unique.length > 0 },
  {
    value: "idle",
    label: "Reach nothing",
    holds: (test) => test.measured && test.covered + test.ambiguous === 0,
  },
];

register({
  id: "tests",
  group: "Tests",
  title: "Each test",
  render: () => [
    heading(
      "Tests",
      testsAreKnown
        ? `The endpoints that each test reaches, and how many of them no other test does. A full bar is ${counted(widestReach, "endpoint")}.`
        : [
            "Nothing tells the tests apart, so all requests count as one test. Pass ",
            h("code", {}, "--tests"),
            " to see each test.",
          ],
    ),
    overlapNote(),
    filtered({
      items: tests,
      filters: [search("Search tests", ({ name }) => [name]), segments("result", tests, CHOICES)],
      summary: ({ length }) => `${grouped(length)} of ${counted(tests.length, "test")}`,
      draw: testTable,
    }),
  ],
});

/** @param {Test[]} rows */
function testTable(rows) {
  return mainTable({
    label: "Tests",
    rows,
    order: "-Endpoints",
    unfold: { key: ({ name }) => name, render: detail, atFirst: () => rows.length === 1 },
    columns: [
      {
        title: "Test",
        by: ({ name }) => name,
        cell: ({ name, status, notes }) => [
          breakable(name),
          status === "failed" && tag("failed", "bad"),
          status === "skipped" && tag("skipped"),
          notes.map((note) => tag(note, "doubt")),
        ],
      },
      {
        title: "Duration",
        look: "number",
        cell: ({ millis }) => muted(duration(millis)),
        by: ({ millis }) => millis ?? -1,
      },
      {
        title: "Only this test",
        look: "number",
        cell: ({ measured, unique }) => (measured ? figure(unique.length) : muted("–")),
        by: ({ unique }) => unique.length,
      },
      {
        title: "Endpoints",
        look: "number",
        cell: (test) => (test.measured ? bounds(test) : muted("–")),
        by: ({ covered, ambiguous }) => covered + ambiguous,
      },
      { title: "Coverage", look: "chart", cell: testGauge },
    ],
  });
}

/** @param {Test} test */
function detail(test) {
  const unique = new Set(test.unique);
  /** @type {(label: string, some: Endpoint[]) => [string, Node | null]} */
  const list = (label, some) => [
    label,
    shortList(`${test.name} ${label}`, some, endpointInService),
  ];
  const path = h(
    "a",
    { href: address("graph", { test: test.name }) },
    "Show its path in the graph →",
  );
  const time = test.millis === null ? "" : `, in ${duration(test.millis)}`;
  return facts([
    [
      "Reaches",
      test.covered + test.ambiguous > 0
        ? [`${reachInWords(test, reachOf(test))}. `, path]
        : whyNothing(test),
    ],
    list("Only this test", test.unique),
    list(
      "Other tests too",
      test.endpoints.filter((endpoint) => !unique.has(endpoint)),
    ),
    list("Possibly", possibleEndpoints(test)),
    ["Result", test.status !== "unknown" && test.status + time],
    ["Example trace", traceLink(test.trace)],
  ]);
}

/** @param {Test} test */
function whyNothing({ status, measured, spans }) {
  if (status === "skipped") return "Nothing, since it did not run.";
  if (!measured)
    return "Unknown: it has no times and sends no id, so no request can be tied to it.";
  if (spans === 0) return "Nothing. It calls no traced service, or its times are wrong.";
  return "Nothing. It left traces, and none of their requests covers an endpoint.";
}
