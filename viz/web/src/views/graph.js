// The dependency graph. The picture is the one of `-o svg`; this makes it answer.

import { recall, register, remember } from "../address.js";
import { picker } from "../controls.js";
import { edges, reachOf, services, tests, unpack } from "../data.js";
import { byId, fill, h } from "../dom.js";
import { endpointLink, serviceGauge, serviceLink, serviceTags, testLink } from "../names.js";
import { muted, shortList, tag } from "../parts.js";
import { viewport } from "../viewport.js";
import { counted, fraction, grouped } from "../words.js";

register({ id: "graph", title: "Graph", wide: true, render });

function render() {
  const { content } = /** @type {HTMLTemplateElement} */ (byId("picture"));
  const [svg, legend] = /** @type {SVGSVGElement[]} */ ([
    ...document.importNode(content, true).children,
  ]);
  const nodes = [...svg.querySelectorAll("g.node")].filter((node) => node instanceof SVGGElement);
  const arrows = [...svg.querySelectorAll(".edge")];
  const stage = h(
    "div",
    {
      class: "stage",
      tabindex: 0,
      role: "group",
      "aria-label": "Dependency graph. Arrow keys pan; plus and minus zoom.",
    },
    svg,
  );
  const panel = h("section", { class: "panel", "aria-label": "Selection", "aria-live": "polite" });
  const camera = viewport(stage, svg);
  const servicePicker = picker(
    "service",
    "Find a service",
    services.map(({ name }) => name),
    update,
  );
  const testPicker = picker(
    "test",
    "Light up a test’s path",
    tests.filter(({ spans, covered }) => spans + covered > 0).map(({ name }) => name),
    () => choose(""),
  );

  /** @param {string} name */
  function choose(name) {
    remember("service", (servicePicker.value = name));
    update();
  }

  function update() {
    const service = services.find(({ name }) => name === recall("service"));
    const test = tests.find(({ name }) => name === recall("test"));
    const lit = test ? pathOf(test) : service && neighbourhoodOf(service);
    svg.classList.toggle("focused", Boolean(lit));
    arrows.forEach((arrow, index) =>
      arrow.classList.toggle("lit", Boolean(lit?.edges.has(edges[index]))),
    );
    nodes.forEach((node, index) => {
      node.classList.toggle("lit", Boolean(lit?.services.has(services[index])));
      node.ariaPressed = String(services[index] === service);
    });
    fill(panel, service ? aboutService(service, choose) : test && aboutTest(test, choose));
    panel.hidden = !service && !test;
    if (service && stage.isConnected) camera.reveal(nodes[service.index]);
  }

  nodes.forEach((node, index) => {
    const toggle = () => choose(node.ariaPressed === "true" ? "" : services[index].name);
    Object.assign(node, { tabIndex: 0, role: "button" });
    node.addEventListener("click", toggle);
    node.addEventListener("focus", () => node.matches(":focus-visible") && camera.reveal(node));
    node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle();
    });
  });
  svg.addEventListener("click", ({ target }) => target === svg && choose(""));
  stage.addEventListener("keydown", ({ key }) => key === "Escape" && choose(""));
  new ResizeObserver(() => {
    camera.resize();
    const chosen = nodes.find((node) => node.ariaPressed === "true");
    if (chosen && stage.isConnected) camera.reveal(chosen);
  }).observe(stage);
  update();

  const zoom = h(
    "div",
    { class: "segments zoom" },
    h("button", { "aria-label": "Zoom out", onclick: () => camera.zoom(0.8) }, "−"),
    h("button", { "aria-label": "Zoom in", onclick: () => camera.zoom(1.25) }, "+"),
    h("button", { onclick: camera.fit }, "Fit"),
  );
  return [
    h(
      "div",
      { class: "toolbar" },
      h("h1", {}, "Dependency graph"),
      servicePicker,
      testPicker,
      zoom,
    ),
    h(
      "div",
      { class: "card" },
      h("div", { class: "graph" }, stage, panel),
      h("div", { class: "legend", tabindex: 0, role: "group", "aria-label": "Legend" }, legend),
    ),
  ];
}

/** @param {Test} test */
function pathOf(test) {
  return withEnds(
    edges.filter((edge) => unpack(edge.tests).includes(test.index)),
    [...reachOf(test).keys()],
  );
}

/** @param {Service} service */
function neighbourhoodOf(service) {
  return withEnds(
    edges.filter(({ from, to }) => from === service || to === service),
    [service],
  );
}

/**
 * @param {Edge[]} some
 * @param {Service[]} others
 */
function withEnds(some, others) {
  return {
    edges: new Set(some),
    services: new Set([...others, ...some.flatMap(({ from, to }) => [from, to])]),
  };
}

/**
 * @param {Service} service
 * @param {(name: string) => void} choose
 */
function aboutService(service, choose) {
  /** @param {"from" | "to"} end */
  const neighbour = (end) => (/** @type {Edge} */ edge) => [
    jump(edge[end], choose),
    " ",
    edge.hits > 0 ? muted(counted(edge.hits, "call")) : tag("not exercised", "doubt"),
    edge.errors > 0 && tag(`${grouped(edge.errors)} failed`, "bad"),
  ];
  return [
    h("h2", {}, service.total > 0 ? serviceLink(service) : service.name, serviceTags(service)),
    service.total > 0 && [
      serviceGauge(service),
      h("p", {}, `${fraction(service)} endpoints covered`),
    ],
    part(
      "Calls",
      shortList(
        edges.filter(({ from }) => from === service),
        neighbour("to"),
      ),
    ),
    part(
      "Called by",
      shortList(
        edges.filter(({ to }) => to === service),
        neighbour("from"),
      ),
    ),
    part(
      "Uncovered",
      shortList(
        service.endpoints.filter(({ covered }) => !covered),
        endpointLink,
      ),
    ),
  ];
}

/**
 * @param {Test} test
 * @param {(name: string) => void} choose
 */
function aboutTest(test, choose) {
  const reach = [...reachOf(test)];
  return [
    h("h2", {}, testLink(test)),
    h("p", {}, `${counted(test.covered, "endpoint")} in ${counted(reach.length, "service")}`),
    part(
      "Reaches",
      shortList(
        reach,
        ([service, covered]) => [
          jump(service, choose),
          " ",
          muted(fraction({ covered, total: service.total })),
        ],
        20,
      ),
    ),
  ];
}

/**
 * @param {Service} service
 * @param {(name: string) => void} choose
 */
function jump({ name }, choose) {
  return h("button", { class: "link", onclick: () => choose(name) }, name);
}

/**
 * @param {string} title
 * @param {Node | null} list
 */
function part(title, list) {
  return list && [h("h3", {}, title), list];
}
