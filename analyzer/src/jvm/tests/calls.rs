//! Calls between services. In each case the service `shop` calls `stock`.

use std::fmt::Write;

use model::Inventory;

use super::{scan, write};

const STOCK: &str = r#"
//- stock/pom.xml
POM(stock)
//- stock/src/main/resources/application.properties
server.port=8082
//- stock/src/main/java/Items.java
@SpringBootApplication @RestController class Items {
  @GetMapping("/items") void all() {}
  @GetMapping("/items/low") void low() {}
  @GetMapping("/items/{sku}") void one() {}
  @PostMapping("/items") void add() {}
  @DeleteMapping("/items/{sku:[a-z]+}") void remove() {}
}
//- shop/pom.xml
POM(shop, lib)
//- shop/src/main/java/Main.java
APP
"#;

pub(super) fn inventory(files: &str) -> Inventory {
    scan(write(&format!("{STOCK}{files}")).path(), &[""], &[])
}

/// A line for each call: `LINE METHOD PATH`, or `LINE CODE URL` where it leads to no endpoint.
#[track_caller]
pub(super) fn check(files: &str, expected: &[&str]) {
    let found = inventory(files);
    let mut lines: Vec<_> = found
        .calls
        .iter()
        .map(|call| (call.site.line, format!("{} {}", call.address.method(), call.address.path())))
        .collect();
    let open = found.broken_calls.iter().chain(&found.unknown_calls);
    lines.extend(open.map(|call| (call.site.line, format!("{} {}", call.code, call.site.url))));
    lines.sort();
    let lines: Vec<_> = lines.iter().map(|(line, text)| format!("{line} {text}")).collect();
    assert_eq!(lines, expected);
    assert_eq!(found.unresolved, []);
}

#[test]
fn a_url_is_followed_through_formats_builders_and_entities() {
    check(
        r#"//- shop/src/main/java/A.java
class A { RestTemplate rest; static final String BASE = "http://stock"; void run(String sku) {
  rest.getForObject(String.format("%s/items/%s?full=%b", BASE, sku, true), X.class);
  rest.postForEntity(URI.create(BASE + "/items/"), null, X.class);
  rest.delete("http://{host}/items/{sku}", "stock", sku);
  var b = UriComponentsBuilder.fromHttpUrl(BASE); b.path("/items").queryParam("a", 1); b.pathSegment("low");
  rest.exchange(b.build().toUri(), HttpMethod.GET, null, X.class);
  rest.exchange(RequestEntity.post(new URI(BASE + "/items")).body(sku), X.class);
  rest.exchange(new RequestEntity<>(null, HttpMethod.DELETE, URI.create(BASE + "/items/" + sku)), X.class);
  rest.getForObject(new StringBuilder("http://localhost:8082").append("/items").toString(), X.class);
  rest.getForObject("%s/items".formatted(BASE) + query(), X.class);
  new HashMap<String, String>().put("http://stock/items", sku);
} }"#,
        &[
            "2 GET /items/{sku}",
            "3 POST /items",
            "4 DELETE /items/{sku:[a-z]+}",
            "6 GET /items/low",
            "7 POST /items",
            "8 DELETE /items/{sku:[a-z]+}",
            "9 GET /items",
            "10 GET /items",
        ],
    );
}

#[test]
fn values_of_different_branches_do_not_mix() {
    check(
        r#"//- shop/src/main/java/A.java
class A { RestTemplate rest; void run(boolean b, String sku) {
  String url = ""; HttpMethod method = null;
  if (b) { url = "http://stock/items"; method = HttpMethod.POST; }
  else { url = "http://stock/items/" + sku; method = HttpMethod.DELETE; }
  rest.exchange(url, method, null, X.class);
  rest.getForObject("http://stock/items" + (b ? "/low" : ""), X.class);
} }"#,
        &["5 DELETE /items/{sku:[a-z]+}", "5 POST /items", "6 GET /items", "6 GET /items/low"],
    );
}

#[test]
fn helpers_and_subclasses_get_their_arguments() {
    check(
        r#"//- shop/src/main/java/Base.java
abstract class Base { @Autowired RestTemplate rest; final String root;
  Base(String root) { this.root = root; }
  <T> T send(HttpMethod method, String path) { return rest.exchange(url(path), method, null, X.class); }
  private String url(String path) { return root + path; } }
//- shop/src/main/java/A.java
@Service class A extends Base { A(@Value("${stock.url:http://stock}") String url) { super(url); }
  void low() { send(HttpMethod.GET, "/items/low"); }
  void add() { again(3); send(HttpMethod.POST, "/items"); }
  void again(int n) { again(n - 1); } }"#,
        &["2 GET /items/low", "3 POST /items"],
    );
}

