import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import autoload from "@fastify/autoload";
import Fastify from "fastify";

const folder = dirname(fileURLToPath(import.meta.url));
const reply = async () => "ok";

export function build() {
  const app = Fastify();
  app.register(import("./plugins/home.js"), { prefix: "/ignored" });
  app.register(autoload, { dir: join(folder, "routes"), routeParams: true, options: { prefix: "/api" } });
  app.register(
    async (shop, { item }) => {
      shop.route({ method: ["PUT", "PATCH"], url: `/${item}/:id`, handler: reply });
      shop.register(async (files) => files.get("/*", { handler: reply }), { prefix: "/files" });
    },
    { prefix: "/shop", item: "kettles" },
  );
  return app;
}
