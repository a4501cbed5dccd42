// Coverage by version, the pairs of versions that met, and what nothing checked after an upgrade.

import { register } from "../address.js";
import { endpoints, stored } from "../data.js";
import { h } from "../dom.js";
import { heatMap } from "../heatmap.js";
import { endpointInService, sourceLink } from "../names.js";
import { aside, card, empty, gauge, heading } from "../parts.js";
import { tableCard } from "../table.js";
import { counted, fraction } from "../words.js";

const { versions, versionPairs, upgrade, unchecked } = stored.depth;

register({
  id: "upgrade",
  title: "Upgrade",
  available: versions.length + versionPairs.length > 0 || upgrade !== null,
  render: () => [
    heading(
      "Upgrade",
      "Old and new versions run side by side. A 0 is a pair that no test crossed, which the order of your rollout may rule out.",
    ),
    h(
      "div",
      { class: "stack" },
      afterwards(),
      byVersion(),
      versionPairs.length > 0 && h("div", { class: "panes" }, versionPairs.map(matrix)),
    ),
  ],
});

function afterwards() {
  if (!upgrade) return null;
  const title = "Covered before, and not after";
  const lead = `Of ${counted(upgrade.total, "endpoint")} covered before the upgrade, ${upgrade.covered} also after it.`;
  return (
    tableCard(
      title,
      lead,
      unchecked.map((at) => endpoints[at]),
      [
        { title: "Endpoint", cell: endpointInService },
        { title: "Source", look: "source minor", cell: (endpoint) => sourceLink(endpoint) },
      ],
    ) || card({ title }, empty("Nothing", lead))
  );
}

function byVersion() {
  return tableCard(
    "Versions",
    "The endpoints covered on each, out of those in the scanned sources.",
    versions.flatMap((service) => service.versions.map((one) => ({ ...one, name: service.name }))),
    [
      { title: "Service", cell: ({ name, version }) => [h("b", {}, name), " ", aside(version)] },
      { title: "Covered", look: "number", cell: fraction },
      { title: "Coverage", look: "chart", cell: (one) => gauge(one) },
    ],
  );
}

/** @param {VersionMatrix} edge */
function matrix({ from, to, pairs }) {
  const title = `${from} → ${to}`;
  const most = Math.max(1, ...pairs.map(({ hits }) => hits));
  const missed = pairs.filter(({ hits }) => hits === 0).length;
  /** @type {(service: string, version: string) => string} */
  const named = (service, version) => `${service} ${version}`.trim();
  /** @type {(end: "from" | "to", service: string, name: string) => import("../heatmap.js").Axis<string>} */
  const axis = (end, service, name) => ({
    name,
    items: [...new Set(pairs.map((pair) => pair[end]))],
    header: (version) => h("bdi", {}, named(service, version)),
  });
  return card(
    {
      title,
      lead:
        missed > 0
          ? `${missed} of ${pairs.length} pairs never crossed.`
          : "Every pair was crossed.",
    },
    heatMap({
      label: title,
      scale: ["Few requests", "Many"],
      rows: axis("from", from, "Callers"),
      columns: axis("to", to, "Callees"),
      cells: (caller) => (callee) => {
        const count = pairs.find((pair) => pair.from === caller && pair.to === callee)?.hits ?? 0;
        const told = count > 0 ? counted(count, "request") : "never crossed";
        return {
          count,
          share: count / most,
          title: `${named(from, caller)} → ${named(to, callee)}: ${told}`,
        };
      },
    }),
  );
}
