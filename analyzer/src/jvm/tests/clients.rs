//! The less usual ways to come by a client, in the system of [`super::calls`].

use super::calls::{check, inventory};

#[test]
fn kotlin_initializers_read_the_parameters_of_the_constructor() {
    check(
        r#"//- shop/src/main/kotlin/A.kt
class A(builder: WebClient.Builder, @Value("\${stock.url:http://stock}") base: String) {
    private val web = builder.baseUrl(base).build()
    private val late by lazy { builder.baseUrl("$base/items").build() }
    private val made = RestClient.create(base)
    private val set: WebClient
    init {
        set = builder.baseUrl(base).build()
    }
    fun all() = web.get().uri("/items").retrieve()
    fun low() = late.get().uri("/low").retrieve()
    fun add() = made.post().uri("/items").retrieve()
    fun one(sku: String) = set.get().uri("/items/$sku").retrieve()
}
"#,
        &["9 GET /items", "10 GET /items/low", "11 POST /items", "12 GET /items/{sku}"],
    );
}

#[test]
fn a_group_of_http_services_takes_its_url_from_the_properties() {
    check(
        r#"//- shop/src/main/resources/application.properties
spring.http.serviceclient.store.base-url=http://stock/items
//- shop/src/main/java/A.java
@ImportHttpServices(group = "store", types = Store.class) class A {}
interface Store { @GetExchange("/low") X low();
  @PutExchange("/low") X reset(); }
"#,
        &["2 GET /items/low", "3 broken-call http://stock/items/low"],
    );
}

#[test]
fn a_request_line_goes_to_the_target_of_its_builder() {
    check(
        r#"//- shop/src/main/java/A.java
interface Store { @RequestLine("GET /items/{sku}?full={full}") X one(String sku, boolean full);
  @RequestLine("POST /items") void add(X item); }
class A { @Bean Store store() { return Feign.builder().target(Store.class, "http://stock"); } }
"#,
        &["1 GET /items/{sku}", "2 POST /items"],
    );
}

