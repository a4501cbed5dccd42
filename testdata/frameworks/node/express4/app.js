const fs = require("fs");
const path = require("path");
const express = require("express");
const { prefix } = require("./settings");

const app = (module.exports = express());
const reply = (request, response) => response.send("ok");

app.set("title", "Library");
app.get("title");
app.get(["/", "/home"], reply);
app.all("/echo", reply);
app.get("/files/*", reply);
app.get("/archive/:year(\\d+)/:month?", reply);

// Every file of the folder is a router, mounted under its own name.
for (const file of fs.readdirSync(path.join(__dirname, "routes"))) {
  const name = path.basename(file, ".js");
  app.use(`${prefix}/${name}`, express.json(), require(path.join(__dirname, "routes", file)));
}

const table = [
  { method: "GET", path: "/status" },
  { method: "POST", path: "/reset" },
];
table.forEach((row) => app[row.method.toLowerCase()](prefix + row.path, reply));

function Admin(owner) {
  this.router = express.Router();
  owner.use("/admin", this.router);
}
Admin.prototype.page = function (name) {
  this.router.get("/" + name, reply);
  return this;
};
new Admin(app).page("users").page("logs");

const cache = new Map();
cache.get("/not-a-route");
