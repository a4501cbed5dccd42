// Names come from traces and reports. Each format's real consumer must show them as text.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { instance as graphviz } from "@viz-js/viz";
import { eachView, launch, report, spancov, unfold, visit, write } from "./harness.js";

const MARKUP = `</script><!--<img src=x onerror=alert(1)>"'&amp;\\N*a*\`]]>#1;%%$$x$$ fa:fa-car`;
const NAMES = ["orders", "stock", "pays", "send", "Mailer.java", "smoke route", "unknown-service"];
const plain = fs.readFileSync(new URL("everything.json", import.meta.url), "utf8");
const coverage = JSON.parse(
  NAMES.reduce(
    (json, name) => json.replaceAll(name, () => name + JSON.stringify(MARKUP).slice(1, -1)),
    plain,
  )
    // A star has a meaning in a path.
    .replace(/"path": "[^]*?[^\\]"/g, (path) => path.replaceAll("*", "")),
);
const saved = write("markup.json", JSON.stringify(coverage));
const browser = await launch();
after(() => browser.close());

async function showsName(page) {
  assert.equal(await page.locator("img, em").count(), 0);
  const text = await page.evaluate(
    () => (document.querySelector("main") ?? document.documentElement).textContent,
  );
  const visible = text.replaceAll("\u2060", "");
  assert(
    ["orders", "pays"].some((name) => visible.includes(name + MARKUP)),
    text,
  );
}

test("HTML", () =>
  visit(browser, report("markup", coverage, "--source-url", "https://git.example/{file}"), (page) =>
    eachView(page, async () => {
      await unfold(page, Infinity);
      await showsName(page);
      const links = await page
        .locator("a")
        .evaluateAll((all) => all.map((a) => a.getAttribute("href")));
      assert.deepEqual(
        links.filter((href) => !/^(#|https:\/\/git\.example\/)/.test(href)),
        [],
      );
    }),
  ));

test("HTML with no script", () =>
  visit(browser, report("markup", coverage), showsName, { javaScriptEnabled: false }));

test("the page's policy stops a script that got in all the same", async () => {
  const html = fs.readFileSync(report("markup", coverage), "utf8");
  const page = await browser.newPage();
  await page.setContent(html.replace("<body>", "<body><script>window.ran = true</script>"));
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert(await page.locator("nav a").count(), "its own script runs");
});

test("SVG", () =>
  visit(browser, write("graph.svg", spancov("render", saved, "-o", "svg")), showsName));

test("DOT", async () => {
  const svg = (await graphviz()).renderString(spancov("render", saved, "-o", "dot"), {
    format: "svg",
  });
  await visit(browser, write("dot.svg", svg), showsName);
});

test("Mermaid", () =>
  visit(browser, write("blank.html", "<!doctype html><main></main>"), async (page) => {
    await page.addScriptTag({ path: createRequire(import.meta.url).resolve("@mermaid-js/tiny") });
    await page.evaluate(
      async (chart) => {
        window.mermaid.initialize({ securityLevel: "loose" });
        document.querySelector("main").innerHTML = (
          await window.mermaid.render("chart", chart)
        ).svg;
      },
      spancov("render", saved, "-o", "mermaid"),
    );
    await showsName(page);
    assert.equal(await page.locator(".node").count(), 5);
  }));
