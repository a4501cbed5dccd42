//! Addresses, credentials, redirects and retries.

use tracer::{Credentials, Headers, StoreOptions};

use super::*;

fn redirect(target: &str) -> String {
    format!("HTTP/1.1 302 X\r\nconnection: close\r\nlocation: {target}\r\n\r\n")
}

fn fetch_error(url: &str) -> Vec<String> {
    let error = tracer::fetch(url).unwrap_err();
    vec![format!("{}: {error}", error.code())]
}

#[test]
fn a_redirect_is_followed_within_the_host_and_never_to_another() {
    let other = Server::start(|_| respond(200, "theirs"));
    let away = other.url();
    let own = Server::start(move |request| match &*request.path {
        "/moved" => redirect("/here?group=a"),
        "/here" => respond(200, &request.headers["authorization"]),
        "/circle" => redirect("/circle"),
        "/" => redirect("/away"),
        _ => redirect(&away),
    });
    let url = format!("http://ann:s%2Fcret@{}", own.address);
    assert_eq!(tracer::fetch(&format!("{url}/moved")).unwrap(), "Basic YW5uOnMvY3JldA==");
    assert_error(&fetch_error(&format!("{url}/circle")), "store-refused", "circle");
    assert_error(&fetch_error(&url), "store-redirected", &other.address);
    assert_error(&read_url(&url), "store-redirected", &other.address);
    assert!(other.requests().is_empty());
}

#[test]
fn each_kind_of_credentials_is_sent_and_never_shown() {
    for (credentials, header) in [
        (Credentials::Basic("ann".into(), "hush".into()), "Basic YW5uOmh1c2g="),
        (Credentials::ApiKey("id:hush".into()), "ApiKey aWQ6aHVzaA=="),
        (Credentials::ApiKey("hush".into()), "ApiKey hush"),
        (Credentials::Token("hush".into()), "Bearer hush"),
    ] {
        let server = Server::start(|request| {
            respond(500, format!("bad {}", request.headers["authorization"]))
        });
        let store = StoreOptions { credentials: Some(credentials), ..StoreOptions::default() };
        let options = ReadOptions { store, ..ReadOptions::default() };
        let lines = outcome(Source::Url(server.url()), &options);
        assert_eq!(
            lines,
            [format!("store-refused: {} refused a request: status 500", server.url())]
        );
        assert_eq!(server.requests()[0].headers["authorization"], header);
        assert!(!format!("{options:?}").contains("hush"));
    }
}

#[test]
fn own_headers_and_the_tenant_are_sent_and_a_headers_value_is_never_shown() {
    let server = Server::start(|_| respond(500, "no such key as hush"));
    let headers = Headers(vec![("X-Proxy-Key".into(), "Key hush".into())]);
    let store = StoreOptions { headers, tenant: Some("qa".into()), ..StoreOptions::default() };
    let options = ReadOptions { store, ..ReadOptions::default() };
    let lines = outcome(Source::Url(server.url()), &options);
    assert!(!format!("{lines:?} {options:?}").contains("hush"), "{lines:?}");
    let sent = &server.requests()[0].headers;
    let values = ["x-proxy-key", "x-tenant", "x-scope-orgid"].map(|name| &*sent[name]);
    assert_eq!(values, ["Key hush", "qa", "qa"]);
}

#[test]
fn a_busy_server_and_a_dropped_connection_are_tried_again() {
    let cut_short = respond(200, "the whole text").replace(" text", "");
    let mut replies =
        [respond(429, ""), String::new(), cut_short, respond(200, "whole")].into_iter();
    let server = Server::start(move |_| replies.next().unwrap());
    assert_eq!(tracer::fetch(&server.url()).unwrap(), "whole");
}

#[test]
fn retries_have_a_bound() {
    let server = Server::start(|_| respond(429, "slow down"));
    assert_error(&fetch_error(&server.url()), "store-refused", "status 429, \"slow down\"");
    assert_eq!(server.requests().len(), 7);
}

#[test]
fn a_server_of_no_use_says_why() {
    for (status, body, code) in [
        (200, "<html>a page</html>", "unknown-store"),
        (404, "", "unknown-store"),
        (401, "", "store-denied"),
        (403, "", "store-denied"),
    ] {
        assert_error(&read_url(&Server::start(move |_| respond(status, body)).url()), code, "");
    }
    let server = Server::start(|_| respond(200, ""));
    assert_error(
        &read_url(&format!("{}/jaeger-span-*", server.url())),
        "unknown-store",
        "an index",
    );
    let indices = json!({ "sw_segment-20260302": { "mappings": {}, "settings": {} } });
    let alias = Server::start(move |_| respond(200, &indices)).url() + "/sw_segment";
    assert_error(&read_url(&alias), "unknown-store", "an index");
    let misread = read_url(&format!("http://ann:12/cret@{}", server.address));
    assert_error(&misread, "bad-store-url", "an @ after its host");
    assert!(!misread[0].contains("cret"));
}
