//! What holds for any spans, sound or not.

use model::Coverage;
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
            "test=two run=ours",
            "run=2",
            "route=/a/{n}",
            "rpc=a.B/C",
            "kind=client rpc=a.B/C",
            "kind=producer topic=t",
            "kind=consumer topic=t",
            "kind=consumer topic=t step=receive count=2",
            "kind=consumer topic=t links=1:1,2:2",
            "kind=internal field=f",
            "kind=internal operation=Query fields=f,g",
        ][..],
    );
    (request, place, more).prop_map(|((service, method, target, status), (trace, id, parent, at), more)| {
        format!("{service} {method} {target} {status} trace={trace} id={id} parent={parent} at={at} {more}")
    })
}

/// Random spans may hold no request of a test, which is an error. So one such request is added.
fn measure(spans: &[String], workers: usize) -> Coverage {
    let system =
        "shop GET /a handler=C.m\nshop PUT /a\nshop GET /a/{n} n:int\nstock GET /a\nmail GET /a
                  stock GRPC a.B/C\nshop KAFKA t\nshop GRAPHQL Query.f";
    let spans =
        format!("shop PUT /a 200 trace=9 id=1 at=1 test=one run=ours\n{}", spans.join("\n"));
    let case = case(system, &spans)
        .tests("one 0 10\ntwo 5 20")
        .service("mail", |mail| mail.traced = false)
        .with(|case| case.scope.run = Some("ours"));
    case.measure(workers).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_span_is_accounted_for(spans in vec(span(), 1..30)) {
        let account = measure(&spans, 2).spans;
        prop_assert_eq!(account.read, spans.len() as u64 + 1);
        prop_assert_eq!(account.read, account.hits + account.set_aside.values().sum::<u64>());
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
        let endpoints = |spans: &[String]| measure(spans, 2).endpoints;
        prop_assert_eq!(endpoints(&spans), endpoints(&[&spans[..], &spans[..]].concat()));
    }
}
