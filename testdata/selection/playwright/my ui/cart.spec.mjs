import { test } from "@playwright/test";
import { note } from "../note.mjs";

test("pays $5 (net)", note("net"));
test("pays $5 (net) twice", note("net twice"));
test.describe("full", { tag: "@slow" }, () => {
  test("pays $5 (net)", note("full net"));
  test("waits 🕐 à deux", { tag: "@smoke" }, note("waits"));
});
