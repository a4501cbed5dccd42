//! Bodies sent to a collector on loopback. What it records must be readable.

#![no_main]

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    path::PathBuf,
    sync::LazyLock,
};

use collector::{Collector, Keep, Listen, Options};
use matcher::System;
use tracer::{ReadOptions, Source};

static SYSTEM: LazyLock<System> = LazyLock::new(spancov_fuzz::system);
static RECORDING: LazyLock<PathBuf> = LazyLock::new(|| spancov_fuzz::file(b""));
static COLLECTOR: LazyLock<Collector> = LazyLock::new(|| {
    let (listen, file) = (Listen { only: Some(0), ..Listen::default() }, RECORDING.clone());
    let options = Options { listen, file, keep: Keep::default(), forward: None, on_loss: |_| {} };
    Collector::start(options).unwrap()
});

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    if matches!(body.first(), Some(b'{' | b'[')) {
        for path in ["/v1/traces", "/api/v2/spans", "/v3/segments"] {
            post(path, "json", body);
        }
    } else {
        for path in ["/v1/traces", "/api/v2/spans"] {
            post(path, "x-protobuf", body);
        }
    }
    if fs::metadata(&*RECORDING).unwrap().len() > 0 {
        let sources = [Source::Path(RECORDING.clone())];
        tracer::read(&sources, &ReadOptions::default(), &mut SYSTEM.recorders(1, None), &|_| {})
            .unwrap();
        fs::write(&*RECORDING, "").unwrap();
    }
});

fn post(path: &str, kind: &str, body: &[u8]) {
    let mut stream = TcpStream::connect(COLLECTOR.addresses()[0].1).unwrap();
    let headers = format!("Content-Type: application/{kind}\r\nContent-Length: {}", body.len());
    let head = format!("POST {path} HTTP/1.0\r\n{headers}\r\n\r\n");
    stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).unwrap();
    assert!(matches!(&answer[9..12], b"200" | b"202" | b"400"), "{}", answer.escape_ascii());
}
