//! Input past each limit of `docs/limits.md`, and output that is cut short.
//!
//! Every run has a cap on its memory, and the small main stack of Windows.

mod sources;

use std::{fs::File, io::Write, process::Command};

use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use crate::sandbox::Sandbox;

/// Deeper than any stack would bear.
const DEEP: usize = 50_000;

/// The status, unless a signal ended it, and all that it printed. `setup` is a line of shell.
fn run_after(setup: &str, sandbox: &Sandbox, line: &str) -> (Option<i32>, String) {
    let script =
        format!(r#"ulimit -c 0; ulimit -s 1024; ulimit -d 1000000; {setup} "$0" {line} 2>&1"#);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_spancov")]).current_dir(sandbox.path(""));
    let output = shell.env("RAYON_NUM_THREADS", "2").env_remove("CLICOLOR_FORCE").output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn ends(sandbox: &Sandbox, line: &str, status: i32, words: &str) {
    let (ended, said) = run_after("exec", sandbox, line);
    assert!(ended == Some(status) && said.contains(words), "{line}: {ended:?}\n{said:.2000}");
}

/// A report on the worked example with `flag` and a file `in` is refused, and says the way out.
#[track_caller]
fn refuses(flag: &str, content: impl AsRef<[u8]>, words: &str) {
    let sandbox = Sandbox::example();
    sandbox.write("in", content);
    ends(&sandbox, &format!("report {flag}in"), 2, &format!("{words}\nhelp: "));
}

fn nested(open: &str, close: &str) -> String {
    open.repeat(DEEP) + &close.repeat(DEEP)
}

/// Each anchor holds the one before it nine times.
fn alias_bomb() -> String {
    let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
    ["a0: &a0 x\n".to_owned()].into_iter().chain(levels).collect()
}

fn entity_bomb(root: &str) -> String {
    let (one, many) = ("x".repeat(100_000), "&one;".repeat(200));
    let declared = format!(r#"<!DOCTYPE x [<!ENTITY one "{one}"><!ENTITY many "{many}">]>"#);
    format!("{declared}<{root}><name>{}</name></{root}>", "&many;".repeat(200))
}

#[test]
fn deep_nesting_is_refused() {
    let lists = nested("[", "]");
    let span = format!(r#"[{{"traceId": "1", "id": "1", "x": {lists}}}]"#);
    refuses("--traces ", span, "nests 128 levels deep");
    refuses("--tests ", "<testsuite>".repeat(DEEP), "in:1: the XML is nested more than 100 deep");
    let suites = format!(r#"{{"config": {{}}, "suites": {}}}"#, nested(r#"[{"suites":"#, "}]"));
    refuses(
        "--tests ",
        suites.replace(":}", ":[]}"),
        "recursion limit exceeded at line 1 column 719",
    );
    refuses("--jacoco-xml catalog=", "<report>".repeat(DEEP), "nested more than 100 deep");
    refuses("--audit-log ", &lists, "in:1: not an event of a Kubernetes audit log");
    refuses("--config ", format!("a = {lists}"), "max recursion depth met");
    let yaml = format!("openapi: 3.0.0\nx:\n {}x", "- ".repeat(DEEP));
    refuses("--inventory ", yaml, "in: line 3 is nested more than 128 deep");
    let saved = format!(r#"{{"schema": 1, "x": {lists}, "suite": 1}}"#);
    ends(Sandbox::empty().write("in", saved), "render in", 2, "error[bad-stored-file]: in: ");
}

#[test]
fn what_expands_without_bound_is_refused() {
    refuses("--tests ", entity_bomb("testsuite"), "which can expand without bound");
    refuses("--jacoco-xml catalog=", entity_bomb("report"), "which can expand without bound");

    let api = |rest: String| format!("openapi: 3.0.0\n{rest}");
    refuses("--inventory ", api(alias_bomb()), "aliases at line 9 expand to more than 128 MiB");
    let (long, often) = ("x".repeat(100_000), "*a,".repeat(DEEP));
    let tags = format!("a: &a {long}\npaths: {{/a: {{get: {{tags: [{often}]}}}}}}");
    refuses("--inventory ", api(tags), "aliases at line 3 expand to more than 128 MiB");
    let doubling = (0..50).map(|n| format!("a{n}: {{default: '{{a{0}}}{{a{0}}}'}}", n + 1));
    let variables = doubling.collect::<Vec<_>>().join(", ");
    let servers = format!("servers: [{{url: '/{{a0}}', variables: {{{variables}}}}}]");
    refuses("--inventory ", api(servers), "server at line 2 expand to more than 16 KiB");
    let cycle = "paths: {/a: {$ref: '#/paths/~1b'}, /b: {$ref: '#/paths/~1a'}}";
    refuses("--inventory ", api(cycle.into()), "at line 2 leads back to itself");
}

#[test]
fn a_compression_bomb_is_refused() {
    let mut member = GzEncoder::new(Vec::new(), Compression::default());
    member.write_all(&vec![b' '; 1 << 20]).unwrap();
    let bomb = member.finish().unwrap().repeat(10_000);
    for flag in ["--traces ", "--audit-log "] {
        refuses(flag, &bomb, "it unpacks to more than 500 times its size");
    }
}

#[test]
fn a_huge_row_is_refused() {
    let cells = ",".repeat(17 << 20);
    let spans = format!("trace_id,span_id,service,name,start\n{cells}");
    refuses("--traces ", spans, "line 2 (byte 36) does not end within 16 MiB");
    refuses(
        "--tests ",
        format!("test,start,end\n{cells}"),
        "in:2: the row does not end within 4 MiB",
    );
}

#[test]
fn a_huge_file_is_refused() {
    let sandbox = Sandbox::example();
    sandbox.write("in", "x".repeat(1000));
    File::options().write(true).open(sandbox.path("in")).unwrap().set_len(8 << 30).unwrap();
    for flag in ["--tests ", "--inventory ", "--config ", "--known-gaps ", "--jacoco-xml loans="] {
        ends(&sandbox, &format!("report {flag}in"), 2, "in: it is larger than 1024 MiB");
    }
    ends(&sandbox, "report --audit-log in", 2, "in:1: the line does not end within 256 MiB");
}

/// Zipkin's spans of one trace, each of which served `path` in the catalog.
fn served(path: &str, parents: impl Iterator<Item = usize>) -> String {
    let span = |(id, parent): (usize, usize)| {
        json!({
            "traceId": "1", "id": format!("{:x}", id + 1), "parentId": format!("{:x}", parent + 1),
            "kind": "SERVER", "timestamp": 1_778_490_003_000_000_u64,
            "localEndpoint": {"serviceName": "catalog"},
            "tags": {"http.method": "GET", "http.path": path},
        })
    };
    parents.enumerate().map(span).collect::<serde_json::Value>().to_string()
}

#[test]
fn spans_that_are_their_own_ancestors_are_one_request() {
    let sandbox = Sandbox::example();
    for length in [1, 3, 10_000] {
        sandbox.write("in", served("/books/1", (1..=length).map(|id| id % length)));
        ends(&sandbox, "report --traces in --full", 0, " 1  hits ");
    }
}

#[test]
fn a_request_that_makes_a_regex_backtrack_without_end_fits_no_endpoint() {
    let sandbox = Sandbox::example();
    let java = r#"@RestController class D { @GetMapping("/{a:((?!x)a+)+(?=b)c}") void x() {} }"#;
    sandbox.write("services/catalog/src/main/java/D.java", java);
    sandbox.write("in", served(&format!("/{}", "a".repeat(60)), [9].into_iter()));
    ends(&sandbox, "report --traces in", 0, "aaaa  no-such-endpoint");
}

#[test]
fn a_run_that_fails_or_is_killed_leaves_the_earlier_output() {
    let sandbox = Sandbox::example();
    sandbox.write("out/r.html", "earlier");
    ends(&sandbox, "report -o out/r.html --traces absent", 2, "unreadable-traces");

    // Past the cap on a file's size, a write fails or, unless that is ignored, a signal comes.
    let (status, said) =
        run_after("ulimit -f 1; trap '' XFSZ; exec", &sandbox, "report -o out/r.html");
    assert!(status == Some(2) && said.contains("cannot write out/r.html"), "{said}");
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 1, "no draft is left");
    assert_eq!(run_after("ulimit -f 1; exec", &sandbox, "report -o out/r.html").0, None);
    assert_eq!(sandbox.read("out/r.html"), "earlier");
}
