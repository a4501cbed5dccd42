// The page's state is its URL, as in `#services?q=order&state=uncovered`. Whatever decides which
// rows are shown must be kept there, so that a reload, Back and a shared link show the same.

/** @type {View[]} */
export const views = [];

/**
 * Adds a view to the page, after those before it in `assets.rs`.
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
  const settings = parameters();
  const given = values.filter(Boolean);
  if (String(settings.getAll(name)) === String(given)) return;
  settings.delete(name);
  for (const value of given) settings.append(name, value);
  history.replaceState(history.state, "", address(currentView().id, settings));
}

/**
 * Removes the settings with these names from the URL.
 * @param {(name: string) => boolean} isObsolete
 */
export function forget(isObsolete) {
  for (const name of new Set(parameters().keys())) if (isObsolete(name)) remember(name);
}

/**
 * @param {string} view
 * @param {Record<string, string> | URLSearchParams} [settings]
 */
export function address(view, settings) {
  const query = new URLSearchParams(settings).toString();
  return query ? `#${view}?${query}` : `#${view}`;
}
