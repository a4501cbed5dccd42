// The heat map of what each service does to clusters, databases and queues.

import { recall, register } from "../address.js";
import { filtered, searchBox } from "../controls.js";
import { stored, tests, unpack } from "../data.js";
import { h } from "../dom.js";
import { heatMap } from "../heatmap.js";
import { testLink } from "../names.js";
import { aside, card, empty, facts, figure, heading, muted, shortList, tag } from "../parts.js";
import { table } from "../table.js";
import { counted, matcher } from "../words.js";

const { operations } = stored.depth;
/** Reads come first, and then what changes a resource, in the order of its life. */
const VERBS = "get list watch select create insert update patch delete deletecollection".split(" ");
const MOST_MAPS = 12;

register({
  id: "operations",
  title: "Operations",
  available: operations.length > 0,
  render: () => [
    heading(
      "Operations",
      "How often tests made each service act on what it controls. A 0 is an operation that the reference performs, or that you list, and no test reaches.",
    ),
    filtered((changed) => searchBox("Search operations", changed), results, "stack"),
  ],
});

/** @param {Operation} operation */
function nameOf({ service, system, verb, resource }) {
  return `${service} ${system} ${verb} ${resource}`;
}

/** @param {Operation} operation */
function isMiss({ wanted, covered }) {
  return wanted && !covered;
}

function results() {
  const matches = matcher(recall("q"));
  const shown = operations.filter((one) => matches(nameOf(one).toLowerCase()));
  const groups = [...Map.groupBy(shown, ({ service, system }) => `${service} · ${system}`)];
  const summary = [
    counted(shown.length, "operation"),
    shown.some(({ wanted }) => wanted) && `${shown.filter(isMiss).length} not reached`,
    groups.length > MOST_MAPS && `${MOST_MAPS} of ${groups.length} maps: search for the others`,
  ]
    .filter(Boolean)
    .join(", ");
  if (shown.length === 0) return { summary, content: empty("No operation matches") };
  const maps = groups
    .slice(0, MOST_MAPS)
    .map(([title, own]) => card({ title }, matrix(title, own)));
  return {
    summary,
    content: [h("div", { class: "panes" }, maps), card({ title: "Each operation" }, list(shown))],
  };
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
  // One busy table would leave all the others in the palest shade.
  const most = Math.log1p(Math.max(1, ...own.map(({ hits }) => hits)));
  return heatMap({
    label,
    scale: ["Rare", "Frequent"],
    rows: { name: "Resources", items: [...resources.keys()], header: (name) => h("bdi", {}, name) },
    columns: { name: "Verbs", items: verbs, header: (verb) => verb },
    cells: (resource) => (verb) => {
      const one = resources.get(resource)?.find((other) => other.verb === verb);
      if (!one) return null;
      const title = `${nameOf(one)}: ${counted(one.hits, "time")}`;
      return { count: one.hits, share: Math.log1p(one.hits) / most, title };
    },
  });
}

/** @param {Operation[]} shown */
function list(shown) {
  return table({
    label: "Each operation",
    rows: shown.toSorted(
      (a, b) => Number(isMiss(b)) - Number(isMiss(a)) || b.referenceHits - a.referenceHits,
    ),
    page: 25,
    isMiss,
    unfold: {
      name: "open",
      key: nameOf,
      render: (one) =>
        facts([
          [
            "Tests",
            shortList(unpack(one.tests), (at) => testLink(tests[at])) ?? "None for certain.",
          ],
          ["Failed", one.errors > 0 && counted(one.errors, "time")],
        ]),
    },
    columns: [
      {
        title: "Operation",
        cell: (one) => [
          h("b", {}, one.verb),
          " ",
          h("code", {}, one.resource),
          " ",
          aside(`${one.service} · ${one.system}`),
          isMiss(one) && tag("not reached", "doubt"),
        ],
      },
      { title: "In tests", look: "number", cell: ({ hits }) => figure(hits) },
      { title: "Tests", look: "number minor", cell: (one) => figure(unpack(one.tests).length) },
      {
        title: "In the reference",
        look: "number minor",
        cell: ({ referenceHits }) => (stored.depth.reference ? figure(referenceHits) : muted("–")),
      },
    ],
  });
}
