// Writes reports with the binary that SPANCOV names, and opens them in a real Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "spancov-web-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

export const inRepository = (file) => fileURLToPath(new URL(`../../../${file}`, import.meta.url));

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

export function launch() {
  const onPath = process.env.PATH.split(path.delimiter).flatMap((directory) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(directory, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  assert(executablePath, "put Chromium on the PATH, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs `work` on a page, which must log nothing, open no dialog and ask for no other file. */
export async function visit(browser, file, work, { hash = "", ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  try {
    await page.goto(url + hash);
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

/** Clicks each tab, and runs `work` once its view is drawn. */
export async function eachView(page, work) {
  const titles = await page.locator("nav a").allTextContents();
  assert(titles.length >= 7, `only these views: ${titles}`);
  for (const title of titles) {
    await openView(page, title);
    await work(title);
  }
}

export async function openView(page, title) {
  const tab = page.locator("nav").getByRole("link", { name: title, exact: true });
  await tab.click();
  await tab.and(page.locator("[aria-current]")).waitFor();
}

/** Unfolds the first rows of a table, and of the tables in them. */
export function unfold(page, count = 3) {
  return page.evaluate((count) => {
    for (const rows of ["#view .toggle", "#view .detail .toggle"]) {
      const folded = document.querySelectorAll(`${rows}[aria-expanded=false]`);
      for (const toggle of [...folded].slice(0, count)) toggle.click();
    }
  }, count);
}
