//! Elasticsearch hides the indices of a data stream, which the servers at hand do not.

use super::*;

#[test]
fn elastics_streams_are_found_although_no_index_is_listed() {
    let server = Server::start(|Request { method, path, .. }| match (&**method, &**path) {
        ("GET", "/") => {
            respond(200, json!({ "cluster_name": "c", "version": { "number": "9.1.0" } }))
        }
        ("GET", "/_alias") => respond(200, json!({})),
        ("GET", path) if path.starts_with("/_resolve/index/") && path.contains("traces-*") => {
            let stream = |name| json!({ "name": name, "backing_indices": [format!(".ds-{name}-2026.03.02-000001")] });
            let streams = ["traces-apm-qa", "traces-apm.rum-qa"].map(stream);
            respond(200, json!({ "data_streams": streams }))
        }
        ("POST", "/traces-apm-qa/_search") => {
            respond(200, reply(&[crate::elastic::transaction(&json!({}))], 1))
        }
        _ => respond(404, ""),
    });
    assert_eq!(read_url(&server.url()), ["Server orders GET /a/7"]);
}
