//! The part `conformance`: through every backend, a run gives the report that its file gives.

use anyhow::Result;
use serde_json::{Value, json};

use super::recording::Recording;
use super::{prepper, streams};
use crate::e2e::step;
use crate::scratch::Scratch;
use crate::servers::{JaegerCollector, JaegerQuery, Nginx, Node, Zipkin};
use crate::spancov::Spancov;

const TOKEN: &str = "open-sesame";

pub(in crate::e2e) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let runs = step("the trace files give reports", || {
        Ok([Recording::made_up(spancov, scratch)?, Recording::of_shop(spancov)?])
    })?;
    // The runs are days apart, so one store holds them all.
    let spans: Vec<_> = runs.iter().flat_map(|run| run.spans.clone()).collect();
    let check = |name: &str, options: &[&str]| {
        step(name, || runs.iter().try_for_each(|run| run.is_given_by(options)))
    };
    let store = step("OpenSearch starts", || Node::opensearch(scratch))?;
    let url = store.http.url();

    let jaeger = step("Jaeger takes the spans", || start_jaeger(scratch, &store, &spans))?;
    check("Jaeger's rollover indices", &["--traces", &url])?;
    check("Jaeger's query API v1", &["--traces", &jaeger.http.url()])?;
    // Without the first API, and with a cap on replies of which it says nothing.
    let rules = format!(
        "if ($http_authorization != 'Bearer {TOKEN}') {{ return 401; }}
         if ($args ~ '^(.*)num_traces=\\d+$') {{ set $args $1num_traces=100; }}
         location /behind/api/services {{ return 404; }}"
    );
    let proxy = Nginx::start(scratch, jaeger.http, &rules)?;
    let login = scratch.write("login.toml", &format!("token = '{TOKEN}'"))?;
    let behind =
        ["--traces", &proxy.url, "--store-ca", &proxy.authority, "--store-credentials", &login];
    check("Jaeger's query API v3, behind a proxy with TLS, a token and a silent cap", &behind)?;
    step("doctor names the API", || runs[0].is_described(&behind, &["Jaeger at", "query API v3"]))?;
    let rules = format!(
        "ssl_verify_client on; ssl_client_certificate ca.pem;
         if ($http_x_proxy_key != '{TOKEN}') {{ return 403; }}"
    );
    let guard = Nginx::start(scratch, store.http, &rules)?;
    let [cert, key] = &guard.client;
    let login = format!("cert = '{cert}'\nkey = '{key}'\n[headers]\nX-Proxy-Key = '{TOKEN}'");
    let login = scratch.write("client.toml", &login)?;
    let guarded =
        ["--traces", &guard.url, "--store-ca", &guard.authority, "--store-credentials", &login];
    check("OpenSearch behind a proxy that wants a client certificate and a header", &guarded)?;
    step("without the certificate, access is denied", || {
        spancov.refuses(&runs[0].with(&guarded[..4]), "store-denied", &["SPANCOV_STORE_CERT"])
    })?;
    drop((proxy, guard, jaeger));

    let zipkin = step("Zipkin takes the spans", || Zipkin::holding(scratch, &store, &spans))?;
    check("Zipkin's API", &["--traces", &zipkin.http.url()])?;
    drop(zipkin);
    check("Zipkin's indices", &["--traces", &url, "--index-prefix", "zipkin"])?;

    prepper::write(&store, &spans)?;
    check("Data Prepper's indices", &["--traces", &url, "--index-prefix", "otel"])?;

    streams::write_elastic(&store, "elastic", &spans)?;
    check("Elastic's two data streams", &["--traces", &url, "--index-prefix", "elastic"])?;
    streams::write_simple_schema(&store, "simple", &spans)?;
    check("the Simple Schema's index", &["--traces", &url, "--index-prefix", "simple"])?;

    copy_to_data_stream(&store)?;
    check("Jaeger's data stream", &["--traces", &url, "--index-prefix", "stream"])
}

/// With rollover aliases, Jaeger's queries do not depend on today's date.
fn start_jaeger(scratch: &Scratch, store: &Node, spans: &[Value]) -> Result<JaegerQuery> {
    let flags = ["--es.use-aliases=true"];
    let collector = JaegerCollector::start(scratch, store, &flags)?;
    for table in ["jaeger-span", "jaeger-service"] {
        let aliases =
            json!({"aliases": {format!("{table}-read"): {}, format!("{table}-write"): {}}});
        store.http.send("PUT", &format!("/{table}-000001"), &aliases.to_string())?;
    }
    collector.send(spans)?;
    store.count("jaeger-service-*")?;
    JaegerQuery::start(scratch, store, &flags)
}

/// Jaeger 2 writes the same documents to its data stream, each with a `@timestamp`.
fn copy_to_data_stream(store: &Node) -> Result<()> {
    const STREAM: &str = "stream.jaeger.spans";
    let time = json!({"startTime": {"type": "long"}, "@timestamp": {"type": "date"}});
    let template = json!({
        "index_patterns": [STREAM],
        "data_stream": {},
        "template": {"mappings": {"dynamic": false, "properties": time}},
    });
    store.http.send("PUT", "/_index_template/stream", &template.to_string())?;
    let found =
        store.http.get("/jaeger-span-read/_search?size=10000&filter_path=hits.hits._source")?;
    let mut lines = Vec::new();
    for hit in found["hits"]["hits"].as_array().into_iter().flatten() {
        let mut source = hit["_source"].clone();
        source["@timestamp"] = source["startTimeMillis"].clone();
        lines.push(format!("{{\"create\":{{}}}}\n{source}\n"));
    }
    store
        .http
        .send("POST", &format!("/{STREAM}/_bulk?refresh&filter_path=errors"), &lines.concat())
        .map(drop)
}
