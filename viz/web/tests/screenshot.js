// Takes the picture of the shop's report that the README and the manual show.

import { inRepository, launch, spancov, visit, write } from "./harness.js";

const html = spancov(
  "report",
  "--config",
  inRepository("testdata/shop/spancov.toml"),
  "-o",
  "html",
);
const browser = await launch();
try {
  const shoot = (page) => page.screenshot({ path: inRepository("docs/report.png") });
  await visit(browser, write("shop.html", html), shoot, { viewport: { width: 1248, height: 860 } });
} finally {
  await browser.close();
}
