// What a reader can rely on in every view: all facts at any width, the same page after a reload, a
// keyboard that keeps its place, and figures that mean what they seem to.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import {
  drawn,
  eachView,
  fixture,
  follow,
  launch,
  report,
  rows,
  texts,
  unfold,
  visit,
} from "./harness.js";
import { large } from "./large.js";

const file = report("large", large);
const kinds = report("kinds", fixture("viz/tests/kinds.json"));
const browser = await launch();
after(() => browser.close());

const at = (hash, work, options) => visit(browser, file, work, { hash, ...options });
const ofWidth = (width) => ({ viewport: { width, height: 800 } });
const [FIRST, SECOND] = large.services.map(({ name }) => name);
const testName = (index) => large.tests[index].id;

/** All that the page shows, and how far it is scrolled. */
const shown = (page) =>
  page.evaluate(() => ({
    text: document.querySelector("#view").innerText,
    top: Math.round(scrollY),
  }));

/** The cells and words that a narrow screen hides, cuts or splits between two lines. */
function damaged() {
  const faults = [];
  for (const box of document.querySelectorAll("html, .card, .table")) {
    if (box.scrollWidth > box.clientWidth) faults.push(`too wide: ${box.textContent.slice(0, 60)}`);
  }
  const range = document.createRange();
  for (const cell of document.querySelectorAll("#view .row > td, .heat :is(td, th)")) {
    if (cell.textContent && !cell.checkVisibility()) faults.push(`hidden: ${cell.textContent}`);
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      for (const { 0: word, index } of walker.currentNode.data.matchAll(/\w+/g)) {
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + word.length);
        const pieces = [...range.getClientRects()].filter(
          ({ width, height }) => width * height > 0,
        );
        if (pieces.length > 1) faults.push(`split: ${word}`);
      }
    }
  }
  return faults.slice(0, 5);
}

test("no view hides, cuts or splits a fact, on a phone or just wide enough for columns", () =>
  at("", async (page) => {
    let views = 0;
    await eachView(page, async (view) => {
      views += 1;
      await unfold(page, 1);
      for (const width of [360, 840, 1000]) {
        await page.setViewportSize(ofWidth(width).viewport);
        assert.deepEqual(await page.evaluate(damaged), [], `${view} at ${width}`);
      }
    });
    assert.equal(views, 13);
  }));

test("a phone shows where a call is made, and which lines never ran", () =>
  at(
    "#calls",
    async (page) => {
      assert.match((await rows(page, "Calls between services"))[0], /Payments\.java:7$/);
      await follow(page, page.locator('#groups a[href="#depth"]'));
      await follow(page, page.getByRole("link", { name: "Lines of code" }));
      assert.match((await rows(page, "Lines behind each endpoint"))[0], /Refunds\.java 41-44$/);
    },
    ofWidth(360),
  ));

test("every tab is in sight", () =>
  at("#depth", async (page) => {
    for (const width of [360, 1024]) {
      await page.setViewportSize(ofWidth(width).viewport);
      const inSight = await page.locator("nav a").evaluateAll(
        (tabs) =>
          tabs.filter((tab) => {
            const { x, y, width, height } = tab.getBoundingClientRect();
            return document.elementFromPoint(x + width - 4, y + height / 2) === tab;
          }).length,
      );
      assert.equal(inSight, 6 + 4, `at ${width}`);
    }
  }));

test("every view shows the same rows and place after a reload", () =>
  at("", (page) =>
    eachView(page, async (view) => {
      const before = await shown(page);
      await page.evaluate(() => {
        const click = (selector, most) =>
          [...document.querySelectorAll(selector)]
            .slice(0, most)
            .forEach((button) => button.click());
        click("#view th button", 1);
        click("#view .more:not([hidden])", 2);
        click("#view .toggle", 2);
        click("#view .detail .toggle", 1);
        click("#view .detail th button", 2);
        click("#view dd .more:not([hidden])", 1);
        click("#view .pager button:last-child", 2);
        document.querySelector(".stage .node")?.dispatchEvent(new Event("click"));
        scrollTo(0, 321);
      });
      const changed = await shown(page);
      assert.notEqual(changed.text, before.text, `${view} has something to change`);
      await page.waitForFunction(() => (history.state?.top ?? 0) === scrollY);
      await page.reload();
      await drawn(page, view);
      assert.deepEqual(await shown(page), changed, view);
    }),
  ));

test("an endpoint stays unfolded when a second service is, also after Back", () =>
  at("#services?q=item000", async (page) => {
    await page.locator(".detail .toggle").first().click();
    await page.getByRole("button", { name: large.services[20].name }).click();
    const link = page.locator("#view dd a").first();
    await link.scrollIntoViewIfNeeded();
    await page.evaluate(() => scrollBy(0, 40));
    const before = await shown(page);
    await link.evaluate((link) => link.click());
    await drawn(page, "#tests");
    await page.evaluate(() => history.back());
    await drawn(page, "#services");
    assert.deepEqual(await shown(page), before);
    assert(before.top > 0 && before.text.includes("Tests sent it 181 requests."));
  }));

