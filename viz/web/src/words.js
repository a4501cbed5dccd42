// Numbers and counts, spelled as the text report spells them.

const GROUPING = new Intl.NumberFormat("en-US");

/** @param {number} number */
export function grouped(number) {
  return GROUPING.format(number);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Ratio} ratio */
export function fraction({ covered, total }) {
  return total === 0 ? "–" : `${grouped(covered)} / ${grouped(total)}`;
}

/** @param {Ratio} ratio */
export function percent({ covered, total }) {
  return total === 0 ? "–" : percentage((100 * covered) / total);
}

/**
 * It reads 0 or 100 only when it is exactly that.
 * @param {number} value
 */
export function percentage(value) {
  const shown = value > 0 && value < 100 ? Math.min(Math.max(value, 0.1), 99.9) : value;
  // Rust rounds an exact tie to the even digit, where toFixed rounds it up.
  return `${(shown % 1 === 0.25 ? shown - 0.01 : shown).toFixed(1)}%`;
}

/** @param {number | null} millis */
export function duration(millis) {
  if (millis === null) return "–";
  return millis < 1000 ? `${millis} ms` : `${(millis / 1000).toFixed(1)} s`;
}

/** Orders texts with their numbers by value, so that version 1.9 comes before 1.10. */
export const naturally = new Intl.Collator("en", { numeric: true }).compare;