#[test]
fn a_call_through_a_gateway_reaches_the_service_behind_it() {
    let found = inventory(
        r#"//- gate/pom.xml
POM(gate, spring-cloud-starter-gateway)
//- gate/src/main/java/Main.java
APP
//- gate/src/main/resources/application.yml
spring.cloud.gateway.routes: [{uri: 'lb://stock', predicates: [Path=/s/**], filters: [StripPrefix=1]}]
//- shop/src/main/java/A.java
class A { RestTemplate rest; void run() {
  rest.getForObject("http://gate/s/items/low", X.class);
  rest.getForObject("http://gate/s/nothing", X.class);
  rest.getForObject("http://gate/unrouted", X.class); } }
"#,
    );
    let calls =
        found.calls.iter().map(|call| (&*call.to, call.address.path(), call.via.as_deref()));
    assert_eq!(calls.collect::<Vec<_>>(), [("stock", "/items/low", Some("gate"))]);
    let lines = |all: &[model::OpenCall]| all.iter().map(|call| call.site.line).collect::<Vec<_>>();
    assert_eq!((lines(&found.broken_calls), lines(&found.unknown_calls)), (vec![3], vec![4]));
}

#[test]
fn a_uri_may_be_built_from_its_parts() {
    check(
        r#"//- shop/src/main/java/A.java
class A { WebClient web; void run(boolean tls, int port) {
  var uri = UriComponentsBuilder.newInstance().scheme(tls ? "https" : "http").host("stock").port(port).path("/items").build().toUri();
  web.get().uri(uri).retrieve(); } }
"#,
        &["3 GET /items"],
    );
}

#[test]
fn what_a_framework_calls_in_a_shared_library_counts_for_each_of_its_users() {
    let found = inventory(
        r#"//- lib/pom.xml
POM(lib)
//- lib/src/main/java/Stock.java
@FeignClient("stock") interface Stock {
  @GetMapping("/items") X all(); @PostMapping("/items") X add(); @GetMapping("/items/low") X low(); }
//- lib/src/main/java/Users.java
@EnableFeignClients @Configuration class Feign {}
@Aspect class Audit { Stock stock; @AfterReturning("x") void log() { stock.add(); } }
class Guard extends OncePerRequestFilter { Stock stock; @Override void doFilterInternal() { stock.all(); } }
interface Shelf { X low(); }
class Unused implements Shelf { Stock stock; @Override X low() { return stock.low(); } }
//- admin/pom.xml
POM(admin, lib)
//- admin/src/main/java/Main.java
APP
"#,
    );
    let calls = found
        .calls
        .iter()
        .map(|call| format!("{} {} {}", call.from, call.address.method(), call.address.path()));
    assert_eq!(
        calls.collect::<Vec<_>>(),
        ["admin GET /items", "admin POST /items", "shop GET /items", "shop POST /items"]
    );
}

#[test]
fn a_kotlin_bean_may_leave_its_type_to_inference() {
    check(
        r#"//- shop/src/main/kotlin/A.kt
@Configuration class Beans {
    @Bean fun store(builder: WebClient.Builder) = builder.baseUrl("http://stock/items").build()
    @Bean fun clock() = Clock.systemUTC()
}
@Service class A(private val web: WebClient, private val builder: WebClient.Builder, val rest: RestTemplate) {
    fun low() = web.get().uri("/low").retrieve()
    fun other() = builder.build().get().uri("/low").retrieve()
    fun add() = with(rest) { postForObject("http://stock/items", null, X::class.java) }
}
"#,
        &["6 GET /items/low", "7 unknown-target {builder}/low", "8 POST /items"],
    );
}

#[test]
fn a_base_url_may_be_stripped_of_its_last_slash() {
    check(
        r#"//- shop/src/main/java/A.java
class A { RestTemplate rest; String base = "http://stock/"; void run() {
  rest.getForObject(base.replaceAll("/+$", "") + "/items", X.class);
  rest.getForObject(StringUtils.removeEnd(base, "/") + "/items/low", X.class);
  rest.getForObject(base.replaceAll("stock", "other") + "/items/low", X.class); } }
"#,
        &["2 GET /items", "3 GET /items/low", "4 unknown-target {}/items/low"],
    );
}

#[test]
fn a_url_of_which_nothing_is_known_is_listed_once() {
    let found = inventory(
        r#"//- shop/src/main/java/A.java
class A { RestTemplate rest; void run(Rule rule, String proxy, String path) {
  rest.getForObject((rule.on ? rule.url : proxy) + (rule.deep ? "/" + path : ""), X.class); } }
"#,
    );
    assert_eq!(found.unknown_calls.len(), 1);
}

#[test]
fn a_group_of_http_services_is_found_by_package_and_may_be_the_default() {
    super::calls::check(
        r#"//- shop/src/main/resources/application.properties
spring.http.serviceclient.default.base-url=http://stock
//- shop/src/main/java/shop/Web.java
package shop; @ImportHttpServices(basePackageClasses = Web.class) class Web {}
//- shop/src/main/java/shop/remote/Stock.java
package shop.remote; interface Stock { @GetExchange("/items") String items(); }"#,
        &["1 GET /items"],
    );
}

#[test]
fn a_group_configurer_gives_each_group_its_base_url() {
    check(
        r#"
//- shop/src/main/resources/application.properties
peers.stock=lb://stock
//- shop/src/main/java/Low.java
interface Low { @GetExchange("/items/low") boolean any(); }
@Configuration @ImportHttpServices(group = "goods", types = Low.class)
class Clients {
  @Bean RestClientHttpServiceGroupConfigurer urls(@Value("${peers.stock}") String url) {
    return groups -> {
      groups.filterByName("mail").forEachClient((group, client) -> client.baseUrl("http://mail"));
      groups.filterByName("goods").forEachClient((group, client) -> client.baseUrl(url));
    };
  }
}
"#,
        &["1 GET /items/low"],
    );
}

#[test]
fn a_customizer_gives_every_builder_its_base_url() {
    check(
        r#"
//- shop/src/main/java/Low.java
@Service class Low {
  private final RestClient client;
  Low(RestClient.Builder builder) { client = builder.build(); }
  void any() { client.get().uri("/items/low").retrieve(); }
}
@Configuration class Clients {
  @Bean RestClientCustomizer all() { return client -> client.baseUrl("http://stock"); }
}
"#,
        &["4 GET /items/low"],
    );
}

#[test]
fn a_feign_name_keeps_its_default_when_its_key_has_a_constant_from_a_jar() {
    check(
        r#"
//- shop/src/main/java/Low.java
@FeignClient(name = "${" + Vendor.PREFIX + ".peer:stock}")
interface Low { @GetMapping("/items/low") boolean any(); }
"#,
        &["2 GET /items/low"],
    );
}

#[test]
fn the_hook_of_a_library_calls_through_feign_only_where_feign_is_on() {
    let library = r#"
//- lib/pom.xml
POM(lib)
//- lib/src/main/java/Low.java
@FeignClient("stock") interface Low { @GetMapping("/items/low") boolean any(); }
//- lib/src/main/java/Rows.java
class Rows implements QueryHook { Low low; @Override public void before() { low.any(); } }
"#;
    check(library, &[]);
    let on = "//- shop/src/main/java/On.java\n@Configuration @EnableFeignClients class On {}\n";
    check(&format!("{library}{on}"), &["1 GET /items/low"]);
}

#[test]
fn a_method_that_the_constructor_calls_sees_the_base_url() {
    check(
        r#"//- shop/src/main/java/A.java
@Service class A { RestTemplate rest; final String base;
  void all() { rest.getForObject(base + "/items", X.class); }
  void warm() { rest.getForObject(base + "/items/low", X.class); }
  A() { base = "http://stock"; warm(); } }
"#,
        &["2 GET /items", "3 GET /items/low"],
    );
}

#[test]
fn a_library_that_sends_an_unknown_request_is_still_followed_to_a_known_one() {
    let found = inventory(
        r#"//- lib/pom.xml
POM(lib)
//- lib/src/main/java/Hooks.java
class Hooks { RestTemplate rest; Outside outside;
  void ping() { rest.getForObject(outside.address(), X.class); }
  @Scheduled void tick() { ping(); }
  void near() { ping(); }
  void both() { near(); third(); }
  void third() { second(); } void second() { first(); } void first() { low(); }
  void low() { rest.getForObject("http://stock/items/low", X.class); } }
//- shop/src/main/java/A.java
class A { Hooks hooks; void run() { hooks.both(); } }
//- admin/pom.xml
POM(admin, lib)
//- admin/src/main/java/Main.java
APP
"#,
    );
    let calls: Vec<_> = found.calls.iter().map(|call| (&*call.from, call.address.path())).collect();
    assert_eq!(calls, [("shop", "/items/low")]);
    let senders: Vec<_> = found.unknown_calls.iter().map(|call| &*call.from).collect();
    assert_eq!(senders, ["admin", "shop"]);
}