#[test]
fn base_urls_come_from_properties_beans_and_discovery() {
    check(
        r#"//- shop/src/main/resources/application.yml
app: { stock: { base-url: "http://stock:8082" }, more: { stock: "lb://stock" } }
//- shop/src/main/java/Settings.java
@ConfigurationProperties("app") record Settings(Remote stock, Map<String, String> more) { record Remote(String baseUrl) {} }
//- shop/src/main/java/Beans.java
@Configuration class Beans {
  @Bean WebClient stockClient(WebClient.Builder b, Settings s) { return b.baseUrl(s.stock().baseUrl() + "/items").build(); }
  @Bean WebClient bank() { return WebClient.create("https://user:secret@api.bank.com"); }
  @Bean RestTemplate rooted(RestTemplateBuilder b, Settings s) { return b.rootUri(s.more().get("stock")).build(); } }
//- shop/src/main/java/A.java
@Service class A { WebClient stockClient; @Qualifier("bank") WebClient other; RestTemplate rest; DiscoveryClient discovery;
  void a() { stockClient.get().uri("/{sku}", sku()).retrieve(); }
  void b() { stockClient.get().uri(b -> b.path("/low").queryParam("n", 1).build()).retrieve(); }
  void c() { stockClient.method(HttpMethod.POST).retrieve(); }
  void d() { other.get().uri("/items?key=secret").retrieve(); }
  void e() { rest.getForObject("/items", X.class); }
  void f() { RestClient.create().post().uri(discovery.getInstances("stock").get(0).getUri() + "/items"); } }"#,
        &[
            "2 GET /items/{sku}",
            "3 GET /items/low",
            "4 POST /items",
            "5 outside-system https://api.bank.com/…",
            "6 GET /items",
            "7 POST /items",
        ],
    );
}

#[test]
fn what_leads_nowhere_is_broken_only_where_that_is_certain() {
    check(
        r#"//- shop/src/main/java/A.java
class A { RestTemplate rest; @Value("${stock.url}") String named; @Value("${remote}") String other; void run(Order o) {
  rest.put("http://stock/items/low", null);
  rest.getForObject("http://stock/goods/" + o.getId(), X.class);
  rest.getForObject("http://stock/" + o.getKind(), X.class);
  rest.getForObject("http://stock/actuator/health", X.class);
  rest.getForObject(named + "/items", X.class);
  rest.getForObject(other + "/items", X.class);
  rest.getForObject("http://stock/items/" + o.getId(), X.class);
} }
//- shop/src/main/java/Order.java
class Order { String id = "low"; String getId() { return id; } }"#,
        &[
            "2 broken-call http://stock/items/low",
            "3 broken-call http://stock/goods/{}",
            "4 unknown-target http://stock/{}",
            "5 infrastructure http://stock/actuator/health",
            "6 GET /items",
            "7 unknown-target {remote}/items",
            "8 GET /items/{sku}",
        ],
    );
}

#[test]
fn interfaces_declare_calls() {
    check(
        r#"//- shop/src/main/java/Api.java
interface Api { @RequestMapping("/low") X low(); }
@FeignClient(name = "any", url = "${stock:localhost:8082}", path = "items") interface Feigned extends Api {
  @PostMapping X add(); }
@HttpExchange("/items") interface Exchanged {
  @DeleteExchange("/{sku}") void remove(String sku); }
@Configuration class Beans { @Bean Exchanged proxy(RestClient.Builder builder) {
  RestClient client = builder.baseUrl("http://stock").build();
  return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(client)).build().createClient(Exchanged.class); } }"#,
        &["1 GET /items/low", "3 POST /items", "5 DELETE /items/{sku:[a-z]+}"],
    );
}

#[test]
fn kotlin_calls_alike() {
    check(
        r#"//- shop/src/main/kotlin/A.kt
@Service class A(private val rest: RestTemplate, @Value("\${url:http://stock}") private val url: String) {
  private val client = WebClient.builder().baseUrl(url).build()
  fun one(sku: String) = rest.getForObject("$url/items/$sku", X::class.java)
  fun low() = client.get().uri { it.path("/items/low").build() }.retrieve()
}"#,
        &["3 GET /items/{sku}", "4 GET /items/low"],
    );
}

