// Filters. Each keeps its value in the URL, and then calls back.

import { recall, remember } from "./address.js";
import { fill, h } from "./dom.js";
import { grouped } from "./words.js";

/** @import { Child } from "./dom.js" */

/**
 * A row of controls, and below it what they select. `draw` runs again after each change.
 * @param {(changed: () => void) => Child} controls
 * @param {() => { summary: string, content: Child }} draw
 */
export function filtered(controls, draw, look = "card") {
  const status = h("p", { class: "summary", role: "status" });
  const results = h("div", { class: look });
  function changed() {
    const { summary, content } = draw();
    status.textContent = summary;
    fill(results, content);
  }
  changed();
  return [h("div", { class: "toolbar" }, controls(changed), status), results];
}

/**
 * The search, which is `q` in the URL.
 * @param {string} label
 * @param {() => void} changed
 */
export function searchBox(label, changed) {
  const input = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    value: recall("q"),
    spellcheck: "false",
  });
  input.addEventListener("input", () => {
    remember("q", input.value);
    changed();
  });
  return input;
}

/**
 * Buttons of which one is pressed. The value of the default is empty.
 * @param {string} name
 * @param {{ value: string, label: Child, count: number }[]} options
 * @param {() => void} changed
 */
export function segments(name, options, changed) {
  const buttons = options.map(({ value, label, count }) => {
    const onclick = () => {
      remember(name, value);
      press();
      changed();
    };
    return h(
      "button",
      { value, onclick },
      label,
      " ",
      h("span", { class: "count" }, grouped(count)),
    );
  });
  function press() {
    for (const button of buttons) button.ariaPressed = String(button.value === recall(name));
  }
  press();
  return h("div", { class: "segments", role: "group", "aria-label": `Filter by ${name}` }, buttons);
}

/**
 * A drop-down list, whose first entry is `label` and chooses nothing.
 * @param {string} name
 * @param {string} label
 * @param {string[]} values
 * @param {() => void} changed
 */
export function picker(name, label, values, changed) {
  const chosen = recall(name);
  const options = values.map((value) => h("option", { value, selected: value === chosen }, value));
  const select = h("select", { "aria-label": label }, h("option", { value: "" }, label), options);
  select.addEventListener("change", () => {
    remember(name, select.value);
    changed();
  });
  return select;
}
