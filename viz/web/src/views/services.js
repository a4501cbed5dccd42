// Every service, which unfolds to its endpoints, which unfold to who reached them.

import { recall, register } from "../address.js";
import { filtered, picker, searchBox, segments } from "../controls.js";
import { endpoints, handlerGaps, services, stored, tally, tests, unpack } from "../data.js";
import { h } from "../dom.js";
import {
  endpointInService,
  seenTags,
  serviceGauge,
  serviceLink,
  serviceTags,
  signature,
  sourceLink,
  stateLabel,
  testLink,
  traceLink,
} from "../names.js";
import { empty, facts, figure, gauge, heading, muted, shortList, tag } from "../parts.js";
import { table, tableCard } from "../table.js";
import { counted, fraction, grouped, matcher } from "../words.js";

/** About how many endpoints are unfolded unasked. */
const UNFOLDED = 40;

register({
  id: "services",
  title: "Services",
  render: () => [
    heading("Services", "Unfold a service for its endpoints, and an endpoint for who reached it."),
    filtered(controls, results),
    h("div", { class: "stack below" }, handlersNotRun()),
  ],
});

/** @param {() => void} changed */
function controls(changed) {
  const { states, total } = tally(endpoints);
  const kinds = /** @type {const} */ (["uncovered", "turned-away", "error-only", "covered"]);
  const options = kinds
    .filter((value) => value !== "turned-away" || states[value] > 0)
    .map((value) => ({ value, label: stateLabel(value), count: states[value] }));
  const methods = [...new Set(endpoints.map(({ method }) => method))].sort();
  const suites = stored.suites.map(({ label }) => label);
  return [
    searchBox("Search path, handler or label", changed),
    segments("state", [{ value: "", label: "All", count: total }, ...options], changed),
    picker("method", "Any method", methods, changed),
    suites.length > 1 && picker("suite", "Any suite", suites, changed),
  ];
}

function results() {
  const [search, state, method, suite, testName] = ["q", "state", "method", "suite", "test"].map(
    recall,
  );
  const matches = matcher(search);
  const test = tests.find(({ name }) => name === testName);
  const narrowed = Boolean(search || state || method || suite || test);
  /** @param {Endpoint} endpoint */
  const wanted = (endpoint) =>
    (!state || endpoint.state === state) &&
    (!method || endpoint.method === method) &&
    (!suite || endpoint.suites.includes(suite)) &&
    (!test || endpoint.tests.includes(test.index)) &&
    matches(endpoint.text);
  const rows = services.flatMap((service) => {
    const shown = service.endpoints.filter(wanted);
    return shown.length > 0 || (service.listed && !narrowed)
      ? { service, shown, ...tally(shown) }
      : [];
  });
  const sum = tally(rows.flatMap(({ shown }) => shown));
  const summary = narrowed
    ? `${grouped(sum.total)} of ${counted(endpoints.length, "endpoint")}${test ? `, reached by ${test.name}` : ""}. Figures count only these.`
    : `${counted(sum.total, "endpoint")} in ${counted(rows.filter(({ total }) => total > 0).length, "service")}`;
  if (rows.length === 0) {
    return {
      summary,
      content: empty("No endpoint matches", h("a", { href: "#services" }, "Clear the filters")),
    };
  }
  const unfolded =
    sum.total <= UNFOLDED
      ? rows.length
      : narrowed
        ? Math.max(1, Math.floor((UNFOLDED * rows.length) / sum.total))
        : 0;
  const content = table({
    label: "Services",
    rows,
    sort: "sort",
    order: "Service",
    unfold: {
      name: "open",
      key: ({ service }) => service.name,
      render: ({ service, shown }) => endpointTable(service, shown),
      atFirst: ({ total }, index) =>
        total > 0 && index < Math.min(unfolded, 12) && Boolean(search || !recall("open")),
    },
    columns: [
      {
        title: "Service",
        footer: narrowed ? "Total of those shown" : "Total",
        by: ({ service }) => service.name,
        cell: ({ service, covered, total }) => [
          h("b", { class: covered < total && "has-miss" }, service.name),
          serviceTags(service),
        ],
      },
      {
        title: "Uncovered",
        look: "number minor",
        footer: figure(sum.total - sum.covered),
        cell: ({ covered, total }) => figure(total - covered),
        by: ({ covered, total }) => total - covered,
      },
      {
        title: "Error-only",
        look: "number minor",
        footer: figure(sum.states["error-only"]),
        cell: ({ states }) => figure(states["error-only"]),
        by: ({ states }) => states["error-only"],
      },
      {
        title: "Covered",
        look: "number",
        footer: fraction(sum),
        cell: fraction,
        by: ({ covered }) => covered,
      },
      {
        title: "Coverage",
        look: "chart",
        footer: gauge(sum, sum.states),
        cell: ({ service, shown }) => serviceGauge(service, shown),
        by: ({ covered, total }) => (total ? covered / total : 2),
      },
    ],
  });
  return { summary, content };
}

/**
 * @param {Service} service
 * @param {Endpoint[]} rows
 */