#[test]
fn a_shared_client_belongs_to_its_users_and_their_handlers() {
    let found = inventory(
        r#"//- lib/pom.xml
POM(lib)
//- lib/src/main/java/Stock.java
@FeignClient("stock") interface Stock { @GetMapping("/items") X all(); @PostMapping("/items") X add(); @GetMapping("/items/low") X low(); }
//- shop/src/main/java/Front.java
@RestController class Front { Shelf shelf;
  @GetMapping("/shelf") X show() { return shelf.list(); } @GetMapping("/about") void about() {} }
//- shop/src/main/java/Shelf.java
interface Shelf { X list(); }
//- shop/src/main/java/StockedShelf.java
@Service class StockedShelf implements Shelf { Stock stock; public X list() { return retry(stock::all); } }
//- admin/pom.xml
POM(admin, lib)
//- admin/src/main/java/Admin.java
@SpringBootApplication class Admin { Stock stock; void refill() { stock.add(); } }"#,
    );
    let mut shown = String::new();
    for call in &found.calls {
        let handlers: Vec<_> =
            call.site.reached_from.iter().map(|source| source.address.path()).collect();
        writeln!(
            shown,
            "{} {} {} {handlers:?}",
            call.from,
            call.address.method(),
            call.address.path()
        )
        .unwrap();
    }
    assert_eq!(shown, "admin POST /items []\nshop GET /items [\"/shelf\"]\n");
}

#[test]
fn a_call_resolves_against_an_inventory_that_is_joined_later() {
    let scanned = inventory(
        r#"//- shop/src/main/java/A.java
class A { RestTemplate rest; void run(long id) { rest.delete("http://mail/letters/" + id); } }"#,
    );
    assert_eq!(scanned.unknown_calls[0].code, "outside-system");
    let mail = r#"{"schema": 1, "endpoints": [{"service": "mail", "method": "DELETE", "path": "/letters/{n}"}]}"#;
    let stored = serde_json::from_str(&serde_json::to_string(&scanned).unwrap()).unwrap();
    let joined = Inventory::join([stored, serde_json::from_str(mail).unwrap()]);
    assert_eq!((joined.calls[0].address.path(), joined.unknown_calls.len()), ("/letters/{n}", 0));
}

#[test]
fn endless_code_ends() {
    let chain = "x.y(".repeat(500) + &")".repeat(500);
    let doubling = "s = b ? s + s : s + 1;".repeat(200);
    let source = format!(
        "//- shop/src/main/java/A.java\nclass A {{ RestTemplate rest; String a = b(); String b() {{ return a + b(); }}
           void run(String s) {{ {chain}; {doubling} rest.delete(s + a); }} }}"
    );
    // Where a cycle is cut depends on where it is entered, so the full scan may differ.
    let folder = write(&format!("{STOCK}{source}"));
    let found = crate::scan(&[folder.path().to_owned()], &crate::ScanOptions::default()).unwrap();
    assert!(found.calls.is_empty() && !found.unknown_calls.is_empty());
}

#[test]
fn a_kotlin_rest_template_is_followed_through_templates_and_properties() {
    check(
        r#"//- shop/src/main/kotlin/A.kt
class A(private val rest: RestTemplate) {
  private val base = "http://stock"
  fun one(sku: String) = rest.getForObject("$base/items/$sku", X::class.java)
  fun low() = rest.getForObject<X>("${base}/items/low")
  fun remove(sku: String) { rest.exchange("$base/items/{sku}", HttpMethod.DELETE, null, X::class.java, sku) }
}
"#,
        &["3 GET /items/{sku}", "4 GET /items/low", "5 DELETE /items/{sku:[a-z]+}"],
    );
}

#[test]
fn a_common_name_is_followed_through_an_inherited_field() {
    let mut files = r#"//- shop/src/main/java/Sender.java
class Sender { RestTemplate rest; void get(String path) { rest.getForObject("http://stock" + path, X.class); } }
//- shop/src/main/java/Base.java
class Base { Sender out; }
//- shop/src/main/java/A.java
class A extends Base {
  void run() { out.get("/items/low"); } }
"#
    .to_owned();
    for n in 0..20 {
        writeln!(
            files,
            "//- shop/src/main/java/B{n}.java\nclass B{n} {{ void b() {{ map.get(1); }} }}"
        )
        .unwrap();
    }
    check(&files, &["2 GET /items/low"]);
}

#[test]
fn a_library_that_no_build_file_names_is_followed_by_its_imports() {
    check(
        r#"//- clients/pom.xml
POM(clients)
//- clients/src/main/java/api/Stock.java
package api; public class Stock { RestTemplate rest;
  public void low() { send(); } void send() { rest.getForObject("http://stock/items/low", X.class); } }
//- shop/src/main/java/A.java
import api.Stock; class A { Stock stock; void run() { stock.low(); } }
"#,
        &["2 GET /items/low"],
    );
}

