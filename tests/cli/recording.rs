//! A recording holds no secret, and gives the coverage of the spans that were sent.

use serde_json::{Value, json};

use crate::{listening::Listening, sandbox::Sandbox};

const SHOP: &str = r#"
@RestController class Shop {
  enum State { OPEN, PAID }
  @GetMapping("/orders/{id}") void order(@PathVariable int id) {}
  @GetMapping("/orders/history") void history() {}
  @GetMapping("/carts/{id}") void cart(@PathVariable UUID id) {}
  @GetMapping("/states/{state}") void state(@PathVariable State state) {}
  @GetMapping("/flags/{on}") void flag(@PathVariable boolean on) {}
  @GetMapping("/users/{name}/reset/{token}") void reset() {}
  @GetMapping("/keys/{key:tok_[a-zA-Z0-9]+}") void key() {}
  @GetMapping("/pets/{kind:cat|dog}") void pet() {}
  @GetMapping("/2024-01/files/{name}.json") void file() {}
  @GetMapping(path = "/form", params = "action=save") void save() {}
  @GetMapping(path = "/form", params = "action=drop") void drop() {}
}"#;
const STOCK: &str = r#"@RestController class Stock { @GetMapping("/items/{sku}") void item() {} }"#;

/// Each route of the shop, with a path in which `*` stands for a value.
const ROUTES: [(&str, &str); 10] = [
    ("/orders/{id}", "/orders/*"),
    ("/orders/history", "/orders/history"),
    ("/carts/{id}", "/carts/*"),
    ("/states/{state}", "/states/*"),
    ("/flags/{on}", "/flags/*"),
    ("/users/{name}/reset/{token}", "/users/*/reset/*"),
    ("/keys/{key:tok_[a-zA-Z0-9]+}", "/keys/tok_*"),
    ("/pets/{kind:cat|dog}", "/pets/*"),
    ("/2024-01/files/{name}.json", "/2024-01/files/*.json"),
    ("/form", "/form"),
];
const VALUES: [&str; 12] = [
    "0",
    "7",
    "2147483647",
    "2147483648",
    "4d2a46c7-71cb-4cf1-b5bb-b68406d9da6f",
    "PAID",
    "true",
    "dog",
    "history",
    "9f8e7d6cSECRET",
    "SECRET%40example.org",
    "SECRET",
];

/// A linear congruential generator, with Knuth's constants.
struct Dice(u64);

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        choices[usize::try_from(self.0 >> 40).unwrap() % choices.len()]
    }
}

/// Requests as tracers of several kinds record them, each with a call of its own.
fn traffic(dice: &mut Dice) -> Value {
    let mut spans = Vec::new();
    for number in 1..=600_u64 {
        let (route, pattern) = dice.pick(&ROUTES);
        // A plain word in a path that has no route and fits no endpoint is not known to be a value.
        let path = pattern.replace('*', dice.pick(&VALUES)).replace("/pets/SECRET", "/pets/fish");
        let query = dice.pick(&["", "?action=save&key=SECRET", "?action=SECRET"]);
        let mut status = dice.pick(&["200", "200", "400", "404", "500"]);
        // Spring never answers 404 to a word that is none of an enum's constants.
        if status == "404" && route.starts_with("/states") && path != "/states/PAID" {
            status = "400";
        }
        let mut tags = json!({"http.method": "GET", "http.status_code": status,
            "http.target": format!("{path}{query}"), "http.request.header.cookie": "SECRET",
            "test.id": format!("T{}", number % 100)});
        let mut name = format!("GET {path}");
        // A framework records a route only for a path that fits it.
        if dice.pick(&[true, false]) && !route.contains(':') && path != "/orders/history" {
            (name, tags["http.route"]) = (format!("GET {route}"), route.into());
        }
        let url = dice.pick(&[
            "http://stock/items/SECRET",
            "http://127.0.0.1:8080/items/SECRET",
            "http://localhost:9999/hooks/SECRET",
            "https://hooks.example.org/services/T0/SECRET?to=SECRET",
        ]);
        let call = json!({"http.method": "GET", "http.url": url, "http.status_code": "200"});
        for (id, parent, kind, name, tags) in [
            ("01", None, "SERVER", name, tags),
            ("02", Some("01"), "CLIENT", format!("GET {url}"), call),
        ] {
            spans.push(json!({"traceId": format!("{number:016x}"), "id": id, "parentId": parent,
                "kind": kind, "name": name, "tags": tags, "localEndpoint": {"serviceName": "shop"},
                "timestamp": 1_772_445_600_000_000 + number}));
        }
    }
    spans.into()
}

fn shop() -> Sandbox {
    let sandbox = Sandbox::empty();
    for (service, source) in [("shop", SHOP), ("stock", STOCK)] {
        sandbox.write(&format!("{service}/pom.xml"), "<project/>");
        let application = "@SpringBootApplication class App {}";
        sandbox
            .write(&format!("{service}/src/main/java/Api.java"), format!("{application}{source}"));
    }
    sandbox.write("spancov.toml", "sources.paths = '.'\nservices.stock.traced = false");
    sandbox
}

fn collect(sandbox: &Sandbox) -> Listening {
    Listening::start(&mut sandbox.command("collect --out recording.jsonl --listen 127.0.0.1:0"))
}

#[test]
fn a_recording_holds_no_secret_and_gives_the_same_coverage() {
    for seed in 1..=3 {
        let (sandbox, sent) = (shop(), traffic(&mut Dice(seed)).to_string());
        assert_eq!(collect(&sandbox).post("/api/v2/spans", &sent), 202);
        let recording = sandbox.read("recording.jsonl");
        let leak = recording.find("SECRET").map(|at| &recording[at - 80..at + 6]);
        assert_eq!(leak, None);
        let raw = sandbox.write("sent.json", sent).json("report --traces sent.json");
        let recorded = sandbox.json("report --traces recording.jsonl");
        assert_eq!(raw["suite"]["covered"], 11, "every endpoint is in the comparison");
        for field in ["endpoints", "tests", "edges", "spans"] {
            assert_eq!(recorded[field], raw[field], "{field} with seed {seed}");
        }
    }
}

#[test]
fn without_sources_a_route_or_its_looks_give_a_value_away() {
    let sandbox = shop();
    sandbox.write("spancov.toml", "");
    let collect = collect(&sandbox);
    collect.serve("/shop/users/SECRET", &[("http.route", "/users/:name")]);
    collect.serve("/shop/reset/9f8e7d6cSECRET", &[]);
    collect.serve("/shop/reports/2024", &[("http.route", "/reports/2024")]);
    let recording = sandbox.read("recording.jsonl");
    for path in ["/shop/users/XXXXXX", "/shop/reset/1x1x1x1xXXXXXX", "/shop/reports/2024"] {
        assert!(recording.contains(path), "{path} is not in {recording}");
    }
}
