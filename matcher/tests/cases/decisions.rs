//! Merging and minimising, against the whole run and against brute force.

use std::time::Duration;

use insights::{Part, merge, minimize, prioritize};
use model::{Cost, Coverage, Diagnostic, Selection};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::fixture::case;

const SYSTEM: &str =
    "shop GET /0\nshop GET /1\nshop GET /2\nshop GET /3\nstock GET /4\nstock GET /5\nstock GET /6";
const TESTS: [&str; 3] = ["one 0 10", "two 10 20", "three 20 30"];

fn parts(coverages: &[&Coverage]) -> Vec<Part> {
    let part = |(at, &coverage): (usize, &&Coverage)| Part {
        name: format!("{at}.json"),
        coverage: coverage.clone(),
    };
    coverages.iter().enumerate().map(part).collect()
}

/// A request to `shop` that calls `stock`, at a time in one of the tests.
fn trace(number: usize, (outer, inner, status, at): (u8, u8, u16, u8)) -> String {
    let id = number + 1;
    format!(
        "shop GET /{outer} {status} trace={id} id=1 at={at}\nstock GET /{inner} 200 trace={id} id=2 parent=1 at={at}\n"
    )
}

/// Test `n` covers the endpoints whose bits its mask has, and takes that many seconds.
fn suite(tests: &[(u8, u8)]) -> Coverage {
    let (mut spans, mut windows) = (Vec::new(), Vec::new());
    for (number, (mask, seconds)) in tests.iter().enumerate() {
        windows.push(format!(
            "t{number} {} {}",
            number * 100,
            number * 100 + usize::from(*seconds)
        ));
        for bit in (0..7).filter(|bit| mask >> bit & 1 == 1) {
            spans.push(format!(
                "{} GET /{bit} 200 at={}",
                if bit < 4 { "shop" } else { "stock" },
                number * 100
            ));
        }
    }
    case(SYSTEM, &spans.join("\n")).tests(&windows.join("\n")).measure(1).unwrap()
}

fn ids(selection: &Selection) -> Vec<&str> {
    selection.tests.iter().map(|test| test.id.as_str()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn merging_shards_in_any_order_equals_the_whole_run(
        traces in vec(((0..5_u8, 4..8_u8, select(&[200_u16, 403, 500][..]), 0..30_u8), 0..3_usize), 1..20),
        by_test: bool,
    ) {
        let measure = |shard: Option<usize>| {
            let shard_of = |&((.., at), drawn): &((u8, u8, u16, u8), usize)| if by_test { usize::from(at / 10) } else { drawn };
            let own = traces.iter().enumerate().filter(|(_, trace)| shard.is_none_or(|shard| shard_of(trace) == shard));
            let spans: String = own.map(|(number, (spec, _))| trace(number, *spec)).collect();
            // The first shard also reports the tests of the shards that had no traffic.
            let idle = |test: usize| traces.iter().all(|trace| shard_of(trace) != test);
            let first = traces.iter().map(shard_of).min();
            let listed = (0..3).filter(|&test| !by_test || shard.is_none_or(|shard| shard == test || Some(shard) == first && idle(test)));
            case(SYSTEM, &spans).tests(&listed.map(|test| TESTS[test]).collect::<Vec<_>>().join("\n")).measure(2).ok()
        };
        let shards: Vec<_> = (0..3).filter_map(|shard| measure(Some(shard))).collect();
        let mut shards: Vec<_> = shards.iter().collect();
        let merged = merge(parts(&shards), false).unwrap();
        shards.reverse();
        prop_assert_eq!(&merge(parts(&shards), false).unwrap(), &merged);
        prop_assert_eq!(merged.runs.len(), shards.len());
        prop_assert_eq!(Coverage { runs: Vec::new(), ..merged }, Coverage { runs: Vec::new(), ..measure(None).unwrap() });
    }

    #[test]
    fn the_chosen_set_keeps_coverage_and_equals_brute_force(tests in vec((1..128_u8, 1..20_u8), 1..9), by_time: bool) {
        let cost = |&(_, seconds): &(u8, u8)| if by_time { u64::from(seconds) * 1000 } else { 1 };
        let reach = |some: &[(u8, u8)]| some.iter().fold(0, |all, (mask, _)| all | mask);
        let subsets = (0..1 << tests.len()).map(|bits: u32| {
            tests.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1).map(|(_, &test)| test).collect::<Vec<_>>()
        });
        let best = subsets.filter(|some| reach(some) == reach(&tests)).map(|some| some.iter().map(cost).sum()).min();
        let by = if by_time { Cost::Time } else { Cost::Count };
        for patience in [Duration::from_secs(60), Duration::ZERO] {
            let selection = minimize(&suite(&tests), by, patience).unwrap();
            let chosen: Vec<_> = ids(&selection).iter().map(|id| tests[id[1..].parse::<usize>().unwrap()]).collect();
            prop_assert_eq!(reach(&chosen), reach(&tests));
            prop_assert_eq!(selection.cost, chosen.iter().map(cost).sum::<u64>());
            prop_assert!(selection.lower_bound <= best);
            if !patience.is_zero() {
                prop_assert_eq!((Some(selection.cost), selection.lower_bound), (best, best));
            }
        }
    }
}