#[test]
fn requests_that_are_sent_while_an_object_is_made_count() {
    check(
        r#"//- shop/src/main/resources/application.properties
stock.url=http://stock
//- shop/src/main/java/A.java
@Component class A { static RestTemplate rest = new RestTemplate();
  final X low = rest.getForObject("http://stock/items/low", X.class);
  A(@Value("${stock.url}") String base) { rest.postForEntity(base + "/items", null, X.class); load("7"); }
  void load(String sku) { rest.getForObject("http://stock/items/" + sku + "x", X.class); } }
//- shop/src/main/kotlin/B.kt
class B(val rest: RestTemplate) {
  val all by lazy { rest.getForObject("http://stock/items", X::class.java) }
}
"#,
        &["2 GET /items", "2 GET /items/low", "3 POST /items", "4 GET /items/{sku}"],
    );
}

#[test]
fn named_arguments_go_to_their_parameters() {
    check(
        r#"//- shop/src/main/kotlin/A.kt
class A(val rest: RestTemplate) {
  fun fetch(host: String, path: String) = rest.getForObject("http://$host$path", X::class.java)
  fun run() = fetch(path = "/items/low", host = "stock")
}
"#,
        &["3 GET /items/low"],
    );
}

#[test]
fn a_client_is_known_by_its_methods_and_inside_a_holder() {
    check(
        r#"//- lib/pom.xml
POM(lib)
//- lib/src/main/java/Stock.java
@FeignClient("stock") interface Stock { @GetMapping("/items") X all(); @GetMapping("/items/low") X low();
  @PostMapping("/items") X add(); @GetMapping("/items/{sku}") X unused(); }
//- shop/src/main/java/A.java
class A { ObjectProvider<Stock> provider; Optional<Stock> maybe; List<Stock> many; Outside outside;
  void run() { provider.getObject().all(); maybe.ifPresent(one -> one.low()); for (var one : many) one.add();
    outside.http().delete().uri("http://stock/items/a").retrieve(); } }
"#,
        &["1 GET /items", "1 GET /items/low", "2 POST /items", "3 DELETE /items/{sku:[a-z]+}"],
    );
}

#[test]
fn optional_query_parameters_make_one_call() {
    let appends: String = ('a'..='h')
        .map(|name| format!(r#"if ({name}) url += "&{name}=1"; "#))
        .collect::<Vec<_>>()
        .concat();
    check(
        &format!(
            r#"//- shop/src/main/java/A.java
class A {{ RestTemplate rest; void run() {{ String url = "http://stock/items?"; {appends}
  rest.getForObject(url, X.class); }} }}"#
        ),
        &["2 GET /items"],
    );
}

#[test]
fn a_request_counts_in_a_finally_and_in_what_is_thrown() {
    check(
        r#"//- shop/src/main/java/A.java
class A { RestTemplate rest; X run(boolean b) {
  if (b) throw new Failure(rest.getForObject("http://stock/items/low", X.class));
  try { return rest.getForObject("http://stock/items", X.class); }
  finally { rest.postForEntity("http://stock/items", null, X.class); } } }"#,
        &["2 GET /items/low", "3 GET /items", "4 POST /items"],
    );
}

#[test]
fn a_branch_that_returns_and_a_lambda_leave_a_builder_as_it_was() {
    check(
        r#"//- shop/src/main/java/A.java
class A { RestTemplate rest; X run(boolean b) { var url = new StringBuilder("http://stock/items");
  if (b) { url.append("/low"); return rest.getForObject(url.toString(), X.class); }
  later(() -> url.append("/never/sent"));
  return rest.getForObject(url.toString(), X.class); } }"#,
        &["2 GET /items/low", "4 GET /items"],
    );
}

#[test]
fn a_long_chain_of_deep_helpers_does_not_exhaust_the_stack() {
    let (open, close) = ("run(() -> ".repeat(70), ")".repeat(70));
    let helpers =
        (0..100).map(|n| format!("String h{n}() {{ return {open}h{}(){close}; }}", n + 1));
    let helpers = helpers.collect::<Vec<_>>().concat();
    let source = format!(
        "//- shop/src/main/java/A.java\nclass A {{ RestTemplate rest; {helpers}
           void send() {{ rest.delete(\"http://stock/items/\" + h0()); }} }}"
    );
    check(&source, &["2 DELETE /items/{sku:[a-z]+}"]);
}
