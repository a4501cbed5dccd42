// How a service, an endpoint or a test is shown and linked, wherever it appears.

import { address } from "./address.js";
import { stored, tally, widestReach } from "./data.js";
import { h } from "./dom.js";
import { aside, gauge, muted, tag } from "./parts.js";

/** @type {Record<State, string>} */
export const STATES = {
  covered: "Covered",
  "error-only": "Error-only",
  "turned-away": "Turned away",
  uncovered: "Uncovered",
};

/** @param {State} state */
export function stateLabel(state) {
  return h("span", { class: `state ${state}` }, STATES[state]);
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

/** @param {{ method: string, path: string }} request */
export function signature({ method, path }) {
  // Long paths break after a slash rather than inside a word.
  const segments = path.split(/(?<=\/)/).flatMap((segment) => [segment, h("wbr")]);
  return h("span", { class: "signature" }, h("b", {}, method), " ", h("code", {}, segments));
}

/** @param {Endpoint} endpoint */
export function endpointLink(endpoint) {
  const href = address("services", { open: endpoint.service.name, endpoint: endpoint.key });
  return h(
    "span",
    {},
    h("a", { href }, signature(endpoint)),
    endpoint.flag && " ",
    flagTag(endpoint),
  );
}

/**
 * Marks an endpoint whose requests prove less than they seem to.
 * @param {Endpoint} endpoint
 */
export function flagTag({ flag }) {
  return flag && (flag === "turned-away" ? tag("turned away", "doubt") : tag(flag, "bad"));
}

/** @param {Endpoint} endpoint */
export function endpointInService(endpoint) {
  return [endpointLink(endpoint), " ", aside(endpoint.service.name)];
}

/** @param {Service} service */
export function serviceLink({ name, listed, total }) {
  const href =
    listed && total > 0 ? address("services", { open: name }) : address("graph", { service: name });
  return h("a", { href }, name);
}

/** @param {Service} service */
export function serviceTags({ notes, silent }) {
  return notes.map((note) => tag(note, silent && note !== "gateway" ? "doubt" : "plain"));
}

/**
 * @param {Service} service
 * @param {Endpoint[]} [some] the part of its endpoints to count
 */
export function serviceGauge(service, some = service.endpoints) {
  const counts = tally(some);
  // A bar of misses would claim a measurement where there was nothing to measure.
  return gauge(
    counts,
    service.silent && counts.covered === 0 ? { unknown: counts.total } : counts.states,
  );
}

/** @param {Test} test */
export function testLink({ name }) {
  // A long name breaks after a dot rather than inside a word.
  const parts = name.split(/(?<=\.)/).flatMap((part) => [part, h("wbr")]);
  return h("a", { href: address("tests", { q: name, open: name }) }, parts);
}

/** @param {Test} test */
export function testGauge(test) {
  if (!test.measured) return muted(test.status === "skipped" ? "did not run" : "unknown");
  return gauge(test, { covered: test.covered, ambiguous: test.ambiguous }, widestReach);
}

/**
 * A file and a line, as a link where `--source-url` was given.
 * @param {Place} place
 */
export function sourceLink({ file, line }, whole = false) {
  if (!file) return null;
  const text = (whole ? file : file.replace(/.*\//, "")) + (line ? `:${line}` : "");
  const segments = `${stored.sourceRoot ?? ""}/${file}`
    .split("/")
    .filter((one) => one && one !== ".");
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
  const code = h("code", { class: "place" }, text);
  return href
    ? h("a", { href, target: "_blank", rel: "noreferrer", class: "outward" }, code)
    : code;
}
