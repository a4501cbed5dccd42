// Draws a long list a part at a time, and keeps in the URL how far the reader has gone.

import { recall, remember } from "./address.js";
import { focusOn, h } from "./dom.js";
import { grouped } from "./words.js";

const MORE_ITEMS = 200;

/** The start of the name of each setting that holds a position in a list. */
export const POSITION = "at:";

/**
 * Fills `list` with the first items, and gives the button that adds more.
 * @template Item
 * @param {object} spec
 * @param {string} spec.name what tells it from the other lists of its view
 * @param {Item[]} spec.items
 * @param {number} spec.first how many items to draw unasked
 * @param {number} [spec.needed] how many must be drawn, since a link points at the last of them
 * @param {Element} spec.list
 * @param {(item: Item, index: number) => Element[]} spec.draw
 */
export function paged({ name, items, first, needed = 0, list, draw }) {
  // A button for one more item might as well be that item.
  const unasked = items.length === first + 1 ? items.length : first;
  const more = h("button", { class: "more", onclick: () => focusOn(drawUpTo(drawn + MORE_ITEMS)) });
  let drawn = 0;

  /**
   * Gives the first of the new elements.
   * @param {number} end
   */
  function drawUpTo(end) {
    const added = items.slice(drawn, end).flatMap((item, index) => draw(item, drawn + index));
    list.append(...added);
    drawn = Math.min(end, items.length);
    if (drawn > unasked) remember(POSITION + name, String(drawn));
    const left = items.length - drawn;
    more.textContent =
      left > MORE_ITEMS ? `Show ${MORE_ITEMS} more of ${grouped(left)}` : `Show ${left} more`;
    more.hidden = left === 0;
    return added[0];
  }

  drawUpTo(Math.max(unasked, needed, Number(recall(POSITION + name)) || 0));
  return more;
}
