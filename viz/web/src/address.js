// The page's state is its URL, as in `#services?q=order&state=uncovered`.

/** @type {View[]} */
export const views = [];

/**
 * Adds a view to the page, after those before it in `viz/src/html/assets.rs`.
 * @param {View} view
 */
export function register(view) {
  if (view.available !== false) views.push(view);
}

export function currentView() {
  return views.find(({ id }) => `#${id}` === location.hash.split("?")[0]) ?? views[0];
}

export function parameters() {
  return new URLSearchParams(location.hash.replace(/^[^?]*/, ""));
}

/** @param {string} name */
export function recall(name) {
  return parameters().get(name) ?? "";
}

/**
 * Puts a setting of this view in the URL, without a step in the history. No value removes it.
 * @param {string} name
 * @param {string[]} values
 */
export function remember(name, ...values) {
  const all = parameters();
  all.delete(name);
  for (const value of values.filter(Boolean)) all.append(name, value);
  history.replaceState(null, "", address(currentView().id, all));
}

/**
 * @param {string} view
 * @param {Record<string, string> | URLSearchParams} [settings]
 */
export function address(view, settings) {
  const query = new URLSearchParams(settings).toString();
  return query ? `#${view}?${query}` : `#${view}`;
}
