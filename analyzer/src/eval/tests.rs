//! Tests of the evaluator through Express, in which a route's path shows what an expression gave.

use std::fmt::Write;

use crate::tests::{scan, write};

/// The paths of a script's routes, then a `?` for each unresolved item. `app` is an application.
fn paths(script: &str) -> Vec<String> {
    let folder = write(&format!(
        "//- shop/package.json\n{{\"dependencies\": {{\"express\": \"5\"}}}}\n//- shop/index.js\n\
         const app = require('express')();\nconst h = (request, response) => response.end();\n{script}\n"
    ));
    let inventory = scan(folder.path(), &[""], &[]);
    let endpoints = inventory.endpoints.iter().map(|endpoint| {
        let mark =
            if endpoint.labels.iter().any(|label| label == "conditional") { "~" } else { "" };
        format!("{}{mark}", endpoint.address.path())
    });
    endpoints.chain(inventory.unresolved.iter().map(|_| "?".to_owned())).collect()
}

#[test]
fn both_branches_of_an_unknown_condition_declare_their_routes() {
    assert_eq!(
        paths("if (Math.random()) app.get('/a', h); else app.get('/b', h);"),
        ["/a~", "/b~"]
    );
}

#[test]
fn a_prefix_that_depends_on_an_unknown_condition_is_not_guessed() {
    assert_eq!(paths("let p = '/a'; if (Math.random()) p = '/b'; app.get(p + '/x', h);"), ["?"]);
}

#[test]
fn a_branch_that_throws_or_returns_leaves_no_value() {
    let script = "function prefix() {
        let p = '/a';
        if (Math.random()) { p = '/b'; throw new Error(); }
        return p;
    }
    app.get(prefix(), h);";
    assert_eq!(paths(script), ["/a"]);
}

#[test]
fn an_unset_variable_takes_its_default_and_does_not_end_the_set_up() {
    let script = "function prefix() { if (process.env.P) return process.env.P; return '/a'; }
    function extras() { if (!process.env.EXTRAS) return; app.get('/extra', h); }
    app.get(prefix(), h); app.get(process.env.Q || '/b', h); extras();
    if ((process.env.MODE || 'plain') === 'debug') app.get('/debug', h);";
    assert_eq!(paths(script), ["/a", "/b", "/debug~", "/extra"]);
}

#[test]
fn a_route_in_a_branch_that_is_turned_off_is_listed() {
    assert_eq!(
        paths("const on = false; app.get('/a', h);\nif (on) app.get('/b', h);"),
        ["/a", "?"]
    );
}

#[test]
fn a_nested_table_is_walked_by_recursion() {
    let script = "function add(base, table) {
        for (const { path, below = [] } of table) { app.get(base + path, h); add(base + path, below); }
    }
    add('', [{ path: '/a', below: [{ path: '/b', below: [{ path: '/c' }] }] }, { path: '/d' }]);";
    assert_eq!(paths(script), ["/a", "/a/b", "/a/b/c", "/d"]);
}

#[test]
fn a_nested_table_is_walked_in_a_branch_that_may_not_run() {
    let script = "function add({ path, below = [] }) { app.get(path, h); below.forEach(add); }
    if (Math.random()) add({ path: '/a', below: [{ path: '/b', below: [{ path: '/c' }] }] });";
    assert_eq!(paths(script), ["/a~", "/b~", "/c~"]);
}

#[test]
fn a_table_that_is_nested_past_the_limit_of_recursion_is_listed() {
    let nested = |levels: usize| {
        let table = (0..levels).fold(String::new(), |below, level| {
            format!("{{ path: '/{level}', below: [{below}] }}")
        });
        paths(&format!(
            "function add(row) {{ app.get(row.path, h); for (const next of row.below) add(next); }}
            add({table});"
        ))
    };
    assert_eq!(nested(8), ["/0", "/1", "/2", "/3", "/4", "/5", "/6", "/7"]);
    assert_eq!(nested(9), ["/1", "/2", "/3", "/4", "/5", "/6", "/7", "/8", "?"]);
}

#[test]
fn endless_and_exploding_code_ends_and_hides_no_later_route() {
    let mut fan_out = String::from("function f0() { return 1; }\n");
    for level in 1..60 {
        writeln!(fan_out, "function f{level}() {{ f{0}(); f{0}(); }}", level - 1).unwrap();
    }
    for script in [
        format!("{fan_out}f59();"),
        "function f() { f(); } f();".to_owned(),
        "while (true) { Math.random(); }".to_owned(),
        format!("let s = 'x'; {}", "s = s + s;".repeat(100)),
        format!("let l = [1]; {}", "l = [...l, ...l];".repeat(100)),
        "class A extends B {} class B extends A {} new A().x();".to_owned(),
        "const l = []; l.push(l); app.use(l);".to_owned(),
        "const o = {}; o.o = o; app.use(o);".to_owned(),
    ] {
        assert_eq!(paths(&format!("{script}\napp.get('/a', h);")), ["/a"], "{script}");
    }
}

#[test]
fn code_past_the_limit_of_depth_is_listed() {
    let script =
        format!("const x = {}1{};\napp.get('/a', h);", "[".repeat(5_000), "]".repeat(5_000));
    assert_eq!(paths(&script), ["/a", "?"]);
}

#[test]
fn routers_that_hold_each_other_give_no_endless_paths() {
    let script = "const { Router } = require('express'); const a = Router(), b = Router();
    a.get('/x', h); app.use('/a', a); a.use('/b', b); b.use('/again', a);";
    assert_eq!(paths(script), ["/a/x"]);
}
