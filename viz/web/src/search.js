// What the words in a search box find. The search is `q` in the URL.

import { recall } from "./address.js";

/** @typedef {string | Place | Endpoint | null} Subject something that a row is about */

/**
 * The rows in which each word of the search is found. A word finds a part of a name, the name or
 * path of a file, and, if it is a request's path or URL, the endpoints whose template it fits.
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => Subject[]} about
 */
export function matching(rows, about) {
  const finders = recall("q").toLowerCase().split(/\s+/).filter(Boolean).map(finderOf);
  if (finders.length === 0) return rows;
  return rows.filter((row) => {
    const subjects = about(row);
    return finders.every((finds) => subjects.some(finds));
  });
}

/**
 * @param {string} word
 * @returns {(subject: Subject) => boolean}
 */
function finderOf(word) {
  const path = word.replace(/^https?:\/\/[^/]*/, "").replace(/[?#].*/, "");
  const file = word.replaceAll("\\", "/").replace(/:\d+$/, "");
  return (subject) => {
    if (subject === null) return false;
    if (typeof subject === "string") return subject.toLowerCase().includes(word);
    const { text, wholeFile } = indexed(subject);
    if (text.includes(word) || (file.includes("/") && wholeFile.endsWith(file))) return true;
    return "key" in subject && path.startsWith("/") && serves(subject, path);
  };
}

/** @type {WeakMap<Place, { text: string, wholeFile: string }>} */
const searchIndex = new WeakMap();

/**
 * A subject's text in lower case. It leaves out folders, whose names would match most rows.
 * @param {Place | Endpoint} subject
 */
function indexed(subject) {
  let entry = searchIndex.get(subject);
  if (!entry) {
    const wholeFile = (subject.file ?? "").toLowerCase();
    const place = wholeFile && `${wholeFile.replace(/.*\//, "")}:${subject.line ?? ""}`;
    const names = "key" in subject ? [subject.key, subject.handler, ...subject.labels] : [];
    entry = { text: [place, ...names].join(" ").toLowerCase(), wholeFile };
    searchIndex.set(subject, entry);
  }
  return entry;
}

/**
 * Whether a path fits an endpoint's template, with or without its service's base path. The
 * patterns of variables are not checked, so a search may find more than a router would.
 * @param {Endpoint} endpoint
 * @param {string} path in lower case
 */
function serves({ path: template, service }, path) {
  const base = service.basePath.toLowerCase();
  const start = template.split(/\/?[{*]/, 1)[0].toLowerCase();
  const paths = base && path.startsWith(base) ? [path, path.slice(base.length)] : [path];
  return paths.some((own) => own.startsWith(start) && patternOf(template).test(own));
}

/** @param {string} template */
function patternOf(template) {
  // In order: the rest of the path, an optional variable, a variable, and a literal character.
  const parts = /(\/\{\*[^}]*\}|\/\*\*)|(\/\{\w+\?\})|(\{(?:[^{}]|\{[^{}]*\})*\}|\*)|\W/g;
  const pattern = template.replace(parts, (literal, rest, optional, variable) => {
    if (rest) return "(/.*)?";
    if (optional) return "(/[^/]+)?";
    return variable ? "[^/]+" : `\\${literal}`;
  });
  return new RegExp(`^${pattern}/?$`, "i");
}
