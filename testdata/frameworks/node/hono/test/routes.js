import app from "../app.js";

for (const { method, path } of app.routes) console.log(method, path);

const answers = async (path, method) => (await app.request(path, { method })).ok;
console.log("rule ignore_case", await answers("/HOME"));
console.log("rule get_refuses_head", !(await answers("/home", "HEAD")));
