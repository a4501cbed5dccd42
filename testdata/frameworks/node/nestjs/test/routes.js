require("../src/main.ts").create().then(async (app) => {
  const server = await app.listen(0, "127.0.0.1");
  for (const { route } of app.getHttpAdapter().getInstance().router.stack) {
    if (route) console.log(Object.keys(route.methods)[0].toUpperCase(), route.path);
  }
  await printRules(server);
});

/** Prints what real requests show of how routes are matched. */
async function printRules(server) {
  const answers = async (path, method) =>
    (await fetch(`http://127.0.0.1:${server.address().port}${path}`, { method })).ok;
  console.log("rule ignore_case", await answers("/HOME"));
  console.log("rule get_refuses_head", !(await answers("/home", "HEAD")));
  console.log("rule trailing_slash", (await answers("/home/")) ? "ignored" : "refused");
  server.close();
}
