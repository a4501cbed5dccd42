// The dependency graph. The picture is the one of `-o svg`; this makes it answer.

import { recall, register, remember } from "../address.js";
import { picker } from "../controls.js";
import { edges, reachOf, services, tests } from "../data.js";
import { byId, fill, h } from "../dom.js";
import {
  bounds,
  endpointLink,
  failedTag,
  overlapNote,
  reachInWords,
  serviceGauge,
  serviceLink,
  serviceTags,
  testLink,
} from "../names.js";
import { muted, shortList, tag } from "../parts.js";
import { viewport } from "../viewport.js";
import { counted, fraction, grouped } from "../words.js";

/** More arrows than this bury the picture, so then only those of the selection are drawn. */
const MOST_ARROWS = 2000;

register({ id: "graph", group: "Calls", title: "Graph", wide: true, render });

function render() {
  const { content } = /** @type {HTMLTemplateElement} */ (byId("picture"));
  const [svg, legend] = /** @type {SVGSVGElement[]} */ ([
    ...document.importNode(content, true).children,
  ]);
  const nodes = [...svg.querySelectorAll("g.node")].filter((node) => node instanceof SVGGElement);
  const [showCountsOf, drawArrows] = [labeller(nodes), arrowDrawer(svg)];
  const stage = h(
    "div",
    {
      class: "stage",
      tabindex: 0,
      role: "group",
      "aria-label": "Graph of services. Arrow keys pan; plus and minus zoom.",
    },
    svg,
  );
  const panel = h("section", { class: "panel", "aria-label": "Selection", "aria-live": "polite" });
  const camera = viewport(stage, svg);
  /** @param {{ name: string }[]} named */
  const choices = (named) => named.map(({ name }) => ({ value: name, label: name }));
  const traced = tests.filter(({ spans, covered, ambiguous }) => spans + covered + ambiguous > 0);
  const servicePicker = picker("service", "Find a service", choices(services), choose);
  const testPicker = picker("test", "Light up a test’s path", choices(traced), (name) =>
    choose("", name),
  );

  /**
   * Selects a service or a test. One replaces the other.
   * @param {string} service
   */
  function choose(service, test = "") {
    remember("service", (servicePicker.value = service));
    remember("test", (testPicker.value = test));
    const hadFocus = panel.contains(document.activeElement);
    update();
    if (hadFocus) stage.focus();
  }

  function update() {
    const service = services.find(({ name }) => name === recall("service"));
    const test = service ? undefined : tests.find(({ name }) => name === recall("test"));
    const lit = test ? pathOf(test) : service && neighbourhoodOf(service);
    svg.classList.toggle("focused", Boolean(lit));
    svg.classList.toggle("of-test", Boolean(test));
    showCountsOf(test);
    drawArrows(lit?.edges ?? new Set(), test);
    nodes.forEach((node, index) => {
      node.classList.toggle("lit", Boolean(lit?.services.has(services[index])));
      node.ariaPressed = String(services[index] === service);
    });
    fill(panel, service ? aboutService(service, choose) : test && aboutTest(test, choose));
    panel.hidden = !lit;
    showSelection();
  }

  function showSelection() {
    if (!stage.isConnected) return;
    camera.resize();
    const chosen = nodes.filter((node) => node.ariaPressed === "true");
    camera.reveal(chosen.length > 0 ? chosen : nodes.filter((node) => node.matches(".lit")));
  }

  nodes.forEach((node, index) => {
    const toggle = () => choose(node.ariaPressed === "true" ? "" : services[index].name);
    Object.assign(node, { tabIndex: 0, role: "button" });
    node.addEventListener("click", toggle);
    node.addEventListener("focus", () => node.matches(":focus-visible") && camera.reveal([node]));
    node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle();
    });
  });
  svg.addEventListener("click", ({ target }) => target === svg && choose(""));
  stage.addEventListener("keydown", ({ key }) => key === "Escape" && choose(""));
  new ResizeObserver(showSelection).observe(stage);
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
      h("h1", {}, "Graph of services"),
      servicePicker,
      testPicker,
      zoom,
    ),
    edges.length > MOST_ARROWS &&
      h(
        "p",
        { class: "note" },
        `There are ${grouped(edges.length)} arrows, so only those of the service or test that you choose are drawn.`,
      ),
    h(
      "div",
      { class: "card" },
      h("div", { class: "graph" }, stage, panel),
      h("div", { class: "legend", tabindex: 0, role: "group", "aria-label": "Legend" }, legend),
    ),
  ];
}

/**
 * Gives a function that puts one test's own counts in the boxes, or with no test those of the
 * whole suite again.
 * @param {SVGGElement[]} nodes
 */