test("a cell of the heat map leads to its service's real total, and the filter can be cleared", () =>
  at("#heat-map", async (page) => {
    await follow(
      page,
      page.getByRole("link", { name: `${testName(1)} reaches 2 of 4 endpoints of ${SECOND}` }),
    );
    assert.equal((await rows(page, "Services"))[0], `${SECOND} 2 2 2 / 4 50.0%`);
    assert.equal(await page.innerText(".chip"), `Reached by ${testName(1)}`);
    await page.getByRole("button", { name: "Clear the filters" }).click();
    assert.equal(await page.innerText(".summary"), "496 endpoints");
    assert.equal(await page.locator(".chip").count(), 0);
  }));

test("the graph shows a test's own failures and counts, in view, until a service is chosen", () =>
  at("#graph", async (page) => {
    const colourOfEdge = () =>
      page.locator(".stage .edge.lit").evaluate((edge) => getComputedStyle(edge).stroke);
    const light = (index) => page.getByLabel("Light up a test").selectOption(testName(index));
    await light(68);
    const failed = await colourOfEdge();
    assert.match(
      await page.innerText(".panel"),
      /Failed during this test\s+\S+057-service → \S+058-service/,
    );
    for (let step = 0; step < 8; step++) await page.getByLabel("Zoom in").click();
    await light(69);
    assert.notEqual(await colourOfEdge(), failed);
    assert.doesNotMatch(await page.innerText(".panel"), /Failed/);

    await light(0);
    const caption = page.locator(".node", { hasText: SECOND }).locator("text + text");
    assert.equal(await caption.textContent(), "0 of 4");
    const outside = await page.evaluate(() => {
      const frame = document.querySelector(".stage").getBoundingClientRect();
      return [...document.querySelectorAll(".node.lit")]
        .map((node) => node.getBoundingClientRect())
        .filter(
          (box) =>
            box.left < frame.left ||
            box.right > frame.right ||
            box.top < frame.top ||
            box.bottom > frame.bottom,
        ).length;
    });
    assert.equal(outside, 0);

    await page.getByLabel("Find a service").selectOption(large.services[57].name);
    assert.equal(await page.locator(".node.lit[aria-pressed=true]").count(), 1);
    assert.equal(await page.getByLabel("Light up a test").inputValue(), "");
    assert.equal(await caption.textContent(), "50.0% · 2/4");
  }));

test("tests that overlap in time show their upper bound, and how to get exact figures", () => {
  const endpoint = (path, hits) => ({ service: "shop", method: "GET", path, hits });
  const shared = { ambiguous_tests: [0, 1], ambiguous_hits: 1 };
  const overlapping = report("overlapping", {
    schema: 2,
    suite: large.suite,
    services: [{ name: "shop", ...large.suite }],
    tests: ["first", "second"].map((id) => ({ id, ...large.suite, spans: 2 })),
    endpoints: [{ ...endpoint("/a", 1), ...shared }, endpoint("/b", 0)],
  });
  return visit(browser, overlapping, async (page) => {
    assert.equal((await rows(page, "Coverage by test"))[0], "first up to 1 up to 50.0%");
    for (const [hash, expected] of [
      ["#tests?open=first", /up to 1 endpoint in up to 1 service[^]*Possibly\s+GET \/a/],
      ["#graph?test=first", /up to 1 endpoint in up to 1 service/],
      ["#heat-map", /first\s+0–1/],
    ]) {
      await page.evaluate((hash) => (location.hash = hash), hash);
      await drawn(page, hash.split("?")[0]);
      assert.match(await page.innerText("#view"), expected);
      assert.match(await page.innerText(".note"), /have each test send its id/);
    }
  });
});

test("each reason why a path fits no endpoint has its own next step", () =>
  at("#trust?q=/old/", async (page) => {
    const steps = await texts(page.locator(".card-head p"));
    const expected = [/base_path/, /aliases/, /record the route/, /valid value/];
    assert.deepEqual(
      expected.map((step) => steps.filter((text) => step.test(text)).length),
      [1, 1, 1, 1],
    );
  }));

test("a search finds a file, and the endpoint of a request's path or URL", () =>
  visit(
    browser,
    kinds,
    async (page) => {
      const invoice = "GET /orders/{id}/invoice/{page?}";
      for (const [search, expected] of [
        ["Invoices.go", [invoice]],
        ["orders/invoices.go:7", [invoice]],
        ["/orders/42/invoice", [invoice]],
        ["https://shop.example/shop/orders/42/invoice/3?format=pdf", [invoice]],
        ["/orders/42", ["DELETE /orders/{id}"]],
        ["account.html", ["KAFKA refunded", "DELETE /orders/{id}"]],
        ["/orders/42/receipt", []],
      ]) {
        await page.getByRole("searchbox").fill(search);
        assert.deepEqual(await texts(page.locator(".signature")), expected, search);
      }
    },
    { hash: "#services" },
  ));

