import { Resource } from "./resource";

export default class extends Resource {
  constructor({ path = "/members" } = {}) {
    super(path);
    this.router.post("/", this.reply);
  }
}
