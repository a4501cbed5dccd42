//! What reaches the disk.

use expect_test::expect;
use opentelemetry_proto::tonic::{
    common::v1::{ArrayValue, any_value::Value},
    trace::v1::{
        Span, Status,
        span::{Event, SpanKind},
    },
};
use serde_json::json;

use crate::fixture::{Fixture, JSON, attribute, span, text};

fn talkative() -> Span {
    let baggage = text("", "session=SECRET,test.id=T%201,test.run=r").value.into_iter().collect();
    let event = Event {
        name: "SECRET".into(),
        attributes: vec![text("exception.message", "SECRET")],
        ..Event::default()
    };
    Span {
        attributes: vec![
            text("url.full", "http://ann:SECRET@shop/a;id=SECRET?token=SECRET#SECRET"),
            text("url.query", "token=SECRET&page=2"),
            text("http.request.header.authorization", "Bearer SECRET"),
            attribute(
                "http.request.header.baggage",
                Value::ArrayValue(ArrayValue { values: baggage }),
            ),
            text("http.headers", "Cookie=[SECRET]\nx-test-id=[T]"),
            text("user_agent.original", "Chrome test.id/T"),
            attribute("http.response.status_code", Value::IntValue(500)),
            text("error", "no user SECRET"),
            text("db.statement", "SELECT 'SECRET'"),
            text("db.operation", "SELECT"),
            text("app.tenant", "blue"),
            text("scenario", "checkout"),
        ],
        events: vec![event],
        trace_state: "vendor=SECRET,ot=th:8".into(),
        status: Some(Status { message: "SECRET".into(), code: 2 }),
        ..span("GET:/a?token=SECRET")
    }
}

