// Every service, which unfolds to its endpoints, which unfold to all that is known of them.

import { register } from "../address.js";
import { dropDown, filtered, linkedFilter, search, segments } from "../controls.js";
import {
  endpoints,
  handlerGaps,
  possibleEndpoints,
  services,
  stored,
  tally,
  tests,
} from "../data.js";
import { h } from "../dom.js";
import { endpointDetail, firstPage, handlerName } from "../endpoint.js";
import {
  STATES,
  endpointInService,
  serviceGauge,
  serviceTags,
  signature,
  sourceLink,
  stateLabel,
} from "../names.js";
import { empty, figure, gauge, heading, tag } from "../parts.js";
import { mainTable, table, tableCard } from "../table.js";
import { counted, fraction, grouped } from "../words.js";

/** @import { Choice, Filter } from "../controls.js" */

/** About how many endpoints are unfolded unasked. */
const UNFOLDED = 40;

register({
  id: "services",
  group: "Gaps",
  title: "Endpoints",
  render: () => [
    heading(
      "Endpoints by service",
      "An endpoint is a way into a service. It is covered once a test’s request reaches it. Unfold one to see who reaches it and what it leads to.",
    ),
    filtered({
      items: endpoints,
      filters: filters(),
      summary: ({ length }) =>
        (length < endpoints.length ? `${grouped(length)} of ` : "") +
        counted(endpoints.length, "endpoint"),
      draw: (shown, isNarrowed) => [serviceTable(shown, isNarrowed), handlersNotRun(shown)],
    }),
  ],
});

/** @returns {(Filter<Endpoint> | false)[]} */
function filters() {
  /** @type {(value: string, label: string, holds: Choice<Endpoint>["holds"]) => Choice<Endpoint>} */
  const choice = (value, label, holds) => ({ value, label, holds });
  const states = Object.entries(STATES).map(([value, label]) => ({
    // An endpoint that was only turned away is not covered either.
    ...choice(value, label, ({ state, covered }) =>
      value === "uncovered" ? !covered : state === value,
    ),
    mark: value,
  }));
  const kinds = stored.kinds.map(({ name, title }) =>
    choice(name, title, ({ kind }) => kind === name),
  );
  const methods = [...new Set(endpoints.map(({ method }) => method))]
    .sort()
    .map((name) => choice(name, name, ({ method }) => method === name));
  const suites = stored.suites.map(({ label }) =>
    choice(label, label, ({ suites }) => suites.includes(label)),
  );
  const ways = [
    choice("browser", "A browser test can reach it", ({ fromUi }) => fromUi),
    choice("api", "Only an API test can reach it", ({ fromUi }) => !fromUi),
  ];
  return [
    search("Search path, URL, handler or file", (endpoint) => [endpoint, firstPage(endpoint)]),
    segments("state", endpoints, states),
    stored.frontEnd !== null && dropDown("way", "Browser or API", ways),
    dropDown("kind", "Any kind", kinds),
    dropDown("method", "Any method", methods),
    dropDown("suite", "Any suite", suites),
    linkedFilter("test", "Reached by", (shown, name) => {
      const test = tests.find((test) => test.name === name);
      const reached = new Set(test && [...test.endpoints, ...possibleEndpoints(test)]);
      return shown.filter((endpoint) => reached.has(endpoint));
    }),
  ];
}

/**
 * A filter chooses which services and endpoints are listed. A service's figures are always those of
 * all its endpoints, since "2 of 2" under a filter would read as full coverage.
 * @param {Endpoint[]} shown
 * @param {boolean} isNarrowed
 */
