// All that is known of one endpoint, in the one detail that its row unfolds to.

import {
  cheapGains,
  dependencies,
  endpoints,
  frontEndCalls,
  services,
  stored,
  testsAt,
} from "./data.js";
import { h } from "./dom.js";
import {
  endpointInService,
  failedTag,
  seenTags,
  serviceLink,
  sourceLink,
  testLink,
  traceLink,
} from "./names.js";
import { aside, breakable, facts, muted, shortList, tag } from "./parts.js";
import { counted, fraction, grouped } from "./words.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {Endpoint} endpoint
 * @param {[label: string, value: Child][]} [leading] what a view has to say of it first
 */
export function endpointDetail(endpoint, leading = []) {
  /**
   * @template Item
   * @param {string} label
   * @param {Item[]} items
   * @param {(item: Item) => Child} show
   * @returns {[string, Child]}
   */
  const list = (label, items, show) => [label, shortList(`${endpoint.key} ${label}`, items, show)];
  const { handler, handlers, turnedAway } = endpoint;
  const code = linesBehind.get(endpoint);
  return facts([
    ...leading,
    ["Result", result(endpoint)],
    list(
      "Cheapest test",
      cheapGains.filter((gain) => gain.endpoint === endpoint),
      repeatAdvice,
    ),
    ["Front end", wayIn(endpoint)],
    [
      "Statuses",
      statusTags(endpoint.statuses, (status) =>
        status === "OK" || Number(status) < 400 ? "good" : "bad",
      ),
    ],
    ["Turned away with", statusTags(turnedAway?.statuses ?? {}, () => "doubt")],
    list("Tried by", turnedAway ? testsAt(turnedAway.tests) : [], testLink),
    ["Statuses in the code", seenTags(endpoint.declaredStatuses)],
    ["Query parameters", seenTags(endpoint.parameters)],
    list("Tests", endpoint.tests, testLink),
    list("Possibly these tests", endpoint.possibleTests, testLink),
    ["Suites", endpoint.suites.join(", ")],
    list("Called by", callersOf(endpoint), callerLine),
    list("Its code calls", callsFrom(endpoint), callLine),
    ["Lines that ran", code && linesInWords(code)],
    ["Lines that never ran", code && missedLines(code, 8)],
    ["Handler", handlers.length === 0 && handler && h("code", {}, breakable(handler))],
    list("Handlers", handlers, (handler) => [
      ...handlerName(handler),
      tag(handler.verdict, handler.verdict === "ran" ? "good" : "doubt"),
    ]),
    ["Source", sourceLink(endpoint, true)],
    ["Example trace", traceLink(endpoint.trace)],
  ]);
}

