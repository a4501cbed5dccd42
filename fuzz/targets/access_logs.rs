//! Access logs in each layout. With a service's name, any bytes are read as one.

#![no_main]

use tracer::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = spancov_fuzz::file(bytes);
    spancov_fuzz::measure(Source::AccessLog { service: "orders".to_owned(), path });
});
