// How a service, an endpoint or a test is shown and linked, wherever it appears.

import { address } from "./address.js";
import { stored, tally, tests, widestReach } from "./data.js";
import { h } from "./dom.js";
import { aside, breakable, gauge, meter, muted, tag } from "./parts.js";
import { counted, grouped, percent } from "./words.js";

/** @import { Column } from "./table.js" */

/** @type {Record<State, string>} */
export const STATES = {
  uncovered: "Not covered",
  "turned-away": "Turned away",
  "error-only": "Errors only",
  covered: "Covered",
};

/** @param {State} state */
export function stateLabel(state, text = STATES[state]) {
  return h("span", { class: `state ${state}` }, text);
}

/** @type {Record<Seen, [mark: string, tone: "good" | "doubt" | "plain"]>} */
const SEEN = { yes: ["✓", "good"], no: ["✗", "doubt"], unknown: ["?", "plain"] };

/**
 * What an endpoint declares, each marked with whether a test saw it.
 * @param {Record<string, Seen>} declared
 */
export function seenTags(declared) {
  const tags = Object.entries(declared).map(([name, seen]) =>
    tag(`${SEEN[seen][0]} ${name}`, SEEN[seen][1]),
  );
  return tags.length > 0 && h("span", { class: "tags" }, tags);
}

/**
 * An address of any kind, as in `GET /orders/{id}` or `KAFKA paid`.
 * @param {{ method: string, path: string }} address
 */
export function signature({ method, path }) {
  return h("span", { class: "signature" }, h("b", {}, method), " ", h("code", {}, breakable(path)));
}

/** @param {Endpoint} endpoint */
export function endpointLink(endpoint) {
  const href = address("services", { open: endpoint.service.name, endpoint: endpoint.key });
  const flag = flagTag(endpoint);
  return h("span", {}, h("a", { href }, signature(endpoint)), flag && " ", flag);
}

/**
 * Marks an endpoint that can never run, or whose requests prove less than they seem to.
 * @param {Endpoint} endpoint
 */
function flagTag({ flag, shadowedBy }) {
  if (shadowedBy) return tag("can never run", "bad");
  return flag && (flag === "turned-away" ? tag("turned away", "doubt") : tag("errors only", "bad"));
}

/** @param {Endpoint} endpoint */
export function endpointInService(endpoint) {
  return [endpointLink(endpoint), " ", aside(endpoint.service.name)];
}

/** @type {Column<Endpoint>[]} */
export const ENDPOINT_COLUMNS = [
  { title: "Endpoint", cell: endpointInService },
  { title: "Source", look: "source", cell: (endpoint) => sourceLink(endpoint) },
];

/**
 * The number of requests that failed, if any did.
 * @param {number} errors
 */
export function failedTag(errors) {
  return errors > 0 && tag(`${grouped(errors)} failed`, "bad");
}

/** @param {Service} service */
export function serviceLink({ name, listed, total }) {
  const href =
    listed && total > 0 ? address("services", { open: name }) : address("graph", { service: name });
  return h("a", { href, class: "name" }, name);
}

/** @param {Service} service */
export function serviceTags({ notes, silent }) {
  return notes.map((note) => tag(note, silent && note !== "gateway" ? "doubt" : "plain"));
}

/** @param {Service} service */
export function serviceGauge(service) {
  const counts = tally(service.endpoints);
  // A bar of misses would claim a measurement where there was nothing to measure.
  return gauge(
    counts,
    service.silent && counts.covered === 0 ? { unknown: counts.total } : counts.states,
  );
}

/** @param {Test} test */
export function testLink({ name }) {
  return h("a", { href: address("tests", { q: name, open: name }) }, breakable(name));
}

/** @param {Test} test */
export function testGauge({ measured, status, covered, ambiguous, total }) {
  if (!measured) return muted(status === "skipped" ? "did not run" : "unknown");
  const text = bounds({ covered, ambiguous }, (covered) => percent({ covered, total }));
  return meter(text, { covered, ambiguous }, total && widestReach);
}

/**
 * A test's count, which has an upper bound too where the test overlaps another in time: `3`,
 * `3 to 5` or `up to 5`.
 * @param {Reach} reach
 */
export function bounds({ covered, ambiguous }, spell = grouped) {
  if (ambiguous === 0) return spell(covered);
  return `${covered > 0 ? spell(covered) : "up"} to ${spell(covered + ambiguous)}`;
}

/**
 * `3 to 5 endpoints`.
 * @param {Reach} reach
 * @param {string} noun
 */
export function countedBounds(reach, noun) {
  return `${bounds(reach)} ${noun}${reach.covered + reach.ambiguous === 1 ? "" : "s"}`;
}

/**
 * How far a test gets: `3 to 5 endpoints in 2 services`.
 * @param {Test} test
 * @param {Map<Service, Reach>} reaches
 */
export function reachInWords(test, reaches) {
  const covered = [...reaches.values()].filter((reach) => reach.covered > 0).length;
  const services = countedBounds({ covered, ambiguous: reaches.size - covered }, "service");
  return `${countedBounds(test, "endpoint")} in ${services}`;
}

/**
 * Says why tests have a range in place of a figure, and how to get the figure.
 * @param {Test[]} [some]
 */
export function overlapNote(some = tests) {
  const count = some.filter(({ ambiguous }) => ambiguous > 0).length;
  if (count === 0) return null;
  return h(
    "p",
    { class: "note" },
    `${some.length === 1 ? "This test" : counted(count, "test")} ran at the same time as others, ` +
      "so some requests cannot be tied to one test, and “up to” counts them all. For exact " +
      "figures, have each test send its id, for example in the header ",
    h("code", {}, "baggage: test.id=NAME"),
    ".",
  );
}

/**
 * A file and a line, as a link where `--source-url` was given.
 * @param {Place} place
 */
export function sourceLink({ file, line }, whole = false, suffix = line ? `:${line}` : "") {
  if (!file) return null;
  const text = (whole ? file : file.replace(/.*\//, "")) + suffix;
  const segments = `${stored.sourceRoot ?? ""}/${file}`
    .split("/")
    .filter((segment) => segment && segment !== ".");
  const path = segments.map(encodeURIComponent).join("/");
  return outward(
    stored.sourceUrl?.replaceAll("{file}", path).replaceAll("{line}", String(line || 1)),
    text,
  );
}

/**
 * A trace's id, as a link where `--trace-url` was given.
 * @param {string | null} trace
 */
export function traceLink(trace) {
  return trace && outward(stored.traceUrl?.replaceAll("{trace}", encodeURIComponent(trace)), trace);
}

/**
 * @param {string | undefined} href
 * @param {string} text
 */
function outward(href, text) {
  const code = h("code", { class: "place" }, breakable(text, /(?<=\/)/));
  return href
    ? h("a", { href, target: "_blank", rel: "noreferrer", class: "outward" }, code)
    : code;
}
