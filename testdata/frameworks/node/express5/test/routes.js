const routers = require("express").Router.prototype;
// Express keeps a mount point only as a pattern, so `use` notes the text.
const { use } = routers;
routers.use = function (path, ...handlers) {
  const known = this.stack.length;
  use.call(this, path, ...handlers);
  for (const layer of this.stack.slice(known)) layer.mount = typeof path === "string" ? path : "";
  return this;
};

const app = require("../src/server.ts").default;
printRoutes(app.router, "");
const server = app.listen(0, "127.0.0.1", () => printRules(server));

function printRoutes(router, prefix) {
  for (const { route, handle, mount } of router.stack) {
    if (handle.stack) printRoutes(handle, prefix + mount);
    if (!route) continue;
    const methods = Object.keys(route.methods);
    for (const path of [route.path].flat()) {
      for (const method of methods.length > 9 ? ["any"] : methods) {
        console.log(method.toUpperCase(), prefix + path.replace(/\{\/(:\w+)\}/, "/$1?"));
      }
    }
  }
}

/** Prints what real requests show of how routes are matched. */
async function printRules(server) {
  const answers = async (path, method) =>
    (await fetch(`http://127.0.0.1:${server.address().port}${path}`, { method })).ok;
  console.log("rule ignore_case", await answers("/HOME"));
  console.log("rule get_refuses_head", !(await answers("/home", "HEAD")));
  console.log("rule trailing_slash", (await answers("/home/")) ? "ignored" : "refused");
  server.close();
}
