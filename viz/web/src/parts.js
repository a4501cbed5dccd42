// The small pieces that views are made of.

import { h } from "./dom.js";
import { grouped, percent } from "./words.js";

/** @import { Child } from "./dom.js" */

/**
 * A view's heading, and the sentence that says what it shows.
 * @param {string} title
 * @param {Child} lead
 */
export function heading(title, lead) {
  return h("div", { class: "heading" }, h("h1", {}, title), h("p", {}, lead));
}

/**
 * @param {{ title: string, lead?: string, more?: [text: string, href: string], id?: string }} head
 * @param {Child[]} body
 */
export function card({ title, lead, more, id }, ...body) {
  const words = h("div", {}, h("h2", {}, title), lead && h("p", {}, lead));
  const link = more && h("a", { href: more[1] }, `${more[0]} →`);
  return h(
    "section",
    { class: "card", id },
    h("div", { class: "card-head" }, words, link),
    ...body,
  );
}

/**
 * What stands where there is nothing to list.
 * @param {string} title
 * @param {Child} [explanation]
 */
export function empty(title, explanation) {
  return h(
    "div",
    { class: "empty" },
    h("strong", {}, title),
    explanation && h("p", {}, explanation),
  );
}

/**
 * A bar of coloured parts. It only repeats figures that stand beside it.
 * @param {Record<string, number>} parts amounts by class name
 * @param {number} total
 */
export function bar(parts, total) {
  const pieces = Object.entries(parts).map(([kind, amount]) => {
    if (amount === 0) return null;
    const piece = h("span", { class: kind });
    piece.style.width = `${(100 * amount) / total}%`;
    return piece;
  });
  return h("span", { class: "bar", "aria-hidden": "true" }, pieces);
}

/**
 * A percentage and its bar.
 * @param {Ratio} ratio
 * @param {Record<string, number>} [parts]
 * @param {number} [scale] what a full bar stands for
 */
export function gauge(ratio, parts, scale = ratio.total) {
  const amounts = parts ?? { covered: ratio.covered, uncovered: ratio.total - ratio.covered };
  return h(
    "span",
    { class: "gauge" },
    h("b", {}, percent(ratio)),
    ratio.total > 0 && bar(amounts, scale),
  );
}

/**
 * @param {string} text
 * @param {"plain" | "good" | "doubt" | "bad"} [tone]
 */
export function tag(text, tone = "plain") {
  return h("span", { class: `tag ${tone}` }, text);
}

/** @param {Child} text */
export function muted(text) {
  return h("span", { class: "muted" }, text);
}

/**
 * A remark after a name, which moves to the next line whole.
 * @param {string} text
 */
export function aside(text) {
  return h("span", { class: "muted aside" }, text);
}

/** @param {number} count */
export function figure(count) {
  return count === 0 ? muted("0") : grouped(count);
}

/**
 * Labelled values. Those with no value are left out.
 * @param {[label: string, value: Child][]} entries
 */
export function facts(entries) {
  const given = entries.filter(([, value]) => value);
  return h(
    "dl",
    { class: "facts" },
    given.map(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]),
  );
}

/**
 * A list that shows its first few items, and more on request.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Child} show
 */
export function shortList(items, show, first = 8) {
  if (items.length === 0) return null;
  const list = h("ul", { class: "list" });
  const more = h("button", { class: "link", onclick: () => extend(200) });
  /** @param {number} count */
  function extend(count) {
    const start = list.children.length;
    list.append(...items.slice(start, start + count).map((item) => h("li", {}, show(item))));
    const left = items.length - list.children.length;
    more.textContent = `and ${grouped(left)} more`;
    more.hidden = left === 0;
  }
  extend(items.length === first + 1 ? items.length : first);
  return h("div", {}, list, more);
}
