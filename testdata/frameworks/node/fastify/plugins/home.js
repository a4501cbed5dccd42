import plugin from "fastify-plugin";

// A wrapped plugin shares its parent's routes, so it takes no prefix.
export default plugin(async (app) => {
  app.get("/home", async () => "ok");
});
