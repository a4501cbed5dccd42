//! What holds for any spans, sound or not.

use model::{Coverage, Diagnostic};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::fixture::case;

fn span() -> impl Strategy<Value = String> {
    let request = (
        select(&["shop", "SHOP", "stock", "mail", "stranger"][..]),
        select(&["GET", "PUT", "-"][..]),
        select(&["/a", "/a/1", "/a/x", "/none", "/login", "http://mail/a", "-"][..]),
        select(&["200", "302", "401", "404", "500", "-"][..]),
    );
    let place = (1..4, 1..7, 0..7, 0..25);
    let more = select(
        &[
            "",
            "",
            "",
            "kind=client",
            "kind=internal handler=C.m",
            "test=one",
            "test=two run=1",
            "run=2",
            "route=/a/{n}",
        ][..],
    );
    (request, place, more).prop_map(|((service, method, target, status), (trace, id, parent, at), more)| {
        format!("{service} {method} {target} {status} trace={trace} id={id} parent={parent} at={at} {more}")
    })
}

fn measure(spans: &[String], workers: usize) -> Option<Coverage> {
    let system =
        "shop GET /a handler=C.m\nshop PUT /a\nshop GET /a/{n} n:int\nstock GET /a\nmail GET /a";
    let spans = spans.join("\n");
    let case = case(system, &spans)
        .tests("one 0 10\ntwo 5 20")
        .service("mail", |mail| mail.traced = false);
    // Random spans may hold no request of a test, and that is the only failure that they can cause.
    case.measure(workers)
        .inspect_err(|error| {
            assert!(["no-requests", "no-spans-in-tests", "all-set-aside"].contains(&error.code()));
        })
        .ok()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_span_is_accounted_for(spans in vec(span(), 1..30)) {
        if let Some(Coverage { spans: account, .. }) = measure(&spans, 2) {
            prop_assert_eq!(account.read, spans.len() as u64);
            prop_assert_eq!(account.read, account.hits + account.set_aside.values().sum::<u64>());
        }
    }

    #[test]
    fn neither_order_nor_threads_matter(
        (spans, shuffled) in vec(span(), 1..30)
            .prop_flat_map(|spans| (Just(spans.clone()), Just(spans).prop_shuffle())),
    ) {
        prop_assert_eq!(measure(&spans, 1), measure(&shuffled, 3));
    }

    #[test]
    fn repeating_spans_adds_no_hit(spans in vec(span(), 1..30)) {
        let endpoints = |spans: &[String]| measure(spans, 2).map(|coverage| coverage.endpoints);
        prop_assert_eq!(endpoints(&spans), endpoints(&[&spans[..], &spans[..]].concat()));
    }
}
