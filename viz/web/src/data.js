// Reads the page's data and links its parts to each other.

import { byId } from "./dom.js";

/** @type {Stored} */
export const stored = JSON.parse(byId("data").textContent);

/**
 * Long lists are stored a field at a time, which spares them the field names.
 * @template Row
 * @param {Columns<Row>} columns
 * @returns {Row[]}
 */
export function rowsOf(columns) {
  const fields = /** @type {(keyof Row)[]} */ (Object.keys(columns));
  return columns[fields[0]].map((_, index) => {
    const row = /** @type {Row} */ ({});
    for (const field of fields) row[field] = columns[field][index];
    return row;
  });
}

/**
 * The inverse of `pack` in `viz/src/html/data.rs`.
 * @param {Packed} packed
 */
export function unpack(packed) {
  const positions = [];
  let [position, weight] = [0, 1];
  for (let at = 0; at < packed.length; at++) {
    const digit = packed.charCodeAt(at) - 63;
    position += (digit % 32) * weight;
    weight = digit < 32 ? 1 : weight * 32;
    if (digit < 32) positions.push(position);
  }
  return positions;
}

/** @type {Service[]} */
export const services = rowsOf(stored.services).map((service, index) => ({
  ...service,
  index,
  endpoints: [],
}));

/** @type {Test[]} */
export const tests = rowsOf(stored.tests).map((test, index) => ({
  ...test,
  index,
  endpoints: [],
  alone: [],
  text: test.name.toLowerCase(),
}));

export const testsAreKnown = tests.some(({ name }) => name !== "(all)");

/** What a test's full bar stands for. Out of all endpoints, most bars would be too short to see. */
export const widestReach = tests.reduce(
  (most, test) => Math.max(most, test.covered + test.ambiguous),
  1,
);

/**
 * @param {StoredEndpoint} endpoint
 * @returns {State}
 */
function stateOf({ covered, flag }) {
  if (covered) return flag ? "error-only" : "covered";
  return flag === "turned-away" ? flag : "uncovered";
}

/** @type {Endpoint[]} */
export const endpoints = rowsOf(stored.endpoints).map((row) => {
  const service = services[row.service];
  const key = `${service.name} ${row.method} ${row.path}`;
  return {
    ...row,
    service,
    key,
    file: row.file === null ? null : stored.files[row.file],
    tests: unpack(row.tests),
    state: stateOf(row),
    text: `${key} ${row.handler ?? ""} ${row.labels.join(" ")}`.toLowerCase(),
  };
});

/** The handlers of covered endpoints that are not shown to have run. */
export const handlerGaps = endpoints.flatMap((endpoint) =>
  endpoint.handlers
    .filter(({ verdict }) => endpoint.covered && verdict !== "ran")
    .map((handler) => ({ endpoint, handler })),
);

/** @type {Edge[]} */
export const edges = rowsOf(stored.edges).map((edge) => ({
  ...edge,
  from: services[edge.from],
  to: services[edge.to],
}));

export const suggestions = stored.next.map(({ endpoint, reaches }) => ({
  endpoint: endpoints[endpoint],
  reaches: reaches.map((position) => endpoints[position]),
}));

for (const endpoint of endpoints) {
  endpoint.service.endpoints.push(endpoint);
  for (const test of endpoint.tests) tests[test].endpoints.push(endpoint);
  if (endpoint.tests.length === 1 && !endpoint.ambiguousTests) {
    tests[endpoint.tests[0]].alone.push(endpoint);
  }
}

/**
 * How many of these endpoints are in each state, and their ratio.
 * @param {Endpoint[]} some
 */
export function tally(some) {
  const states = { covered: 0, "error-only": 0, "turned-away": 0, uncovered: 0 };
  for (const { state } of some) states[state] += 1;
  return { states, covered: states.covered + states["error-only"], total: some.length };
}

/**
 * How many endpoints of each service a test reaches.
 * @param {Test} test
 */
export function reachOf(test) {
  /** @type {Map<Service, number>} */
  const counts = new Map();
  for (const { service } of test.endpoints) counts.set(service, (counts.get(service) ?? 0) + 1);
  return counts;
}
