// What each view shows of `everything.json`, a coverage with one of everything.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { drawn, eachView, facts, fixture, launch, report, rows, texts, visit } from "./harness.js";

const coverage = fixture("viz/web/tests/everything.json");
const file = report(
  "everything",
  coverage,
  "--source-url",
  "https://git.example/{revision}/{file}#L{line}",
  "--source-root",
  "./apps/",
  "--trace-url",
  "https://jaeger.example/trace/{trace}",
);
const browser = await launch();
after(() => browser.close());

const at = (hash, work) => visit(browser, file, work, { hash });
const button = (page, name) => page.getByRole("button", { name });

test("the headline, the warning and the services need no script", () =>
  visit(
    browser,
    file,
    async (page) => {
      assert.deepEqual(await texts(page.locator("h1")), ["60.0% endpoint coverage"]);
      assert.match(await page.innerText(".alert"), /`tax` is unknown/);
      assert.deepEqual(await texts(page.locator("tbody tr")), [
        "edge gateway 0/0 -",
        "mail no traces seen 0/1 0.0%",
        "orders 2/3 66.7%",
        "stock 1/1 100.0%",
      ]);
    },
    { javaScriptEnabled: false },
  ));

test("a filter counts what it shows beside the service's own figures, and outlives a reload", () =>
  at("#services", async (page) => {
    await page.getByRole("searchbox").fill("ORDERS /orders");
    const expected = ["orders 2 1 1 2 / 3 66.7%", "These services 2 1 1 2 / 3 66.7%"];
    assert.deepEqual(await rows(page, "Services"), expected);
    await button(page, "Not covered 2").click();
    await page.reload();
    assert.deepEqual(await rows(page, "Endpoints of orders"), [
      "DELETE /orders/{id}deprecated Not covered 0 0 Orders#1.java:44",
    ]);
    await page.getByRole("searchbox").fill("nothing like it");
    assert.match(await page.innerText(".empty"), /Nothing matches/);
  }));

test("a column sorts both ways", () =>
  at("#tests", async (page) => {
    for (const [order, first] of [
      ["ascending", /^browses/],
      ["descending", /^peeks/],
    ]) {
      await page.getByRole("button", { name: "Test", exact: true }).click();
      assert.equal(await page.getAttribute("th[aria-sort]", "aria-sort"), order);
      assert.match((await rows(page, "Tests"))[0], first);
    }
  }));

test("an endpoint has a link of its own, and says who reached it", () =>
  at("#services?open=stock&endpoint=stock+GET+/items", async (page) => {
    assert.deepEqual(await facts(page), {
      Result: "Tests sent it 1 request.",
      Tests: "pays",
      "Called by": "orders 1 request Stock.java:9",
      "Example trace": "cd34",
    });
    assert.equal(
      await page.getAttribute("dd > .outward", "href"),
      "https://jaeger.example/trace/cd34",
    );
  }));

test("an endpoint's detail has its statuses and its lines", () =>
  at("#services?endpoint=orders+POST+/orders", async (page) => {
    const detail = await facts(page);
    assert.deepEqual(
      ["Statuses", "Statuses in the code", "Lines that ran", "Lines that never ran"].map(
        (label) => detail[label],
      ),
      ["201 × 2", "✓ 201 ✗ 409", "1 / 2 of the handler", "Mailer.java 5"],
    );
  }));

test("a test lists what it alone reaches, which an ambiguous hit rules out", () =>
  at("#tests?open=pays", async (page) => {
    assert.deepEqual(await texts(page.locator("dt:text('Only this test') + dd")), [
      "GET /items stock",
    ]);
    const listed = await rows(page, "Tests");
    assert(listed.includes("peeks 1.5 s 0 2 40.0%"), listed.join("\n"));
    assert.match(
      listed.find((row) => row.startsWith("browses")),
      /unknown$/,
    );
  }));

test("a cell of the heat map leads to its endpoints", () =>
  at("#heat-map", async (page) => {
    assert.deepEqual(await texts(page.locator("tbody tr")), ["pays 1–2 1", "peeks 2"]);
    await page.getByRole("link", { name: "peeks reaches 2 of 3 endpoints of orders" }).click();
    await page.locator(".linked").waitFor();
    assert.deepEqual(await texts(page.locator(".signature")), ["POST /orders", "GET /report"]);
  }));

test("what to test next follows the declared calls, and links to the source", () =>
  at("#next", async (page) => {
    assert.deepEqual(await rows(page, "Write a new test"), ["DELETE /orders/{id} orders +2"]);
    await button(page, "DELETE /orders/{id}").click();
    assert.match(await page.innerText(".detail"), /coverage of 100\.0%[^]*POST\s+\/send/);
    assert.equal(
      await page.getAttribute("dd > .outward", "href"),
      "https://git.example/9fc1/apps/my%20app/Orders%231.java#L44",
    );
  }));

test("calls are covered, missed or broken", () =>
  at("#calls", async (page) => {
    assert.deepEqual(await rows(page, "Calls between services"), [
      "orders POST /send mail Not covered 0 Mailer.java:7",
      "orders GET /items stock Covered 1 Stock.java:9",
    ]);
    assert.match((await rows(page, "Broken calls"))[0], /stock has no PUT \/item/);
  }));

test("what is declared was seen, missed or unknown", () =>
  at("#depth", async (page) => {
    assert((await rows(page, "Measures")).includes("statuses declared status codes 1 / 2 50.0%"));
    assert.deepEqual(await rows(page, "Statuses and parameters"), [
      "POST /orders orders ✓ 201 ✗ 409 ? pays",
    ]);
    assert.deepEqual(await rows(page, "Failures between services"), [
      "orders → stock Never seen 1 0",
      "orders → mail Never seen 0 0",
      "orders → tax Unknown 1 0",
      "edge → orders Seen 3 1",
    ]);
  }));

