//! Faults that a real server cannot be made to show.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::mpsc,
    thread,
};

use super::*;

/// A server that gives `replies` in turn: its address, and the head of each request.
fn serve(replies: Vec<(u16, Value)>) -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let (heads, received) = mpsc::channel();
    thread::spawn(move || {
        for (status, body) in replies {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let mut head = String::new();
            while stream.read_line(&mut head).unwrap() > 2 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            stream.read_exact(&mut vec![0; length.map_or(0, |it| it.parse().unwrap())]).unwrap();
            heads.send(head).unwrap();
            let location = body["location"].as_str().unwrap_or("/");
            let headers = format!("connection: close\r\nlocation: {location}");
            let reply = format!("HTTP/1.1 {status} X\r\n{headers}\r\n\r\n{body}");
            stream.get_mut().write_all(reply.as_bytes()).unwrap();
        }
    });
    (address, received)
}

fn read_with_login(address: &str) -> Vec<String> {
    let url = format!("http://ann:s%2Fcret@{address}/es");
    let lines = outcome(Source::Url(url), &ReadOptions::default());
    assert!(!lines.concat().contains("cret"), "{lines:?}");
    lines
}

/// Reads from a store that demands a login. Also gives the requests made after that demand.
fn read_store(replies: Vec<(u16, Value)>) -> (Vec<String>, Vec<String>) {
    let (address, requests) = serve([vec![(401, Value::Null)], replies].concat());
    (read_with_login(&address), requests.try_iter().skip(1).collect())
}

#[test]
fn credentials_do_not_reach_the_host_that_an_address_redirects_to() {
    let (other, requests) = serve(vec![(302, json!({ "location": "/login" })), (200, json!({}))]);
    let (address, _own) = serve(vec![(302, json!({ "location": format!("http://{other}/") }))]);
    assert!(read_with_login(&address)[0].starts_with("store-redirected"));
    let requests: Vec<_> = requests.try_iter().collect();
    assert_eq!(requests.len(), 2);
    assert!(!requests.concat().contains("authorization"), "{requests:?}");
}

#[test]
fn a_scroll_is_read_to_its_total_or_refused_and_always_released() {
    let mut timed_out = reply(&[stored_span(2)], 2);
    timed_out["timed_out"] = json!(true);
    for (second_page, expected) in [
        ((200, reply(&[stored_span(2)], 2)), "Server orders GET /2"),
        ((200, reply(&[], 2)), "it found 2 documents and sent 1"),
        ((200, timed_out), "the search timed out"),
        ((404, json!({ "error": { "reason": "expired" } })), "status 404, \"expired\""),
    ] {
        let indices = json!({ "jaeger-span-000001": {}, "jaeger-span-archive": {} });
        let first_page = reply(&[stored_span(1)], 2);
        let (lines, requests) =
            read_store(vec![(200, indices), (200, first_page), second_page, (200, json!({}))]);
        assert!(lines.last().unwrap().ends_with(expected), "{lines:?}");
        assert!(requests[1].starts_with("POST /es/jaeger-span-0*/_search"), "{requests:?}");
        assert!(requests[1].contains("Basic YW5uOnMvY3JldA=="), "{requests:?}");
        assert!(requests[3].starts_with("DELETE /es/_search/scroll"), "{requests:?}");
    }
}

#[test]
fn a_store_of_no_use_says_why() {
    for (reply, code) in [
        ((200, json!({ "logs-1": {} })), "no-known-index"),
        ((200, json!("a page")), "unknown-store"),
        ((401, json!({})), "store-denied"),
    ] {
        assert!(read_store(vec![reply]).0[0].starts_with(code), "{code}");
    }
    assert!(read_store(vec![]).0[0].starts_with("store-unreachable"));
    let (address, _requests) = serve(vec![]);
    assert!(read_with_login(&format!("{address}/jaeger-span-*"))[0].ends_with("names an index"));
    let url = Source::Url("http://ann:12/cret@127.0.0.1".to_owned());
    assert_eq!(
        outcome(url, &ReadOptions::default()),
        ["bad-store-url: http://127.0.0.1 is not a store's address: it has an @ after its host"]
    );
}
