// The tabs, in groups by the reader's question, and the reader's place on a page.

import { address, currentView, views } from "./address.js";
import { byId, fill, focusOn, h } from "./dom.js";

/** @type {Record<Group, string>} */
const QUESTIONS = {
  Overview: "How much is covered?",
  Gaps: "What is not tested?",
  Tests: "What does each test reach?",
  Calls: "Which service calls which?",
  Depth: "How thorough are the tests?",
  Trust: "Can the figure be trusted?",
};

/** How long scrolling must rest before the place is saved. Browsers limit writes to the history. */
const REST_MILLIS = 120;
let pendingSave = 0;

/** Draws a tab for each group, and under them a tab for each view of the current group. */
export function drawTabs() {
  const [current, groups] = [currentView(), Map.groupBy(views, ({ group }) => group)];
  const tabs = [...groups].map(([group, [first]]) => {
    const state = group === current.group && "true";
    return h(
      "a",
      { href: address(first.id), title: QUESTIONS[group], "aria-current": state },
      group,
    );
  });
  fill(byId("groups"), tabs);
  const siblings = (groups.get(current.group) ?? []).map((view) =>
    h("a", { href: address(view.id), "aria-current": view === current && "page" }, view.title),
  );
  fill(byId("views"), h("span", {}, QUESTIONS[current.group]), siblings);
  byId("views").hidden = siblings.length < 2;
}

/** Keeps the scroll position with the history's current entry, for a reload and for Back. */
export function watchPlace() {
  history.scrollRestoration = "manual";
  const save = () => history.state?.top === scrollY || history.replaceState({ top: scrollY }, "");
  addEventListener("scroll", () => {
    clearTimeout(pendingSave);
    pendingSave = setTimeout(save, REST_MILLIS);
  });
  addEventListener("click", save, { capture: true });
  addEventListener("beforeunload", save);
}

/**
 * Returns to the saved place. On a first visit it goes to the row that the link names, or else to
 * the top.
 * @param {boolean} movesFocus
 */
export function takePlace(movesFocus) {
  clearTimeout(pendingSave);
  const linked = [...byId("view").querySelectorAll(".linked")].at(-1);
  scrollTo(0, history.state?.top ?? 0);
  if (linked && !history.state) linked.scrollIntoView({ block: "start" });
  if (linked) focusOn(linked, { preventScroll: true });
  else if (movesFocus) byId("main").focus({ preventScroll: true });
}