/** @param {Endpoint} endpoint */
function result(endpoint) {
  const { hits, covered, flag, service, inferredHits, ambiguousHits, outsideTests } = endpoint;
  return [
    hits > 0 && `Tests sent it ${counted(hits, "request")}.`,
    hits === 0 &&
      (flag === "turned-away"
        ? "A login, a filter or the router turned every request away before its handler ran, so it is not covered."
        : "No test reached it."),
    hits > 0 && !covered && "None succeeded, so it is not covered.",
    endpoint.shadowedBy &&
      `It can never run: ${endpoint.shadowedBy} comes first and takes all of its requests. Reorder the routes or remove it.`,
    service.idle && "Its service is traced, and no test called that service.",
    endpoint.untraceable && "Tracing does not record it, so tests may have reached it unseen.",
    endpoint.untaggedOnly && "Requests without a test id did; --count-untagged counts them.",
    hits === 0 &&
      service.silent &&
      "Its service sent no traces: nothing called it, or its tracing does not work.",
    covered && flag === "error-only" && "Every response was an error.",
    flag === "denied-only" && "Every response was 401 or 403, so its handler may never have run.",
    inferredHits > 0 &&
      `Of those, ${grouped(inferredHits)} are known only from its callers’ traces.`,
    ambiguousHits > 0 && `${counted(ambiguousHits, "request")} could belong to more than one test.`,
    outsideTests > 0 && `${counted(outsideTests, "request")} reached it outside every test.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * The pages and scripts that lead to an endpoint, where a front end was scanned.
 * @param {Endpoint} endpoint
 */
function wayIn(endpoint) {
  if (!stored.frontEnd) return null;
  if (!endpoint.fromUi) return "No page or script leads to it, so only an API test can reach it.";
  if (endpoint.uiEntry === null) return "A browser test can reach it.";
  const entry = endpoints[endpoint.uiEntry];
  return [
    entry !== endpoint && h("div", {}, "By way of ", endpointInService(entry), ", from:"),
    shortList(
      `${endpoint.key} pages`,
      frontEndCalls.get(entry) ?? [],
      (call) => sourceLink(call, true),
      3,
    ),
  ];
}

/**
 * The first page or script that leads to an endpoint, if one does.
 * @param {Endpoint} endpoint
 */
export function firstPage({ uiEntry }) {
  return uiEntry === null ? null : (frontEndCalls.get(endpoints[uiEntry])?.[0] ?? null);
}

/** @param {(typeof cheapGains)[number]} gain */
function repeatAdvice({ behind, test }) {
  const subject = test ? ["Repeat ", testLink(test)] : ["Repeat a test"];
  return [
    ...subject,
    " on other data. It already reaches the caller, ",
    ...endpointInService(behind),
  ];
}

/**
 * The services that sent it requests, and those whose code would.
 * @param {Endpoint} endpoint
 */
function callersOf(endpoint) {
  const declared = dependencies.filter((dependency) => dependency.endpoint === endpoint);
  const callers = new Map(
    declared.map(({ from, hits, errors, sites }) => [from, { from, hits, errors, sites }]),
  );
  for (const [position, hits, errors] of endpoint.callers) {
    const from = services[position];
    callers.set(from, { from, hits, errors, sites: callers.get(from)?.sites ?? [] });
  }
  return [...callers.values()];
}

/** @param {ReturnType<typeof callersOf>[number]} caller */
function callerLine({ from, hits, errors, sites }) {
  return [
    serviceLink(from),
    " ",
    hits > 0 ? muted(counted(hits, "request")) : tag("never in a test", "doubt"),
    failedTag(errors),
    ...sites.flatMap((site) => [" ", sourceLink(site)]),
  ];
}

/** @param {Endpoint} endpoint */
function callsFrom(endpoint) {
  return dependencies.flatMap((dependency) => {
    const site = dependency.sites.find(({ reachedFrom }) => reachedFrom.includes(endpoint));
    return site ? { dependency, site } : [];
  });
}

/** @param {ReturnType<typeof callsFrom>[number]} call */
function callLine({ dependency, site }) {
  const mark = !dependency.covered && tag("never in a test", "doubt");
  return [...endpointInService(dependency.endpoint), mark, " ", sourceLink(site)];
}

/** The lines of code behind each endpoint, where they were measured. */
export const linesBehind = new Map(
  (stored.lines?.endpoints ?? []).map((code) => [endpoints[code.endpoint], code]),
);

/** @param {EndpointLines} code */
function linesInWords({ handler, callees }) {
  const others = callees?.total ? `, and ${fraction(callees)} of the methods that it uses` : "";
  return `${fraction(handler)} of the handler${others}`;
}

/**
 * @param {EndpointLines} code
 * @param {number} first how many files to show unasked
 */
export function missedLines({ endpoint, missed }, first) {
  /** @param {[file: string, lines: string]} entry */
  const show = ([file, lines]) => [
    sourceLink({ file, line: parseInt(lines) }, false, ""),
    " ",
    aside(lines.replaceAll(",", ", ")),
  ];
  return shortList(`${endpoints[endpoint].key} lines`, Object.entries(missed), show, first);
}

/** @param {Handler} handler */
export function handlerName({ name, conditions }) {
  return [h("code", {}, breakable(name)), ...conditions.map((condition) => tag(condition))];
}

/**
 * @param {Record<string, number>} counts requests by HTTP status, or by gRPC's word for one
 * @param {(status: string) => "good" | "doubt" | "bad"} tone
 */
function statusTags(counts, tone) {
  const tags = Object.entries(counts).map(([status, count]) =>
    tag(`${status} × ${grouped(count)}`, tone(status)),
  );
  return tags.length > 0 && h("span", { class: "tags" }, tags);
}
