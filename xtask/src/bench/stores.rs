//! The part `stores`: a report from two nodes and four shards, beside a plain scroll.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use jiff::SignedDuration;
use serde_json::json;

use super::Options;
use crate::in_repository;
use crate::scratch::Scratch;
use crate::servers::{Document, Node};
use crate::spancov::{Report, Spancov};
use crate::traffic::{self, zipkin};

const INDEX: &str = "zipkin-span-2026-05-11";
const ROUNDS: usize = 3;

pub(super) fn run(spancov: &Spancov, scratch: &Scratch, options: &Options) -> Result<()> {
    let [first, second] = Node::opensearch_pair(scratch)?;
    let file = scratch.path("spans.jsonl").display().to_string();
    let spans = fill(&first, &file, options.store_spans)?;
    let sources = in_repository(traffic::SOURCES).display().to_string();
    let tests = scratch.write("tests.csv", &traffic::tests_csv(SignedDuration::ZERO))?;
    let url = first.http.url();
    let [of_file, of_store] =
        [&file, &url].map(|traces| ["--source", &sources, "--tests", &tests, "--traces", traces]);
    let expected = spancov.report(&of_file)?;
    ensure!(expected.0["spans"]["read"] == spans, "the file's {spans} spans were not all read");

    // The best of several rounds in turn, so that neither pays for warming the server up.
    let (mut plain, mut report) = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        plain_scroll(&first, spans)?;
        plain = plain.min(start.elapsed().as_secs_f64());
        let start = Instant::now();
        let answer = spancov.report(&of_store)?;
        report = report.min(start.elapsed().as_secs_f64());
        answer.equals(&expected, &[])?;
    }
    let ratio = report / plain;
    println!("  {spans} spans: report {report:.2} s, plain scroll {plain:.2} s, ratio {ratio:.2}");

    let replicate = json!({"number_of_replicas": 1}).to_string();
    first.http.send("PUT", &format!("/{INDEX}/_settings"), &replicate)?;
    first.http.get("/_cluster/health?wait_for_status=green&timeout=110s")?;
    let kill = |_| {
        drop(second);
        Ok(())
    };
    let output = spancov.disturb(&of_store, || Ok(first.open_scrolls()? > 0), kill)?;
    let message = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(0) => {
            let answer = Report(serde_json::from_slice(&output.stdout)?);
            // What is read twice shows in the span counts, and in no figure.
            answer.has_figures(&expected.figures().into_iter().collect::<Vec<_>>().join("\n"))?;
            println!(
                "  with a node killed: the same figures, from {} spans",
                answer.0["spans"]["read"]
            );
        }
        Some(2) if output.stdout.is_empty() => print!("  with a node killed: {message}"),
        _ => bail!("with a node killed, it ended with {}: {message}", output.status),
    }
    Ok(())
}

/// Writes copies of the traffic to the store and to `file`, and says how many spans that made.
fn fill(store: &Node, file: &str, at_least: usize) -> Result<usize> {
    let time = json!({"timestamp_millis": {"type": "date", "format": "epoch_millis"}});
    let index = json!({
        "settings": {"number_of_shards": 4, "number_of_replicas": 0},
        "mappings": {"dynamic": false, "properties": time},
    });
    store.http.send("PUT", &format!("/{INDEX}"), &index.to_string())?;
    let (mut lines, mut written) = (BufWriter::new(File::create(file)?), 0);
    let mut traces = traffic::during_suite();
    while written < at_least {
        for trace in &mut traces {
            trace.id.replace_range(..8, &format!("{:08x}", written + 1));
        }
        let mut documents = Vec::new();
        for mut source in zipkin::spans(&traces) {
            source["timestamp_millis"] =
                (source["timestamp"].as_i64().context("no time")? / 1000).into();
            writeln!(lines, "{source}")?;
            documents.push(Document { index: INDEX.to_owned(), id: written.to_string(), source });
            written += 1;
        }
        store.load(&documents)?;
    }
    lines.flush()?;
    Ok(written)
}

/// Fetches every page, and looks at nothing but the scroll's id.
fn plain_scroll(store: &Node, documents: usize) -> Result<()> {
    const PAGE: usize = 5000;
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let mut path = format!("/{INDEX}/_search?scroll=2m");
    let mut request = json!({"size": PAGE, "sort": ["_doc"]});
    for _ in 0..documents.div_ceil(PAGE) {
        let post = agent.post(store.http.url() + &path).content_type("application/json");
        let page = post.send(request.to_string())?.body_mut().read_to_string()?;
        let id = page.strip_prefix("{\"_scroll_id\":\"").and_then(|rest| rest.split('"').next());
        request = json!({"scroll": "2m", "scroll_id": id.context("a page has no scroll id")?});
        "/_search/scroll".clone_into(&mut path);
    }
    store
        .http
        .send("DELETE", &path, &json!({"scroll_id": request["scroll_id"]}).to_string())
        .map(drop)
}
