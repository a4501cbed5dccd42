// Writes reports with the binary that SPANCOV names, and opens them in a real browser: the one that
// SPANCOV_BROWSER names, `chromium` or `firefox`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "spancov-web-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

export const inRepository = (file) => fileURLToPath(new URL(`../../../${file}`, import.meta.url));

export const fixture = (file) => JSON.parse(fs.readFileSync(inRepository(file)));

export function spancov(...args) {
  const binary = process.env.SPANCOV ?? inRepository("target/debug/spancov");
  return execFileSync(binary, args, {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Infinity,
  });
}

/** Writes a file for this run, and gives its path. */
export function write(name, text) {
  fs.writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

/** The HTML report of a coverage, as a file. */
export function report(name, coverage, ...options) {
  const saved = write(`${name}.json`, JSON.stringify(coverage));
  return write(`${name}.html`, spancov("render", saved, "-o", "html", ...options));
}

const isFirefox = process.env.SPANCOV_BROWSER === "firefox";

function program(variable, names) {
  const onPath = process.env.PATH.split(path.delimiter).flatMap((directory) =>
    names.map((name) => path.join(directory, name)),
  );
  const found = process.env[variable] ?? onPath.find((file) => fs.existsSync(file));
  assert(found, `put ${names[0]} on the PATH, or name it in ${variable}`);
  return found;
}

export function launch() {
  if (isFirefox) {
    // This channel drives a stock Firefox over WebDriver BiDi. From 1.65 on, Playwright sends it a
    // command that Firefox ESR does not know, which is why package.json stays at 1.64.
    const executablePath = program("FIREFOX", ["firefox-esr", "firefox"]);
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  const executablePath = program("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs `work` on a page, which must log nothing, open no dialog and ask for no other file. */
export async function visit(browser, file, work, { hash = "", ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(15_000);
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  try {
    await page.goto(url + hash);
    if (isFirefox && options.colorScheme === "dark") await page.keyboard.press("t");
    await work(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

/** The text of each element that a locator finds, on one line. */
export const texts = async (locator) =>
  (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());

/** The text of each row of the table with this label. */
export const rows = (page, label) =>
  texts(page.locator(`table[aria-label="${label}"] > * > tr:has(> td):not(.detail)`));

/** The labelled facts of the rows that are unfolded. */
export async function facts(page) {
  const [labels, values] = [
    await texts(page.locator("#view dt")),
    await texts(page.locator("#view dd")),
  ];
  return Object.fromEntries(labels.map((label, index) => [label, values[index]]));
}

/** Clicks each tab of each group, and runs `work` with the name of its view in the URL. */
export async function eachView(page, work) {
  const targets = (nav) =>
    page.locator(`${nav} a`).evaluateAll((tabs) => tabs.map((tab) => tab.hash));
  const groups = await targets("#groups");
  assert(groups.length >= 5, `only these groups: ${groups}`);
  for (const group of groups) {
    await follow(page, page.locator(`#groups a[href="${group}"]`));
    for (const view of await targets("#views")) {
      if (view !== group) await follow(page, page.locator(`#views a[href="${view}"]`));
      await work(view);
    }
  }
}

/** Clicks a link within the page, and waits until its view is drawn. */
export async function follow(page, link) {
  const view = (await link.getAttribute("href")).split("?")[0];
  await link.click();
  await drawn(page, view);
}

export const drawn = (page, view) =>
  page.locator(`#views a[href="${view}"][aria-current]`).waitFor({ state: "attached" });

/** Unfolds the first rows of a table, and of the tables in them. */
export function unfold(page, count = 3) {
  return page.evaluate((count) => {
    for (const rows of ["#view .toggle", "#view .detail .toggle"]) {
      const folded = document.querySelectorAll(`${rows}[aria-expanded=false]`);
      for (const toggle of [...folded].slice(0, count)) toggle.click();
    }
  }, count);
}
