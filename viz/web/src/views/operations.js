// What each service does to clusters, databases and queues.

import { register } from "../address.js";
import { filtered, search } from "../controls.js";
import { stored, testsAt } from "../data.js";
import { h } from "../dom.js";
import { heatMap } from "../heatmap.js";
import { failedTag, testLink } from "../names.js";
import { aside, breakable, facts, figure, heading, shortList, tag } from "../parts.js";
import { tableCard } from "../table.js";
import { counted, grouped, naturally } from "../words.js";

const { operations, reference } = stored.depth;
/** Reads come first, and then what changes a resource, in the order of its life. */
const VERBS = "get list watch select create insert update patch delete deletecollection".split(" ");

register({
  id: "operations",
  group: "Depth",
  title: "Operations",
  available: operations.length > 0,
  render: () => [
    heading(
      "Operations on databases, queues and clusters",
      "How often the tests made each service read or change what it controls. An operation that is not covered is one that you listed, that real traffic performs, or that only ever failed.",
    ),
    filtered({
      items: operations,
      filters: [search("Search service, table or verb", (operation) => [nameOf(operation)])],
      summary: (shown) =>
        `${counted(shown.length, "operation")}, ${grouped(shown.filter(isMiss).length)} not covered`,
      draw: (shown) => [systems(shown), list(shown)],
    }),
  ],
});

/** @param {Operation} operation */
function nameOf({ service, system, verb, resource }) {
  return `${service} ${system} ${verb} ${resource}`;
}

/** @param {Operation} operation */
function isMiss({ covered }) {
  return !covered;
}

/** @param {Operation[]} shown */
function systems(shown) {
  const groups = Map.groupBy(shown, ({ service, system }) => `${service} · ${system}`);
  return tableCard({
    title: "By service",
    rows: [...groups],
    isMiss: ([, own]) => own.some(isMiss),
    unfold: {
      name: "map",
      key: ([title]) => title,
      render: ([title, own]) => matrix(title, own),
      atFirst: (_, index) => index < (groups.size > 3 ? 1 : 3),
    },
    columns: [
      { title: "Service and system", cell: ([title]) => h("b", {}, title), by: ([title]) => title },
      {
        title: "Operations",
        look: "number",
        cell: ([, own]) => figure(own.length),
        by: ([, own]) => own.length,
      },
      {
        title: "Not covered",
        look: "number",
        cell: ([, own]) => figure(own.filter(isMiss).length),
        by: ([, own]) => own.filter(isMiss).length,
      },
    ],
  });
}

/**
 * @param {string} label
 * @param {Operation[]} own
 */
function matrix(label, own) {
  const resources = Map.groupBy(own, ({ resource }) => resource);
  /** @param {string} verb */
  const rank = (verb) => (VERBS.includes(verb) ? VERBS.indexOf(verb) : VERBS.length);
  const verbs = [...new Set(own.map(({ verb }) => verb))].sort().sort((a, b) => rank(a) - rank(b));
  // On a linear scale, one busy table would leave all the others in the lowest shade.
  const most = Math.log1p(Math.max(1, ...own.map(({ hits, covered }) => (covered ? hits : 0))));
  return heatMap({
    label,
    scale: ["Rare", "Frequent"],
    miss: "Not covered",
    rows: {
      name: "Resources",
      items: [...resources.keys()].sort(naturally),
      header: (name) => breakable(name),
    },
    columns: { name: "Verbs", items: verbs, header: (verb) => verb },
    cells: (resource) => (verb) => {
      const operation = resources.get(resource)?.find((operation) => operation.verb === verb);
      if (!operation) return null;
      const { covered, hits } = operation;
      const times = `${nameOf(operation)}: ${counted(hits, "time")}`;
      return covered
        ? { text: grouped(hits), share: Math.log1p(hits) / most, title: times }
        : { text: "✗", share: 0, title: hits > 0 ? `${times}, and none succeeded` : times };
    },
  });
}

/** @param {Operation[]} shown */
function list(shown) {
  return tableCard({
    title: "Each operation",
    rows: shown.toSorted(
      (a, b) => Number(isMiss(b)) - Number(isMiss(a)) || b.referenceHits - a.referenceHits,
    ),
    page: 25,
    isMiss,
    unfold: {
      key: nameOf,
      render: (operation) =>
        facts([
          [
            "Tests",
            shortList(nameOf(operation), testsAt(operation.tests), testLink) ?? "None for certain.",
          ],
        ]),
    },
    columns: [
      {
        title: "Operation",
        cell: ({ verb, resource, service, system, covered, errors }) => [
          h("b", {}, verb),
          " ",
          h("code", {}, breakable(resource)),
          " ",
          aside(`${service} · ${system}`),
          !covered && tag("not covered", "doubt"),
          failedTag(errors),
        ],
      },
      { title: "Times in tests", look: "number", cell: ({ hits }) => figure(hits) },
      { title: "Tests", look: "number", cell: ({ tests }) => figure(testsAt(tests).length) },
      reference !== null && {
        title: "Times in real traffic",
        look: "number",
        cell: ({ referenceHits }) => figure(referenceHits),
      },
    ],
  });
}
