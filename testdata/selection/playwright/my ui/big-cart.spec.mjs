import { test } from "@playwright/test";
import { note } from "../note.mjs";

test("pays $5 (net)", note("big net"));
