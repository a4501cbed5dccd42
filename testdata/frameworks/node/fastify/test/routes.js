import { build } from "../app.js";

const app = build();
app.addHook("onRoute", ({ method, url }) => {
  for (const name of [method].flat()) if (name !== "HEAD") console.log(name, url);
});
await app.listen({ port: 0, host: "127.0.0.1" });
await printRules(app.server);

/** Prints what real requests show of how routes are matched. */
async function printRules(server) {
  const answers = async (path, method) =>
    (await fetch(`http://127.0.0.1:${server.address().port}${path}`, { method })).ok;
  console.log("rule ignore_case", await answers("/HOME"));
  console.log("rule get_refuses_head", !(await answers("/home", "HEAD")));
  server.close();
}
