//! Faults that a real server cannot be made to show.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::mpsc,
    thread,
};

use super::*;

/// Reads from a server that gives `replies` in turn. Also gives the head of each request.
fn read_store(replies: Vec<(u16, Value)>) -> (Vec<String>, Vec<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://ann:s%2Fcret@{}/es", listener.local_addr().unwrap());
    let (heads, received) = mpsc::channel();
    thread::spawn(move || {
        for (status, body) in replies {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let mut head = String::new();
            while stream.read_line(&mut head).unwrap() > 2 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            stream.read_exact(&mut vec![0; length.map_or(0, |it| it.parse().unwrap())]).unwrap();
            heads.send(head).unwrap();
            write!(stream.get_mut(), "HTTP/1.1 {status} X\r\nconnection: close\r\n\r\n{body}")
                .unwrap();
        }
    });
    let lines = outcome(Source::Url(url), &ReadOptions::default());
    assert!(!lines.concat().contains("cret"), "{lines:?}");
    (lines, received.try_iter().collect())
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
    let url = Source::Url("http://ann:12/cret@127.0.0.1".to_owned());
    assert_eq!(
        outcome(url, &ReadOptions::default()),
        ["bad-store-url: http://127.0.0.1 is not a store's address: it has an @ after its host"]
    );
}
