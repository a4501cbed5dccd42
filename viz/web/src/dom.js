// Builds elements. Text only ever becomes a text node, so no name can turn into markup.

/** @typedef {Node | string | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | (() => void)>} Attributes */

/**
 * An element. A function under `onclick` or the like becomes a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces what an element holds.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(2).flatMap((child) => child || []));
  return parent;
}

/**
 * An element that the page's markup is sure to have.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Gives the keyboard's focus to the first control in an element, or else to the element.
 * @param {Element} element
 * @param {FocusOptions} [options]
 */
export function focusOn(element, options) {
  const target = element.querySelector("a, button") ?? element;
  if (!(target instanceof HTMLElement)) return;
  if (target === element) target.tabIndex = -1;
  target.focus(options);
}
