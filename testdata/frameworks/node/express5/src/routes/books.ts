import { Paths } from "../paths";
import { Resource } from "./resource";

export class Books extends Resource {
  constructor() {
    super(Paths.Books);
    this.router.patch("/:id", this.reply.bind(this));
  }
}
