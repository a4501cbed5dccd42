const Koa = require("koa");
const Router = require("@koa/router");

const reply = (context) => (context.body = "ok");

const books = new Router({ prefix: "/books" });
books.get("/", reply).get("book", "/:id", reply).del("/:id", reply);

const notes = new Router();
notes.post("/", reply);
notes.prefix("/notes");
books.use("/:id", notes.routes(), notes.allowedMethods());

const root = new Router();
root.use("/api", books.routes());
root.get(["/home", "/start"], reply);
root.register("/reports", ["GET", "POST"], reply);

module.exports = new Koa().use(root.routes()).use(root.allowedMethods());
