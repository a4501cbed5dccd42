//! Every format for people says how its figure may be wrong. `caveats.json` has one of each doubt.

use model::{Bias, Counting, Coverage, Explanation, Topic};
use viz::{Format, Options, Subject};

fn doubtful() -> Coverage {
    serde_json::from_str(include_str!("caveats.json")).unwrap()
}

/// The same figure, with no warning and nothing unresolved.
fn sound() -> Coverage {
    Coverage { warnings: Vec::new(), unresolved: Vec::new(), ..doubtful() }
}

fn render(subject: Subject<'_>, format: Format) -> String {
    let mut out = Vec::new();
    viz::render(subject, format, &Options { full: true, ..Options::default() }, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn show(coverage: &Coverage, format: Format) -> String {
    render(Subject::Coverage(coverage), format)
}

#[track_caller]
fn assert_has_line(text: &str, parts: &[&str]) {
    let has_it = text.lines().any(|line| parts.iter().all(|part| line.contains(part)));
    assert!(has_it, "no line has {parts:?} in:\n{text}");
}

/// The formats that list endpoints in their text, with words that stand on their headline.
const LISTS: [(Format, &str); 4] = [
    (Format::Text, "Suite coverage: 50.0%"),
    (Format::Markdown, "## Endpoint coverage: 50.0%"),
    (Format::Csv, "/waiting"),
    (Format::Junit, "<testsuites"),
];

const PICTURES: [(Format, &str); 5] = [
    (Format::Html, "<title>50.0%"),
    (Format::Svg, "<text x=\"24\" y=\"40\""),
    (Format::Dot, "Endpoint coverage: 50.0%"),
    (Format::Mermaid, "title:"),
    (Format::Badge, "<title>"),
];

#[test]
fn each_headline_says_that_the_total_is_short() {
    for (format, headline) in LISTS.into_iter().chain(PICTURES) {
        let words = "may be too high: the total lacks 2 unresolved items";
        assert_has_line(&show(&doubtful(), format), &[headline, words]);
        assert!(!show(&sound(), format).contains("may be too"), "{format:?}");
    }
}

#[test]
fn each_headline_gives_the_direction_of_all_warnings_together() {
    let cases = [
        (&[Bias::Low][..], "may be too low", "50.0% or more"),
        (&[Bias::High], "may be too high", "50.0% or less"),
        (&[Bias::Low, Bias::High], "may be too high or too low", "50.0% in doubt"),
    ];
    for (biases, words, on_badge) in cases {
        let warning = |&bias| doubtful().warnings.remove(0).with_bias(bias);
        let coverage = Coverage { warnings: biases.iter().map(warning).collect(), ..sound() };
        for (format, headline) in LISTS.into_iter().chain(PICTURES) {
            assert_has_line(&show(&coverage, format), &[headline, words]);
        }
        assert_has_line(&show(&coverage, Format::Badge), &[&format!(">{on_badge}</text>")]);
    }
    assert_has_line(&show(&doubtful(), Format::Shields), &["\"50.0% or less, 2 unresolved\""]);
}

#[test]
fn a_mode_other_than_the_default_is_stated() {
    for (format, _) in LISTS.into_iter().chain(PICTURES) {
        assert!(!show(&sound(), format).contains("--count any"), "{format:?}");
        let coverage = Coverage { count: Counting::Any, ..sound() };
        assert_has_line(&show(&coverage, format), &["--count any"]);
    }
    let badge = show(&Coverage { count: Counting::Success, ..sound() }, Format::Badge);
    assert_has_line(&badge, &[">endpoint coverage (count success)</text>"]);
}

#[test]
fn each_list_says_what_is_odd_about_an_endpoint() {
    let lines: [&[&str]; 8] = [
        &["/waiting", "tracing does not record it"],
        &["/closed", "turned away (302 × 1, 401 × 2)", "anonymous"],
        &["/broken", "only errors (500 × 1)"],
        &["/guessed", "inferred from callers"],
        &["/search", "Api.byAuthor", "params=author", "did not run", "Api.java:6"],
        &["/search", "Api.asCsv", "produces=text/csv", "unknown", "Api.java:7"],
        &["/seed", "untagged"],
        &["legacy/app.py", "file = legacy/**", "being retired"],
    ];
    for (format, _) in LISTS {
        let text = show(&doubtful(), format);
        for parts in lines {
            assert_has_line(&text, parts);
        }
        assert!(!text.contains("byTitle"), "a handler that ran is no gap");
    }
    assert_has_line(&show(&doubtful(), Format::Svg), &["turned away: 1 endpoint"]);
}

#[test]
fn what_untagged_requests_would_add_stands_beside_the_figure() {
    let text = show(&doubtful(), Format::Text);
    assert_has_line(text.lines().nth_back(1).unwrap(), &["--count-untagged", "shop POST /seed"]);
    assert_has_line(&show(&doubtful(), Format::Html), &["--count-untagged", "shop POST /seed"]);
    assert_has_line(&show(&doubtful(), Format::Markdown), &["1 more endpoint", "--count-untagged"]);
}

#[test]
fn markdown_counts_the_tests_that_failed() {
    let markdown = show(&doubtful(), Format::Markdown);
    assert_has_line(&markdown, &["1 of 2 tests failed"]);
    assert_has_line(&markdown, &["| `anonymous` |", "failed"]);
}

#[test]
fn prometheus_has_a_gauge_for_each_doubt() {
    let gauges = show(&doubtful(), Format::Prometheus);
    for sample in [
        "spancov_unresolved 2",
        "spancov_failed_tests 1",
        r#"spancov_bias{direction="high"} 1"#,
        r#"spancov_bias{direction="low"} 0"#,
        r#"spancov_flagged_endpoints{flag="turned-away"} 1"#,
        r#"spancov_flagged_endpoints{flag="error-only"} 1"#,
        r#"spancov_flagged_endpoints{flag="denied-only"} 0"#,
        r#"spancov_flagged_endpoints{flag="inferred"} 1"#,
        r#"spancov_flagged_endpoints{flag="untagged-only"} 1"#,
    ] {
        assert!(gauges.lines().any(|line| line == sample), "{sample} is not in:\n{gauges}");
    }
}

#[test]
fn an_explanation_tells_who_was_turned_away_and_which_handlers_ran() {
    let coverage = doubtful();
    let explain = |topic| {
        let explanation =
            Explanation { coverage: &coverage, topic, near_misses: Vec::new(), approach: None };
        render(Subject::Explanations(&[explanation]), Format::Text)
    };
    let closed = explain(Topic::Endpoint(2));
    assert_has_line(&closed, &["/closed is not covered: every request was turned away"]);
    assert_has_line(&closed, &["Turned away", "302 × 1, 401 × 2"]);
    assert!(closed.split_once("Tests that were turned away").unwrap().1.contains("anonymous"));
    assert_has_line(&closed, &["The suite's figure may be too high"]);

    assert_has_line(&explain(Topic::Endpoint(4)), &["Api.byTitle", "params=title", "ran"]);
    assert_has_line(&explain(Topic::Service(1)), &["Api.byAuthor", "did not run"]);
    assert_has_line(&explain(Topic::Service(0)), &["Its agent reports"]);
    assert_has_line(&explain(Topic::Test(0)), &["shop GET /closed"]);
    assert_has_line(&explain(Topic::Test(1)), &["shop GET /broken", "only errors"]);
}

#[test]
fn no_name_makes_xml_ill_formed_or_reaches_the_terminal_as_a_control() {
    let odd = ['\u{ffff}', '\u{fffe}', '\u{1}', '\u{7}', '\r', '\u{85}', '\u{202e}', '\u{200f}'];
    let name = serde_json::to_string(&String::from_iter(odd)).unwrap();
    let json = ["shop", "anonymous", "Api.java", "params=author", "unresolved-mappings"]
        .iter()
        .fold(include_str!("caveats.json").to_owned(), |json, old| {
            json.replace(&format!("\"{old}\""), &name)
        });
    let coverage: Coverage = serde_json::from_str(&json).unwrap();
    let others = [Format::Svg, Format::Dot, Format::Cobertura, Format::Sonar, Format::Prometheus];
    for format in LISTS.map(|(format, _)| format).into_iter().chain(others) {
        let text = show(&coverage, format);
        assert!(text.contains(r"u{ffff}") && !text.contains(odd), "{format:?}: {text}");
    }
}
