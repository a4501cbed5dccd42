import { appendFileSync } from "node:fs";
import { When } from "@cucumber/cucumber";

When("I note {string}", (name) => appendFileSync(process.env.RAN, `${name}\n`));
