// The heat map of tests and services.

import { address, recall, register } from "../address.js";
import { filtered, searchBox } from "../controls.js";
import { reachOf, services, tests } from "../data.js";
import { heatMap } from "../heatmap.js";
import { serviceLink, testLink } from "../names.js";
import { empty, heading } from "../parts.js";
import { counted, matcher } from "../words.js";

register({
  id: "heat-map",
  title: "Heat map",
  render: () => [
    heading(
      "Tests × services",
      "How many endpoints of each service a test reaches. The shade is their share of the service.",
    ),
    filtered((changed) => searchBox("Search tests", changed), results),
  ],
});

function results() {
  const matches = matcher(recall("q"));
  const rows = tests
    .filter((test) => test.covered > 0 && matches(test.text))
    .sort((a, b) => b.covered - a.covered);
  const hits = new Uint32Array(services.length);
  for (const test of rows) for (const { service } of test.endpoints) hits[service.index] += 1;
  const columns = services
    .filter(({ total }) => total > 0)
    .sort((a, b) => hits[b.index] - hits[a.index]);
  const reached = hits.filter(Boolean).length;
  const summary = `${counted(rows.length, "test")}, reaching ${reached} of ${counted(columns.length, "service")}`;
  if (rows.length === 0)
    return {
      summary,
      content: empty(
        "No test to show",
        "A test is listed if it matches the search and reaches an endpoint.",
      ),
    };
  const content = heatMap({
    label: "Endpoints that each test reaches in each service",
    scale: ["Few of a service’s endpoints", "All"],
    rows: { name: "Tests", items: rows, header: testLink },
    columns: { name: "Services", items: columns, header: serviceLink },
    cells(test) {
      const reach = reachOf(test);
      return (service) => {
        const count = reach.get(service);
        if (!count) return null;
        const title = `${test.name} reaches ${count} of ${counted(service.total, "endpoint")} of ${service.name}`;
        return {
          count,
          share: count / service.total,
          title,
          href: address("services", { test: test.name, open: service.name }),
        };
      };
    },
  });
  return { summary, content };
}
