//! Gateway routes, judged by where they send a request.

use model::{Gateway, Method};

use super::{scan, write};

const SYSTEM: &str = "
//- stock/pom.xml
POM(stock)
//- stock/src/main/java/Main.java
APP
//- order-service/pom.xml
POM(order-service)
//- order-service/src/main/java/Main.java
APP
";
const GATEWAY: &str = "//- gate/pom.xml\nPOM(gate, spring-cloud-starter-gateway)\n//- gate/src/main/java/Main.java\nAPP\n";

/// Each case is `METHOD PATH -> SERVICE PATH`, with nothing after the arrow for no sure target.
#[track_caller]
fn check(files: &str, cases: &[&str]) {
    let found = scan(write(&format!("{SYSTEM}{files}")).path(), &[""], &[]);
    let names: Vec<_> = found.services.iter().map(|service| service.name.as_str()).collect();
    let gateway = Gateway::new(&found.services[0], &names);
    for case in cases {
        let (request, expected) = case.split_once(" ->").unwrap();
        let (method, path) = request.split_once(' ').unwrap();
        let target = gateway.forward(Method::parse(method), path);
        assert_eq!(
            target.map(|(to, path)| format!(" {to} {path}")).unwrap_or_default(),
            expected,
            "{request}"
        );
    }
}

#[test]
fn routes_in_yaml_take_turns_and_rewrite() {
    let routes = r"//- gate/src/main/resources/application.yml
spring.cloud.gateway:
  discovery.locator.enabled: true
  routes:
  - { uri: 'lb://stock', predicates: ['Path=/a/**,/b/**', 'Method=GET'], filters: [StripPrefix=1, PrefixPath=/v1] }
  - { uri: 'http://order-service:80/ignored', predicates: [Path=/a/**], filters: ['RewritePath=/a/(?<r>.*), /x/$\{r}'] }
  - uri: ${first:lb://stock}
    order: -1
    predicates: [{ name: Path, args: { patterns: ['/a/first/{id}'] } }]
    filters: [{ name: SetPath, args: { template: '/items/{id}' } }]
  - { uri: 'lb://stock', predicates: [Path=/c/**, 'Header=X-Beta'] }
  - { uri: 'lb://order-service', predicates: [Path=/c/**] }
";
    check(
        &format!("{GATEWAY}{routes}"),
        &[
            "GET /b/items -> stock /v1/items",
            "POST /a/7 -> order-service /x/7",
            "GET /a/first/7 -> stock /items/7",
            "GET /c/7 ->",
            "GET /ORDER-SERVICE/orders -> order-service /orders",
            "GET /other ->",
        ],
    );
}

#[test]
fn routes_in_properties_and_in_code() {
    let routes = r#"//- gate/src/main/resources/application.properties
spring.cloud.gateway.server.webflux.default-filters[0]=StripPrefix=1
spring.cloud.gateway.server.webflux.routes[0].uri=lb://stock
spring.cloud.gateway.server.webflux.routes[0].predicates[0]=Path=/p/**
orders=lb://order-service
//- gate/src/main/java/Routes.java
class Routes { @Bean RouteLocator routes(RouteLocatorBuilder b, @Value("${orders}") String orders) {
  return b.routes()
    .route("a", r -> r.path("/a/**").and().method(HttpMethod.PUT).filters(f -> f.stripPrefix(1).prefixPath("/v2")).uri(orders))
    .route(r -> r.path("/b/**").filters(f -> f.rewritePath("/b/(.*)", "/$1s")).uri("lb://stock")).build(); }
  @Bean RouterFunction<ServerResponse> mvc() {
    return GatewayRouterFunctions.route("m").GET("/m/**", http()).before(stripPrefix(1)).filter(lb("stock")).build(); } }
"#;
    check(
        &format!("{GATEWAY}{routes}"),
        &[
            "GET /p/items -> stock /items",
            "PUT /a/7 -> order-service /v2/7",
            "GET /a/7 ->",
            "GET /b/item -> stock /items",
            "GET /m/items -> stock /items",
        ],
    );
}

#[test]
fn zuul_strips_unless_told_not_to() {
    check(
        "//- gate/pom.xml\nPOM(gate)\n//- gate/src/main/java/Main.java
@SpringBootApplication @EnableZuulProxy class Main {}
//- gate/src/main/resources/application.yml
zuul:
  prefix: /api
  routes:
    order-service: /o/**
    kept: { path: /k/**, serviceId: order-service, stripPrefix: false }
",
        &[
            "GET /api/o/7 -> order-service /7",
            "GET /api/k/7 -> order-service /k/7",
            "GET /api/stock/items -> stock /items",
            "GET /api/order-service/7 ->",
        ],
    );
}

#[test]
fn a_disabled_route_takes_nothing_and_a_filter_may_set_the_whole_uri() {
    let routes = "//- gate/src/main/resources/application.yml
spring.cloud.gateway.server.webflux.routes:
- { uri: 'lb://stock', enabled: false, predicates: [Path=/a], filters: [PrefixPath=/old] }
- { uri: 'lb://stock', predicates: [Path=/a], filters: [PrefixPath=/new] }
- { uri: 'lb://stock', predicates: ['Path=/b/{id}'], filters: ['SetRequestUri=http://order-service/v2/{id}'] }
";
    check(
        &format!("{GATEWAY}{routes}"),
        &["GET /a -> stock /new/a", "GET /b/7 -> order-service /v2/7"],
    );
}

#[test]
fn a_gateway_forwards_its_base_path_unless_a_filter_strips_it() {
    let routes = "//- gate/pom.xml
POM(gate, spring-cloud-starter-gateway-server-webflux)
//- gate/src/main/resources/application.yml
server.servlet.context-path: /stray
spring.webflux.base-path: /edge
spring.cloud.gateway.server.webflux.routes:
- { uri: 'lb://stock', predicates: [Path=/a/**], filters: [StripContextPath, StripPrefix=1] }
- { uri: 'lb://stock', predicates: [Path=/b/**], filters: [StripPrefix=1] }
";
    check(
        &format!("{GATEWAY}{routes}"),
        &["GET /edge/a/7 -> stock /7", "GET /edge/b/7 -> stock /b/7"],
    );
}
