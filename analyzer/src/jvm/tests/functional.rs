//! Router functions, in Java's builder and Kotlin's DSL.

use expect_test::expect;
use model::Routing;

use super::{check, scan, write};

#[test]
fn builders_and_predicates_are_followed_through_variables_and_helpers() {
    check(
        r#"
//- shop/Routes.java
@Configuration class Routes {
    static final String ROOT = "/api";
    @Value("${shop.admin:/admin}") String admin;
    @Bean RouterFunction<ServerResponse> built(Orders orders) {
        var builder = RouterFunctions.route().GET(ROOT + "/a", accept(JSON), orders::all);
        builder.path("/p", inner -> inner.POST(orders::all).nest(path("/q"), this::more));
        more(builder);
        return builder.filter((request, next) -> next.handle(request)).build();
    }
    void more(Builder routes) { routes.DELETE("/{id}", request -> ok().build()); }
    @Bean RouterFunction<ServerResponse> composed() {
        var inner = route(GET("/x").or(PUT("/y")).and(accept(JSON)), Orders::all)
            .andRoute(path("/any"), Orders::all);
        return nest(path(admin), inner).and(route(method(HttpMethod.PATCH).and(path("/m")), Orders::all));
    }
}
class Orders { ServerResponse all(ServerRequest request) { return null; } }
"#,
        &expect![[r"
            shop ANY /admin/any Routes.java:13
            shop GET /admin/x Routes.java:12
            shop PUT /admin/y Routes.java:12
            shop GET /api/a Routes.java:5
            shop PATCH /m Routes.java:14
            shop POST /p Routes.java:6
            shop DELETE /p/q/{id} Routes.java:10
            shop DELETE /{id} Routes.java:10
        "]],
    );
}

#[test]
fn the_kotlin_dsl_nests_paths_and_other_predicates() {
    check(
        r#"
//- shop/Routes.kt
import org.springframework.web.reactive.function.server.*
@Configuration
class Routes(private val orders: Orders) {
    @Bean
    fun api() = coRouter {
        "/api".nest {
            accept(APPLICATION_JSON).nest {
                GET("/a", orders::all)
                POST("") { ok().buildAndAwait() }
            }
            (PUT("/b") or PATCH("/b")).invoke(orders::all)
            "/any" { ok().buildAndAwait() }
            more("v" + 2)
        }
        (accept(TEXT_HTML) and "/page").nest { GET("/", orders::all) }
        path("/p") { ok().buildAndAwait() }
        filter { request, next -> next(request) }
        GET("/top", ::answer)
    }
}
fun CoRouterFunctionDsl.more(version: String) {
    DELETE("/$version/{id}") { noContent().buildAndAwait() }
}
suspend fun answer(request: ServerRequest) = ok().buildAndAwait()
"#,
        &expect![[r"
            shop POST /api Routes.kt:9
            shop GET /api/a Routes.kt:8
            shop ANY /api/any Routes.kt:12
            shop PATCH /api/b Routes.kt:11
            shop PUT /api/b Routes.kt:11
            shop DELETE /api/v2/{id} Routes.kt:22
            shop ANY /p Routes.kt:16
            shop GET /page Routes.kt:15
            shop GET /top Routes.kt:18
        "]],
    );
}

#[test]
fn a_function_may_come_from_a_field_or_from_the_top_level() {
    check(
        r#"
//- shop/Fields.java
import org.springframework.web.servlet.function.*;
@Configuration class Fields {
    RouterFunctions.Builder builder = RouterFunctions.route();
    HandlerFunction<ServerResponse> answer = request -> ServerResponse.ok().build();
    Runnable beta = () -> builder.GET("/beta", answer);
    @Bean RouterFunction<ServerResponse> routes(Flags flags) {
        flags.ifEnabled("beta", beta);
        return builder.POST("/described", answer, operation -> operation.tag("a")).build();
    }
}
//- shop/Top.kt
import org.springframework.web.servlet.function.*
val shared = RouterFunctions.route()
fun addTrial() { shared.GET("/trial", ::answer) }
fun answer(request: ServerRequest) = ServerResponse.ok().build()
@Configuration class Top {
    @Bean fun trial(flags: Flags): RouterFunction<ServerResponse> {
        flags.ifEnabled("trial", ::addTrial)
        return shared.build()
    }
    @Bean fun dsl() = router { path("/any", ::answer) }
}
"#,
        &expect![[r"
            shop ANY /any Top.kt:10
            shop GET /beta Fields.java:5
            shop POST /described Fields.java:8
            shop GET /trial Top.kt:3
        "]],
    );
}

#[test]
fn a_route_that_cannot_be_evaluated_is_listed() {
    check(
        r#"
//- shop/Routes.java
class Routes {
    @Bean RouterFunction<ServerResponse> looped(List<String> names, Other other) {
        var builder = route().GET("/known", Routes::get);
        for (String name : names) builder.GET("/" + name, Routes::get);
        names.forEach(name -> builder.POST(name, Routes::get));
        return builder.add(other.routes()).build();
    }
    @Bean RouterFunction<ServerResponse> endless() { return endless(); }
    RouterFunction<ServerResponse> unused() { return route(GET("/no"), Routes::get); }
}
"#,
        &expect![[r"
            shop GET /known Routes.java:3
            unresolved unresolved-route Routes.java:4
            unresolved unresolved-route Routes.java:5
            unresolved unresolved-route Routes.java:6
            unresolved unresolved-route Routes.java:8
            unresolved unresolved-route Routes.java:9
        "]],
    );
}

#[test]
fn routes_keep_the_order_of_their_beans_and_name_their_handlers() {
    let folder = write(
        r#"
//- shop/Routes.java
class Routes {
    @Bean RouterFunction<ServerResponse> late(Orders orders) {
        return route().GET("/b", orders::one).GET("/a", request -> ServerResponse.accepted().build()).build();
    }
    @Bean @Order(1) RouterFunction<ServerResponse> early(Orders orders) {
        return route(GET("/c"), request -> orders.one(request));
    }
}
class Orders { ServerResponse one(ServerRequest request) { return ServerResponse.notFound().build(); } }
"#,
    );
    let endpoints = scan(folder.path(), &[""], &[]).endpoints;
    let found = endpoints.iter().map(|endpoint| {
        let Routing::Functional { order, .. } = endpoint.routing else { panic!("{endpoint:?}") };
        (
            endpoint.address.path(),
            order,
            endpoint.handler.as_deref().unwrap(),
            endpoint.handlers[0].statuses[0],
        )
    });
    assert_eq!(
        found.collect::<Vec<_>>(),
        [("/a", 2, "Routes.late", 202), ("/b", 1, "Orders.one", 404), ("/c", 0, "Orders.one", 404)]
    );
}

#[test]
fn mvc_asks_routers_first_from_spring_boot_3_2() {
    for (version, expected) in
        [("2.7.18", true), ("3.1.12", true), ("3.2.0", false), ("4.0.0", false)]
    {
        let folder = write(&format!(
            r#"
//- shop/build.gradle
plugins {{ id 'org.springframework.boot' version '{version}' }}
//- shop/src/main/java/Routes.java
class Routes {{ @Bean RouterFunction<ServerResponse> all() {{ return route(GET("/a"), r -> null); }} }}
"#
        ));
        let routing = &scan(folder.path(), &[""], &[]).endpoints[0].routing;
        assert_eq!(
            *routing,
            Routing::Functional { order: 0, after_controllers: expected },
            "{version}"
        );
    }
}

#[test]
fn a_builder_that_is_lent_to_unknown_code_is_a_gap() {
    check(
        r#"
//- shop/Routes.java
@Configuration class Routes {
    @Bean RouterFunction<ServerResponse> all(List<Consumer<Builder>> plugins) {
        var builder = RouterFunctions.route().GET("/a", request -> null);
        plugins.forEach(plugin -> plugin.accept(builder));
        return builder.build();
    }
}
"#,
        &expect![[r"
            shop GET /a Routes.java:3
            unresolved unresolved-route Routes.java:4
        "]],
    );
}

#[test]
fn a_router_may_grow_in_many_branches_and_in_a_loop_over_a_list() {
    let branches = ["a", "b", "c", "d", "e"]
        .map(|name| format!(r#"if (on("{name}")) all = all.andRoute(GET("/{name}"), r -> null);"#));
    let folder = write(&format!(
        r#"
//- shop/Routes.java
import java.util.List;
class Routes {{
    @Bean RouterFunction<ServerResponse> all() {{
        var all = route(GET("/"), r -> null);
        {}
        for (String name : List.of("x", "y")) all = all.andRoute(GET("/" + name), r -> null);
        return all;
    }}
}}
"#,
        branches.concat()
    ));
    let inventory = scan(folder.path(), &[""], &[]);
    let paths: Vec<_> =
        inventory.endpoints.iter().map(|endpoint| endpoint.address.path()).collect();
    assert_eq!(paths, ["/", "/a", "/b", "/c", "/d", "/e", "/x", "/y"]);
    assert_eq!(inventory.unresolved, []);
}
