//! What each format shows of `shop.json`, a coverage with one of everything.

use expect_test::expect;
use model::{Bias, Coverage, Inventory, Ratio, Warning};
use viz::{Format, Kind, Level, Options, Subject};

fn shop() -> Coverage {
    serde_json::from_str(include_str!("shop.json")).unwrap()
}

fn render(subject: Subject<'_>, format: Format, full: bool) -> String {
    let mut out = Vec::new();
    viz::render(subject, format, &Options { full, ..Options::default() }, &mut out).unwrap();
    unstyled(&String::from_utf8(out).unwrap())
}

fn show(coverage: &Coverage, format: Format) -> String {
    render(Subject::Coverage(coverage), format, false)
}

fn unstyled(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

#[test]
fn full_text_of_a_coverage() {
    expect![[r#"
        Service  Covered  Coverage
        edge           -         -              gateway
        mail         0/1      0.0%              no traces seen
        old            -         -              not deployed
        orders       2/3     66.7%  ██████░░░░
        在庫         1/1    100.0%  ██████████  inferred from callers

        Test        Covered  Coverage  Only this test
        pays (api)      2/5     40.0%               1  failed, up to 60.0% (3/5)
        pays (ui)       1/5     20.0%               0  times estimated
        idles           0/5      0.0%               0  left no trace
        browses           -   unknown               -  no times and no id
        later             -         -               -  skipped

        Spread     Min   Mean  Median     Max  Mode
        services  0.0%  55.5%   66.7%  100.0%  0.0%

        Not covered (2)
          mail    POST /send                           no traces seen
          orders  DELETE /orders/{id}  Orders.java:44

        Covered, but every response was an error (1)
          orders  GET /report  only 401 or 403: its handler may never have run

        Unresolved in the sources, so missing from the total (1)
          Api.java:12  unresolved-constant  ROOT is unknown

        Excluded from the total (1)
          old GET /v0  not deployed

        Requested paths that fit no endpoint (1)
          1×  orders  GET /order/7  no-such-endpoint

        What to do about those paths
          no-such-endpoint  If they share a prefix, set it as the service's base_path in spancov.toml. If the service does serve them, list them in a file for --inventory. Otherwise the test or the caller has a wrong path.

        Spans
          1,205  read              all the spans of the traces
              4  hits              requests that reached an endpoint
          1,200  not-a-request     set aside: a span of a client, a producer, a database or the like
              1  no-such-endpoint  set aside: fits no endpoint of its service

        warning[unknown-service]: `tax` is unknown
        help: add:
              [services.mail]
              aliases = ["tax"]

        Requests that were turned away count too (--count any).
        Coarse: in per-minute counts, a hit stands for one request or more.
        1 test overlapped others in time. For exact figures, have each test send its id.
        Suite coverage: 60.0% (3/5 endpoints), may be too high or too low: the total lacks 1 unresolved item; see 1 warning above
    "#]]
    .assert_eq(&render(Subject::Coverage(&shop()), Format::Text, true));
}

#[test]
fn text_of_an_inventory() {
    let endpoints = shop().endpoints.into_iter().map(|result| result.endpoint).collect();
    let inventory = Inventory::join([Inventory { endpoints, ..Inventory::default() }]);
    expect![[r#"
        Endpoints (5)
          mail    POST /send
          orders  POST /orders
          orders  DELETE /orders/{id}  Orders.java:44
          orders  GET /report
          在庫    GET /items

        Service  Endpoints
        mail             1
        orders           3
        在庫             1

        5 endpoints in 3 services
    "#]]
    .assert_eq(&render(Subject::Inventory(&inventory), Format::Text, false));
}

#[test]
fn long_lists_are_cut_unless_asked_for_in_full() {
    let mut coverage = shop();
    coverage.endpoints = vec![coverage.endpoints[2].clone(); 50];
    let cut = show(&coverage, Format::Text);
    assert_eq!(cut.matches("Orders.java:44").count(), 9);
    assert!(cut.contains("Not covered (9 of 50)") && cut.contains("pass --full"));
    let full = render(Subject::Coverage(&coverage), Format::Text, true);
    assert_eq!(full.matches("Orders.java:44").count(), 50);
}

#[test]
fn a_long_folder_is_left_out_unless_asked_for_in_full() {
    let folder =
        "orders/src/main/java/com/example/shop/orders/adapters/inbound/rest/controllers/v1/";
    let mut coverage = shop();
    coverage.endpoints[2].endpoint.file = Some(format!("{folder}Orders.java"));
    assert!(show(&coverage, Format::Text).contains("DELETE /orders/{id}  Orders.java:44\n"));
    let full = render(Subject::Coverage(&coverage), Format::Text, true);
    assert!(full.contains(&format!("{folder}Orders.java:44")));
}

#[test]
fn names_stay_text() {
    let name = "a\"];\\N&lt;\x1b[2J\n\u{202e}";
    let json =
        include_str!("shop.json").replace("\"orders\"", &serde_json::to_string(name).unwrap());
    let coverage = serde_json::from_str(&json).unwrap();
    let (text, dot) = (show(&coverage, Format::Text), show(&coverage, Format::Dot));
    assert!(text.contains(r#"a"];\N&lt;\u{1b}[2J\n\u{202e}"#) && !text.contains('\u{202e}'));
    assert!(dot.contains(r#""edge" -> "a\"];\\N&amp;lt;\\u{1b}[2J\\n\\u{202e}" ["#), "{dot}");
}

#[test]
fn json_reads_back_and_keeps_numbers_on_one_line() {
    let json = show(&shop(), Format::Json);
    assert_eq!(serde_json::from_str::<Coverage>(&json).unwrap(), shop());
    assert!(json.contains("\n      \"tests\": [3,4]\n    },\n    {\n"), "{json}");
    assert!(json.contains("\n  \"calls\": [],\n") && json.ends_with("\n}\n"));
}

#[test]
fn the_graph_draws_each_kind_of_node_apart() {
    let dot = show(&shop(), Format::Dot);
    for (start, mark) in [
        (r#""edge" ["#, "shape=hexagon"),
        (r#""mail" ["#, "dashed"),
        (r#""tax" ["#, "not in the inventory"),
        (r#""orders" ["#, "66.7% (2/3)"),
        (r#""edge" -> "orders""#, "3 (1 failed)"),
        ("<tr><td", "warning[unknown-service]"),
    ] {
        assert!(
            dot.lines().any(|line| line.trim().starts_with(start) && line.contains(mark)),
            "{mark}"
        );
    }
}

#[test]
fn a_badge_is_complete_only_at_exactly_100() {
    let badge = |covered, total| {
        show(&Coverage { suite: Ratio { covered, total }, ..Coverage::default() }, Format::Badge)
    };
    let (all, nearly) = (badge(9999, 9999), badge(9998, 9999));
    assert!(all.contains(">100.0%<") && all.contains("#0b62a4"));
    assert!(nearly.contains(">99.9%<") && !nearly.contains("#0b62a4"));
    assert!(badge(0, 0).contains(">n/a<"));
}

#[test]
fn formats_do_what_they_declare() {
    for &format in Format::ALL {
        assert_eq!(Format::from_name(format.name()), Some(format));
        let subject = Subject::Inventory(&Inventory::default());
        let drawn = if format.is_per_service() {
            viz::render_each(subject, format).map(drop)
        } else {
            viz::render(subject, format, &Options::default(), &mut Vec::new())
        };
        assert_eq!(drawn.is_ok(), format.draws(Kind::Inventory));
    }
    assert_eq!(["GV", "svg"].map(Format::from_extension), [Some(Format::Dot), Some(Format::Svg)]);
}

#[test]
fn a_name_in_a_finding_stays_on_its_line() {
    let shown =
        |message: &str| unstyled(&viz::finding(Level::Notice, model::Slug::NoHits, message, None));
    assert_eq!(shown("`a\nb` is odd\n  here"), "notice[no-hits]: `a\\nb` is odd\n  here");
    assert_eq!(shown("`a`\n::error::b` is odd"), "notice[no-hits]: `a`\\n::error::b` is odd");
    assert_eq!(shown("a lone `\n  here"), "notice[no-hits]: a lone `\n  here");
    assert_eq!(shown("a\rb\u{200f}\u{9b}"), r"notice[no-hits]: a\rb\u{200f}\u{9b}");
}

#[test]
fn a_warning_says_which_way_it_may_bend_the_figure() {
    let warning = Warning::new(model::Slug::NoHits, "what", "how").with_bias(Bias::Low);
    assert_eq!(
        unstyled(&viz::styled_finding(Level::Warning, &warning)),
        "warning[no-hits]: what\nbias: the figure may be too low\nhelp: how"
    );
}

#[test]
fn a_finding_indents_its_details_and_help() {
    let text = viz::finding(
        Level::Error,
        model::Slug::NoHits,
        "what\x07\n    where",
        Some("add\n[a]\n\nb = 1\n"),
    );
    assert_eq!(
        unstyled(&text),
        "error[no-hits]: what\\u{7}\n  where\nhelp: add\n      [a]\n\n      b = 1"
    );
}
