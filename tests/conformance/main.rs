//! One run, written in every file format, must give the same spans and the same coverage.
//!
//! Each format meets every case. `cargo xtask e2e conformance` takes the shop's run on through
//! real stores.

mod access_logs;
mod run;
mod stores;
mod writers;

use std::{io::Write, path::Path, process::Command, sync::LazyLock, time::Duration};

use flate2::{Compression, write::GzEncoder};
use model::{Diagnostic, Reason, Span, SpanId, SpanSink};
use run::{EXPECTED, Recorded};
use serde_json::Value;
use tracer::{ReadOptions, Source};

macro_rules! conformance {
    ($module:ident: $($format:ident),* $(,)?) => {$(
        mod $format {
            #[test]
            fn gives_the_coverage_of_the_shop() {
                super::gives_the_coverage_of_the_shop(stringify!($format), super::$module::$format);
            }

            #[test]
            fn gives_the_run_in_any_packing() {
                super::gives_the_run_in_any_packing(super::$module::$format);
            }

            #[test]
            fn is_never_silently_cut_short() {
                super::is_never_silently_cut_short(super::$module::$format);
            }
        }
    )*};
}

conformance!(
    writers:
    otlp_json_lines,
    otlp_in_a_log,
    otlp_protobuf,
    otlp_exported_protobuf,
    otlp_exported_zstd_json,
    jaeger_export,
    jaeger_search_reply,
    zipkin_v2,
    zipkin_v1,
    zipkin_hit_lines,
    data_prepper_bulk,
    data_prepper_otel,
    skywalking_segments,
    skywalking_stored,
    skywalking_graphql,
    csv,
);

conformance!(
    stores:
    elastic_apm,
    elastic_otel,
    simple_schema,
    clickhouse_csv_with_names,
    clickhouse_tab_separated,
    clickhouse_json_each_row,
);

type Writer = fn(&[Recorded]) -> Vec<u8>;

fn gives_the_coverage_of_the_shop(format: &str, write: Writer) {
    static RECORDED: LazyLock<Value> =
        LazyLock::new(|| coverage_of_shop(&run::in_shop("recording/traces.jsonl")));
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&write(&run::shop())).unwrap();
    let coverage = coverage_of_shop(file.path());
    for (field, expected) in RECORDED.as_object().unwrap() {
        // SkyWalking keeps whole milliseconds, and numbers its spans anew.
        let is_its_own = format.starts_with("skywalking") && ["period", "runs"].contains(&&**field);
        if !is_its_own && field != "notices" {
            assert_eq!(&coverage[field], expected, "in `{field}`");
        }
    }
}

fn coverage_of_shop(traces: &Path) -> Value {
    let traces = traces.to_str().unwrap();
    report_on_shop(&["--strict", "--tagged-only", "--tests", "tests.jsonl", "--traces", traces])
}

fn report_on_shop(arguments: &[&str]) -> Value {
    let output = Command::new(env!("CARGO_BIN_EXE_spancov"))
        .args(["report", "--inventory", "inventory.json", "-o", "json"])
        .args(arguments)
        .current_dir(run::in_shop("recording"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn gives_the_run_in_any_packing(write: Writer) {
    let plain = write(&run::small());
    let (front, back) = plain.split_at(plain.len() / 2);
    let zstd = |bytes| zstd::encode_all(bytes, 1).unwrap();
    // Appending to a packed file adds a member or a frame.
    for file in [&plain, &[gzip(front), gzip(back)].concat(), &[zstd(front), zstd(back)].concat()] {
        assert_eq!(read(file).unwrap(), EXPECTED);
    }
}

fn is_never_silently_cut_short(write: Writer) {
    is_never_read_when_cut_short(&write(&run::small()));
}

fn is_never_read_when_cut_short(plain: &[u8]) {
    let packed = gzip(plain);
    for file in [&plain[..plain.len() - 40], &packed[..packed.len() - 1]] {
        let finding = read(file).unwrap_err();
        assert!(
            ["cut-off-traces", "torn-last-line", "broken-traces"].contains(&&*finding),
            "{finding}"
        );
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A line for each span in the order of their starts, or the slug of an error or a warning.
fn read(bytes: &[u8]) -> Result<Vec<String>, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    // They seed the fuzzers.
    file.disable_cleanup(std::env::var_os("SPANCOV_KEEP_FIXTURES").is_some());
    file.write_all(bytes).unwrap();
    let options = ReadOptions { filters: vec![("env".into(), "qa".into())], ..Default::default() };
    let mut sinks = [Seen::default(), Seen::default()];
    let reading = tracer::read(&[Source::Path(file.path().into())], &options, &mut sinks, &|_| {});
    if let Some(warning) = reading.map_err(|error| error.code().to_string())?.warnings.pop() {
        return Err(warning.code);
    }
    let mut spans: Vec<_> = sinks.into_iter().flat_map(|sink| sink.0).collect();
    spans.sort();
    // Formats spell ids differently, so a parent is shown by its position.
    let position = |id| spans.iter().position(|(_, other, _)| Some(*other) == id);
    Ok(spans
        .iter()
        .map(|(line, _, parent)| format!("{line} under {:?}", position(*parent)))
        .collect())
}

#[derive(Default)]
struct Seen(Vec<(String, SpanId, Option<SpanId>)>);

impl SpanSink for Seen {
    fn span(&mut self, span: &Span<'_>) {
        let http = span.http().copied().unwrap_or_default();
        let Span { trace, service, kind, error, selected, .. } = span;
        let words =
            [http.method, http.route, http.target, span.test].map(|text| text.unwrap_or("-"));
        let (start, words, status) = (span.start.unwrap(), words.join(" "), http.status.unwrap());
        let line =
            format!("{start} {trace} {service} {kind:?} {words} {status} {error} {selected}");
        self.0.push((line, span.id, span.parent));
    }

    fn tally(&mut self, _: &Span<'_>, _: Duration) {
        unreachable!("the run has no counts");
    }

    fn set_aside(&mut self, _: Reason) {
        unreachable!("the run has no summaries");
    }
}
