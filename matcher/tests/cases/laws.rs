//! What holds for any spans, sound or not.

use std::sync::{Arc, Mutex};

use matcher::{Error, Spill};
use model::{Coverage, Slug};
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
            "label=spelled",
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

/// A disk with room for `room` bytes.
struct Disk {
    memory_limit: usize,
    room: usize,
    bytes: Mutex<Vec<u8>>,
}

impl Spill for Disk {
    fn memory_limit(&self) -> usize {
        self.memory_limit
    }

    fn append(&self, more: &[u8]) -> Result<u64, Error> {
        let mut bytes = self.bytes.lock().unwrap();
        if bytes.len() + more.len() > self.room {
            return Err(Error::new(Slug::NoRoomForSpans, "the disk is full", ""));
        }
        bytes.extend(more);
        Ok((bytes.len() - more.len()) as u64)
    }

    fn read(&self, offset: u64, into: &mut [u8]) -> Result<(), Error> {
        let stored = &self.bytes.lock().unwrap()[offset.try_into().unwrap()..];
        into.copy_from_slice(&stored[..into.len()]);
        Ok(())
    }
}

fn measure(spans: &[String], workers: usize) -> Coverage {
    measure_with(spans, workers, None).unwrap()
}

/// Random spans may hold no request of a test, which is an error. So one such request is added.
fn measure_with(
    spans: &[String],
    workers: usize,
    spill: Option<Arc<dyn Spill>>,
) -> Result<Coverage, Error> {
    let system =
        "shop GET /a handler=C.m\nshop PUT /a\nshop GET /a/{n} n:int\nstock GET /a\nmail GET /a
                  stock GRPC a.B/C\nshop KAFKA t\nshop GRAPHQL Query.f";
    let spans =
        format!("shop PUT /a 200 trace=9 id=1 at=1 test=one run=ours\n{}", spans.join("\n"));
    let case = case(system, &spans)
        .tests("one 0 10\ntwo 5 20")
        .service("mail", |mail| mail.traced = false)
        .with(|case| case.scope.run = Some("ours"))
        .with(|case| case.spill = spill);
    case.measure(workers)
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
    fn a_spilled_run_equals_one_in_memory(spans in vec(span(), 12..40), memory_limit in 0..600_usize) {
        let disk = Arc::new(Disk { memory_limit, room: usize::MAX, bytes: Mutex::default() });
        prop_assert_eq!(measure_with(&spans, 2, Some(disk.clone())).unwrap(), measure(&spans, 1));
        prop_assert!(disk.bytes.lock().unwrap().len() > 56 * spans.len());
    }

    #[test]
    fn a_full_disk_is_an_error_and_never_a_lower_figure(spans in vec(span(), 12..40), room in 0..700_usize) {
        let disk = Arc::new(Disk { memory_limit: 400, room, bytes: Mutex::default() });
        prop_assert_eq!(measure_with(&spans, 2, Some(disk)).unwrap_err().to_string(), "the disk is full");
    }

    #[test]
    fn repeating_spans_adds_no_hit(spans in vec(span(), 1..30)) {
        let endpoints = |spans: &[String]| measure(spans, 2).endpoints;
        prop_assert_eq!(endpoints(&spans), endpoints(&[&spans[..], &spans[..]].concat()));
    }
}
