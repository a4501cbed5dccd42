//! Sources that are broken, oddly saved or built to be slow.

use expect_test::expect;

use super::{check, scan};

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    let fixture = "//- shop/package.json\n\u{feff}{ \"main\": \"a.js\" }\r\n//- shop/a.js\n\u{feff}const app = require('express')();\r\napp.get('/caf\\u00e9', () => {});\r\n";
    let endpoint = &scan(fixture).endpoints[0];
    assert_eq!((endpoint.address.path(), endpoint.line), ("/café", Some(2)));
}

#[test]
fn a_broken_manifest_or_a_cycle_of_configurations_hides_no_route() {
    check(
        r#"
//- shop/package.json
{ "name":
//- shop/tsconfig.json
{ "extends": "./tsconfig.json" }
//- shop/index.js
require("express")().get("/books", () => {});
"#,
        &expect![[r#"
            shop GET /books
        "#]],
    );
}

#[test]
fn code_that_is_nested_too_deeply_is_listed() {
    let deep = format!("{}1{}", "[(".repeat(5_000), ")]".repeat(5_000));
    let inventory = scan(&format!(
        "//- shop/package.json\n{{}}\n//- shop/index.js\nrequire('express')().get('/books', () => {{}});\nconst deep = {deep};\n\
         //- shop/index.html\n<script>fetch({deep})</script><a href='{}",
        "{{ <% ".repeat(5_000)
    ));
    assert_eq!(inventory.endpoints.len(), 1);
    assert_eq!(inventory.unresolved[0].line, 2);
    assert!(
        inventory.unknown_calls.iter().any(|call| call.from_ui && call.code == "unknown-target")
    );
}
