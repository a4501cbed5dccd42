//! Sources that are broken, oddly saved or built to be slow.

use expect_test::expect;

use super::{check, check_requests, scan};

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

#[test]
fn no_kind_of_nesting_exhausts_the_parsers_stack() {
    let levels = ["!", "a=", "a=>", "a?b:", "if(a)", "new ", "do ", "<a>", "a<", "a."];
    // Strings with closing brackets hide the depth from a count of brackets.
    let hidden = format!("{}'{}',", "[".repeat(1_000), "]".repeat(1_000)).repeat(20);
    for deep in levels.map(|level| level.repeat(20_000)).into_iter().chain([hidden]) {
        let inventory = scan(&format!(
            "//- shop/package.json\n{{}}\n//- shop/index.js\nrequire('express')().get('/books', () => {{}});\n{deep}"
        ));
        assert_eq!(inventory.endpoints.len(), 1, "{}", &deep[..9]);
    }
}

#[test]
fn a_syntax_error_costs_one_statement_and_is_listed() {
    check(
        r#"
//- shop/package.json
{}
//- shop/index.js
const app = require("express")();
app.get("/before", () => {});
app.get("/broken", (request) => {
  return 1 +* 2;
});
app.get("/damaged" () => {
  return 1;
});
app.get("/after", () => {});
"#,
        &expect![[r#"
            shop GET /after
            shop GET /before
            shop GET /broken
            unresolved unsupported-routes shop/index.js:6
        "#]],
    );
}

#[test]
fn a_script_with_a_syntax_error_keeps_its_other_requests() {
    check_requests(
        "GET /a, GET /b, GET /c",
        r#"
//- web/Dockerfile
//- web/index.html
<script>
  fetch("/a");
  fetch("/b" #if($paged) + "?page=1" #end);
  fetch("/c");
</script>
"#,
        &expect![[r#"
            GET /a index.html:2
            GET /c index.html:4
            unknown-target {} index.html:3
        "#]],
    );
}

#[test]
fn comparisons_that_may_be_type_arguments_are_refused_only_where_they_nest() {
    let with = |code: String| {
        let inventory = scan(&format!(
            "//- shop/package.json\n{{}}\n//- shop/index.js\nrequire('express')().get('/books', () => {{}});\n{code}"
        ));
        (inventory.endpoints.len(), inventory.unresolved.len())
    };
    assert_eq!(with(format!("x={}1{}", "a<(b=".repeat(40), ")".repeat(40))), (1, 1));
    for hiding in ["''", "')'", "/*)*/1", "/[)]/", "`)${1})`", "1/2"] {
        let level = format!("a<(b={hiding},c=");
        assert_eq!(with(format!("x={}1{}", level.repeat(10), ")".repeat(10))), (1, 1), "{hiding}");
    }
    for level in ["a<c,(b=", "a</**/(b=", "a<c[]|(b="] {
        assert_eq!(with(format!("x={}1{}", level.repeat(10), ")".repeat(10))), (1, 1), "{level}");
    }
    for harmless in ["x='<(';", "x=/[<(]/;", "// <(", "x=`<{${y}<[`;", "x=a<(b/2)/3;"] {
        assert_eq!(with(format!("{harmless}\n").repeat(20)), (1, 0), "{harmless}");
    }
    assert_eq!(with(format!("x={{\n{}}}", "  k: 'under < 5',\n".repeat(1_000))), (1, 0));
    assert_eq!(with("// a <- b\n".repeat(1_000)), (1, 0));
}

#[test]
fn a_path_in_a_statement_that_cannot_be_parsed_is_listed() {
    check(
        r#"
//- shop/package.json
{}
//- shop/index.js
const app = require("express")();
const add = (path) => app.get(path, () => {});
add("/a");
add(("/b": string));
"#,
        &expect![[r#"
            shop GET /a
            unresolved unsupported-routes shop/index.js:4
        "#]],
    );
}

#[test]
fn a_file_that_is_too_large_gives_a_warning_unless_it_is_data() {
    let folder = crate::tests::write(
        "//- shop/package.json\n{}\n//- shop/index.js\n\
         require('apollo-server').gql`type Query { books: Int }`;\n\
         //- shop/loans.graphql\n//- shop/Dockerfile\n//- shop/books.yaml\n\
         //- shop/pods.yaml\napiVersion: v1\n",
    );
    for name in ["loans.graphql", "Dockerfile", "books.yaml", "pods.yaml"] {
        let file = std::fs::File::options().write(true).open(folder.path().join("shop").join(name));
        file.unwrap().set_len(33 << 20).unwrap();
    }
    let warnings = super::scan_folder(folder.path()).warnings;
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    assert!(warnings.iter().all(|warning| !warning.message.contains("books.yaml")));
}
