import express, { type Application } from "express";
import * as routes from "@routes";
import { Paths } from "@lib/paths";
import type { Resource } from "./routes/resource.js";

class Server {
  readonly app: Application = express();

  constructor(private readonly resources: Resource[]) {
    this.resources.forEach(({ path, router }) => this.app.use(Paths.Api + path, router));
    this.app.get("/files/*rest", (_, response) => response.send("ok"));
    this.app.get("/shelves{/:shelf}", (_, response) => response.send("ok"));
    this.app.get("/home", (_, response) => response.send("ok"));
  }
}

export default new Server(Object.values(routes).map((Route) => new Route())).app;
