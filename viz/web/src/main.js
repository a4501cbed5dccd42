// Shows the view that the URL names, and listens for the page's own keys.

import { address, currentView, views } from "./address.js";
import { byId, fill, h } from "./dom.js";

const content = byId("view");
const help = /** @type {HTMLDialogElement} */ (byId("help"));
const tabs = views.map(({ id, title }) => h("a", { href: address(id) }, title));

function showView() {
  const view = currentView();
  tabs.forEach((tab, index) => (tab.ariaCurrent = views[index] === view ? "page" : null));
  byId("headline").hidden = view !== views[0];
  document.body.classList.toggle("wide", Boolean(view.wide));
  fill(content, view.render());
  tabs[views.indexOf(view)].scrollIntoView({ block: "nearest", inline: "center" });
  scrollTo(0, 0);
  [...content.querySelectorAll(".linked")].at(-1)?.scrollIntoView({ block: "center" });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

/**
 * Moves to the next or the previous miss, and unfolds a service on the way.
 * @param {boolean} forwards
 */
function stepToMiss(forwards) {
  const here = document.activeElement ?? content;
  const side = forwards ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const stops = [
    ...content.querySelectorAll(".miss .toggle, .toggle[aria-expanded=false]:has(.has-miss)"),
  ];
  const stop = stops
    .filter((one) => here.compareDocumentPosition(one) & side)
    .at(forwards ? 0 : -1);
  if (!(stop instanceof HTMLElement)) return;
  if (stop.closest(".miss")) return stop.focus();
  stop.click();
  stepToMiss(forwards);
}

/** @type {Map<string, () => void>} */
const KEYS = new Map([
  ["/", () => content.querySelector("input")?.focus()],
  ["n", () => stepToMiss(true)],
  ["p", () => stepToMiss(false)],
  ["t", switchTheme],
  ["?", () => help.showModal()],
]);
tabs.forEach((tab, index) => KEYS.set(String(index + 1), () => tab.click()));

addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, select");
  const action = KEYS.get(event.key);
  if (!action || typing || help.open || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", () => {
  showView();
  byId("main").focus({ preventScroll: true });
});
byId("theme").addEventListener("click", switchTheme);
byId("keys").addEventListener("click", () => help.showModal());

fill(byId("tabs"), tabs);
byId("tools").hidden = false;
showView();
