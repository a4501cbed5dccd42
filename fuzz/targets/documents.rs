//! What `--inventory` reads: OpenAPI, AsyncAPI, Actuator, `.proto` files, GraphQL schemas and lists.

#![no_main]

use analyzer::Spec;
use model::Inventory;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The document is its own only neighbour.
    let load = |name: &str| if name.len() < 12 { Ok(text.into()) } else { Err("absent".into()) };
    // An extension sends any text to its parser, and without one the content decides.
    for name in ["api.yml", "api.proto", "api.graphql"] {
        if let Ok(Some(spec)) = Spec::read(name, text, &load) {
            spancov_fuzz::check_inventory(analyzer::combine(Inventory::default(), vec![spec]));
        }
    }
    if let Ok(Some(list)) = analyzer::read_list("list.txt", text, Some("shop")) {
        spancov_fuzz::check_inventory(list);
    }
});