function endpointTable(service, rows) {
  if (rows.length === 0)
    return empty("No endpoint counts", "This service declares none, or all are excluded.");
  return table({
    label: `Endpoints of ${service.name}`,
    rows,
    page: UNFOLDED,
    sort: "by",
    isMiss: ({ covered }) => !covered,
    unfold: { name: "endpoint", key: ({ key }) => key, render: detail },
    columns: [
      {
        title: "Endpoint",
        cell: (endpoint) => [signature(endpoint), endpointTags(endpoint)],
        by: ({ path }) => path,
      },
      {
        title: "State",
        look: "status",
        cell: ({ state }) => stateLabel(state),
        by: ({ state }) => state,
      },
      {
        title: "Hits",
        look: "number minor",
        cell: ({ hits }) => figure(hits),
        by: ({ hits }) => hits,
      },
      {
        title: "Tests",
        look: "number minor",
        cell: (endpoint) => figure(endpoint.tests.length),
        by: (endpoint) => endpoint.tests.length,
      },
      { title: "Source", look: "source minor", cell: (endpoint) => sourceLink(endpoint) },
    ],
  });
}

/** @param {Endpoint} endpoint */
function endpointTags({ labels, covered, handlers, inferredHits, untaggedOnly }) {
  const ran = handlers.filter(({ verdict }) => verdict === "ran").length;
  return [
    ...labels.map((label) => tag(label)),
    inferredHits > 0 && tag("inferred"),
    untaggedOnly && tag("untagged requests", "doubt"),
    covered && ran < handlers.length && tag(`${ran} of ${handlers.length} handlers`, "doubt"),
  ];
}

function handlersNotRun() {
  return tableCard(
    "Handlers not shown to have run",
    "Each shares a covered endpoint with other handlers. Unknown means that the traces do not record what tells them apart.",
    handlerGaps,
    [
      { title: "Endpoint", cell: ({ endpoint }) => endpointInService(endpoint) },
      { title: "Handler", cell: ({ handler }) => handlerName(handler) },
      { title: "Verdict", look: "status", cell: ({ handler }) => handler.verdict },
      { title: "Source", look: "source minor", cell: ({ handler }) => sourceLink(handler) },
    ],
  );
}

/** @param {Handler} handler */
function handlerName({ name, conditions }) {
  return [h("code", {}, name), ...conditions.map((condition) => tag(condition))];
}

/**
 * @param {Record<string, number>} counts requests by status
 * @param {(status: number) => "good" | "doubt" | "bad"} tone
 */
function statusTags(counts, tone) {
  const tags = Object.entries(counts).map(([status, count]) =>
    tag(`${status} × ${grouped(count)}`, tone(Number(status))),
  );
  return tags.length > 0 && h("span", {}, tags);
}

/** @param {Endpoint} endpoint */
function detail(endpoint) {
  /** @param {number} position */
  const test = (position) => testLink(tests[position]);
  return facts([
    ["Verdict", verdict(endpoint)],
    ["Statuses", statusTags(endpoint.statuses, (status) => (status >= 400 ? "bad" : "good"))],
    ["Turned away", statusTags(endpoint.turnedAway?.statuses ?? {}, () => "doubt")],
    ["Tried by", shortList(endpoint.turnedAway?.tests ?? [], test)],
    ["Declared statuses", seenTags(endpoint.declaredStatuses)],
    ["Query parameters", seenTags(endpoint.parameters)],
    ["Tests", shortList(endpoint.tests, test)],
    ["Perhaps also", shortList(unpack(endpoint.ambiguousTests), test)],
    ["Suites", endpoint.suites.join(", ")],
    [
      "Callers",
      shortList(endpoint.callers, ([caller, hits, errors]) => [
        serviceLink(services[caller]),
        " ",
        muted(counted(hits, "hit")),
        errors > 0 && tag(`${grouped(errors)} failed`, "bad"),
      ]),
    ],
    [
      "Handler",
      endpoint.handlers.length === 0 && endpoint.handler && h("code", {}, endpoint.handler),
    ],
    [
      "Handlers",
      shortList(endpoint.handlers, (handler) => [
        ...handlerName(handler),
        tag(handler.verdict, handler.verdict === "ran" ? "good" : "doubt"),
      ]),
    ],
    ["Source", sourceLink(endpoint, true)],
    ["Example trace", traceLink(endpoint.trace)],
  ]);
}

/** @param {Endpoint} endpoint */
function verdict(endpoint) {
  const { hits, flag, service, inferredHits, ambiguousHits, outsideTests } = endpoint;
  return [
    hits > 0 && `${counted(hits, "hit")}.`,
    hits === 0 &&
      (flag === "turned-away"
        ? "Every request was turned away before its handler, so it is not covered."
        : "No test reached it."),
    service.idle && "Its service’s agent reports, and no test called that service.",
    endpoint.untraceable && "Its agent makes no span for it, so tests may have reached it unseen.",
    endpoint.untaggedOnly && "Requests without a test’s id did; --count-untagged counts them.",
    hits === 0 &&
      service.silent &&
      "Its service sent no span: nothing called it, or its agent does not report.",
    flag === "error-only" && "Every answer was an error.",
    flag === "denied-only" && "Every answer was 401 or 403, so its handler may never have run.",
    inferredHits > 0 && `${grouped(inferredHits)} inferred from the spans of callers.`,
    ambiguousHits > 0 && `${grouped(ambiguousHits)} could belong to more than one test.`,
    outsideTests > 0 && `${counted(outsideTests, "request")} reached it outside every test.`,
  ]
    .filter(Boolean)
    .join(" ");
}
