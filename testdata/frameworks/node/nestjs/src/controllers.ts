import * as nest from "@nestjs/common";
import { applyDecorators, Controller, Delete, Get, HttpCode, Post, Version, VERSION_NEUTRAL } from "@nestjs/common";

const Action = (name: string) => applyDecorators(Post(`:id/${name}`), HttpCode(200));

abstract class Resource {
  @Get(":id") find() {}
  @Delete(":id") remove() {}
}

@Controller(["books", "titles"])
export class Books extends Resource {
  @Version(["1", "2"])
  @Get()
  list() {}

  @Action("lend") lend() {}

  // A method that is overridden without a decorator is no route.
  remove() {}
}

@Controller({ version: VERSION_NEUTRAL })
export class Home {
  @Get("home") home() {}
  @Get("files/*rest") download() {}
  @Post("files/*rest") upload() {}
}

@nest.Controller({ path: "stats", version: "3" })
export class Stats {
  @nest.Put([":day", "today"]) set() {}
}

@Controller()
export class Reports {
  @Get() list() {}
}

@Controller("unlisted")
export class Unlisted {
  @Get() list() {}
}
