// Coverage by version, the pairs of versions that met, and what nothing checked after an upgrade.

import { register } from "../address.js";
import { searched } from "../controls.js";
import { endpoints, stored } from "../data.js";
import { h } from "../dom.js";
import { heatMap } from "../heatmap.js";
import { ENDPOINT_COLUMNS } from "../names.js";
import { aside, breakable, gauge, heading } from "../parts.js";
import { tableCard } from "../table.js";
import { counted, fraction, grouped, naturally } from "../words.js";

const { versions, versionPairs, upgrade, unchecked } = stored.depth;

register({
  id: "upgrade",
  group: "Depth",
  title: "Upgrade",
  available: versions.length + versionPairs.length > 0 || upgrade !== null,
  render: () => [
    heading("Upgrade", [
      "During an upgrade, old and new versions of the services run side by side. ",
      upgrade &&
        `Of ${counted(upgrade.total, "endpoint")} covered before the upgrade, the tests covered ${grouped(upgrade.covered)} after it too.`,
    ]),
    searched("Search service, version or path", () => [
      afterwards(),
      byVersion(),
      pairsOfVersions(),
    ]),
  ],
});

function afterwards() {
  return tableCard({
    title: "Covered before, and not after",
    rows: unchecked.map((position) => endpoints[position]),
    about: (endpoint) => [endpoint],
    columns: ENDPOINT_COLUMNS,
  });
}

function byVersion() {
  return tableCard({
    title: "Versions",
    lead: "The endpoints that were covered on each version, out of those in the scanned sources.",
    rows: versions.flatMap((service) =>
      service.versions.map((version) => ({ ...version, name: service.name })),
    ),
    order: "Service",
    about: ({ name, version }) => [name, version],
    columns: [
      {
        title: "Service",
        cell: ({ name, version }) => [h("b", {}, name), " ", aside(version)],
        by: ({ name, version }) => `${name} ${version}`,
      },
      { title: "Covered", look: "number", cell: fraction },
      { title: "Coverage", look: "chart", cell: (version) => gauge(version) },
    ],
  });
}

function pairsOfVersions() {
  const all = versionPairs.map((edge) => ({
    ...edge,
    title: `${edge.from} → ${edge.to}`,
    met: { covered: edge.pairs.filter(({ hits }) => hits > 0).length, total: edge.pairs.length },
  }));
  // Where no request passed at all, the gap is the call and not a pair of versions.
  const rows = all.filter(({ met }) => met.covered > 0);
  const unused = all.length - rows.length;
  return tableCard({
    title: "Pairs of versions",
    lead: [
      "Which versions of a caller met which versions of the service that it calls. The order of your rollout may rule some pairs out.",
      unused > 0 &&
        ` No request passed between ${counted(unused, "more pair")} of services, in any version.`,
    ],
    rows,
    about: ({ title, pairs }) => [title, ...pairs.flatMap(({ from, to }) => [from, to])],
    isMiss: ({ met }) => met.covered < met.total,
    unfold: { key: ({ title }) => title, render: matrix, atFirst: (_, index) => index < 3 },
    columns: [
      { title: "From and to", cell: ({ title }) => h("b", {}, title), by: ({ title }) => title },
      {
        title: "Pairs that met",
        look: "number",
        cell: ({ met }) => fraction(met),
        by: ({ met }) => met.total - met.covered,
      },
    ],
  });
}

/** @param {VersionMatrix & { title: string }} edge */
function matrix({ title, from, to, pairs }) {
  const most = Math.max(1, ...pairs.map(({ hits }) => hits));
  /** @type {(service: string, version: string) => string} */
  const named = (service, version) => `${service} ${version}`.trim();
  /** @type {(end: "from" | "to", service: string, name: string) => import("../heatmap.js").Axis<string>} */
  const axis = (end, service, name) => ({
    name,
    items: [...new Set(pairs.map((pair) => pair[end]))].sort(naturally),
    header: (version) => breakable(named(service, version)),
  });
  return heatMap({
    label: title,
    scale: ["Few requests", "Many"],
    miss: "Never met",
    rows: axis("from", from, "Callers"),
    columns: axis("to", to, "Versions"),
    cells: (caller) => (callee) => {
      const hits = pairs.find((pair) => pair.from === caller && pair.to === callee)?.hits ?? 0;
      const outcome = hits > 0 ? counted(hits, "request") : "never met";
      return {
        text: hits > 0 ? grouped(hits) : "✗",
        share: hits / most,
        title: `${named(from, caller)} → ${named(to, callee)}: ${outcome}`,
      };
    },
  });
}
