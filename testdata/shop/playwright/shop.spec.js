import { expect } from "@playwright/test";
import { test } from "./spancov.js";

test.describe("a kettle", () => {
  test("is in stock", async ({ page }) => {
    await page.goto("/?view=product&sku=kettle");
    await expect(page.locator("#availability")).toHaveText("In stock");
  });
});

test("the API lists the categories", async ({ request }) => {
  const reply = await request.get("/api/catalog/categories");
  expect(await reply.json()).toEqual(["kitchen", "pantry"]);
});
