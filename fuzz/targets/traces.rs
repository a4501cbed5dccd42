//! Trace files: packing, framing, every format and convention, and the join of their spans.

#![no_main]

use tracer::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    spancov_fuzz::measure(Source::Path(spancov_fuzz::file(bytes)));
});
