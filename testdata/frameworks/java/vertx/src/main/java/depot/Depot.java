package depot;

import static depot.Paths.API;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.List;

/** The root router, and the routers that are mounted on it. */
final class Depot {
  /** Vert.x lists middleware among its routes, so the sample gives middleware this name. */
  static final String MIDDLEWARE = "middleware";

  private Depot() {}

  static Router router(Vertx vertx) {
    Router root = Router.router(vertx);
    root.route().setName(MIDDLEWARE).handler(BodyHandler.create());
    root.route(API + "/*").setName(MIDDLEWARE).handler(context -> context.put("v", 2).next());
    for (String probe : List.of("live", "ready")) {
      root.get("/health/" + probe).handler(Depot::answer);
    }
    root.get("/labels/*").handler(Depot::answer);
    root.route("/echo").handler(Depot::answer);

    // This router is mounted before it has any routes.
    Router api = Router.router(vertx);
    root.route(API + "/*").subRouter(api);
    new Parcels(api).register();
    collection(api, "vans");
    collection(api, "drivers");
    api.route("/sites/:siteId/*").subRouter(shelves(vertx));

    // One router serves under two prefixes.
    Router reports = Router.router(vertx);
    reports.get("/daily").blockingHandler(Depot::answer);
    root.route("/reports/*").subRouter(reports);
    root.route("/legacy/reports/*").subRouter(reports);
    return root;
  }

  static void answer(RoutingContext context) {
    context.end("ok");
  }

  private static Router shelves(Vertx vertx) {
    Router shelves = Router.router(vertx);
    shelves.get("/").handler(Depot::answer);
    Route shelf = shelves.route("/shelves/:shelfId");
    shelf.method(HttpMethod.PUT).method(HttpMethod.PATCH);
    shelf.handler(Depot::answer);
    return shelves;
  }

  private static void collection(Router router, String name) {
    add(router, HttpMethod.GET, "/" + name, Depot::answer);
    add(router, HttpMethod.DELETE, String.format("/%s/:id", name), Depot::answer);
  }

  private static void add(
      Router router, HttpMethod method, String path, Handler<RoutingContext> handler) {
    router.route(method, path).handler(handler);
  }
}
