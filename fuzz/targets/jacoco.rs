//! JaCoCo's XML, and an agent's answer on loopback.

#![no_main]

use std::{
    io::{Read, Write},
    net::TcpListener,
    sync::LazyLock,
    thread,
    time::Duration,
};

use harness::jacoco::{Agents, Analysis};

const HEADER: &[u8] = b"\x01\xc0\xc0\x10\x07";

static AGENT: LazyLock<TcpListener> = LazyLock::new(|| TcpListener::bind("127.0.0.1:0").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"<") {
        let _ = Analysis::read("report.xml", &String::from_utf8_lossy(bytes));
        return;
    }
    let instance = ("shop".to_owned(), AGENT.local_addr().unwrap().to_string());
    thread::scope(|scope| {
        scope.spawn(|| Agents::new([instance], Duration::from_secs(10)).dump(false));
        let (mut stream, _) = AGENT.accept().unwrap();
        stream.read_exact(&mut [0; HEADER.len() + 3]).unwrap();
        // The reader hangs up at the first flaw.
        let _ = stream.write_all(&[HEADER, bytes].concat());
    });
});
