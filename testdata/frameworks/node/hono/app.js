import { Hono } from "hono";

const reply = (context) => context.text("ok");
const books = new Hono().get("/", reply).on(["PUT", "PATCH"], "/:id", reply);

const app = new Hono();
app.get("/home", reply);
app.basePath("/api").route("/books", books).delete("/sessions/:id?", reply);

export default app;
