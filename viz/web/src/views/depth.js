// The measures below "called once": statuses, query parameters and failures.

import { register } from "../address.js";
import { edges, endpoints, stored } from "../data.js";
import { h } from "../dom.js";
import { endpointInService, seenTags, serviceLink } from "../names.js";
import { aside, card, figure, gauge, heading, muted, tag } from "../parts.js";
import { table, tableCard } from "../table.js";
import { fraction, grouped } from "../words.js";

/** @type {Record<Seen, Parameters<typeof tag>>} */
const FAILURES = {
  no: ["Never seen", "doubt"],
  unknown: ["Unknown", "plain"],
  yes: ["Seen", "good"],
};

const declaring = endpoints.filter((one) => one.covered && declared(one).length > 0);

register({
  id: "depth",
  title: "Depth",
  available: declaring.length + edges.length > 0,
  render: () => [
    heading(
      "Below the endpoint",
      "“Called once” is a weak claim. What the traces cannot tell of is unknown, and in no denominator.",
    ),
    h("div", { class: "stack" }, measures(), declarations(), failures()),
  ],
});

/** @param {Endpoint} endpoint */
function declared({ declaredStatuses, parameters }) {
  return [...Object.values(declaredStatuses), ...Object.values(parameters)];
}

function measures() {
  return card(
    { title: "Measures", lead: "A gate can name each of them." },
    table({
      label: "Measures",
      rows: stored.depth.measures,
      columns: [
        { title: "Metric", cell: ({ name }) => h("code", {}, name) },
        { title: "Counts", look: "minor", cell: ({ counts }) => counts },
        {
          title: "Covered",
          look: "number",
          cell: ({ ratio, unknown }) => [
            unknown > 0 && [aside(`${grouped(unknown)} unknown`), " "],
            ratio && fraction(ratio),
          ],
        },
        {
          title: "Coverage",
          look: "chart",
          cell: ({ ratio }) => (ratio ? gauge(ratio) : muted("unknown")),
        },
      ],
    }),
  );
}

function declarations() {
  /** @param {Endpoint} endpoint */
  const missed = (endpoint) => declared(endpoint).filter((seen) => seen === "no").length;
  return tableCard(
    "Statuses and parameters",
    "What each covered endpoint declares: ✓ a test saw it, ✗ none did, ? the traces cannot tell.",
    declaring.toSorted((a, b) => missed(b) - missed(a)),
    [
      { title: "Endpoint", cell: endpointInService },
      { title: "Statuses", cell: ({ declaredStatuses }) => seenTags(declaredStatuses) },
      { title: "Query parameters", cell: ({ parameters }) => seenTags(parameters) },
    ],
  );
}

function failures() {
  const order = Object.keys(FAILURES);
  return tableCard(
    "Failures between services",
    "Until a test sees a call fail, its caller’s handling of that is untested.",
    edges.toSorted(
      (a, b) => order.indexOf(a.failureSeen) - order.indexOf(b.failureSeen) || b.hits - a.hits,
    ),
    [
      { title: "Call", cell: ({ from, to }) => [serviceLink(from), " → ", serviceLink(to)] },
      { title: "A failure", cell: ({ failureSeen }) => tag(...FAILURES[failureSeen]) },
      { title: "Requests", look: "number minor", cell: ({ hits }) => figure(hits) },
      { title: "Failed", look: "number minor", cell: ({ errors }) => figure(errors) },
    ],
  );
}
