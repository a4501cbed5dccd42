// Filters. Each keeps its value in the URL, and narrows a list by that value.

import { forget, recall, remember } from "./address.js";
import { fill, focusOn, h } from "./dom.js";
import { POSITION } from "./paging.js";
import { empty } from "./parts.js";
import { matching } from "./search.js";
import { grouped } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Subject } from "./search.js" */

/**
 * @template Item
 * @typedef {object} Filter
 * @property {string} name its setting in the URL
 * @property {(choose: (value: string) => void) => Child} control
 * @property {(items: Item[], value: string) => Item[]} narrow
 */

/**
 * @template Item
 * @typedef {{ value: string, label: string, mark?: string, holds: (item: Item) => boolean }} Choice
 */

/**
 * A row of filters, and below it the cards that `draw` makes of the items that pass them all.
 * @template Item
 * @param {object} spec
 * @param {Item[]} spec.items
 * @param {(Filter<Item> | false)[]} spec.filters
 * @param {(shown: Item[]) => string} [spec.summary]
 * @param {(shown: Item[], isNarrowed: boolean) => Child} spec.draw
 */
export function filtered({ items, filters: offered, summary, draw }) {
  const filters = offered.filter((filter) => filter !== false);
  const controls = h("div", { class: "controls" });
  const clear = h("button", { class: "link", onclick: clearAll }, "Clear the filters");
  const status = h("p", { class: "summary", role: "status" });
  const results = h("div", { class: "stack" });

  function drawControls() {
    /** @param {string} name */
    const chooser = (name) => (/** @type {string} */ value) => {
      remember(name, value);
      restart();
    };
    fill(controls, ...filters.map(({ name, control }) => control(chooser(name))));
  }

  function drawResults() {
    const active = filters.filter(({ name }) => recall(name));
    const shown = active.reduce((left, { name, narrow }) => narrow(left, recall(name)), items);
    clear.hidden = active.length === 0;
    status.textContent = summary?.(shown) ?? "";
    fill(results, draw(shown, active.length > 0));
    if (!results.hasChildNodes()) {
      const title = active.length > 0 ? "Nothing matches" : "There is nothing to list";
      fill(results, h("div", { class: "card" }, empty(title)));
    }
  }

  /** Another filter gives another list, which begins at its top. */
  function restart() {
    forget((name) => name.startsWith(POSITION) || name === "folded");
    drawResults();
  }

  function clearAll() {
    forget((setting) => filters.some(({ name }) => name === setting));
    drawControls();
    restart();
    focusOn(results, { preventScroll: true });
  }

  drawControls();
  drawResults();
  return [h("div", { class: "toolbar" }, controls, clear, status), results];
}

/**
 * A search box above several cards, each of which narrows its own rows with `matching`.
 * @param {string} label
 * @param {() => Child} draw
 */
export function searched(label, draw) {
  return filtered({ items: [], filters: [search(label, () => [])], draw });
}

/**
 * @template Item
 * @param {string} label
 * @param {(item: Item) => Subject[]} about
 * @returns {Filter<Item>}
 */
export function search(label, about) {
  return {
    name: "q",
    narrow: (items) => matching(items, about),
    control(choose) {
      const input = h("input", {
        type: "search",
        placeholder: label,
        "aria-label": label,
        value: recall("q"),
        spellcheck: "false",
      });
      input.addEventListener("input", () => choose(input.value));
      return input;
    },
  };
}

/**
 * Buttons of which one is pressed, each with its count. A choice that no item has is left out.
 * @template Item
 * @param {string} name
 * @param {Item[]} items
 * @param {Choice<Item>[]} choices
 * @returns {Filter<Item>}
 */
export function segments(name, items, choices) {
  /** @type {Choice<Item>} */
  const all = { value: "", label: "All", holds: () => true };
  /** @type {Filter<Item>["control"]} */
  const control = (choose) => {
    const buttons = [all, ...choices].flatMap(({ value, label, mark, holds }) => {
      const count = items.filter(holds).length;
      if (count === 0 && value !== recall(name)) return [];
      const onclick = () => {
        choose(value);
        press();
      };
      const text = h("span", { class: mark && `state ${mark}` }, label);
      return h("button", { value, onclick }, text, " ", h("small", {}, grouped(count)));
    });
    const press = () => {
      for (const button of buttons) button.ariaPressed = String(button.value === recall(name));
    };
    press();
    const label = `Filter by ${name}`;
    return h("div", { class: "segments", role: "group", "aria-label": label }, buttons);
  };
  return { name, control, narrow: narrowBy(choices) };
}

/**
 * A drop-down list of choices, or nothing if there are not two to choose from.
 * @template Item
 * @param {string} name
 * @param {string} label
 * @param {Choice<Item>[]} choices
 * @returns {Filter<Item> | false}
 */
export function dropDown(name, label, choices) {
  return (
    choices.length > 1 && {
      name,
      control: (choose) => picker(name, label, choices, choose),
      narrow: narrowBy(choices),
    }
  );
}

/**
 * A filter that only a link sets. Its control names the value, and is gone once it is cleared.
 * @template Item
 * @param {string} name
 * @param {string} label
 * @param {Filter<Item>["narrow"]} narrow
 * @returns {Filter<Item>}
 */
export function linkedFilter(name, label, narrow) {
  const control = () => recall(name) && h("span", { class: "chip" }, `${label} ${recall(name)}`);
  return { name, control, narrow };
}

/**
 * A `select` whose first entry is `label` and chooses nothing.
 * @param {string} name
 * @param {string} label
 * @param {{ value: string, label: string }[]} choices
 * @param {(value: string) => void} choose
 */
export function picker(name, label, choices, choose) {
  const chosen = recall(name);
  const options = [{ value: "", label }, ...choices].map(({ value, label }) =>
    h("option", { value, selected: value === chosen }, label),
  );
  const select = h("select", { "aria-label": label }, options);
  select.addEventListener("change", () => choose(select.value));
  return select;
}

/**
 * @template Item
 * @param {Choice<Item>[]} choices
 * @returns {Filter<Item>["narrow"]}
 */
function narrowBy(choices) {
  return (items, chosen) =>
    items.filter(choices.find(({ value }) => value === chosen)?.holds ?? (() => false));
}
