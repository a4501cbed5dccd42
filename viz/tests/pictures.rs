//! The graph as SVG and Mermaid. The browser tests in `web/tests` hand both to real consumers.

use std::collections::BTreeSet;

use expect_test::expect;
use model::{Coverage, Edge, Ratio, Service, ServiceCoverage};
use viz::{Format, Options, Subject};

fn show(coverage: &Coverage, format: Format) -> String {
    let mut out = Vec::new();
    viz::render(Subject::Coverage(coverage), format, &Options::default(), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Services with `calls` calls each, among them cycles and loops, and a gateway that calls all.
fn system(size: usize, calls: usize) -> Coverage {
    let name = |at: usize| format!("{}{at}", "s".repeat(1 + at % 9));
    let services = (0..=size).map(|at| ServiceCoverage {
        service: Service { gateway: at == size, ..Service::named(name(at)) },
        ratio: Ratio { covered: 0, total: at as u64 % 50 },
        ..ServiceCoverage::default()
    });
    let among = (0..size * calls).map(|n| (n % size, (n * n / 7 + n / size) % size));
    let pairs: BTreeSet<_> = among.chain((0..size).map(|to| (size, to))).collect();
    let edges =
        pairs.iter().map(|&(from, to)| Edge { from: name(from), to: name(to), ..Edge::default() });
    Coverage { services: services.collect(), edges: edges.collect(), ..Coverage::default() }
}

fn number(element: &str, attribute: &str) -> f64 {
    let (_, rest) = element.split_once(&format!(" {attribute}=\"")).unwrap();
    rest.split('"').next().unwrap().parse().unwrap()
}

#[test]
fn every_service_has_a_place_of_its_own_and_every_call_an_arrow() {
    for (size, calls) in [(0, 0), (1, 1), (5, 2), (30, 0), (20, 2), (60, 7)] {
        let coverage = system(size, calls);
        let svg = show(&coverage, Format::Svg);
        let frames: Vec<_> = (svg.split("<g class=\"node").skip(1))
            .map(|node| ["x", "y", "width", "height"].map(|name| number(node, name)))
            .collect();
        assert_eq!(frames.len(), size + 1);
        assert_eq!(svg.matches(" → ").count(), coverage.edges.len());
        for (at, &[x, y, width, height]) in frames.iter().enumerate() {
            assert!(x > 0.0 && x + width < number(&svg, "width"), "{size}: {at} is outside");
            assert!(y > 0.0 && y + height < number(&svg, "height"), "{size}: {at} is outside");
            let overlaps = |&[left, top, across, down]: &[f64; 4]| {
                x < left + across && left < x + width && y < top + down && top < y + height
            };
            assert!(!frames[..at].iter().any(overlaps), "{size}: {at} covers another");
        }
        assert_eq!(svg.contains("short arrow"), size > 10);
    }
}

#[test]
fn the_same_coverage_gives_the_same_page() {
    let coverage = system(15, 2);
    assert!(show(&coverage, Format::Html) == show(&coverage, Format::Html));
}

#[test]
fn mermaid_draws_each_kind_of_node_and_arrow_apart() {
    let mut shop: Coverage = serde_json::from_str(include_str!("shop.json")).unwrap();
    shop.edges.push(Edge { from: "orders".into(), to: "mail".into(), ..Edge::default() });
    let chart = show(&shop, Format::Mermaid);
    let unstyled: Vec<_> = chart.lines().filter(|line| !line.contains("style")).collect();
    expect![[r#"
        ---
        title: "Endpoint coverage: 60.0% (3/5), may be too high or too low: the total lacks 1 unresolved item. Requests that were turned away count too (--count any)."
        ---
        flowchart LR
          s0{{"edge<br>gateway"}}
          s1("mail<br>0/1 · no traces seen")
          s2("old<br>not deployed")
          s3("orders<br>66.7% · 2/3")
          s4("在庫<br>100.0% · 1/1 · inferred from callers")
          s5("tax<br>not in the inventory")
          s0 ==>|"3 requests, 1 failed"| s3
          s3 -->|"1 request"| s5
          s3 -->|"1 request"| s4
          s3 -.->|"no request in any test"| s1"#]]
    .assert_eq(&unstyled.join("\n"));
}
