// Every view of the shop's recording, in both schemes and at both ends of the range of widths.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import {
  eachView,
  fixture,
  inRepository,
  launch,
  report,
  spancov,
  unfold,
  visit,
} from "./harness.js";

const shop = JSON.parse(
  spancov("report", "--config", inRepository("testdata/shop/spancov.toml"), "-o", "json"),
);
const files = {
  shop: report("shop", shop),
  everything: report("everything", fixture("viz/web/tests/everything.json")),
  caveats: report("caveats", fixture("viz/tests/caveats.json")),
  kinds: report("kinds", fixture("viz/tests/kinds.json")),
};
const browser = await launch();
after(() => browser.close());

for (const [name, colorScheme, width] of [
  ["shop", "light", 1280],
  ["shop", "dark", 360],
  ["everything", "dark", 1280],
  ["everything", "light", 360],
  ["kinds", "light", 1280],
  ["caveats", "dark", 360],
]) {
  test(`${name} is accessible, and fits ${width} pixels in the ${colorScheme} scheme`, () =>
    visit(
      browser,
      files[name],
      async (page) => {
        await page.evaluate(axe.source);
        await eachView(page, async (title) => {
          await unfold(page);
          const { violations } = await page.evaluate(() =>
            window.axe.run({
              preload: false,
              resultTypes: ["violations"],
            }),
          );
          const found = violations.map(
            ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
          );
          assert.deepEqual(found, [], title);
          const cut = await page.evaluate(() =>
            [document.documentElement, ...document.querySelectorAll(".card, .table")]
              .filter((box) => box.scrollWidth > box.clientWidth)
              .map((box) => box.textContent.slice(0, 60)),
          );
          assert.deepEqual(cut, [], `${title} is too wide`);
        });
      },
      { colorScheme, viewport: { width, height: 800 } },
    ));
}

test("the page shows the endpoints of the JSON report", () =>
  visit(
    browser,
    files.shop,
    async (page) => {
      await unfold(page, Infinity);
      const names = await page.locator(".miss .toggle .signature").allTextContents();
      const uncovered = shop.endpoints.filter(({ covered }) => !covered);
      assert(uncovered.length > 0);
      assert.deepEqual(
        names,
        uncovered.map(({ method, path }) => `${method} ${path}`),
      );
      assert.match(
        await page.innerText("tfoot"),
        new RegExp(`${shop.suite.covered} / ${shop.suite.total}`),
      );
    },
    { hash: "#services" },
  ));
