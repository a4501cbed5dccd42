package depot;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.TimeoutHandler;
import java.util.Map;

/** Routes that are added to a router in a field. */
final class Parcels {
  private final Router router;
  private final Map<String, String> owners = Map.of("/not/a/route", "nobody");

  Parcels(Router router) {
    this.router = router;
  }

  void register() {
    router.get(Paths.PARCELS).respond(context -> Future.succeededFuture("[]"));
    router.post(Paths.PARCELS).consumes("application/json").handler(Depot::answer);
    router.get(Paths.PARCEL).handler(TimeoutHandler.create()).handler(this::owner);
    router.route().path(Paths.PARCEL + "/scans").method(HttpMethod.POST).handler(Depot::answer);
  }

  private void owner(RoutingContext context) {
    context.end(owners.get("/not/a/route"));
  }
}
