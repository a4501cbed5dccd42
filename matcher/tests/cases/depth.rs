//! Responses, parameters, failures, versions and the reference.

use insights::{Part, merge};
use matcher::add_reference;
use model::{Coverage, Metric, Seen};

use crate::fixture::case;

const SYSTEM: &str = "shop GET /a status=200 status=404 ?page ?ids\nshop POST /b status=201 ?note\nstock GET /c status=200\nstock GET /d";

fn measure(spans: &str) -> Coverage {
    case(SYSTEM, spans).measure(2).unwrap()
}

fn figure(coverage: &Coverage, metric: &str) -> String {
    let metric = Metric::named(metric).unwrap();
    let known = (metric.of)(coverage).map_or("unknown".into(), |ratio| ratio.to_string());
    format!("{known} +{}", (metric.unknown)(coverage))
}

fn part(name: &str, coverage: Coverage) -> Part {
    Part { name: name.into(), coverage }
}

#[test]
fn declared_statuses_and_parameters_are_seen_missed_or_unknown() {
    let coverage = measure(
        "shop GET /a 200 query=ids%5B%5D=1&other\nshop GET /a 500 query=\nshop POST /b - query=",
    );
    assert_eq!(figure(&coverage, "services"), "1/2 +0");
    // 200 was seen; 404 and stock's 200 were not; the POST has no status.
    assert_eq!(figure(&coverage, "statuses"), "1/3 +1");
    // `ids` was used and `page` was not; `note` may have come in a form.
    assert_eq!(figure(&coverage, "parameters"), "1/2 +1");
    assert_eq!(coverage.endpoints[0].status_classes, ["2xx", "5xx"]);
    assert_eq!(coverage.endpoints[0].query_parameters["page"], Seen::No);
}

#[test]
fn traces_without_the_evidence_give_unknown_and_not_zero() {
    let coverage = measure("shop GET /a - trace=1 id=1\nstock GET /d - trace=1 id=2 parent=1");
    assert_eq!(figure(&coverage, "statuses"), "unknown +2");
    assert_eq!(figure(&coverage, "parameters"), "unknown +2");
    assert_eq!(figure(&coverage, "failures"), "unknown +1");
}

#[test]
fn an_edge_fails_also_when_only_its_caller_says_so() {
    let call = |status| {
        let spans = format!(
            "shop GET /c {status} trace=1 id=1 kind=client\nstock GET /c 200 trace=1 id=2 parent=1"
        );
        measure(&spans).edges[0].failure_seen
    };
    assert_eq!([call(200), call(504)], [Seen::No, Seen::Yes]);
}

#[test]
fn an_upgrade_shows_the_pairs_that_never_met_and_what_was_not_checked_again() {
    let phase = |label: &str, spans| {
        part(
            label,
            case(SYSTEM, spans)
                .with(|case| case.scope.suite = Some(label.into()))
                .measure(1)
                .unwrap(),
        )
    };
    let before = "shop GET /a 200 trace=1 id=1 version=1\nstock GET /c 200 trace=1 id=2 parent=1 version=1\nstock GET /d 200 version=1";
    let during =
        "shop GET /a 200 trace=2 id=1 version=1\nstock GET /c 200 trace=2 id=2 parent=1 version=2";
    let after =
        "shop GET /a 200 trace=3 id=1 version=2\nstock GET /c 200 trace=3 id=2 parent=1 version=2";
    let whole = merge(
        vec![phase("before", before), phase("during", during), phase("ui-after", after)],
        false,
    )
    .unwrap();

    let pairs: Vec<_> = whole.edges[0]
        .versions
        .iter()
        .map(|pair| format!("{}>{} {}", pair.from, pair.to, pair.hits))
        .collect();
    assert_eq!(pairs, ["1>1 1", "1>2 1", "2>1 0", "2>2 1"]);
    let stock: Vec<_> = whole.services[1]
        .versions
        .iter()
        .map(|version| format!("{} {}", version.version, version.ratio))
        .collect();
    assert_eq!(stock, ["1 2/2", "2 1/2"]);
    assert_eq!([figure(&whole, "version-pairs"), figure(&whole, "upgrade")], ["3/4 +0", "2/3 +0"]);
    assert_eq!(whole.depth.unchecked_after_upgrade[0].address.path(), "/d");
}

#[test]
fn a_reference_bounds_and_weighs_the_suite_whatever_tags_it_has() {
    let run =
        |spans| case(SYSTEM, spans).with(|case| case.scope.anonymous = true).measure(1).unwrap();
    let mut coverage = measure("shop GET /a 200\nshop POST /b 201");
    add_reference(&mut coverage, "first", &run("shop GET /a 200 test=t\nstock GET /c 200"));
    add_reference(
        &mut coverage,
        "second",
        &run("stock GET /c 200\nstock GET /d 200\nstock GET /d 200\nstock GET /d 200"),
    );

    assert_eq!(
        [figure(&coverage, "reference"), figure(&coverage, "traffic")],
        ["1/3 +0", "1/6 +0"]
    );
    let reference = coverage.reference.clone().unwrap();
    assert_eq!(
        reference
            .gaps
            .iter()
            .map(|gap| (gap.endpoint.address.path(), gap.hits))
            .collect::<Vec<_>>(),
        [("/d", 3), ("/c", 2)]
    );
    assert_eq!(
        reference.runs.iter().map(|run| (run.reached, run.so_far)).collect::<Vec<_>>(),
        [(2, 2), (2, 3)]
    );

    let whole =
        merge(vec![part("a", coverage), part("b", measure("stock GET /d 200"))], false).unwrap();
    assert_eq!(figure(&whole, "traffic"), "4/6 +0");
}