function labeller(nodes) {
  const labels = nodes.map((node) => [...node.querySelectorAll("title, text + text")]);
  const ofSuite = labels.map((pair) => pair.map((label) => label.textContent));
  return (/** @type {Test | undefined} */ test) => {
    const reaches = test && reachOf(test);
    for (const service of services.filter(({ total }) => total > 0)) {
      const count = `${bounds(reaches?.get(service) ?? { covered: 0, ambiguous: 0 })} of ${grouped(service.total)}`;
      const texts = test
        ? [`${service.name}: this test reaches ${count}`, count]
        : ofSuite[service.index];
      labels[service.index].forEach((label, index) => (label.textContent = texts[index]));
    }
  };
}

/**
 * Gives a function that draws the arrows, as copies of the picture's sample of each look. For a
 * test, they show that test's own failures and none of the suite's.
 * @param {SVGSVGElement} svg
 */
function arrowDrawer(svg) {
  const samples = new Map(
    [...svg.querySelectorAll(".edge")].map((sample) => [sample.classList.value, sample]),
  );
  const layer = /** @type {Element} */ (svg.querySelector(".edge")?.parentElement);
  return (/** @type {Set<Edge>} */ lit, /** @type {Test | undefined} */ test) => {
    const arrows = (edges.length > MOST_ARROWS ? [...lit] : edges).map((edge) => {
      const [look, caption] = test ? lookInTest(edge, test) : [edge.look, captionOf(edge)];
      const sample = samples.get(`edge ${look}${edge.noun === "message" ? " message" : ""}`);
      const arrow = /** @type {Element} */ (sample?.cloneNode(true));
      arrow.setAttribute("d", edge.shape);
      arrow.classList.toggle("lit", lit.has(edge));
      fill(arrow.children[0], `${edge.from.name} → ${edge.to.name}: ${caption}`);
      return arrow;
    });
    fill(layer, arrows);
  };
}

/**
 * @param {Edge} edge
 * @param {Test} test
 */
function lookInTest({ tests, failedIn }, test) {
  if (failedIn.includes(test)) return ["failing", "failed in this test"];
  return tests.includes(test)
    ? ["exercised", "used by this test"]
    : ["unexercised", "not used by this test"];
}

/** @param {Edge} edge */
function captionOf({ hits, errors, noun }) {
  if (hits === 0) return `no ${noun} in any test`;
  return counted(hits, noun) + (errors > 0 ? `, ${grouped(errors)} failed` : "");
}

/** @param {Test} test */
function pathOf(test) {
  const used = edges.filter(
    ({ tests, failedIn }) => tests.includes(test) || failedIn.includes(test),
  );
  return withEnds(used, [...reachOf(test).keys()]);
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
    edge.hits > 0 ? muted(counted(edge.hits, edge.noun)) : tag("never in a test", "doubt"),
    failedTag(edge.errors),
  ];
  const part = partsOf(service);
  return [
    h("h2", {}, service.total > 0 ? serviceLink(service) : service.name, serviceTags(service)),
    service.total > 0 && [
      serviceGauge(service),
      h("p", {}, `${fraction(service)} endpoints covered`),
    ],
    part(
      "Calls",
      edges.filter(({ from }) => from === service),
      neighbour("to"),
    ),
    part(
      "Called by",
      edges.filter(({ to }) => to === service),
      neighbour("from"),
    ),
    part(
      "Not covered",
      service.endpoints.filter(({ covered }) => !covered),
      endpointLink,
    ),
  ];
}

/**
 * @param {Test} test
 * @param {(name: string) => void} choose
 */
function aboutTest(test, choose) {
  const [reaches, part] = [reachOf(test), partsOf(test)];
  const failures = edges.filter(({ failedIn }) => failedIn.includes(test));
  return [
    h("h2", {}, testLink(test)),
    h("p", {}, `It reaches ${reachInWords(test, reaches)}. The boxes show its own counts.`),
    overlapNote([test]),
    part("Failed during this test", failures, ({ from, to }) => [
      jump(from, choose),
      " → ",
      jump(to, choose),
    ]),
    part("Endpoints that it reaches", [...reaches], ([service, reach]) => [
      jump(service, choose),
      " ",
      muted(`${bounds(reach)} of ${grouped(service.total)}`),
    ]),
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
 * Gives a function that makes the titled lists about a service or a test.
 * @param {{ name: string }} subject
 * @returns {<Item>(title: string, items: Item[], show: (item: Item) => import("../dom.js").Child) => Node[] | null}
 */
function partsOf({ name }) {
  return (title, items, show) => {
    const list = shortList(`${name} ${title}`, items, show, 12);
    return list && [h("h3", {}, title), list];
  };
}
