// A table that sorts, unfolds its rows, and draws a page of them at a time.

import { parameters, recall, remember } from "./address.js";
import { fill, h } from "./dom.js";
import { card } from "./parts.js";
import { grouped } from "./words.js";

/** @import { Child } from "./dom.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => string | number} [by] what it sorts by
 * @property {string} [look] classes: `number`, `chart`, `status`, `source`, and `minor`, which a phone hides
 * @property {Child} [footer]
 */

/**
 * @template Row
 * @typedef {object} Unfolding
 * @property {string} name the URL parameter that lists the open rows
 * @property {(row: Row) => string} key
 * @property {(row: Row) => Child} render
 * @property {(row: Row, index: number) => boolean} [atFirst] whether it is open unasked
 */

/**
 * @template Row
 * @typedef {object} Table
 * @property {string} label
 * @property {Row[]} rows
 * @property {Column<Row>[]} columns
 * @property {string} [sort] the URL parameter that holds its order
 * @property {string} [order] the title of the column that sorts at first, after `-` if descending
 * @property {number} [page] how many rows to draw at first
 * @property {Unfolding<Row>} [unfold]
 * @property {(row: Row) => boolean} [isMiss] marks a row, and makes it a stop for the `n` key
 */

const MORE_ROWS = 200;

/**
 * @template Row
 * @param {Table<Row>} spec
 */
export function table(spec) {
  const { label, columns, sort, unfold, page = 50 } = spec;
  const body = h("tbody");
  const more = h("button", { class: "more", onclick: () => extend(MORE_ROWS) });
  const order = () => (sort && recall(sort)) || spec.order || "";
  let [rows, drawn] = [spec.rows, 0];

  const headers = columns.map(({ title, by, look = "" }) => {
    if (!sort || !by) return h("th", { scope: "col", class: look }, title);
    const onclick = () => {
      const [first, second] = look.includes("number") ? [`-${title}`, title] : [title, `-${title}`];
      remember(sort, order() === first ? second : first);
      draw();
    };
    return h("th", { scope: "col", class: look }, h("button", { onclick }, title));
  });

  function draw() {
    const descending = order().startsWith("-");
    const sorting = columns.findIndex(({ title }) => title === order().replace(/^-/, ""));
    headers.forEach((header, index) => {
      header.ariaSort = index === sorting ? (descending ? "descending" : "ascending") : null;
    });
    [rows, drawn] = [sorted(spec.rows, columns[sorting]?.by, descending), 0];
    fill(body);
    // A link to a row must show it, wherever it is in the order.
    const open = openKeys(unfold?.name);
    const lastOpen =
      unfold && open.size > 0 ? rows.findLastIndex((row) => open.has(unfold.key(row))) : -1;
    extend(Math.max(page, lastOpen + 1));
  }

  /** @param {number} count */
  function extend(count) {
    const open = openKeys(unfold?.name);
    for (const row of rows.slice(drawn, drawn + count))
      body.append(...tableRows(spec, row, drawn++, open));
    const left = rows.length - drawn;
    more.textContent =
      left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${grouped(left)}` : `Show ${left} more`;
    more.hidden = left === 0;
  }

  draw();
  const totals =
    columns.some(({ footer }) => footer) &&
    columns.map(({ footer, look }) => h("td", { class: look }, footer));
  const element = h(
    "table",
    { "aria-label": label },
    h("thead", {}, h("tr", {}, headers)),
    body,
    totals && h("tfoot", {}, h("tr", {}, totals)),
  );
  return h("div", { class: "table" }, element, more);
}

/**
 * A short table in a card that counts its rows, or nothing if there are none.
 * @template Row
 * @param {string} title
 * @param {string} lead
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 */
export function tableCard(title, lead, rows, columns) {
  return (
    rows.length > 0 &&
    card(
      { title: `${title} (${grouped(rows.length)})`, lead },
      table({ label: title, rows, columns, page: 8 }),
    )
  );
}

/** @param {string | undefined} name */
function openKeys(name) {
  return new Set(name ? parameters().getAll(name) : []);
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
  keyed.sort((a, b) => (a.key === b.key ? 0 : a.key < b.key === descending ? 1 : -1));
  return keyed.map(({ row }) => row);
}

/**
 * A row, and the one that it unfolds to.
 * @template Row
 * @param {Table<Row>} spec
 * @param {Row} row
 * @param {number} index
 * @param {Set<string>} open
 */
function tableRows({ columns, unfold, isMiss }, row, index, open) {
  const cells = columns.map(({ cell, look }) => h("td", { class: look }, cell(row)));
  const main = h("tr", { class: isMiss?.(row) ? "row miss" : "row" }, cells);
  if (!unfold) return [main];

  const key = unfold.key(row);
  const toggle = h("button", { class: "toggle" }, h("span", {}, [...cells[0].childNodes]));
  const inside = h("td", { colspan: columns.length });
  const detail = h("tr", { class: "detail" }, inside);
  /** @param {boolean} shown */
  const show = (shown) => {
    toggle.ariaExpanded = String(shown);
    detail.hidden = !shown;
    fill(inside, shown && unfold.render(row));
  };
  fill(cells[0], toggle);
  main.classList.add("unfolds");
  main.classList.toggle("linked", open.has(key));
  main.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) return;
    show(Boolean(detail.hidden));
    const others = [...openKeys(unfold.name)].filter((other) => other !== key);
    remember(unfold.name, ...others, detail.hidden ? "" : key);
  });
  show(open.has(key) || Boolean(unfold.atFirst?.(row, index)));
  return [main, detail];
}
