//! Cases are tiny Go modules. `testdata/frameworks/go` holds those that the real frameworks confirm.

mod kinds;
mod programs;
mod routes;
mod settings;

use std::path::Path;

use expect_test::Expect;
use model::Inventory;

use crate::tests::{scan, write};

/// Scans the files of a case. Those of a case that has no `go.mod` are in the module `shop`.
fn scanned(fixture: &str) -> Inventory {
    let mut fixture = fixture.to_owned();
    if !fixture.contains("go.mod") {
        fixture = fixture.replace("//- ", "//- shop/") + "\n//- shop/go.mod\nmodule shop\n";
    }
    scan(write(&fixture).path(), &[""], &[])
}

/// Shows a line for each endpoint and each unresolved item.
fn check(fixture: &str, expected: &Expect) {
    expected.assert_eq(&show(&scanned(fixture)));
}

fn show(inventory: &Inventory) -> String {
    let endpoints = inventory.endpoints.iter().map(|endpoint| {
        let shadow = if endpoint.shadowed_by.is_some() { " (shadowed)" } else { "" };
        format!("{} {}{shadow}\n", endpoint.service, endpoint.address)
    });
    let items = (inventory.unresolved.iter())
        .map(|item| format!("unresolved {} {}:{}\n", item.code, item.file, item.line));
    endpoints.chain(items).collect()
}

/// The numbers are the lines that each sample's `routes.sh` prints for routes.
#[test]
fn the_samples_have_as_many_endpoints_as_their_frameworks_list() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata/frameworks/go");
    let counts = [
        ("chi", 8),
        ("echo", 7),
        ("fiber", 6),
        ("gin", 12),
        ("gorilla", 9),
        ("httprouter", 3),
        ("net-http", 7),
    ];
    for (sample, count) in counts {
        let inventory = scan(&samples, &[sample], &[]);
        let found = (inventory.endpoints.len(), inventory.unresolved.len());
        assert_eq!(found, (count, 0), "{}", show(&inventory));
    }
}
