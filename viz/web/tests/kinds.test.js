// Endpoints of every kind, and what a front end can reach.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { facts, fixture, follow, launch, report, rows, texts, visit } from "./harness.js";

const file = report("kinds", fixture("viz/tests/kinds.json"));
const browser = await launch();
after(() => browser.close());

const at = (hash, work) => visit(browser, file, work, { hash });
const listed = (page) => texts(page.locator("#view .signature"));

test("each kind is a row of the overview, and a filter", () =>
  at("", async (page) => {
    assert.deepEqual(await rows(page, "Coverage by kind of endpoint"), [
      "HTTP endpoints 1 / 4 25.0%",
      "RPC methods 1 / 2 50.0%",
      "Message listeners 0 / 1 0.0%",
      "GraphQL fields 1 / 2 50.0%",
    ]);
    await follow(page, page.getByRole("link", { name: "RPC methods" }));
    assert.deepEqual(await listed(page), ["GRPC shop.Stock/Reorder", "GRPC shop.Stock/Reserve"]);
    await page.getByLabel("Any kind").selectOption("Message listeners");
    assert.deepEqual(await listed(page), ["KAFKA refunded"]);
  }));

test("the gaps are parted by whether a browser can reach them", () =>
  at("", async (page) => {
    assert.deepEqual(await texts(page.locator(".card:has-text('What is missing') li")), [
      "Endpoints that a browser test can reach 3",
      "Endpoints that need an API test, or can go 3",
      "Broken calls, which no endpoint serves 1",
    ]);
    await follow(page, page.getByRole("link", { name: "a browser test can reach" }));
    assert.deepEqual(await listed(page), [
      "KAFKA refunded",
      "DELETE /orders/{id}",
      "GRPC shop.Stock/Reorder",
    ]);
  }));

test("an endpoint's one detail has its way in, its callers and the cheapest test", () =>
  at("#services?endpoint=stock+GRPC+shop.Stock/Reorder", async (page) => {
    assert.deepEqual(await facts(page), {
      Result: "No test reached it.",
      "Cheapest test":
        "Repeat buys on other data. It already reaches the caller, POST /orders orders",
      "Front end": "By way of POST /orders orders, from: web/cart.js:17",
      "Called by": "orders never in a test place.go:52",
      Source: "stock/Stock.java:40",
    });
  }));

test("a route that an earlier one hides says that it can never run", () =>
  at("#services?endpoint=orders+GET+/orders/latest", async (page) => {
    const { Result, "Front end": wayIn } = await facts(page);
    assert.match(Result, /It can never run: GET \/orders\/\{id\} comes first/);
    assert.match(wayIn, /only an API test can reach it/);
  }));

test("the next tests are those to repeat, browser tests and API tests", () =>
  at("#next", async (page) => {
    assert.deepEqual(await rows(page, "Repeat a test on other data"), [
      "GRPC shop.Stock/Reorder stock POST /orders orders buys",
    ]);
    assert.deepEqual(await rows(page, "Write a browser test"), [
      "DELETE /orders/{id} orders account.html:64 +2",
    ]);
  }));

test("a list of next tests that is cut says so", () => {
  const endpoints = Array.from({ length: 130 }, (_, index) => ({
    service: "shop",
    method: "GET",
    path: `/${index}`,
    hits: 0,
  }));
  const none = { covered: 0, total: 0 };
  const many = report("many", {
    schema: 2,
    suite: none,
    services: [{ name: "shop", ...none }],
    tests: [],
    endpoints,
  });
  const check = async (page) =>
    assert.match(await page.innerText(".note"), /the best 100 new tests, of 130/);
  return visit(browser, many, check, { hash: "#next" });
});

test("the graph tells a message from a request", () =>
  at("#graph", async (page) => {
    assert.deepEqual(await page.locator(".stage .edge.message > title").allTextContents(), [
      "orders → mail: no message in any test",
    ]);
    assert.match(await page.textContent(".legend"), /messages/);
  }));
