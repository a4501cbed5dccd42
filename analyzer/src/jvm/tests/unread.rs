//! The ways in that no reader takes, and how a user ends each.

use expect_test::{Expect, expect};
use model::Inventory;

use super::{scan, write};

const SHOP: &str = r#"
//- shop/src/main/java/Main.java
@SpringBootApplication @RestController class Main { @GetMapping("/cart") void cart() {} }
"#;

fn scanned(files: &str) -> Inventory {
    scan(write(&format!("{SHOP}{files}")).path(), &[""], &[])
}

fn items(inventory: &Inventory) -> String {
    let lines = inventory.unresolved.iter().map(|item| {
        let service = item.service.as_deref().unwrap_or("-");
        format!("{} {}:{} {service}\n", item.code, item.file, item.line)
    });
    lines.collect::<Vec<_>>().concat()
}

fn check(files: &str, expected: &Expect) {
    expected.assert_eq(&items(&scanned(files)));
}

#[test]
fn listeners_rpc_graphql_and_websockets_are_listed() {
    check(
        r#"
//- shop/pom.xml
POM(shop, spring-cloud-starter-stream-kafka)
//- shop/src/main/java/Ways.java
import io.grpc.stub.StreamObserver;
@Component class Ways extends BillingGrpc.BillingImplBase {
    @KafkaListener(topics = Jar.PAID) void a() {}
    @RedisListener("mail") void b() {}
    @DgsQuery(field = Jar.BOOK) Book book() {}
    @SchemaMapping Author author(Book book) {}
    @MessageMapping("/chat") void c() {}
    @Bean public Consumer<Order> placed() {}
    // @JmsListener(destination = "old")
    String hint = "use @SqsListener";
}
class Probe extends HealthGrpc.HealthImplBase {}
@WebService(name = "Client") public interface Port {}
//- shop/src/main/kotlin/Live.kt
@ServerEndpoint("/live/{room}")
class Live {
    @Bean fun shipped(): (Order) -> Unit = {}
}
"#,
        &expect![[r"
            unread-rpc shop/src/main/java/Ways.java:2 shop
            unread-listener shop/src/main/java/Ways.java:3 shop
            unread-listener shop/src/main/java/Ways.java:4 shop
            unread-graphql shop/src/main/java/Ways.java:5 shop
            unread-websocket shop/src/main/java/Ways.java:7 shop
            unread-listener shop/src/main/java/Ways.java:8 shop
            unread-websocket shop/src/main/kotlin/Live.kt:1 shop
            unread-listener shop/src/main/kotlin/Live.kt:3 shop
        "]],
    );
}

const ROUTERS: &str = r#"
//- shop/src/main/java/Export.java
class Export { Object all() { return new ServletRegistrationBean<>(new CsvServlet(), "/export/*"); } }
//- shop/src/main/java/Print.java
class Print extends HttpServlet {}
//- shop/src/main/java/Wiring.java
class Wiring { Object print() { return new ServletRegistrationBean<>(new Print(), "/print"); } }
//- shop/src/main/java/Console.java
class Console { Object druid() { return new ServletRegistrationBean<>(new StatViewServlet(), "/druid/*"); } }
//- shop/src/main/webapp/WEB-INF/web.xml
<web-app><servlet><servlet-name>feed</servlet-name><servlet-class>shop.Feed</servlet-class></servlet>
<servlet-mapping><servlet-name>feed</servlet-name><url-pattern>/feed</url-pattern></servlet-mapping></web-app>
//- audit/src/main/java/Api.java
import io.javalin.Javalin;
class Api { void start() { Javalin.create()
    .get("/totals", Api::totals); } }
//- mail/src/main/kotlin/App.kt
import io.ktor.server.routing.*
fun Application.module() { routing { get(LETTERS) { } } }
"#;

#[test]
fn servlets_and_foreign_routers_are_listed() {
    check(
        ROUTERS,
        &expect![[r"
            unsupported-routes audit/src/main/java/Api.java:3 audit
            unsupported-routes mail/src/main/kotlin/App.kt:2 mail
            unread-servlet shop/src/main/java/Export.java:1 shop
            unread-servlet shop/src/main/java/Print.java:1 shop
            unread-servlet shop/src/main/java/Wiring.java:1 shop
            unread-servlet shop/src/main/webapp/WEB-INF/web.xml:2 shop
        "]],
    );
}

const LANGUAGES: &str = r#"
//- cart/package.json
{}
//- cart/routes/basket.js
// router.get("/old", old);
router.get("/basket", list);
//- search/cmd/main.go
func main() { http.HandleFunc("GET /find", find) }
//- search/go.mod
module search
//- odd/Dockerfile
FROM python:3
EXPOSE 8080
//- odd/run.py
import unheard_of
//- web/package.json
{"dependencies": {"express": "5", "react": "19"}}
//- web/Dockerfile
EXPOSE 3000
//- web/server.js
const app = express(); app.use(express.static("dist"));
app.get("/health", up);
app.get("/*", page);
//- web/src/api.js
axios.get("/cart");
//- e2e/stub.py
app = Flask(__name__)
//- scripts/preview.py
app = Flask(__name__)
"#;

#[test]
fn services_in_other_languages_are_listed_but_not_pages_tests_or_scripts() {
    check(
        LANGUAGES,
        &expect![[r"
            unread-service cart/routes/basket.js:2 cart
            unread-service odd/run.py:1 odd
            unread-service search/cmd/main.go:1 search
        "]],
    );
}

#[test]
fn empty_modules_and_routes_to_nowhere_are_listed() {
    check(
        r"
//- pom.xml
<project><modules><module>shop</module><module>billing</module></modules></project>
//- apps/settings.gradle
include ':mail:core', 'present'
//- apps/present/build.gradle
//- old/settings.gradle
include 'gone'
//- rating/.git
//- .gitmodules
  path = billing
  path = rating
  path = docs/theme
//- gate/src/main/java/Main.java
APP
//- gate/src/main/resources/application.yml
spring.cloud.gateway.routes:
- uri: lb://shop
- uri: lb://ghost
- uri: lb://billing
- uri: http://keycloak:8080
- uri: https://api.vendor.com
- {uri: 'lb://retired', enabled: false}
",
        &expect![[r"
            missing-module apps/mail/core/:1 core
            missing-module billing/:1 billing
            route-to-nowhere gate/src/main/resources/application.yml:3 ghost
            missing-module rating/:1 rating
        "]],
    );
}

#[test]
fn an_inventory_ends_the_items_that_it_supplies() {
    let listener =
        "//- shop/src/main/java/Paid.java\n@Component class Paid { @KafkaListener void on() {} }\n";
    let supplied = r#"{"schema": 1, "endpoints": [
        {"service": "cart-service", "method": "GET", "path": "/basket"},
        {"service": "audit", "method": "GET", "path": "/totals"},
        {"service": "shop", "method": "GET", "path": "/export/{kind}"},
        {"service": "shop", "method": "POST", "path": "/print"},
        {"service": "find", "method": "GET", "path": "/find", "file": "search/cmd/main.go"}]}"#;
    let parts = [
        scanned(&[ROUTERS, LANGUAGES, listener].concat()),
        serde_json::from_str(supplied).unwrap(),
    ];
    expect![[r"
        unsupported-routes mail/src/main/kotlin/App.kt:2 mail
        unread-service odd/run.py:1 odd
        unread-listener shop/src/main/java/Paid.java:1 shop
        unread-servlet shop/src/main/webapp/WEB-INF/web.xml:2 shop
    "]]
    .assert_eq(&items(&Inventory::join(parts)));
}
