import { expect } from "@playwright/test";
import { test } from "./spancov.js";

test.describe("a kettle", () => {
  test.use({ userAgent: "Phone/1" });

  test("is in stock", async ({ page }) => {
    await page.goto("/?view=product&sku=kettle");
    await expect(page.locator("#availability")).toHaveText("In stock");
    expect(await page.evaluate(() => navigator.userAgent)).toMatch(/^Phone\/1 test\.id\//);
  });
});

test("the API lists the categories", async ({ request }) => {
  const reply = await request.get("/api/catalog/categories");
  expect(await reply.json()).toEqual(["kitchen", "pantry"]);
});

test("each project asks for something else, with a client of its own", async ({
  playwright,
}, info) => {
  const client = await playwright.request.newContext({ userAgent: "Own/1" });
  const path = info.project.name === "tablet" ? "payments/methods" : "catalog/products";
  await expect(await client.get(`/api/${path}`)).toBeOK();
});
