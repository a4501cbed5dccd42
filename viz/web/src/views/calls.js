// The calls that the code makes: which a test has run, which are broken, and what none reaches.

import { register } from "../address.js";
import { filtered, search, segments } from "../controls.js";
import { dependencies, endpoints, rowsOf, stored } from "../data.js";
import {
  ENDPOINT_COLUMNS,
  endpointInService,
  failedTag,
  serviceLink,
  signature,
  sourceLink,
  stateLabel,
} from "../names.js";
import { aside, breakable, figure, heading, shortList } from "../parts.js";
import { tableCard } from "../table.js";
import { counted, grouped, percent } from "../words.js";

const [broken, unknown] = [stored.brokenCalls, stored.unknownCalls].map(rowsOf);

/** @type {import("../controls.js").Choice<Dependency>[]} */
const CHOICES = [
  { value: "missed", label: "Not covered", mark: "uncovered", holds: ({ covered }) => !covered },
  { value: "covered", label: "Covered", mark: "covered", holds: ({ covered }) => covered },
  { value: "failing", label: "Seen to fail", holds: ({ errors }) => errors > 0 },
];

register({
  id: "calls",
  group: "Calls",
  title: "Calls in the code",
  available:
    dependencies.length + broken.length + unknown.length + stored.removalCandidates.length > 0,
  render: () => [
    heading(
      "Calls in the code",
      "A call is code in one service that sends a request or a message to an endpoint of another. It is covered once a test makes that service send it.",
    ),
    filtered({
      items: dependencies,
      filters: [
        search("Search service, path or file", ({ from, endpoint, sites }) => [
          from.name,
          endpoint,
          ...sites,
        ]),
        dependencies.length > 0 && segments("state", dependencies, CHOICES),
      ],
      summary({ length }) {
        const ratio = {
          covered: dependencies.filter(({ covered }) => covered).length,
          total: dependencies.length,
        };
        if (length < ratio.total) return `${grouped(length)} of ${counted(ratio.total, "call")}`;
        return length > 0
          ? `${grouped(ratio.covered)} of ${counted(length, "call")} covered (${percent(ratio)})`
          : "";
      },
      draw: (shown) => [
        openCalls(
          "Broken calls",
          "No endpoint serves them, so they fail when they run. Correct the call, or restore the endpoint.",
          broken,
        ),
        declaredCalls(shown),
        openCalls(
          "Calls with no known target",
          "Their target cannot be worked out, or lies outside the system. They are not counted.",
          unknown,
        ),
        tableCard({
          title: "Endpoints that nothing calls",
          lead: "No call in the code, gateway route or request reaches them. They can be removed, unless a client outside these sources uses them.",
          rows: stored.removalCandidates.map((position) => endpoints[position]),
          about: (endpoint) => [endpoint],
          columns: ENDPOINT_COLUMNS,
        }),
      ],
    }),
  ],
});

/** @param {Dependency[]} rows */
function declaredCalls(rows) {
  return tableCard({
    title: "Calls between services",
    rows,
    order: "State",
    page: 20,
    isMiss: ({ covered }) => !covered,
    columns: [
      { title: "Caller", cell: ({ from }) => serviceLink(from), by: ({ from }) => from.name },
      {
        title: "Endpoint",
        by: ({ endpoint }) => endpoint.key,
        cell: ({ endpoint, errors }) => [...endpointInService(endpoint), failedTag(errors)],
      },
      {
        title: "State",
        look: "status",
        by: ({ covered }) => Number(covered),
        cell: ({ covered }) => stateLabel(covered ? "covered" : "uncovered"),
      },
      {
        title: "Requests",
        look: "number",
        cell: ({ hits }) => figure(hits),
        by: ({ hits }) => hits,
      },
      {
        title: "Source",
        look: "source",
        cell: ({ from, endpoint, sites }) =>
          shortList(`${from.name} ${endpoint.key}`, sites, (site) => sourceLink(site), 1),
      },
    ],
  });
}

/**
 * @param {string} title
 * @param {string} lead
 * @param {OpenCall[]} rows
 */
function openCalls(title, lead, rows) {
  return tableCard({
    title,
    lead,
    rows,
    page: 5,
    about: (call) => [call, call.from, call.url, call.reason],
    columns: [
      {
        title: "Call",
        cell: ({ from, method, url }) => [
          url && signature({ method: method ?? "?", path: url }),
          " ",
          aside(`from ${from}`),
        ],
      },
      { title: "Cause", cell: ({ reason }) => breakable(reason) },
      { title: "Source", look: "source", cell: (place) => sourceLink(place) },
    ],
  });
}
