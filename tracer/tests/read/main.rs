//! Sources in, spans or a message out.

mod access_log;
mod elastic;
mod files;
mod limits;
mod links;
mod otlp;
mod skywalking;
mod store;
mod table;
mod zipkin;

use std::time::Duration;

use model::{Diagnostic, Reason, Span, SpanId, SpanSink};
use serde_json::{Value, json};
use tracer::{ReadOptions, Source};

#[derive(Default)]
struct Lines(Vec<(SpanId, Option<SpanId>, String)>);

impl SpanSink for Lines {
    fn span(&mut self, span: &Span<'_>) {
        let http = span.http().copied().unwrap_or_default();
        let words = [Some(span.service), http.method, http.route, http.target, span.caller];
        let words: Vec<_> = words.into_iter().flatten().collect();
        self.0.push((span.id, span.parent, format!("{:?} {}", span.kind, words.join(" "))));
    }

    fn tally(&mut self, request: &Span<'_>, period: Duration) {
        self.span(request);
        let (.., line) = self.0.last_mut().unwrap();
        *line = format!("{line} at {} for {period:?}", request.start.unwrap());
    }

    fn set_aside(&mut self, reason: Reason) {
        self.0.push((SpanId(0), None, reason.slug().to_owned()));
    }
}

/// A sorted line for each span, with its parent's, and then each finding's slug; or the error.
fn outcome(source: Source, options: &ReadOptions) -> Vec<String> {
    let mut sinks = [Lines::default(), Lines::default()];
    let reading = match tracer::read(&[source], options, &mut sinks, &|_| {}) {
        Ok(reading) => reading,
        Err(error) => return vec![format!("{}: {error}", error.code())],
    };
    let spans: Vec<_> = sinks.into_iter().flat_map(|sink| sink.0).collect();
    let with_parent = |(_, parent, line): &(_, _, String)| {
        let parent = spans.iter().find(|(id, ..)| Some(*id) == *parent);
        parent.map_or(line.clone(), |(.., parent)| format!("{line} < {parent}"))
    };
    let mut lines: Vec<_> = spans.iter().map(with_parent).collect();
    lines.sort();
    lines.extend(reading.warnings.into_iter().chain(reading.notices).map(|finding| finding.code));
    lines
}

fn read_folder(files: &[(&str, &[u8])], options: &ReadOptions) -> Vec<String> {
    let mut folder = tempfile::tempdir().unwrap();
    // They seed the fuzzers.
    folder.disable_cleanup(std::env::var_os("SPANCOV_KEEP_FIXTURES").is_some());
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    let lines = outcome(Source::Path(folder.path().to_owned()), options);
    lines.iter().map(|line| line.replace(&prefix, "")).collect()
}

fn read_text(text: &str) -> Vec<String> {
    read_folder(&[("t.json", text.as_bytes())], &ReadOptions::default())
}

/// A stored Jaeger span that reads as `Server orders GET /ID`.
fn stored_span(id: u32) -> Value {
    json!({
        "traceID": "a", "spanID": id.to_string(), "operationName": "GET", "startTime": 1,
        "tags": [{ "key": "http.target", "value": format!("/{id}") }],
        "tag": { "span@kind": "server" }, "process": { "serviceName": "orders" },
    })
}

fn reply(documents: &[Value], total: usize) -> Value {
    let hits: Vec<_> =
        documents.iter().map(|document| json!({ "_index": "i", "_source": document })).collect();
    json!({ "_scroll_id": "s", "hits": { "total": { "value": total, "relation": "eq" }, "hits": hits } })
}
