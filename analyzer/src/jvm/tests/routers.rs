//! Ktor and Vert.x.

use expect_test::expect;

use super::{check, scan, write};

#[test]
fn ktor_routes_nest_through_extensions_in_other_files() {
    check(
        r#"
//- shop/Application.kt
package acme
import io.ktor.server.application.*
import io.ktor.server.routing.*
import acme.orders.orderRoutes
const val ROOT = "/api"
fun Application.module() {
    routing {
        get("/") { call.respondText(cache.get("/no")) }
        route(ROOT) { versioned { authenticate("jwt") { orderRoutes("orders") } } }
        route("/hook", HttpMethod.Put) { handle { call.respond(1) } }
        for (page in listOf("a", "b")) { get("/$page") { } }
    }
}
fun Route.versioned(build: Route.() -> Unit) = route("v2") { build() }
//- shop/orders/Orders.kt
package acme.orders
import io.ktor.server.routing.Route
import io.ktor.server.routing.get
fun Route.orderRoutes(name: String) {
    route("/$name") {
        get { call.respond(1) }
        delete("{id}") { call.respond(1) }
    }
}
fun Route.forgotten() { post("/lost") { } }
"#,
        &expect![[r"
            shop GET / Application.kt:8
            shop GET /a Application.kt:11
            shop GET /api/v2/orders Orders.kt:6
            shop DELETE /api/v2/orders/{id} Orders.kt:7
            shop GET /b Application.kt:11
            shop PUT /hook Application.kt:10
            unresolved unsupported-routes Orders.kt:10
        "]],
    );
}

#[test]
fn ktor_resources_take_their_paths_from_their_classes() {
    check(
        r#"
//- blog/Blog.kt
import io.ktor.server.routing.*
@Resource("/articles")
class Articles {
    @Resource("{id}")
    class Id(val parent: Articles = Articles(), val id: Long)
}
class Draft
fun Application.module() = routing {
    get<Articles> { }
    put<Articles.Id> { }
    post<Draft>("/drafts") { }
    resource<Articles> { method(HttpMethod.Patch) { handle<Articles> { } } }
    delete(Draft())
}
fun Route.delete(draft: Draft) { post("/drafts/delete") { } }
"#,
        &expect![[r"
            blog GET /articles Blog.kt:9
            blog PATCH /articles Blog.kt:12
            blog PUT /articles/{id} Blog.kt:10
            blog POST /drafts Blog.kt:11
            blog POST /drafts/delete Blog.kt:15
        "]],
    );
}

const METERS: &str = r#"
//- meters/Api.java
import io.vertx.ext.web.Router;
import io.vertx.ext.web.handler.*;
public class Api extends AbstractVerticle {
    private static final String METERS = Paths.ROOT + "/meters";
    @Override public void start() {
        Router router = Router.router(vertx);
        router.route().handler(BodyHandler.create());
        router.route("/assets/*").handler(StaticHandler.create());
        router.route("/v1/*").handler(context -> context.next());
        router.get(METERS + "/:id").handler(this::show);
        router.get(METERS + "/first").handler(this::show);
        router.route(HttpMethod.POST, METERS).handler(BodyHandler.create()).handler(this::show);
        router.route().path("/both").method(HttpMethod.PUT).method(HttpMethod.PATCH).handler(this::show);
        router.route("/admin/*").subRouter(new Admin().routes(vertx));
    }
    void show(RoutingContext context) { context.end(); }
}
//- meters/Paths.java
interface Paths { String ROOT = "/v1"; }
//- meters/Admin.java
import io.vertx.ext.web.Router;
class Admin {
    Router routes(Vertx vertx) {
        var router = Router.router(vertx);
        router.delete("/cache").handler(context -> context.end());
        return router;
    }
}
"#;

#[test]
fn vertx_routes_are_built_by_chains_and_middleware_is_none() {
    check(
        METERS,
        &expect![[r"
            meters DELETE /admin/cache Admin.java:5
            meters PATCH /both Api.java:13
            meters PUT /both Api.java:13
            meters POST /v1/meters Api.java:12
            meters GET /v1/meters/first Api.java:11
            meters GET /v1/meters/{id} Api.java:10
        "]],
    );
}

#[test]
fn a_vertx_route_behind_a_wider_one_is_shadowed() {
    let endpoints = scan(write(METERS).path(), &[""], &[]).endpoints;
    let shadowed = endpoints.iter().filter_map(|endpoint| {
        Some((
            endpoint.address.path(),
            endpoint.handler.as_deref()?,
            endpoint.shadowed_by.as_deref()?,
        ))
    });
    assert_eq!(
        shadowed.collect::<Vec<_>>(),
        [("/v1/meters/first", "Api.show", "GET /v1/meters/{id}")]
    );
}

#[test]
fn ktor_blocks_run_on_the_route_that_a_wrapper_gives_them() {
    check(
        r#"
//- shop/Application.kt
import io.ktor.server.routing.*
const val HAS_BETA = false
fun Application.module() {
    install(Routing) {
        route("/admin") {
            requireRole(Role.ADMIN, Role.OWNER) {
                get("users") { call.respond(1) }
            }
        }
        if (HAS_BETA) {
            post("votes") { call.respond(1) }
        }
        if (!HAS_BETA) {
            get("soon") { call.respond(1) }
        }
    }
}
fun Route.requireRole(vararg roles: Role, build: Route.() -> Unit) {
    val guarded = route("v1") { install(Guard) }.createChild(RoleSelector(roles))
    guarded.build()
}
"#,
        &expect![[r"
            shop GET /admin/v1/users Application.kt:7
            shop GET /soon Application.kt:14
            unresolved unsupported-routes Application.kt:11
        "]],
    );
}

#[test]
fn vertx_paths_may_be_the_constants_of_an_enum() {
    check(
        r#"
//- keys/Paths.java
enum Paths {
    KEYS("/keys"), SALTS("/salts");
    private final String path;
    Paths(String path) { this.path = path; }
    @Override public String toString() { return path; }
}
//- keys/Server.java
import io.vertx.ext.web.Router;
class Server {
    static final boolean DEBUG = false;
    void start() {
        Router router = Router.router(vertx);
        router.get(Paths.SALTS.toString()).handler(context -> context.end());
        if (DEBUG) {
            router.get("/debug").handler(context -> context.end());
        }
    }
}
"#,
        &expect![[r"
            keys GET /salts Server.java:6
            unresolved unsupported-routes Server.java:8
        "]],
    );
}

#[test]
fn a_vertx_router_that_is_built_from_a_document_has_its_operations() {
    check(
        r#"
//- bridge/pom.xml
POM(bridge)
//- bridge/src/main/resources/api.yaml
openapi: 3.0.0
paths:
  /topics/{name}:
    get: {operationId: read}
    post: {operationId: send}
//- bridge/src/main/java/Bridge.java
import io.vertx.ext.web.Router;
import io.vertx.ext.web.openapi.RouterBuilder;
class Bridge {
    void start() {
        RouterBuilder.create(vertx, "api.yaml").onSuccess(builder -> {
            Router root = Router.router(vertx);
            root.route("/v1/*").subRouter(builder.createRouter());
        });
    }
}
"#,
        &expect![[r"
            bridge GET /v1/topics/{name} Bridge.java:5
            bridge POST /v1/topics/{name} Bridge.java:5
        "]],
    );
}

#[test]
fn a_syntax_error_after_the_routes_is_no_missed_route() {
    check(
        r#"
//- shop/Application.kt
package acme
import io.ktor.server.application.*
import io.ktor.server.routing.*
fun Application.module() {
    routing { get("/books") { call.respond(1) } }
}
fun total() { return 1 +* , 2 }
fun folder() { println("/tmp") }
"#,
        &expect![[r"
            shop GET /books Application.kt:5
        "]],
    );
}
