// The heat map of tests and services.

import { address, register } from "../address.js";
import { filtered, search } from "../controls.js";
import { reachOf, services, tests } from "../data.js";
import { h } from "../dom.js";
import { heatMap } from "../heatmap.js";
import { overlapNote, serviceLink, testLink } from "../names.js";
import { heading } from "../parts.js";
import { counted, grouped } from "../words.js";

const reaching = tests
  .filter(({ covered, ambiguous }) => covered + ambiguous > 0)
  .sort((a, b) => b.covered - a.covered);

register({
  id: "heat-map",
  group: "Tests",
  title: "Heat map",
  render: () => [
    heading(
      "Tests and services",
      "How many endpoints of each service a test reaches. Choose a cell to list them; the arrow keys move between cells.",
    ),
    overlapNote(),
    filtered({
      items: reaching,
      filters: [search("Search tests", ({ name }) => [name])],
      summary: ({ length }) => counted(length, "test"),
      draw: (shown) => shown.length > 0 && h("div", { class: "card" }, matrix(shown)),
    }),
  ],
});

/** @param {Test[]} shown */
function matrix(shown) {
  const hits = new Uint32Array(services.length);
  for (const test of shown) for (const { service } of test.endpoints) hits[service.index] += 1;
  const columns = services
    .filter(({ total }) => total > 0)
    .sort((a, b) => hits[b.index] - hits[a.index] || b.covered - a.covered);
  return heatMap({
    label: "Heat map",
    scale: ["Few of a service’s endpoints", "All"],
    miss: "Only possibly reached",
    rows: { name: "Tests", items: shown, header: testLink },
    columns: { name: "Services", items: columns, header: serviceLink },
    cells(test) {
      const reaches = reachOf(test);
      return (service) => {
        const reach = reaches.get(service);
        if (!reach) return null;
        const { covered, ambiguous } = reach;
        const text = grouped(covered) + (ambiguous > 0 ? `–${grouped(covered + ambiguous)}` : "");
        return {
          text,
          share: covered / service.total,
          title: `${test.name} reaches ${text} of ${counted(service.total, "endpoint")} of ${service.name}`,
          href: address("services", { test: test.name, open: service.name }),
        };
      };
    },
  });
}