#[test]
fn the_solver_beats_the_greedy_choice() {
    // The largest test is the bait: with it, two more are needed, and none of the three is spare.
    let coverage = suite(&[
        (0b001_1110, 1),
        (0b010_0001, 1),
        (0b100_0000, 1),
        (0b010_0111, 1),
        (0b101_1000, 1),
    ]);
    assert_eq!(
        ids(&minimize(&coverage, Cost::Count, Duration::from_secs(60)).unwrap()),
        ["t3", "t4"]
    );
}

#[test]
fn an_order_has_every_test_and_the_best_value_first() {
    let coverage = suite(&[(0b0001, 1), (0b1111, 8), (0b0110, 1)]);
    assert_eq!(ids(&prioritize(&coverage, Cost::Count).unwrap()), ["t1", "t0", "t2"]);
    assert_eq!(ids(&prioritize(&coverage, Cost::Time).unwrap()), ["t2", "t0", "t1"]);
}

#[test]
fn tests_that_share_the_only_request_to_an_endpoint_are_all_kept() {
    let spans = "shop GET /0 200 at=7\nshop GET /1 200 at=1\nshop GET /1 200 at=21";
    let coverage = case(SYSTEM, spans).tests("a 0 10\nb 5 15\nc 20 30").measure(1).unwrap();
    let selection = minimize(&coverage, Cost::Count, Duration::ZERO).unwrap();
    assert_eq!(
        (ids(&selection), selection.warnings[0].code.as_str()),
        (vec!["a", "b"], "uncertain-tests")
    );
}

#[test]
fn a_run_counts_once_and_a_partial_overlap_is_refused() {
    let [a, b, c] = [0, 1, 2]
        .map(|path| case(SYSTEM, &format!("shop GET /{path} 200 at={path}")).measure(1).unwrap());
    let (ab, bc) =
        (merge(parts(&[&a, &b]), false).unwrap(), merge(parts(&[&b, &c]), false).unwrap());
    assert_eq!(merge(parts(&[&a, &ab, &a, &b]), false).unwrap(), ab);
    assert_eq!(merge(parts(&[&ab, &bc]), false).unwrap_err().code(), model::Slug::OverlappingRuns);
    let abc = merge(parts(&[&ab, &c]), false).unwrap();
    assert_eq!(merge(parts(&[&ab, &bc, &abc]), false).unwrap().spans.hits, 3);
}

#[test]
fn suites_keep_their_labels_and_their_tests() {
    let labelled = |label: &str, spans| {
        case(SYSTEM, spans)
            .tests("login 0 10")
            .with(|case| case.scope.suite = Some(label.into()))
            .measure(1)
            .unwrap()
    };
    let (ui, api) =
        (labelled("ui", "shop GET /0 200\nshop GET /1 200"), labelled("api", "shop GET /1 200"));
    let merged = merge(parts(&[&ui, &api]), false).unwrap();
    let suites: Vec<_> = merged
        .suites
        .iter()
        .map(|suite| (suite.label.as_str(), suite.ratio.covered, suite.only))
        .collect();
    assert_eq!(suites, [("api", 1, 0), ("ui", 2, 1)]);
    assert_eq!(
        merged.tests.iter().map(model::TestCoverage::full_name).collect::<Vec<_>>(),
        ["login (api)", "login (ui)"]
    );
    assert_eq!(merged.endpoints[0].traffic.tests, [1]);
}
