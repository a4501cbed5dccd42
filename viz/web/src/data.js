// Reads the page's data and links its parts to each other.

import { byId } from "./dom.js";

const embedded = byId("data").textContent;

/** @type {Stored} */
export const stored = embedded.startsWith("{") ? JSON.parse(embedded) : await decompress(embedded);

/**
 * Reads the data of a large report, which is gzip in base64.
 * @param {string} text
 */
function decompress(text) {
  byId("view").textContent = "Loading…";
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

/**
 * Long lists are stored a field at a time, which spares them the field names.
 * @template Row
 * @param {Columns<Row>} columns
 * @returns {Row[]}
 */
export function rowsOf(columns) {
  const fields = /** @type {(keyof Row)[]} */ (Object.keys(columns));
  // Browsers turn an object into a slow hash table if many fields are added to it one by one, so
  // each row starts as a copy of one that has them all.
  const blank = Object.fromEntries(fields.map((field) => [field, null]));
  return columns[fields[0]].map((_, index) => {
    const row = /** @type {Row} */ ({ ...blank });
    for (const field of fields) row[field] = columns[field][index];
    return row;
  });
}

/**
 * The inverse of `pack` in `data.rs`.
 * @param {Packed} packed
 */
function unpack(packed) {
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
  unique: [],
}));

/** Many endpoints and edges share their tests, so each distinct list is stored and read once. */
const testLists = stored.testLists.map((packed) => unpack(packed).map((index) => tests[index]));

/** @param {TestList} position */
export function testsAt(position) {
  return testLists[position];
}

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

/** @param {number | null} position */
function fileAt(position) {
  return position === null ? null : stored.files[position];
}

/** @type {Endpoint[]} */
export const endpoints = rowsOf(stored.endpoints).map((row) => ({
  ...row,
  service: services[row.service],
  key: `${services[row.service].name} ${row.method} ${row.path}`,
  file: fileAt(row.file),
  tests: testsAt(row.tests),
  possibleTests: testsAt(row.possibleTests),
  state: stateOf(row),
}));

for (const endpoint of endpoints) {
  endpoint.service.endpoints.push(endpoint);
  for (const test of endpoint.tests) test.endpoints.push(endpoint);
  if (endpoint.tests.length === 1 && endpoint.possibleTests.length === 0) {
    endpoint.tests[0].unique.push(endpoint);
  }
}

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
  tests: testsAt(edge.tests),
  failedIn: testsAt(edge.failedIn),
}));

/** @type {Dependency[]} */
export const dependencies = rowsOf(stored.dependencies).map((dependency) => ({
  ...dependency,
  from: services[dependency.from],
  endpoint: endpoints[dependency.endpoint],
  sites: dependency.sites.map(([file, line, handlers]) => ({
    file: fileAt(file),
    line,
    reachedFrom: handlers.map((position) => endpoints[position]),
  })),
}));

/** The places in the front end that send a request, by the endpoint that serves it. */
export const frontEndCalls = Map.groupBy(
  rowsOf(stored.frontEndCalls).map((call) => ({ ...call, file: fileAt(call.file) })),
  ({ endpoint }) => endpoints[endpoint],
);

export const suggestions = stored.next.map(({ endpoint, reaches }) => ({
  endpoint: endpoints[endpoint],
  reaches: reaches.map((position) => endpoints[position]),
}));

export const cheapGains = stored.cheapGains.map(({ endpoint, behind, test }) => ({
  endpoint: endpoints[endpoint],
  behind: endpoints[behind],
  test: test === null ? null : tests[test],
}));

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
 * The endpoints that a test may have reached, by requests that another test may have made.
 * @param {Test} test
 */
export function possibleEndpoints(test) {
  if (test.ambiguous === 0) return [];
  const lists = new Set(testLists.filter((list) => list.includes(test)));
  return endpoints.filter(({ possibleTests }) => lists.has(possibleTests));
}

/**
 * How many endpoints of each service a test reaches for certain, and how many more it may.
 * @param {Test} test
 */
export function reachOf(test) {
  /** @type {Map<Service, Reach>} */
  const reaches = new Map();
  /** @type {(field: keyof Reach, some: Endpoint[]) => void} */
  const count = (field, some) => {
    for (const { service } of some) {
      const reach = reaches.get(service) ?? { covered: 0, ambiguous: 0 };
      reach[field] += 1;
      reaches.set(service, reach);
    }
  };
  count("covered", test.endpoints);
  count("ambiguous", possibleEndpoints(test));
  return reaches;
}
