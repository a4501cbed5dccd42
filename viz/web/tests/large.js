// A coverage that is too large for one page of any view, with long names and every optional part.

const count = (length, make) => Array.from({ length }, (_, index) => make(index));
const padded = (number) => String(number).padStart(3, "0");
const NONE = { covered: 0, total: 0 };

const SERVICES = count(60, (index) => `ts-inside-payment-${padded(index)}-service`);
const VERSIONS = ["1.10.0-20260101.build.7", "1.2.0-20260101.build.7", "1.9.0-20260101.build.7"];
const TESTS = 70;

/** The first service has 260 endpoints, and each other 4. The even ones are covered. */
const endpointsOf = (service, position) =>
  count(position === 0 ? 260 : 4, (index) => ({
    service,
    method: "GET",
    path: `/api/v1/insidepayment/item${padded(index)}/{id}`,
    file: `${service}/src/main/java/shop/InsidePaymentController.java`,
    line: 100 + index,
    reference_hits: 5 + index,
    ...(index % 2 === 0
      ? {
          hits: 181,
          statuses: { 200: 181 },
          tests: count(12, (n) => n * 5 + (position % 5)),
          versions: VERSIONS,
        }
      : { hits: 0 }),
  }));

const target = { method: "GET", path: "/api/v1/insidepayment/item001/{id}" };
const resources = ["clusterrolebindings", "clusterroles", "rolebindings", "roles"];

export const large = {
  schema: 2,
  count: "success",
  suite: NONE,
  services: SERVICES.map((name, index) => ({
    name,
    ...NONE,
    versions: index < 2 ? VERSIONS.map((version) => ({ version, ...NONE })) : [],
  })),
  tests: count(TESTS, (index) => ({
    id: `com.example.payment.Journey${padded(index)}Test.paysTheDifference`,
    ...NONE,
    spans: 9,
    status: "passed",
  })),
  endpoints: SERVICES.flatMap(endpointsOf),
  calls: SERVICES.slice(1).map((to) => ({
    from: SERVICES[0],
    to,
    ...target,
    file: "Payments.java",
    line: 7,
  })),
  edges: [
    {
      from: SERVICES[0],
      to: SERVICES[1],
      hits: 3,
      tests: [0],
      versions: VERSIONS.map((version) => ({ from: version, to: version, hits: 1 })),
    },
    { from: SERVICES[57], to: SERVICES[58], hits: 9, errors: 4, tests: [68, 69], failed_in: [68] },
  ],
  operations: resources.flatMap((name) =>
    ["get", "list", "watch", "create", "update", "patch", "delete"].map((verb) => ({
      service: SERVICES[0],
      system: "kubernetes",
      verb,
      resource: `${name}.rbac.authorization.k8s.io`,
      ...(verb === "delete" ? { hits: 900, errors: 900 } : { hits: 2, tests: [0] }),
    })),
  ),
  reference: {
    runs: count(11, (index) => ({ name: `day-${index}.json`, reached: 9, so_far: 9 + index })),
  },
  unmatched: ["no-such-endpoint", "unknown-service", "ambiguous-endpoint", "type-mismatch"].flatMap(
    (reason) =>
      count(12, (index) => ({
        service: SERVICES[0],
        method: "GET",
        path: `/old/${index}`,
        reason,
        hits: 1,
      })),
  ),
  lines: {
    ...NONE,
    services: SERVICES.slice(0, 30).map((name) => ({
      name,
      ...NONE,
      code: { "shop/Refunds.java": "1-80" },
      ran: { "shop/Refunds.java": "1-40" },
      endpoints: [{ ...target, handler: { ...NONE, code: { "shop/Refunds.java": "39-44" } } }],
    })),
  },
  spans: { read: 1205, hits: 1157, set_aside: { "no-such-endpoint": 48 } },
};
