// The measures that go further than "reached once": statuses, query parameters and failures.

import { register } from "../address.js";
import { searched } from "../controls.js";
import { edges, endpoints, stored } from "../data.js";
import { h } from "../dom.js";
import { endpointInService, seenTags, serviceLink } from "../names.js";
import { aside, figure, gauge, heading, muted, tag } from "../parts.js";
import { tableCard } from "../table.js";
import { fraction, grouped } from "../words.js";

/** @type {Record<Seen, Parameters<typeof tag>>} */
const FAILURES = {
  no: ["Never seen", "doubt"],
  unknown: ["Unknown", "plain"],
  yes: ["Seen", "good"],
};

const declaring = endpoints.filter((endpoint) => endpoint.covered && declared(endpoint).length > 0);

register({
  id: "depth",
  group: "Depth",
  title: "Statuses and failures",
  available: declaring.length + edges.length > 0,
  render: () => [
    heading(
      "Statuses, parameters and failures",
      "One request covers an endpoint, and may leave its other cases untested. These measures ask for more.",
    ),
    searched("Search service, path or file", () => [measures(), declarations(), failures()]),
  ],
});

/** @param {Endpoint} endpoint */
function declared({ declaredStatuses, parameters }) {
  return [...Object.values(declaredStatuses), ...Object.values(parameters)];
}

function measures() {
  return tableCard({
    title: "Measures",
    lead: [
      "What the traces do not record is unknown, and is left out of the percentage. To require a minimum, pass ",
      h("code", {}, "--fail-under NAME=PERCENT"),
      ".",
    ],
    rows: stored.depth.measures,
    page: Infinity,
    about: ({ name, counts }) => [name, counts],
    columns: [
      { title: "Name", cell: ({ name }) => h("code", {}, name) },
      { title: "What it counts", cell: ({ counts }) => counts },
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
  });
}

function declarations() {
  /** @param {Endpoint} endpoint */
  const missed = (endpoint) => declared(endpoint).filter((seen) => seen === "no").length;
  return tableCard({
    title: "Statuses and parameters",
    lead: "What the code of each covered endpoint declares: ✓ a test saw it, ✗ none did, ? the traces cannot tell.",
    rows: declaring.toSorted((a, b) => missed(b) - missed(a)),
    about: (endpoint) => [endpoint],
    columns: [
      { title: "Endpoint", cell: endpointInService },
      { title: "Statuses", cell: ({ declaredStatuses }) => seenTags(declaredStatuses) },
      declaring.some(({ parameters }) => Object.keys(parameters).length > 0) && {
        title: "Query parameters",
        cell: ({ parameters }) => seenTags(parameters),
      },
    ],
  });
}

function failures() {
  const order = Object.keys(FAILURES);
  return tableCard({
    title: "Failures between services",
    lead: "Until a request fails during a test, the way that its sender handles the failure is untested.",
    rows: edges.toSorted(
      (a, b) => order.indexOf(a.failureSeen) - order.indexOf(b.failureSeen) || b.hits - a.hits,
    ),
    about: ({ from, to }) => [from.name, to.name],
    columns: [
      { title: "From and to", cell: ({ from, to }) => [serviceLink(from), " → ", serviceLink(to)] },
      {
        title: "A failure",
        look: "status",
        cell: ({ failureSeen }) => tag(...FAILURES[failureSeen]),
      },
      { title: "Requests", look: "number", cell: ({ hits }) => figure(hits) },
      { title: "Failed", look: "number", cell: ({ errors }) => figure(errors) },
    ],
  });
}
