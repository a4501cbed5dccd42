// Times the report that REPORT names, and checks it against COVERAGE. `cargo xtask bench` runs it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { drawn, eachView, launch, visit } from "./harness.js";

const { endpoints, tests } = JSON.parse(fs.readFileSync(process.env.COVERAGE));
const RUNS = 5;
const SEARCHES = [
  ["#services", "resource", endpoints.length],
  [
    "#services",
    "domain01 delete",
    endpoints.filter(({ method, service }) => method === "DELETE" && service.startsWith("domain01"))
      .length,
  ],
  ["#tests", "journey1", tests.filter(({ id }) => id.includes("Journey1")).length],
  ["#heat-map", "journey", tests.length],
];

function compare(name, times, goal) {
  const median = times.sort((a, b) => a - b)[Math.floor(times.length / 2)];
  console.log(`  ${median.toFixed(0).padStart(5)} ms (goal: ${goal})  ${name}`);
  if (median > goal) process.exitCode = 1;
}

/** From the keystroke to the end of the layout that it causes. */
function timeSearch(input, text) {
  const start = performance.now();
  input.value = text;
  input.dispatchEvent(new Event("input"));
  document.body.getBoundingClientRect();
  return performance.now() - start;
}

const browser = await launch();
try {
  const loads = [];
  for (let run = 0; run < RUNS; run++) {
    await visit(browser, process.env.REPORT, async (page) => {
      await page.locator("#view .bar").first().waitFor();
      loads.push(
        await page.evaluate(
          () => new Promise((done) => requestAnimationFrame(() => done(performance.now()))),
        ),
      );
    });
  }
  compare("until the overview is drawn", loads, 1000);
  await visit(browser, process.env.REPORT, async (page) => {
    await eachView(page, async (title) => assert(await page.innerText("#view"), title));
    for (const [view, text, count] of SEARCHES) {
      await page.evaluate((hash) => (location.hash = hash), view);
      await drawn(page, view);
      const times = [];
      for (let run = 0; run < RUNS; run++)
        times.push(await page.getByRole("searchbox").evaluate(timeSearch, text));
      assert.equal(parseInt((await page.innerText(".summary")).replaceAll(",", "")), count);
      compare(`${view}: search for "${text}"`, times, 100);
    }
  });
} finally {
  await browser.close();
}
