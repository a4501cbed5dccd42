use std::io::{self, Read};

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::framing::{BATCH, Batch, Fault, Page, Receiver, frame};

#[derive(Default)]
struct Collected {
    records: Vec<Value>,
    batches: usize,
    pages: Vec<Value>,
}

impl Receiver for Collected {
    fn batch(&mut self, batch: Batch) -> bool {
        self.batches += 1;
        self.records.extend(
            batch.records().map(|(_, record)| serde_json::from_slice::<Value>(record).unwrap()),
        );
        true
    }

    fn page(&mut self, page: Page) {
        self.pages.push(serde_json::from_slice(&page.rest).unwrap());
    }
}

/// Gives a few bytes at a time, so that every token meets the end of a buffer.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_shape_gives_the_same_records(
        texts in prop::collection::vec(r#"[\\"{}\[\],: aaaaé\n]{0,80}"#, 0..5),
        step in 1..200_usize,
    ) {
        let records: Vec<_> = texts.iter().map(|text| json!({ text: [text, { "data": [1] }], "n": 1 })).collect();
        let reply = json!({ "a": 1, "hits": { "hits": records, "total": 2 }, "z": null });
        for text in [
            records.iter().map(Value::to_string).collect::<Vec<_>>().join("\r\n"),
            records.iter().map(Value::to_string).collect(),
            format!("\u{feff}{:#}", json!([records])),
            json!({ "data": records }).to_string(),
            format!("{reply:#}"),
        ] {
            let mut collected = Collected::default();
            frame(Trickle(text.as_bytes(), step), &mut collected).unwrap();
            prop_assert_eq!(&collected.records, &records);
        }
    }
}

#[test]
fn one_large_document_comes_in_batches_and_keeps_its_envelope() {
    let text = json!({ "data": vec!["x".repeat(BATCH / 2); 5], "errors": [1] }).to_string();
    let mut collected = Collected::default();
    frame(text.as_bytes(), &mut collected).unwrap();
    assert_eq!((collected.records.len(), collected.batches), (5, 3));
    assert_eq!(collected.pages, [json!({ "data": [], "errors": [1] })]);
}

#[test]
fn a_document_cut_anywhere_is_cut_off() {
    let text = r#"{"took": 12, "hits": {"hits": [{"a": "}\""}, {"b": []}]}, "timed_out": false}"#;
    for end in 1..text.len() {
        let result = frame(&text.as_bytes()[..end], &mut Collected::default());
        assert!(matches!(result, Err(Fault::CutOff { torn_line: false, .. })), "{end}: {result:?}");
    }
}

#[test]
fn the_spans_of_one_process_are_cut_into_records_that_repeat_its_resource() {
    let spans: Vec<_> = (0..5).map(|n| json!({ "n": n, "name": "x".repeat(BATCH / 2) })).collect();
    let scope = |name, spans: &[Value]| json!({ "scope": name, "spans": spans });
    let record = |scopes: &[Value]| json!({ "resource": "r", "scopeSpans": scopes });
    let whole = record(&[scope("a", &spans[..1]), scope("b", &spans[1..])]);
    let mut collected = Collected::default();
    frame(format!("{:#}", json!({ "resourceSpans": [whole] })).as_bytes(), &mut collected).unwrap();
    let parts = [
        record(&[scope("a", &spans[..1]), scope("b", &spans[1..2])]),
        record(&[scope("b", &spans[2..4])]),
        record(&[scope("b", &spans[4..])]),
    ];
    assert!(collected.records == parts);
}
