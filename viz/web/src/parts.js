// The small pieces that views are made of.

import { h } from "./dom.js";
import { paged } from "./paging.js";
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
 * @param {{ title: string, lead?: Child, more?: [text: string, href: string] }} head
 * @param {Child[]} body
 */
export function card({ title, lead, more }, ...body) {
  const words = h("div", {}, h("h2", {}, title), lead && h("p", {}, lead));
  const link = more && h("a", { href: more[1] }, `${more[0]} →`);
  return h("section", { class: "card" }, h("div", { class: "card-head" }, words, link), ...body);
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
function bar(parts, total) {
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
 */
export function gauge(ratio, parts) {
  const amounts = parts ?? { covered: ratio.covered, uncovered: ratio.total - ratio.covered };
  return meter(percent(ratio), amounts, ratio.total);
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
 * @param {string} name what tells it from the other lists of its view
 * @param {Item[]} items
 * @param {(item: Item) => Child} show
 */
export function shortList(name, items, show, first = 8) {
  if (items.length === 0) return null;
  const list = h("ul", { class: "list" });
  const more = paged({ name, items, first, list, draw: (item) => [h("li", {}, show(item))] });
  return h("div", {}, list, more);
}

/**
 * A long name that may wrap after a slash, a dot or an underscore, and never inside a word or a
 * number.
 * @param {string} name
 */
export function breakable(name, breaks = /(?<=[/_]|\.(?!\d))/) {
  return name.split(breaks).flatMap((part) => [part, h("wbr")]);
}

/**
 * A count and its bar.
 * @param {string} text
 * @param {Record<string, number>} parts
 * @param {number} scale what a full bar stands for
 */
export function meter(text, parts, scale) {
  return h("span", { class: "gauge" }, h("b", {}, text), scale > 0 && bar(parts, scale));
}
