// What bears on how far the number can be trusted.

import { endpoints, services, stored, tests } from "./data.js";

export const silentServices = services.filter(({ silent }) => silent);

export const silentTests = tests.filter(
  (test) => test.measured && test.spans + test.covered + test.ambiguous === 0,
);

export const untaggedEndpoints = endpoints.filter(({ untaggedOnly }) => untaggedOnly);

export const ambiguousEndpoints = endpoints.filter(({ ambiguousHits }) => ambiguousHits > 0);

/** Each kind of doubt with its count. A serious one can make the suite's figure wrong. */
export function doubts() {
  return [
    { title: "Warnings", count: stored.warnings.length, serious: true },
    { title: "Services with no traces", count: silentServices.length, serious: true },
    { title: "Code that could not be read", count: stored.unresolved.length, serious: true },
    { title: "Paths that fit no endpoint", count: stored.unmatched.path.length, serious: false },
    {
      title: "Requests of overlapping tests",
      count: ambiguousEndpoints.reduce((sum, endpoint) => sum + endpoint.ambiguousHits, 0),
      serious: false,
    },
    { title: "Reached only without a test id", count: untaggedEndpoints.length, serious: false },
    { title: "Tests with no traces", count: silentTests.length, serious: false },
    { title: "Excluded endpoints", count: stored.excluded.path.length, serious: false },
  ];
}
