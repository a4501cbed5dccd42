//! Passing spans on.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    thread,
};

use collector::{Backend, Summary};

use crate::fixture::{Fixture, JSON, field, request, span, text};

/// Forwards one span to a backend that gives these answers in turn, and gives what it was sent.
fn against(answers: &[(&str, &[u8])]) -> (Vec<Vec<u8>>, Summary) {
    let backend = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://ann:SECRET@{}/otlp", backend.local_addr().unwrap());
    let fixture = Fixture::start(|options| options.forward = Some(Backend::new(&url).unwrap()));
    fixture.send(span("a"));
    let stopping = thread::spawn(move || fixture.collector.stop());
    let serve = |(status, body): &(&str, &[u8])| {
        let mut stream = BufReader::new(backend.accept().unwrap().0);
        let head = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let head: Vec<_> = head.collect();
        assert_eq!(head[0], "POST /otlp/v1/traces HTTP/1.1");
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut sent = vec![0; length.parse().unwrap()];
        stream.read_exact(&mut sent).unwrap();
        let head = format!("HTTP/1.1 {status}\r\nconnection: close\r\n\r\n");
        stream.get_mut().write_all(&[head.as_bytes(), body].concat()).unwrap();
        sent
    };
    (answers.iter().map(serve).collect(), stopping.join().unwrap())
}

#[test]
fn the_backend_gets_what_the_recording_leaves_out() {
    let backend = Fixture::start(|options| options.keep.all = true);
    let url = format!("http://{}", backend.address());
    let fixture = Fixture::start(|options| options.forward = Some(Backend::new(&url).unwrap()));
    let mut talkative = span("otlp");
    talkative.attributes.push(text("db.statement", "SELECT 1"));
    fixture.send(talkative);
    fixture.post("/api/v2/spans", JSON, br#"[{"traceId": "0a", "id": "0b", "name": "zipkin"}]"#);
    fixture.post(
        "/v1/traces",
        JSON,
        br#"{"resourceSpans":[{"scopeSpans":[{"spans":[{"name":"json"}]}]}]}"#,
    );
    assert!(fixture.spans()[0]["attributes"].is_null());
    assert_eq!(fixture.collector.stop().not_forwarded, None);
    assert_eq!(backend.names(), ["otlp", "zipkin", "json"]);
    assert_eq!(backend.spans()[0]["attributes"][0]["key"], "db.statement");
}

#[test]
fn a_busy_backend_is_tried_again() {
    let (sent, summary) =
        against(&[("503 Busy", b""), ("429 Slow\r\nretry-after: 0", b""), ("200 OK", b"")]);
    assert_eq!(sent, vec![request(span("a")); 3]);
    assert_eq!(summary.not_forwarded, None);
}

#[test]
fn a_loss_is_told_without_the_credentials() {
    let one_rejected = field(1, &[0x08, 1]);
    for (answer, cause) in [
        (("401 Unauthorized", &b""[..]), "it answered 401 Unauthorized"),
        (("307 Moved\r\nlocation: /elsewhere", b""), "it answered 307 Temporary Redirect"),
        (("200 OK", &one_rejected), "it rejected them"),
    ] {
        let model::Warning { code, message, .. } = against(&[answer]).1.not_forwarded.unwrap();
        assert_eq!(code, "not-forwarded");
        assert!(message.starts_with("1 span did not reach http://127.0.0.1:"), "{message}");
        assert!(message.ends_with(cause), "{message}");
    }
}
