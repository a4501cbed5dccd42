const app = require("../app");

for (const { methods, path } of app.middleware.flatMap(({ router }) => router?.stack ?? [])) {
  for (const method of methods) if (method !== "HEAD") console.log(method, path);
}
const server = app.listen(0, "127.0.0.1", () => printRules(server));

/** Prints what real requests show of how routes are matched. */
async function printRules(server) {
  const answers = async (path, method) =>
    (await fetch(`http://127.0.0.1:${server.address().port}${path}`, { method })).ok;
  console.log("rule ignore_case", await answers("/HOME"));
  console.log("rule get_refuses_head", !(await answers("/home", "HEAD")));
  console.log("rule trailing_slash", (await answers("/home/")) ? "ignored" : "refused");
  server.close();
}
