package depot;

import io.vertx.core.Vertx;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;

/** Prints the routes that Vert.x holds. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Vertx vertx = Vertx.vertx();
    try {
      print("", Depot.router(vertx));
    } finally {
      vertx.close();
    }
  }

  private static void print(String prefix, Router router) {
    for (Route route : router.getRoutes()) {
      if (Depot.MIDDLEWARE.equals(route.getName())) {
        continue;
      }
      // Vert.x takes the final star off a path and keeps it as a flag.
      String path = (prefix + route.getPath()).replace("//", "/");
      if (route.getSubRouter() != null) {
        print(path, route.getSubRouter());
        continue;
      }
      String template = route.isExactPath() ? path : path + "*";
      if (route.methods() == null) {
        System.out.println("ANY " + template);
      } else {
        route.methods().forEach(method -> System.out.println(method + " " + template));
      }
    }
  }
}
