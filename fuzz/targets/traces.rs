//! Trace files: packing, framing, every format and convention, and the join of their spans.

#![no_main]

use std::sync::LazyLock;

use matcher::{Scope, System};
use tracer::{ReadOptions, Source};

static SYSTEM: LazyLock<System> = LazyLock::new(spancov_fuzz::system);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = spancov_fuzz::file(bytes);
    // With a service, any bytes are read as an access log.
    let log = Source::AccessLog { service: "orders".to_owned(), path: path.clone() };
    for source in [Source::Path(path), log] {
        let mut recorders = SYSTEM.recorders(1, None);
        if tracer::read(&[source], &ReadOptions::default(), &mut recorders, &|_| {}).is_ok() {
            let _ = matcher::measure(&SYSTEM, recorders, &Scope::default());
        }
    }
});
