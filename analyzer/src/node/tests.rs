//! Cases for Node services and for front ends. The samples in `testdata/frameworks/node` hold each
//! HTTP framework's routes and rules equal to those of the running framework.

mod bad_input;
mod front_ends;
mod nest;
mod projects;
mod protocols;
mod proxies;
mod routers;

use std::path::Path;

use expect_test::Expect;
use model::Inventory;

use crate::tests::write;

fn scan(fixture: &str) -> Inventory {
    scan_folder(write(fixture).path())
}

fn scan_folder(folder: &Path) -> Inventory {
    crate::tests::scan(folder, &[""], &[])
}

/// Shows each endpoint without its place, and each unresolved item.
fn check(fixture: &str, expected: &Expect) {
    let inventory = scan(fixture);
    let endpoints = inventory.endpoints.iter().map(|endpoint| match &endpoint.shadowed_by {
        Some(earlier) => format!("{endpoint} (shadowed by {earlier})\n"),
        None => format!("{endpoint}\n"),
    });
    let items = inventory
        .unresolved
        .iter()
        .map(|item| format!("unresolved {} {}:{}\n", item.code, item.file, item.line));
    expected.assert_eq(&endpoints.chain(items).collect::<String>());
}

/// Shows where the requests of a front end lead, in a system whose service `api` has some routes,
/// which are given as `GET /a, POST /b`.
fn check_requests(routes: &str, front_end: &str, expected: &Expect) {
    let routes = routes.split(", ").filter_map(|route| route.split_once(' '));
    let routes =
        routes.map(|(method, path)| format!(".{}('{path}', () => {{}})", method.to_lowercase()));
    let service = format!(
        "//- api/package.json\n{{}}\n//- api/index.js\nrequire('express')(){};\n",
        routes.collect::<String>()
    );
    expected.assert_eq(&show_requests(&scan(&(service + front_end))));
}

fn show_requests(inventory: &Inventory) -> String {
    let place =
        |site: &model::CallSite| format!("{}:{}", site.file.rsplit('/').next().unwrap(), site.line);
    let linked =
        inventory.ui_calls.iter().map(|call| format!("{} {}\n", call.address, place(&call.site)));
    let open =
        inventory.broken_calls.iter().chain(&inventory.unknown_calls).filter(|call| call.from_ui);
    linked
        .chain(open.map(|call| format!("{} {} {}\n", call.code, call.site.url, place(&call.site))))
        .collect()
}
