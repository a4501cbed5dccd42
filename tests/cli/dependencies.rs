//! Declared calls and routes in the graph of the worked example.

use crate::sandbox::Sandbox;

fn edges(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let graph = sandbox.run(&format!("{command} -o dot")).stdout;
    let edges = graph.lines().filter(|line| line.contains(" -> "));
    edges.map(|line| line.trim().replace('"', "")).collect()
}

#[test]
fn a_scan_draws_what_the_sources_declare() {
    assert_eq!(
        edges(&Sandbox::example(), "scan"),
        [
            "gateway -> catalog [label=1 route];",
            "gateway -> loans [label=1 route];",
            "gateway -> members [label=1 route];",
            "loans -> catalog [label=1 call];",
        ]
    );
}

#[test]
fn a_report_marks_what_is_only_declared_and_what_is_only_observed() {
    let sandbox = Sandbox::example();
    sandbox.edit("services/gateway/src/main/resources/application.yml", |routes| {
        routes.replace("//members:8081", "//elsewhere")
    });
    assert_eq!(
        edges(&sandbox, "report"),
        [
            "gateway -> catalog [style=dashed, color=#b84a00];",
            "gateway -> loans [label=3];",
            "gateway -> members [label=1, arrowhead=empty];",
            "loans -> catalog [label=1];",
        ]
    );
}
