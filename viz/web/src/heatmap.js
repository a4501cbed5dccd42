// A matrix of counts, shaded by their size. It draws one window of rows and columns at a time.

import { fill, h } from "./dom.js";
import { grouped } from "./words.js";

/** @import { Child } from "./dom.js" */

/**
 * @template Row, Column
 * @typedef {object} HeatMap
 * @property {string} label
 * @property {Axis<Row>} rows
 * @property {Axis<Column>} columns
 * @property {(row: Row) => (column: Column) => Heat | null} cells
 * @property {[low: string, high: string]} scale what the palest and the deepest shade mean
 */

/**
 * @template Item
 * @typedef {{ name: string, items: Item[], header: (item: Item) => Child }} Axis
 */

/** @typedef {{ count: number, share: number, title: string, href?: string }} Heat */

const SHADES = [1, 2, 3, 4, 5];

/**
 * @template Row, Column
 * @param {HeatMap<Row, Column>} spec
 */
export function heatMap({ label, rows, columns, cells, scale }) {
  const scroller = h("div", { class: "heat", tabindex: 0, role: "region", "aria-label": label });
  const [down, across] = [pager(rows, 30, draw), pager(columns, 22, draw)];
  function draw() {
    const shown = across.items();
    scroller.classList.toggle("few", shown.length <= 8);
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
  }
  draw();
  const key = h(
    "span",
    { class: "shades" },
    scale[0],
    SHADES.map((shade) => h("i", { class: `shade-${shade}` })),
    scale[1],
  );
  return [scroller, h("div", { class: "heat-foot" }, key, down.control, across.control)];
}

/** @param {Heat | null} heat */
function heatCell(heat) {
  if (!heat) return h("td");
  const { count, share, title, href } = heat;
  const text = href ? h("a", { href, "aria-label": title }, grouped(count)) : grouped(count);
  const shade = count === 0 ? 0 : Math.max(1, Math.ceil(share * SHADES.length));
  return h("td", { class: `shade-${shade}`, title }, text);
}

/**
 * @template Item
 * @param {Axis<Item>} axis
 * @param {number} size
 * @param {() => void} changed
 */
function pager({ name, items }, size, changed) {
  let start = 0;
  const range = h("span");
  const [back, forth] = [-size, size].map((step) => {
    const onclick = () => {
      start += step;
      describe();
      changed();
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
