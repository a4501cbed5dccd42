import { Router, type Request, type Response } from "express";

export abstract class Resource {
  router = Router();

  constructor(public path: string) {
    this.router.get<{ id: string }>("/:id", this.reply);
  }

  protected reply = (_: Request, response: Response) => response.send("ok");
}
