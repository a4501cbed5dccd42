// A table that sorts, unfolds its rows, and draws a page of them at a time. On a narrow screen the
// style sheet stacks each row, with the column's title before each cell.

import { parameters, recall, remember } from "./address.js";
import { fill, h } from "./dom.js";
import { paged } from "./paging.js";
import { card } from "./parts.js";
import { matching } from "./search.js";
import { grouped, naturally } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Subject } from "./search.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => string | number} [by] what it sorts by
 * @property {"number" | "chart" | "status" | "source"} [look]
 * @property {Child} [footer]
 */

/**
 * @template Row
 * @typedef {object} Unfolding
 * @property {string} [name] the setting in the URL that lists the open rows, if it is not `open`
 * @property {(row: Row) => string} key
 * @property {(row: Row) => Child} render
 * @property {(row: Row, index: number) => boolean} [atFirst] whether it is open unasked. This must
 *   not depend on which rows the reader has opened, or a reload would show other rows.
 */

/**
 * @template Row
 * @typedef {object} Table
 * @property {string} label what tells it from the other tables of its view
 * @property {Row[]} rows
 * @property {(Column<Row> | false)[]} columns
 * @property {string} [order] the title of the column that sorts at first, after `-` if descending
 * @property {number} [page] how many rows to draw at first
 * @property {Unfolding<Row>} [unfold]
 * @property {(row: Row) => boolean} [isMiss] marks a row, and makes it a stop for the `n` key
 */

/**
 * @template Row
 * @param {Table<Row>} spec
 */
export function table(spec) {
  const { label, unfold, page = 50 } = spec;
  const columns = spec.columns.filter((column) => column !== false);
  const [body, foot] = [h("tbody"), h("div")];
  const order = () => recall(`sort:${label}`) || spec.order || "";

  const headers = columns.map(({ title, by, look }) => {
    const onclick = () => {
      const [first, second] = look === "number" ? [`-${title}`, title] : [title, `-${title}`];
      remember(`sort:${label}`, order() === first ? second : first);
      drawRows();
    };
    return h("th", { scope: "col", class: look }, by ? h("button", { onclick }, title) : title);
  });

  function drawRows() {
    const descending = order().startsWith("-");
    const sorting = columns.findIndex(({ title }) => title === order().replace(/^-/, ""));
    headers.forEach((header, index) => {
      header.ariaSort = index === sorting ? (descending ? "descending" : "ascending") : null;
    });
    const items = sorted(spec.rows, columns[sorting]?.by, descending);
    const open = new Set(parameters().getAll(unfold?.name ?? "open"));
    const needed = unfold ? items.findLastIndex((row) => open.has(unfold.key(row))) + 1 : 0;
    /** @type {(row: Row, index: number) => Element[]} */
    const draw = (row, index) => {
      const cells = columns.map((column) => tableCell(column, column.cell(row)));
      const main = h("tr", { class: spec.isMiss?.(row) ? "row miss" : "row" }, cells);
      return unfold ? [main, detailRow(unfold, row, index, main)] : [main];
    };
    fill(foot, paged({ name: label, items, first: page, needed, list: fill(body), draw }));
  }

  drawRows();
  const totals =
    columns.some(({ footer }) => footer) &&
    columns.map((column) => tableCell(column, column.footer));
  const element = h(
    "table",
    { "aria-label": label },
    h("thead", {}, h("tr", {}, headers)),
    body,
    totals && h("tfoot", {}, h("tr", { class: "row" }, totals)),
  );
  return h("div", { class: "table" }, element, foot);
}

/**
 * A table in a card that counts its rows, or nothing if it has none. `about` lets the view's search
 * narrow the rows.
 * @template Row
 * @param {Omit<Table<Row>, "label"> & { title: string, lead?: Child, about?: (row: Row) => Subject[] }} spec
 */
export function tableCard({ title, lead, about, ...spec }) {
  const rows = about ? matching(spec.rows, about) : spec.rows;
  const count =
    (rows === spec.rows ? "" : `${grouped(rows.length)} of `) + grouped(spec.rows.length);
  return (
    rows.length > 0 &&
    card({ title: `${title} (${count})`, lead }, table({ label: title, page: 10, ...spec, rows }))
  );
}

/**
 * A table that is a card by itself, or nothing if it has no rows.
 * @template Row
 * @param {Table<Row>} spec
 */
export function mainTable(spec) {
  return spec.rows.length > 0 && h("div", { class: "card" }, table(spec));
}

/**
 * @param {{ title: string, look?: string }} column
 * @param {Child} content
 */
function tableCell({ title, look }, content) {
  return h("td", { class: look, "data-title": title }, content);
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>["by"]} by
 * @param {boolean} descending
 */
function sorted(rows, by, descending) {
  if (!by) return rows;
  const keyed = rows.map((row) => ({ row, key: by(row) }));
  keyed.sort(({ key: a }, { key: b }) => {
    const order = typeof a === "number" ? a - Number(b) : naturally(a, String(b));
    return descending ? -order : order;
  });
  return keyed.map(({ row }) => row);
}

/**
 * Makes `main` unfold, and gives the row that it unfolds to. The URL lists the rows that the reader
 * has opened, and under `folded` those that were open unasked and have been closed.
 * @template Row
 * @param {Unfolding<Row>} unfolding
 * @param {Row} row
 * @param {number} index
 * @param {HTMLTableRowElement} main
 */
function detailRow({ name = "open", key: keyOf, render, atFirst }, row, index, main) {
  const [key, isOpenUnasked] = [keyOf(row), Boolean(atFirst?.(row, index))];
  const toggle = h("button", { class: "toggle" }, h("span", {}, [...main.cells[0].childNodes]));
  const inside = h("td", { colspan: main.cells.length });
  const detail = h("tr", { class: "detail" }, inside);
  /** @param {boolean} isOpen */
  const show = (isOpen) => {
    toggle.ariaExpanded = String(isOpen);
    detail.hidden = !isOpen;
    fill(inside, isOpen && render(row));
  };
  /** @param {string} setting */
  const isListed = (setting) => parameters().has(setting, key);
  /** @type {(setting: string, isWanted: boolean) => void} */
  const list = (setting, isWanted) => {
    const others = parameters()
      .getAll(setting)
      .filter((other) => other !== key);
    remember(setting, ...others, isWanted ? key : "");
  };
  fill(main.cells[0], toggle);
  main.classList.add("unfolds");
  main.classList.toggle("linked", isListed(name));
  main.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a, .more")) return;
    const isOpen = Boolean(detail.hidden);
    list(name, isOpen);
    list("folded", isOpenUnasked && !isOpen);
    show(isOpen);
  });
  show(isListed(name) || (isOpenUnasked && !isListed("folded")));
  return detail;
}
