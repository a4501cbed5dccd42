//! Elasticsearch and OpenSearch.

use tracer::StoreOptions;

use super::*;

/// A cluster below `/es` with two spans, a page each. `second_page` answers each continuation.
fn cluster(
    version: &'static str,
    indices: &'static [&str],
    mut second_page: impl FnMut() -> String + Send + 'static,
) -> Server {
    Server::start(move |Request { method, path, query, .. }| match (&**method, &**path) {
        ("GET", "/es/") => {
            respond(200, json!({ "cluster_name": "c", "version": { "number": version } }))
        }
        ("GET", "/es/_alias") => {
            respond(200, indices.iter().map(|index| (*index, json!({}))).collect::<Value>())
        }
        ("POST", "/es/_search/scroll") => second_page(),
        ("POST", _) if query.contains_key("scroll") => respond(200, reply(&[stored_span(1)], 2)),
        ("POST", _) => respond(200, reply(&[], 2)),
        _ => respond(404, ""),
    })
}

fn whole_page() -> String {
    respond(200, reply(&[stored_span(2)], 2))
}

fn read_cluster(server: &Server, prefixes: &[&str]) -> Vec<String> {
    let index_prefixes = prefixes.iter().map(|prefix| (*prefix).to_owned()).collect();
    let store = StoreOptions { index_prefixes, ..StoreOptions::default() };
    let lines =
        outcome(Source::Url(server.url() + "/es"), &ReadOptions { store, ..Default::default() });
    let requests = server.requests();
    let opened = requests.iter().filter(|request| request.query.contains_key("scroll")).count();
    assert_eq!(
        requests
            .iter()
            .filter(|request| request.method == "DELETE" && request.body["scroll_id"][0] == "s")
            .count(),
        opened,
        "{requests:?}"
    );
    lines
}

#[test]
fn a_scroll_is_read_to_its_total_or_refused_and_always_released() {
    let with = |key: &str, value| {
        let mut page = reply(&[stored_span(2)], 2);
        page[key] = value;
        respond(200, page)
    };
    for (second_page, expected) in [
        (whole_page(), "Server orders GET /2"),
        (respond(200, reply(&[], 2)), "it found 2 documents and sent 1"),
        (respond(200, reply(&[json!({ "startTime": 1 })], 2)), "a role may hide its fields"),
        (with("timed_out", json!(true)), "the search timed out"),
        (with("_shards", json!({ "total": 4, "successful": 3 })), "1 of 4 shards failed"),
        (respond(400, json!({ "error": { "reason": "no" } })), "status 400, \"no\""),
    ] {
        let server = cluster("8.1.0", &["jaeger-span-000001"], move || second_page.clone());
        let lines = read_cluster(&server, &[]);
        assert!(lines.last().unwrap().ends_with(expected), "{lines:?}");
    }
}

#[test]
fn a_page_that_a_retry_skips_is_read_again() {
    let mut pages = [String::new(), respond(200, reply(&[], 2)), whole_page()].into_iter();
    let server = cluster("7.17.0", &["jaeger-span-000001"], move || pages.next().unwrap());
    let mut lines = read_cluster(&server, &[]);
    lines.dedup();
    assert_eq!(lines, ["Server orders GET /1", "Server orders GET /2"]);
}

#[test]
fn of_several_prefixes_one_must_be_named() {
    let indices = &["jaeger-span-2026-03-02", "qa-jaeger-span-2026-03-02", "sw_segment-20260302"];
    let server = cluster("9.0.0", indices, whole_page);
    assert_error(&read_cluster(&server, &[]), "several-index-prefixes", "jaeger, qa, sw");
    assert_error(&read_cluster(&server, &["prod"]), "no-known-index", "qa: Jaeger's spans");
    assert_eq!(read_cluster(&server, &["QA-"]).len(), 2);
    let mut searches =
        server.requests().into_iter().filter(|request| request.path.ends_with("/_search"));
    assert!(searches.all(|search| search.path == "/es/qa-jaeger-span-2*/_search"));
}

#[test]
fn an_unknown_version_or_layout_is_refused_by_name() {
    let refusal = |version, indices| read_cluster(&cluster(version, indices, whole_page), &[]);
    assert_error(&refusal("6.8.23", &[]), "unsupported-store", "Elasticsearch 6.8.23");
    assert_error(
        &refusal("7.17.0", &["apm-7.17.0-transaction-000001"]),
        "unsupported-store",
        "Elastic APM",
    );
    assert_error(&refusal("8.1.0", &["logs-1"]), "no-known-index", "it holds logs-1");
}

#[test]
fn an_exact_count_is_whole_even_if_it_says_that_it_ended_early() {
    for (relation, expected) in [("eq", "Server orders GET /1"), ("gte", "was ended early")] {
        let server = Server::start(move |Request { path, query, body, .. }| match &**path {
            "/" => respond(
                200,
                json!({ "version": { "distribution": "opensearch", "number": "3.5.0" } }),
            ),
            "/_alias" => respond(200, json!({ "jaeger-span-000001": {} })),
            _ if body["size"] == 0 => {
                let hits = json!({ "total": { "value": 1, "relation": relation } });
                respond(200, json!({ "terminated_early": true, "hits": hits, "aggregations": {} }))
            }
            _ if query.contains_key("scroll") => respond(200, reply(&[stored_span(1)], 1)),
            _ => respond(200, reply(&[], 1)),
        });
        let lines = read_url(&server.url());
        assert!(lines[0].ends_with(expected), "{lines:?}");
    }
}

#[test]
fn the_lag_follows_the_newest_indexs_refresh_interval_or_else_its_writers_default() {
    let set = |interval| json!({ "settings": { "index": { "refresh_interval": interval } } });
    for (index, settings, seconds) in [
        (
            "jaeger-span-000002",
            json!({ "jaeger-span-000001": set("-1"), "jaeger-span-000002": set("2m") }),
            120,
        ),
        ("jaeger-span-000002", Value::Null, 1),
        ("sw_segment-20260302", Value::Null, 30),
    ] {
        let server = Server::start(move |request| match &*request.path {
            "/" => respond(200, json!({ "cluster_name": "c", "version": { "number": "8.1.0" } })),
            "/_alias" => respond(200, json!({ index: {} })),
            path if path.contains("/_settings") && !settings.is_null() => respond(200, &settings),
            _ => respond(403, ""),
        });
        let timing = tracer::store_timing(&server.url(), &ReadOptions::default()).unwrap();
        assert_eq!(timing.lag.refresh, Duration::from_secs(seconds), "{index}");
    }
}
