// Shows the view that the URL names, and listens for the page's own keys.

import { currentView, views } from "./address.js";
import { byId, fill } from "./dom.js";
import { drawTabs, takePlace, watchPlace } from "./navigation.js";

const content = byId("view");
const help = /** @type {HTMLDialogElement} */ (byId("help"));

function showView() {
  const view = currentView();
  drawTabs();
  byId("headline").hidden = view !== views[0];
  document.body.classList.toggle("wide", Boolean(view.wide));
  fill(content, view.render());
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
    .filter((toggle) => here.compareDocumentPosition(toggle) & side)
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
for (let index = 0; index < 9; index++) {
  KEYS.set(String(index + 1), () => byId("groups").querySelectorAll("a")[index]?.click());
}

addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, select");
  const action = KEYS.get(event.key);
  if (!action || typing || help.open || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
// Unlike `hashchange`, this comes at once, so no place is saved under the next view's address.
addEventListener("popstate", () => {
  showView();
  takePlace(true);
});
byId("theme").addEventListener("click", switchTheme);
byId("keys").addEventListener("click", () => help.showModal());

byId("tools").hidden = false;
showView();
takePlace(false);
watchPlace();