function serviceTable(shown, isNarrowed) {
  const groups = Map.groupBy(shown, ({ service }) => service);
  const rows = services
    .filter((service) => groups.has(service) || (service.listed && !isNarrowed))
    .map((service) => ({ service, own: groups.get(service) ?? [], ...tally(service.endpoints) }));
  const sum = tally(rows.flatMap(({ service }) => service.endpoints));
  const fitting = Math.floor((UNFOLDED * rows.length) / shown.length);
  const unfolded = shown.length <= UNFOLDED ? rows.length : isNarrowed ? Math.max(1, fitting) : 0;
  return mainTable({
    label: "Services",
    rows,
    order: "Service",
    unfold: {
      key: ({ service }) => service.name,
      render: ({ service, own }) => endpointTable(service, own),
      atFirst: ({ total }, index) => total > 0 && index < Math.min(unfolded, 12),
    },
    columns: [
      {
        title: "Service",
        footer: isNarrowed ? "These services" : "All services",
        by: ({ service }) => service.name,
        cell: ({ service, own }) => [
          h("b", { class: own.some(({ covered }) => !covered) && "has-miss" }, service.name),
          serviceTags(service),
        ],
      },
      isNarrowed && {
        title: "Match the filters",
        look: "number",
        footer: figure(shown.length),
        cell: ({ own }) => figure(own.length),
        by: ({ own }) => own.length,
      },
      {
        title: "Not covered",
        look: "number",
        footer: figure(sum.total - sum.covered),
        cell: ({ covered, total }) => figure(total - covered),
        by: ({ covered, total }) => total - covered,
      },
      sum.states["error-only"] > 0 && {
        title: "Errors only",
        look: "number",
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
        cell: ({ service }) => serviceGauge(service),
        by: ({ covered, total }) => (total ? covered / total : 2),
      },
    ],
  });
}

/**
 * @param {Service} service
 * @param {Endpoint[]} rows
 */
function endpointTable(service, rows) {
  if (rows.length === 0)
    return empty("No endpoints", "This service declares none, or all are excluded.");
  return table({
    label: `Endpoints of ${service.name}`,
    rows,
    page: UNFOLDED,
    isMiss: ({ covered }) => !covered,
    unfold: {
      name: "endpoint",
      key: ({ key }) => key,
      render: (endpoint) => endpointDetail(endpoint),
    },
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
        title: "Requests",
        look: "number",
        cell: ({ hits }) => figure(hits),
        by: ({ hits }) => hits,
      },
      {
        title: "Tests",
        look: "number",
        cell: ({ tests }) => figure(tests.length),
        by: ({ tests }) => tests.length,
      },
      { title: "Source", look: "source", cell: (endpoint) => sourceLink(endpoint) },
    ],
  });
}

/** @param {Endpoint} endpoint */
function endpointTags({
  labels,
  covered,
  fromUi,
  handlers,
  inferredHits,
  shadowedBy,
  untaggedOnly,
}) {
  const ran = handlers.filter(({ verdict }) => verdict === "ran").length;
  return [
    ...labels.map((label) => tag(label)),
    !covered && fromUi && tag("a browser can reach it", "good"),
    shadowedBy && tag("can never run", "bad"),
    inferredHits > 0 && tag("seen by its callers"),
    untaggedOnly && tag("requests without a test id", "doubt"),
    covered && ran < handlers.length && tag(`${ran} of ${handlers.length} handlers`, "doubt"),
  ];
}

/** @param {Endpoint[]} shown */
function handlersNotRun(shown) {
  const isShown = new Set(shown);
  return tableCard({
    title: "Handlers not shown to have run",
    lead: "Each shares a covered endpoint with other handlers. “Unknown” means that the traces do not record what tells them apart.",
    rows: handlerGaps.filter(({ endpoint }) => isShown.has(endpoint)),
    columns: [
      { title: "Endpoint", cell: ({ endpoint }) => endpointInService(endpoint) },
      { title: "Handler", cell: ({ handler }) => handlerName(handler) },
      { title: "Result", look: "status", cell: ({ handler }) => handler.verdict },
      { title: "Source", look: "source", cell: ({ handler }) => sourceLink(handler) },
    ],
  });
}
