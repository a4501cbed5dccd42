//! Endpoints of every kind, and what a front end reaches, in each format. `kinds.json` has them.

use expect_test::expect;
use model::{Coverage, Inventory, Warning};
use serde_json::Value;
use viz::{Format, Options, Subject};

fn system() -> Coverage {
    serde_json::from_str(include_str!("kinds.json")).unwrap()
}

fn inventory() -> Inventory {
    let Coverage { endpoints, calls, .. } = system();
    let endpoints = endpoints.into_iter().map(|result| result.endpoint).collect();
    Inventory { calls, ..Inventory::join([Inventory { endpoints, ..Inventory::default() }]) }
}

fn render(subject: Subject<'_>, format: Format, options: &Options) -> String {
    let mut out = Vec::new();
    viz::render(subject, format, options, &mut out).unwrap();
    anstream::adapter::strip_str(&String::from_utf8(out).unwrap()).to_string()
}

fn show(format: Format) -> String {
    render(Subject::Coverage(&system()), format, &Options::default())
}

#[track_caller]
fn assert_has_line(text: &str, parts: &[&str]) {
    let has_it = text.lines().any(|line| parts.iter().all(|part| line.contains(part)));
    assert!(has_it, "no line has {parts:?} in:\n{text}");
}

#[test]
fn the_brief_report_parts_the_gaps_by_what_a_browser_can_reach() {
    expect![[r#"
        Service  Covered  Coverage
        catalog      1/2     50.0%  █████░░░░░
        mail         0/1      0.0%  ░░░░░░░░░░
        orders       1/4     25.0%  ██░░░░░░░░
        stock        1/2     50.0%  █████░░░░░

        Kind               Covered  Coverage
        HTTP endpoints         1/4     25.0%  ██░░░░░░░░
        RPC methods            1/2     50.0%  █████░░░░░
        Message listeners      0/1      0.0%  ░░░░░░░░░░
        GraphQL fields         1/2     50.0%  █████░░░░░

        Test     Covered  Coverage  Only this test
        buys         3/9     33.3%               2
        browses      1/9     11.1%               0

        Not covered: a browser test can reach these (3)
          +2  orders  DELETE /orders/{id}      web/account.html:64
              mail    KAFKA refunded           web/account.html:64
              stock   GRPC shop.Stock/Reorder  web/cart.js:17

        Not covered: these need an API test, or can be removed (3)
          catalog  GRAPHQL Mutation.addBook          catalog/books.js:20
          orders   GET /orders/latest                orders/routes.go:13   can never run: an earlier route takes it
          orders   GET /orders/{id}/invoice/{page?}  orders/invoices.go:7

        Cheapest gains: repeat a test on other data (1)
          buys  for stock GRPC shop.Stock/Reorder  behind orders POST /orders

        Covered, but every response was an error (1)
          stock  GRPC shop.Stock/Reserve  stock/Stock.java:22  only errors (NOT_FOUND × 1)

        Broken calls, which no endpoint serves (1)
          web  PUT /shop/order/{}  web/cart.js:30  orders has no PUT /order/{}

        +N is how many endpoints one test could add. For all of it, pass --full or -o report.html.
        Front-end coverage: 50.0% (3/6 endpoints that a browser can reach)
        Suite coverage: 33.3% (3/9 endpoints)
    "#]].assert_eq(&show(Format::Text));
}

#[test]
fn the_full_report_says_that_the_next_tests_are_cut() {
    let options = Options { full: true, ..Options::default() };
    let text = render(Subject::Coverage(&system()), Format::Text, &options);
    assert_has_line(&text, &["orders DELETE /orders/{id}", "+2", "a browser can reach it"]);
    assert_has_line(&text, &["… and 1 more endpoint"]);
    assert_has_line(&text, &["KAFKA refunded", "web/account.html:64", "mail/listen.py:5"]);
}

#[test]
fn a_large_system_fits_a_screen_and_the_terminal_s_width() {
    let mut coverage = system();
    coverage.services = vec![coverage.services[2].clone(); 300];
    coverage.tests = vec![coverage.tests[1].clone(); 300];
    coverage.endpoints.extend(vec![coverage.endpoints[5..7].to_vec(); 300].concat());
    let rules = "\n[[exclude]]\nfile = \"a.py\"".repeat(30);
    coverage.warnings.push(Warning::new(
        model::Slug::NoHits,
        "many words ".repeat(15),
        format!("add:{rules}"),
    ));
    for width in [60, 80, 120] {
        let options = Options { width: Some(width), ..Options::default() };
        let text = render(Subject::Coverage(&coverage), Format::Text, &options);
        assert!(text.lines().all(|line| line.chars().count() <= width), "{text}");
        assert!(width < 120 || text.lines().count() <= 55, "{text}");
        assert!(text.contains("[[exclude]]\n      file = \"a.py\"\n… and 58 more"), "{text}");
    }
}

#[test]
fn every_list_takes_every_kind_and_marks_a_route_that_can_never_run() {
    for format in [Format::Markdown, Format::Csv, Format::Junit] {
        let text = show(format);
        assert_has_line(&text, &["GRAPHQL", "Mutation.addBook"]);
        assert_has_line(&text, &["KAFKA", "refunded"]);
        assert_has_line(&text, &["GRPC", "shop.Stock/Reserve", "NOT_FOUND × 1"]);
        assert_has_line(&text, &["/orders/latest", "can never run"]);
    }
    assert_has_line(&show(Format::Csv), &["mail,KAFKA,refunded,uncovered,", ",message,true"]);
    assert_has_line(&show(Format::Markdown), &["| RPC methods | 1/2 | 50.0% |"]);
    assert_has_line(&show(Format::Sonar), &["mail/listen.py"]);
    let scan = render(Subject::Inventory(&inventory()), Format::Text, &Options::default());
    assert_has_line(&scan, &["GET /orders/latest", "can never run"]);
    assert_has_line(&scan, &["Message listeners", "1"]);
    assert_has_line(&scan, &["9 endpoints in 4 services, 6 that the front end can reach"]);
}

#[test]
fn each_kind_and_the_front_end_are_gauges() {
    let gauges = show(Format::Prometheus);
    for (metric, total) in [("http", 4), ("rpc", 2), ("message", 1), ("graphql", 2), ("ui", 6)] {
        assert_has_line(&gauges, &[&format!("spancov_coverable{{metric=\"{metric}\"}} {total}")]);
    }
}

#[test]
fn every_graph_tells_a_message_from_a_call() {
    let declared = render(Subject::Inventory(&inventory()), Format::Dot, &Options::default());
    for (text, message, call, mark) in [
        (show(Format::Dot), r#"-> "mail""#, r#"-> "stock""#, "arrowhead=box"),
        (declared, r#"-> "mail""#, r#"-> "stock""#, "arrowhead=box"),
        (show(Format::Mermaid), "| s1", "| s3", "o|"),
        (show(Format::Svg), "→ mail", "→ stock", "-message)"),
    ] {
        let is_marked =
            |edge| text.lines().find(|line| line.contains(edge)).unwrap().contains(mark);
        assert_eq!((is_marked(message), is_marked(call)), (true, false), "{text}");
    }
}

#[test]
fn openapi_holds_only_http_and_each_form_of_an_optional_variable() {
    let files = viz::render_each(Subject::Inventory(&inventory()), Format::Openapi).unwrap();
    let [(name, bytes)] = &files[..] else { panic!("only one service has HTTP endpoints") };
    let document: Value = serde_json::from_slice(bytes).unwrap();
    let mut paths: Vec<_> = document["paths"].as_object().unwrap().keys().collect();
    paths.sort();
    assert_eq!(name, "orders.json");
    assert_eq!(
        paths,
        [
            "/orders",
            "/orders/latest",
            "/orders/{id}",
            "/orders/{id}/invoice",
            "/orders/{id}/invoice/{page}"
        ]
    );
}
