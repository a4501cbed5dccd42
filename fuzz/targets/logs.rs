//! Audit logs and logs of operations.

#![no_main]

use std::sync::LazyLock;

use tracer::{LinePattern, Logs};

static PATTERN: LazyLock<LinePattern> = LazyLock::new(|| {
    let pattern = "^(?<time>[^|]*)[|](?<service>[^|]*)[|](?<verb>[^|]*)[|](?<resource>[^|]*)[|]?(?<status>.*)";
    LinePattern::new(pattern, None).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = spancov_fuzz::file(bytes);
    let _ = Logs::default().read_lines(&path, &PATTERN, None);
    let _ = Logs::default().read_audit(&[path], &|name| name.len() < 8);
});