test("operations that no test reaches are marked, and come first", () =>
  at("#operations?q=mysql", async (page) => {
    assert.deepEqual(await texts(page.locator(".heat tr")), [
      "select insert delete",
      "lines 1",
      "orders 9 ✗",
    ]);
    assert.match((await rows(page, "Each operation"))[0], /^delete orders .*not covered 0 0 3$/);
  }));

test("an upgrade shows the pairs that never met, and what was not checked after it", () =>
  at("#upgrade", async (page) => {
    assert.deepEqual(await rows(page, "Covered before, and not after"), [
      "GET /report errors only orders",
    ]);
    assert.deepEqual(await rows(page, "Versions"), [
      "orders 1.0 2 / 3 66.7%",
      "orders 2.0 1 / 3 33.3%",
    ]);
    assert.equal(await page.getByTitle("orders 2.0 → stock: never met").innerText(), "✗");
  }));

test("the reference weighs gaps by its traffic, and shows what each recording added", () =>
  at("#reference", async (page) => {
    assert.match((await rows(page, "Figures"))[2], /30 \/ 40 75\.0%$/);
    assert.deepEqual(await rows(page, "Busiest gaps"), ["DELETE /orders/{id} orders 10"]);
    assert.deepEqual(await texts(page.locator(".plot b")), ["1", "2", "2"]);
  }));

test("the trust view accounts for everything that was left out", () =>
  at("#trust", async (page) => {
    const titles = await texts(page.locator("#view h2"));
    assert.equal(titles.filter((title) => title.endsWith("(1)")).length, 7, titles.join("\n"));
    assert.match((await rows(page, "Spans"))[1], /not-a-request 1,200 99\.6%$/);
  }));

test("the graph lights up a test's path, selects, zooms and pans", () =>
  at("#graph", async (page) => {
    const tooltips = (selector) => page.locator(`.stage ${selector} > title`).allTextContents();
    assert.deepEqual(await tooltips(".edge.unexercised"), [
      "orders → mail: no request in any test",
    ]);
    await page.getByLabel("Light up a test").selectOption("peeks");
    assert.deepEqual(await tooltips(".edge.lit"), ["edge → orders: failed in this test"]);
    await page.locator(".node", { hasText: "stock" }).click();
    assert.match(await page.innerText(".panel"), /Called by\s+orders\s+1 request/);

    const node = page.locator(".node", { hasText: "orders" });
    const name = node.locator("text").first();
    await button(page, "Fit").click();
    const fitted = await name.boundingBox();
    await button(page, "Zoom in").click();
    const zoomed = await name.boundingBox();
    assert(Math.abs(zoomed.width / fitted.width - 1.25) < 0.05);
    await page.mouse.move(zoomed.x + 10, zoomed.y + 10);
    await page.mouse.down();
    await page.mouse.move(zoomed.x + 60, zoomed.y + 10);
    await page.mouse.up();
    assert.equal(Math.round((await name.boundingBox()).x - zoomed.x), 50);
    assert.equal(await node.getAttribute("aria-pressed"), "false", "a drag is no click");
  }));

test("the keyboard reaches views, misses, nodes and help", () =>
  at("", async (page) => {
    await page.keyboard.press("2");
    await page.getByRole("searchbox").waitFor();
    for (const [key, miss] of [
      ["n", "POST /send"],
      ["n", "DELETE /orders/{id}deprecated"],
      ["p", "POST /send"],
    ]) {
      await page.keyboard.press(key);
      assert.deepEqual(await texts(page.locator(":focus")), [miss]);
    }
    await page.keyboard.press("Enter");
    assert.match(await page.innerText("#view dd"), /sent no traces/);
    await page.keyboard.press("4");
    await drawn(page, "#graph");
    await page.focus(".stage");
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    assert.match(await page.innerText(".panel h2"), /^edge/);
    await page.keyboard.press("?");
    assert(await page.getByRole("dialog").isVisible());
  }));

test("script and markup round a tie alike, and far positions survive packing", async () => {
  const endpoints = Array.from({ length: 16 }, (_, n) => ({
    service: "s",
    method: "GET",
    path: `/${n}`,
    hits: 0,
  }));
  Object.assign(endpoints[0], { hits: 5, tests: [0, 31, 63, 1087, 1999] });
  const tests = Array.from({ length: 2000 }, (_, n) => ({ id: `t${n}`, covered: 0, total: 0 }));
  const services = [{ name: "s", covered: 0, total: 0 }];
  const tie = report("tie", { schema: 1, suite: coverage.suite, services, tests, endpoints });
  await visit(
    browser,
    tie,
    async (page) => {
      assert.equal(await page.innerText("#view tfoot .gauge"), await page.textContent("h1 strong"));
      assert.deepEqual(await texts(page.locator("#view dd a")), [
        "t0",
        "t31",
        "t63",
        "t1087",
        "t1999",
      ]);
    },
    { hash: "#services?open=s&endpoint=s+GET+/0" },
  );
});

test("every view of an empty coverage opens", () => {
  const none = report("none", {
    schema: 1,
    suite: coverage.suite,
    services: [],
    tests: [],
    endpoints: [],
  });
  return visit(browser, none, (page) =>
    eachView(page, async () =>
      assert.doesNotMatch(await page.innerText("main"), /^$|NaN|undefined/),
    ),
  );
});
