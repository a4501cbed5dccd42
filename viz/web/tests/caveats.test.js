// What the page says of each way in which its figure may be wrong.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fixture, launch, report, rows, texts, visit } from "./harness.js";

const file = report("caveats", fixture("viz/tests/caveats.json"));
const browser = await launch();
after(() => browser.close());

const at = (hash, work) => visit(browser, file, work, { hash });

test("the headline says that the total is short, and what untagged requests would add", () =>
  visit(
    browser,
    file,
    async (page) => {
      const hero = await page.innerText(".hero");
      assert.match(hero, /This figure may be too high: the total lacks 2 unresolved items\./);
      assert.match(hero, /--count-untagged counts them: shop POST \/seed/);
      assert.deepEqual(await texts(page.locator(".key li")), [
        "2 covered",
        "1 covered by errors only",
        "3 not covered",
        "1 of them turned away before the handler",
      ]);
      assert.match(
        await page.innerText(".alert"),
        /unresolved-mappings\s+The figure may be too high/,
      );
    },
    { javaScriptEnabled: false },
  ));

test("an endpoint that was turned away is a gap of its own, with who tried", () =>
  at("", async (page) => {
    await page.getByRole("link", { name: "1 of them turned away before the handler" }).click();
    await page.getByRole("button", { name: "GET /closed" }).click();
    assert.deepEqual(await rows(page, "Endpoints of shop"), [
      "GET /closed Turned away 0 0 Api.java:3",
    ]);
    assert.equal((await rows(page, "Services"))[0], "shop 1 2 1 3 / 5 60.0%");
    const [verdict, statuses, tried] = await texts(page.locator("#view dd"));
    assert.match(verdict, /turned every request away/);
    assert.match(statuses, /302 × 1\s*401 × 2/);
    assert.equal(tried, "anonymous");
  }));

test("handlers that are not shown to have run are listed below the endpoints", () =>
  at("#services", async (page) => {
    assert.deepEqual(await rows(page, "Handlers not shown to have run"), [
      "GET /search shop Api.byAuthorparams=author did not run Api.java:6",
      "GET /search shop Api.asCsvproduces=text/csv unknown Api.java:7",
    ]);
    const listed = (await rows(page, "Endpoints of shop")).join("\n");
    assert.match(listed, /\/search\s*1 of 3 handlers/);
    assert.match(listed, /\/guessed\s*seen by its callers/);
    assert.match(listed, /\/seed\s*requests without a test id/);
  }));

test("a service that no test called is not one of which nothing was heard", () =>
  at("#services?open=idle&endpoint=idle+GET+/waiting", async (page) => {
    assert.match(
      await page.innerText("#view dd"),
      /is traced, and no test called.*Tracing does not record it/,
    );
  }));

test("an endpoint that only ever failed is flagged in a test's list too", () =>
  at("#tests?open=browses", async (page) => {
    assert.match(await page.innerText(".detail"), /\/broken\s*errors only/);
  }));

test("the trust view has each warning's direction, and the rule of what is excluded", () =>
  at("#trust", async (page) => {
    assert.match(await page.innerText("#view .finding"), /The figure may be too high\./);
    assert.deepEqual(await rows(page, "Excluded code"), [
      "legacy/app.py:1 file = legacy/** being retired",
    ]);
    assert.deepEqual(await rows(page, "Reached only without a test id"), ["POST /seed shop"]);
  }));
