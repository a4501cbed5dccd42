// A matrix of counts, shaded by their size. It draws one window of rows and columns at a time, and
// is one stop for the Tab key: the arrow keys move within it.

import { recall, remember } from "./address.js";
import { fill, h } from "./dom.js";
import { POSITION } from "./paging.js";
import { grouped } from "./words.js";

/** @import { Child } from "./dom.js" */

/**
 * @template Row, Column
 * @typedef {object} HeatMap
 * @property {string} label what tells it from the other maps of its view
 * @property {Axis<Row>} rows
 * @property {Axis<Column>} columns
 * @property {(row: Row) => (column: Column) => Heat | null} cells
 * @property {[low: string, high: string]} scale what the lowest and the highest shade mean
 * @property {string} miss what a cell with no share means
 */

/**
 * @template Item
 * @typedef {{ name: string, items: Item[], header: (item: Item) => Child }} Axis
 */

/**
 * @typedef {object} Heat
 * @property {string} text
 * @property {number} share from 0 to 1. A share of 0 is drawn as a miss, whatever the text says.
 * @property {string} title
 * @property {string} [href]
 */

const SHADES = [1, 2, 3, 4, 5];

/** @type {Record<string, [down: number, right: number] | undefined>} */
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/**
 * @template Row, Column
 * @param {HeatMap<Row, Column>} spec
 */
export function heatMap({ label, rows, columns, cells, scale, miss }) {
  const scroller = h("div", { class: "heat", role: "region", "aria-label": label });
  const missKey = h("span", { class: "shades" }, h("i", { class: "shade-0" }), miss);
  const [down, across] = [pager(label, rows, 30, draw), pager(label, columns, 22, draw)];
  function draw() {
    const shown = across.items();
    scroller.classList.toggle("few", shown.length <= 6);
    const headers = shown.map((column) =>
      h("th", { scope: "col" }, h("span", {}, columns.header(column))),
    );
    const lines = down.items().map((row) => {
      const header = h("th", { scope: "row" }, h("span", {}, rows.header(row)));
      return h("tr", {}, header, shown.map(cells(row)).map(heatCell));
    });
    fill(
      scroller,
      h("table", {}, h("thead", {}, h("tr", {}, h("td"), headers)), h("tbody", {}, lines)),
    );
    missKey.hidden = !scroller.querySelector(".shade-0");
    for (const link of scroller.querySelectorAll("a")) link.tabIndex = -1;
    /** @type {HTMLElement} */ (scroller.querySelector("tbody a") ?? scroller).tabIndex = 0;
  }
  draw();
  scroller.addEventListener("keydown", moveFocus);
  const shades = SHADES.map((shade) => h("i", { class: `shade-${shade}` }));
  const key = h("span", { class: "shades" }, scale[0], shades, scale[1]);
  return [scroller, h("div", { class: "heat-foot" }, key, missKey, down.control, across.control)];
}

/** @param {Heat | null} heat */
function heatCell(heat) {
  if (!heat) return h("td");
  const { text, share, title, href } = heat;
  const shade = Math.ceil(share * SHADES.length);
  const content = href ? h("a", { href, "aria-label": title }, text) : text;
  return h("td", { class: `shade-${shade}`, title }, content);
}

/**
 * Moves the focus, and the map's one Tab stop with it, to the next link in an arrow's direction.
 * @param {KeyboardEvent} event
 */
function moveFocus(event) {
  const [step, link] = [STEPS[event.key], event.target];
  if (!step || event.altKey || !(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  const cell = /** @type {HTMLTableCellElement} */ (link.parentElement?.closest("td, th"));
  let [row, column] = [cell.closest("tr")?.rowIndex ?? 0, cell.cellIndex];
  for (;;) {
    [row, column] = [row + step[0], column + step[1]];
    const next = link.closest("table")?.rows[row]?.cells[column];
    if (!next) return;
    const target = next.querySelector("a");
    if (!target) continue;
    [link.tabIndex, target.tabIndex] = [-1, 0];
    return target.focus();
  }
}

/**
 * @template Item
 * @param {string} label
 * @param {Axis<Item>} axis
 * @param {number} size
 * @param {() => void} changed
 */
function pager(label, { name, items }, size, changed) {
  const setting = `${POSITION}${label} ${name}`;
  const recalled = Number(recall(setting));
  let start = recalled > 0 && recalled < items.length ? recalled : 0;
  const range = h("span");
  const [back, forth] = [-size, size].map((step) => {
    const onclick = () => {
      start = Math.max(0, start + step);
      remember(setting, start > 0 ? String(start) : "");
      describe();
      changed();
      // A button that has become disabled cannot keep the focus.
      if (step < 0 ? back.disabled : forth.disabled) (step < 0 ? forth : back).focus();
    };
    const label = `${step < 0 ? "Previous" : "Next"} ${name.toLowerCase()}`;
    return h("button", { class: "button", "aria-label": label, onclick }, step < 0 ? "‹" : "›");
  });
  function describe() {
    const end = Math.min(start + size, items.length);
    range.textContent = `${name} ${grouped(start + 1)}–${grouped(end)} of ${grouped(items.length)}`;
    [back.disabled, forth.disabled] = [start === 0, end === items.length];
  }
  describe();
  return {
    items: () => items.slice(start, start + size),
    control: items.length > size && h("span", { class: "pager" }, range, back, forth),
  };
}
