//! OTLP and SkyWalking over gRPC, with frames as the protocol's specification lays them out.

use axum::http::Request;

use crate::fixture::{Fixture, field, gzip, request, span};

const EXPORT: &str = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";

pub(crate) fn frame(is_compressed: bool, message: &[u8]) -> Vec<u8> {
    let length = u32::try_from(message.len()).unwrap().to_be_bytes();
    [&[u8::from(is_compressed)], &length[..], message].concat()
}

/// Gives the `grpc-status` and the frames of the answer.
#[tokio::main(flavor = "current_thread")]
pub(crate) async fn call(fixture: &Fixture, path: &str, frames: Vec<u8>) -> (u8, Vec<u8>) {
    let stream = tokio::net::TcpStream::connect(fixture.address()).await.unwrap();
    let (mut client, connection) = h2::client::handshake(stream).await.unwrap();
    tokio::spawn(connection);
    let request = Request::post(format!("http://localhost{path}"))
        .header("content-type", "application/grpc")
        .header("grpc-encoding", "gzip");
    let (answer, mut body) = client.send_request(request.body(()).unwrap(), false).unwrap();
    body.send_data(frames.into(), true).unwrap();
    let (head, mut body) = answer.await.unwrap().into_parts();
    let mut frames = Vec::new();
    while let Some(Ok(chunk)) = body.data().await {
        frames.extend(chunk);
    }
    let trailers = body.trailers().await.ok().flatten().unwrap_or(head.headers);
    (trailers["grpc-status"].to_str().unwrap().parse().unwrap(), frames)
}

fn segment(name: &str) -> Vec<u8> {
    [
        field(1, b"t"),
        field(2, name.as_bytes()),
        field(3, &field(6, name.as_bytes())),
        field(4, b"a"),
    ]
    .concat()
}

#[test]
fn spans_are_recorded_and_side_services_answered() {
    let fixture = Fixture::start(|_| {});
    let stream = [frame(false, &segment("first")), frame(false, &segment("second"))].concat();
    for (path, frames) in [
        (EXPORT, frame(false, &request(span("plain")))),
        (EXPORT, frame(true, &gzip(&request(span("gzip"))))),
        ("/skywalking.v3.TraceSegmentReportService/collect", stream),
        ("/TraceSegmentReportService/collectInSync", frame(false, &field(1, &segment("old")))),
        ("/skywalking.v3.ManagementService/keepAlive", frame(false, &field(1, b"a"))),
        ("/opentelemetry.proto.collector.logs.v1.LogsService/Export", frame(false, b"")),
    ] {
        assert_eq!(call(&fixture, path, frames), (0, frame(false, b"")), "{path}");
    }
    assert_eq!(fixture.names(), ["plain", "gzip", "first", "second", "old"]);
}

#[test]
fn refusals_have_the_codes_of_the_specification() {
    const INVALID_ARGUMENT: u8 = 3;
    const RESOURCE_EXHAUSTED: u8 = 8;
    const UNIMPLEMENTED: u8 = 12;
    let fixture = Fixture::start(|_| {});
    assert_eq!(call(&fixture, EXPORT, frame(false, b"\x0a\x05")).0, INVALID_ARGUMENT);
    assert_eq!(call(&fixture, EXPORT, vec![0, 0x7f, 0, 0, 0]).0, RESOURCE_EXHAUSTED);
    assert_eq!(
        call(&fixture, "/jaeger.api_v2.CollectorService/PostSpans", vec![]).0,
        UNIMPLEMENTED
    );
    assert_eq!(fixture.collector.stop().refused.len(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_lets_otlp_try_again_and_skywalking_go_on() {
    const INTERNAL: u8 = 13;
    const UNAVAILABLE: u8 = 14;
    let fixture = Fixture::start(|options| options.file = "/dev/full".into());
    assert_eq!(call(&fixture, EXPORT, frame(false, &request(span("a")))).0, UNAVAILABLE);
    let collect = "/skywalking.v3.TraceSegmentReportService/collect";
    assert_eq!(call(&fixture, collect, frame(false, &segment("a"))).0, INTERNAL);
    let summary = fixture.collector.stop();
    assert_eq!((summary.spans, summary.write_failed), (0, true));
}