test("every view with a list has a search", () =>
  at("", (page) =>
    eachView(page, async (view) => {
      if (view === "#overview" || view === "#graph") return;
      await page.getByRole("searchbox").fill("nothing like it");
      assert.equal(await page.innerText("#view .stack"), "Nothing matches", view);
    }),
  ));

/** The labels of the first heat map, and how many of them are cut off. */
const labels = (page, axis) =>
  page.locator(`.heat ${axis} th > span`).evaluateAll((spans) => ({
    texts: spans.map((span) => span.textContent),
    cut: spans.filter(
      (span) =>
        span.scrollWidth > span.clientWidth + 1 || span.scrollHeight > span.clientHeight + 1,
    ).length,
  }));

test("long labels are whole, and an operation that only failed looks like a miss", () =>
  at(
    "#operations",
    async (page) => {
      const { texts: resources, cut } = await labels(page, "tbody");
      assert.deepEqual([new Set(resources).size, cut], [4, 0]);
      const cell = page.getByTitle("delete roles.rbac.authorization.k8s.io: 900 times");
      assert.deepEqual(
        [await cell.getAttribute("class"), await cell.innerText()],
        ["shade-0", "✗"],
      );
    },
    ofWidth(360),
  ));

test("versions are whole and in their order, and a call that never ran has no matrix", () =>
  at("#upgrade", async (page) => {
    const inOrder = ["1.2.0", "1.9.0", "1.10.0"].map(
      (version) => `${SECOND} ${version}-20260101.build.7`,
    );
    assert.deepEqual(await labels(page, "thead"), { texts: inOrder, cut: 0 });
    assert.deepEqual(await rows(page, "Pairs of versions"), [`${FIRST} → ${SECOND} 3 / 9`]);
    assert.match((await rows(page, "Versions")).slice(0, 3).join(), /1\.2\.0.*1\.9\.0.*1\.10\.0/);
  }));

test("the keyboard's focus goes to new rows and to a linked row", () =>
  at("#tests", async (page) => {
    const focused = async () => (await texts(page.locator(":focus")))[0];
    await page.getByRole("button", { name: "Test", exact: true }).click();
    await page.getByRole("button", { name: "Show 20 more" }).press("Enter");
    assert.equal(await focused(), testName(50));
    await page.keyboard.press("Enter");
    await page.locator("#view dd .signature").first().locator("..").press("Enter");
    await drawn(page, "#services");
    assert.equal(await focused(), "GET /api/v1/insidepayment/item000/{id}");
  }));

test("the heat map is one stop for the Tab key, and the arrows move within it", () =>
  at("#heat-map", async (page) => {
    await page.getByRole("searchbox").focus();
    for (const key of ["Tab", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
    assert.match(
      await page.getAttribute(":focus", "aria-label"),
      /Journey005Test.* reaches 130 of 260/,
    );
    await page.keyboard.press("Tab");
    assert.equal(await page.getAttribute(":focus", "aria-label"), "Next tests");
  }));

test("the key of the reference's chart has the chart's colours in the dark scheme too", () =>
  at(
    "#reference",
    async (page) => {
      const looks = (selector) =>
        page.locator(selector).evaluateAll((parts) =>
          parts
            .slice(0, 2)
            .map((part) => getComputedStyle(part))
            .map((style) => `${style.backgroundColor} ${style.opacity}`),
        );
      const [key, chart] = [await looks(".shades i"), await looks(".plot i")];
      assert.deepEqual(key, chart);
      assert.notEqual(key[0], key[1]);
      assert.doesNotMatch(await page.innerText("#view"), /\b(dark|light|pale)\b/);
    },
    { colorScheme: "dark" },
  ));

test("a very large report is compressed, and draws only the arrows of the selection", () => {
  const names = large.services.map(({ name }) => name);
  const edges = names.flatMap((from) =>
    names.filter((to) => to !== from).map((to) => ({ from, to, hits: 1 })),
  );
  const endpoints = Array.from({ length: 8000 }, (_, index) => ({
    service: FIRST,
    method: "GET",
    path: `/é/${index}`,
    hits: 0,
  }));
  const huge = report("huge", {
    schema: 2,
    suite: large.suite,
    services: large.services,
    tests: [],
    endpoints,
    edges,
  });
  assert(fs.statSync(huge).size < 500_000);
  const check = async (page) => {
    await page.getByLabel("Find a service").selectOption(FIRST);
    assert.equal(await page.locator(".stage .edge").count(), 2 * 59);
    assert.match(await page.innerText(".panel"), /0 \/ 8,000 endpoints covered[^]*GET \/é\/0/);
  };
  return visit(browser, huge, check, { hash: "#graph" });
});
