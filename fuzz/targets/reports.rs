//! Test reports of every format.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(runs) = suite::read(&[spancov_fuzz::file(bytes)], &suite::ReadOptions::default()) {
        for window in runs.tests.iter().flat_map(|test| &test.windows) {
            assert!(window.start <= window.end, "{window}");
        }
    }
});
