//! A running collector, and what to send to it.

use std::{
    fs,
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    path::{Path, PathBuf},
};

use collector::{Collector, Keep, Listen, Options};
use flate2::{Compression, write::GzEncoder};
use opentelemetry_proto::tonic::{
    common::v1::{AnyValue, KeyValue, any_value},
    trace::v1::{ResourceSpans, ScopeSpans, Span, TracesData},
};
use prost::Message;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const PROTOBUF: &str = "Content-Type: application/x-protobuf";
pub(crate) const JSON: &str = "Content-Type: application/json";

pub(crate) struct Fixture {
    pub(crate) collector: Collector,
    pub(crate) file: PathBuf,
    _folder: TempDir,
}

pub(crate) fn options(file: &Path) -> Options {
    let listen = Listen { only: Some(0), ..Listen::default() };
    Options { listen, file: file.into(), keep: Keep::default(), forward: None, on_loss: |_| {} }
}

impl Fixture {
    pub(crate) fn start(change: impl FnOnce(&mut Options)) -> Self {
        let folder = TempDir::new().unwrap();
        let mut options = options(&folder.path().join("traces.jsonl"));
        change(&mut options);
        let file = options.file.clone();
        Self { collector: Collector::start(options).unwrap(), file, _folder: folder }
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.collector.addresses()[0].1
    }

    /// Gives the status and the body of the answer.
    pub(crate) fn post(&self, path: &str, headers: &str, body: &[u8]) -> (u16, String) {
        let answer = self.exchange(&format!("POST {path}"), headers, body);
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    /// Gives the whole answer to a request that begins with this method and path.
    pub(crate) fn exchange(&self, start: &str, headers: &str, body: &[u8]) -> String {
        let mut stream = TcpStream::connect(self.address()).unwrap();
        let length = body.len();
        let head = format!("{start} HTTP/1.0\r\nContent-Length: {length}\r\n{headers}\r\n\r\n");
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer).into()
    }

    pub(crate) fn send(&self, span: Span) {
        assert_eq!(self.post("/v1/traces", PROTOBUF, &request(span)), (200, String::new()));
    }

    pub(crate) fn spans(&self) -> Vec<Value> {
        let list = |value: &Value, key: &str| value[key].as_array().cloned().unwrap_or_default();
        let text = fs::read_to_string(&self.file).unwrap();
        let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let resources = lines.flat_map(|line| list(&line, "resourceSpans"));
        resources
            .flat_map(|resource| list(&resource, "scopeSpans"))
            .flat_map(|scope| list(&scope, "spans"))
            .collect()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.spans().iter().map(|span| span["name"].as_str().unwrap().into()).collect()
    }
}

pub(crate) fn span(name: &str) -> Span {
    Span { trace_id: vec![0xab; 16], span_id: vec![1; 8], name: name.into(), ..Span::default() }
}

pub(crate) fn attribute(key: &str, value: any_value::Value) -> KeyValue {
    KeyValue {
        key: key.into(),
        value: Some(AnyValue { value: Some(value) }),
        ..KeyValue::default()
    }
}

pub(crate) fn text(key: &str, value: &str) -> KeyValue {
    attribute(key, any_value::Value::StringValue(value.into()))
}

pub(crate) fn request(span: Span) -> Vec<u8> {
    let scope_spans = vec![ScopeSpans { spans: vec![span], ..ScopeSpans::default() }];
    let resource_spans = vec![ResourceSpans { scope_spans, ..ResourceSpans::default() }];
    TracesData { resource_spans }.encode_to_vec()
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A protobuf field that holds a string or a message.
pub(crate) fn field(number: u32, content: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encoding::bytes::encode(number, &content.to_vec(), &mut bytes);
    bytes
}
