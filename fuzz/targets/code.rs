//! Sources in every language: their parsers, the evaluator, every framework, and an edit as
//! `impact` sees it.

#![no_main]

use analyzer::{ChangedFile, ScanOptions};

libfuzzer_sys::fuzz_target!(|project: &str| {
    let (root, inventory) = spancov_fuzz::scan(project);
    if let Some(name) = inventory.endpoints.first().and_then(|endpoint| endpoint.file.clone()) {
        let path = root.join(&name);
        let before = std::fs::read_to_string(&path).ok().map(|text| text.replace('a', "b"));
        let changed = [ChangedFile { name, path, before }];
        analyzer::place(&[root], &ScanOptions::default(), &changed).unwrap();
    }
    spancov_fuzz::check_inventory(inventory);
});
