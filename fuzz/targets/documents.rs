//! OpenAPI and Actuator.

#![no_main]

use analyzer::Spec;
use model::Inventory;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The document is its own only neighbour.
    let load = |name: &str| if name.len() < 12 { Ok(text.into()) } else { Err("absent".into()) };
    if let Ok(Some(spec)) = Spec::read("api.yml", text, &load) {
        spancov_fuzz::check_inventory(analyzer::combine(Inventory::default(), vec![spec]));
    }
});
