import { Module, RequestMethod, VersioningType } from "@nestjs/common";
import { NestFactory, RouterModule } from "@nestjs/core";
import { Books, Home, Reports, Stats, Unlisted } from "./controllers";

@Module({ controllers: [Reports] })
class ReportsModule {}

@Module({})
class AdminModule {
  static register() {
    return { module: AdminModule, controllers: [Stats] };
  }
}

@Module({ controllers: [Unlisted] })
export class UnusedModule {}

@Module({
  imports: [
    AdminModule.register(),
    ReportsModule,
    RouterModule.register([
      { path: "admin", module: AdminModule, children: [{ path: "reports", module: ReportsModule }] },
    ]),
  ],
  controllers: [Books, Home],
})
class AppModule {}

export async function create() {
  const app = await NestFactory.create(AppModule, { logger: false });
  app.setGlobalPrefix("api", { exclude: ["home", { path: "files/*rest", method: RequestMethod.GET }] });
  app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
  return app;
}