#[test]
fn only_what_coverage_needs_is_recorded() {
    let fixture = Fixture::start(|options| {
        options.keep.keys = vec!["app.*".into()];
        options.keep.test_tags = vec!["scenario".into()];
    });
    fixture.send(talkative());
    assert!(!std::fs::read_to_string(&fixture.file).unwrap().contains("SECRET"));
    let span = &fixture.spans()[0];
    let pairs = span["attributes"].as_array().unwrap().iter();
    let lines: Vec<_> = pairs.map(|pair| format!("{} {}", pair["key"], pair["value"])).collect();
    expect![[r#"
        "url.full" {"stringValue":"http://shop/a?token="}
        "url.query" {"stringValue":"token=&page="}
        "http.request.header.baggage" {"arrayValue":{"values":[{"stringValue":"test.id=T%201,test.run=r"}]}}
        "http.headers" {"stringValue":"x-test-id=[T]"}
        "user_agent.original" {"stringValue":"Chrome test.id/T"}
        "http.response.status_code" {"intValue":"500"}
        "error" {"stringValue":"true"}
        "db.operation" {"stringValue":"SELECT"}
        "app.tenant" {"stringValue":"blue"}
        "scenario" {"stringValue":"checkout"}"#]]
    .assert_eq(&lines.join("\n"));
    assert_eq!((&span["status"], &span["traceState"]), (&json!({"code": 2}), &json!("ot=th:8")));
}

/// The name and the attributes' values of a span of this kind, as they are recorded.
fn recorded(kind: SpanKind, name: &str, attributes: &[(&str, &str)]) -> Vec<String> {
    let fixture = Fixture::start(|_| {});
    let attributes = attributes.iter().map(|(key, value)| text(key, value)).collect();
    fixture.send(Span { kind: kind.into(), attributes, ..span(name) });
    let span = &fixture.spans()[0];
    let values = span["attributes"].as_array().into_iter().flatten();
    let values = values.map(|pair| &pair["value"]["stringValue"]);
    [&span["name"]].into_iter().chain(values).map(|value| value.as_str().unwrap().into()).collect()
}

#[test]
fn a_path_is_masked_alike_wherever_a_span_has_it() {
    let attributes = [("url", "http://shop/users/ann?a=1"), ("http.route", "/users/:name?")];
    assert_eq!(
        recorded(SpanKind::Server, "{GET}/users/ann", &attributes),
        ["{GET}/users/xxx", "http://shop/users/xxx?a=", "/users/:name?"]
    );
    assert_eq!(recorded(SpanKind::Server, "GET:/reset/4711", &[]), ["GET:/reset/1111"]);
    let method = "/shop.Stock/GetSKUByEANCode";
    assert_eq!(recorded(SpanKind::Server, method, &[("rpc.system", "grpc")])[0], method);
    for name in ["shop.v1.Stock/Get4711", "Kafka/paid-4711/Consumer", "Orders.list"] {
        assert_eq!(recorded(SpanKind::Server, name, &[]), [name]);
    }
}

#[test]
fn two_spans_of_one_request_get_one_mask() {
    let fixture = Fixture::start(|_| {});
    let served = |id: &str, route: &str| {
        json!({"traceId": "0a", "id": id, "kind": "SERVER", "name": "GET /users/ann",
            "tags": {"http.path": "/users/ann", "http.route": route}})
    };
    let spans = json!([served("01", "/users"), served("02", "/users/{name}")]);
    fixture.post("/api/v2/spans", JSON, spans.to_string().as_bytes());
    assert_eq!(fixture.names(), ["GET /users/xxx"; 2]);
}

#[test]
fn only_a_third_partys_path_is_masked_whole() {
    for (url, expected) in [
        ("https://hooks.example.org/hook/word", "https://hooks.example.org/xxxx/xxxx"),
        ("https://example.org/oauth/word", "https://example.org/oauth/xxxx"),
        ("http://stock.shop:8080/items/4711", "http://stock.shop:8080/items/1111"),
        ("http://[::1]:8080/items/4711", "http://[::1]:8080/items/1111"),
        ("https://k8s.example.org/api/v1/pods", "https://k8s.example.org/api/v1/pods"),
    ] {
        assert_eq!(recorded(SpanKind::Client, "GET", &[("url.full", url)]), ["GET", expected]);
    }
    let by_peer =
        recorded(SpanKind::Client, "/hook/word", &[("server.address", "example.org:443")]);
    assert_eq!(by_peer[0], "/xxxx/xxxx");
}

#[test]
fn what_selects_a_handler_is_kept() {
    let attributes = [
        ("url.query", "_method=DELETE&version=1.2&pin=1234"),
        ("http.request.header.content_type", "text/csv"),
        ("http.request.header.x-api-version", "2"),
        ("error.type", "java.lang.IllegalStateException"),
    ];
    let kept = ["_method=DELETE&version=1.2&pin=", "text/csv", "2", attributes[3].1];
    assert_eq!(recorded(SpanKind::Server, "GET", &attributes)[1..], kept);
}

#[test]
fn everything_can_be_kept() {
    let fixture = Fixture::start(|options| options.keep.all = true);
    let mut sent = talkative();
    sent.attributes = vec![
        attribute("a", Value::DoubleValue(f64::NAN)),
        attribute("b", Value::BytesValue(b"hi".into())),
        text("c\"", "\n"),
    ];
    fixture.send(sent);
    let expected = json!({
        "traceId": "ab".repeat(16), "spanId": "01".repeat(8), "traceState": "vendor=SECRET,ot=th:8",
        "name": "GET:/a?token=SECRET", "startTimeUnixNano": "0", "endTimeUnixNano": "0",
        "attributes": [
            {"key": "a", "value": {"doubleValue": "NaN"}},
            {"key": "b", "value": {"bytesValue": "aGk="}},
            {"key": "c\"", "value": {"stringValue": "\n"}},
        ],
        "events": [{"timeUnixNano": "0", "name": "SECRET", "attributes": [
            {"key": "exception.message", "value": {"stringValue": "SECRET"}},
        ]}],
        "status": {"message": "SECRET", "code": 2},
    });
    assert_eq!(fixture.spans(), [expected]);
}

#[test]
fn a_graphql_document_is_recorded_as_the_names_of_its_root_fields() {
    let attributes = [
        ("graphql.operation.type", "mutation"),
        ("graphql.operation.name", "B"),
        ("graphql.source", r#"query A { me } mutation B { login(password: "SECRET") { id } }"#),
        ("graphql.param.password", "SECRET"),
        ("query", "SECRET"),
    ];
    assert_eq!(
        recorded(SpanKind::Internal, "mutation", &attributes),
        ["mutation", "mutation", "login"]
    );
}

#[test]
fn a_message_keeps_its_group_and_its_count_and_not_its_key() {
    let attributes = [
        ("messaging.kafka.consumer.group", "mail"),
        ("messaging.kafka.message.key", "SECRET"),
        ("messaging.batch.message_count", "3"),
    ];
    assert_eq!(
        recorded(SpanKind::Consumer, "paid process", &attributes),
        ["paid process", "mail", "3"]
    );
    let name = "Kafka/paid;sent/Consumer/mail";
    assert_eq!(recorded(SpanKind::Consumer, name, &[]), [name]);
}
