//! The dependency graph in Graphviz's language.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use model::{Coverage, Edge, Inventory};

use crate::{
    graph::{
        Graph, Node, declared_edges,
        palette::{BANDS, Band, NO_FIGURE},
    },
    wording::{caveats, counted, grouped, inert, percent, xml},
};

// Packing sets services without calls side by side, where they would make one long column.
// When it packs, Graphviz 2.43 drops the label of an edge between neighbouring ranks, so `minlen`
// keeps every edge longer than that.
const PREAMBLE: &str = r##"digraph coverage {
  graph [rankdir=LR, fontname="Helvetica", pack=16, pad=0.2, nodesep=0.25, ranksep=0.2, labelloc=b];
  node [shape=box, style="rounded,filled", color="#555555", fontname="Helvetica", fontsize=12];
  edge [color="#666666", fontname="Helvetica", fontsize=10, arrowsize=0.7, minlen=2];"##;

pub(crate) fn write(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{PREAMBLE}")?;
    legend(coverage, out)?;
    for node in &Graph::new(coverage).nodes {
        write_node(node, out)?;
    }
    let has_declared = coverage.edges.iter().any(|edge| edge.declared);
    for edge in &coverage.edges {
        let Edge { from, to, traffic, declared, .. } = edge;
        let label = match traffic.errors {
            0 => grouped(traffic.hits),
            errors => format!("{} ({} failed)", grouped(traffic.hits), grouped(errors)),
        };
        let look = match traffic.hits {
            0 => r##"style=dashed, color="#b84a00""##.to_owned(),
            _ => format!(r#"label="{label}""#),
        };
        let head = arrowhead(edge.is_message(), has_declared && !declared);
        writeln!(out, r#"  "{}" -> "{}" [{look}{head}];"#, escape(from), escape(to))?;
    }
    writeln!(out, "}}")
}

/// The graph that the sources declare, before any test has run.
pub(crate) fn write_declared(inventory: &Inventory, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{PREAMBLE}")?;
    writeln!(
        out,
        r#"  label="Declared calls and routes; hexagon: gateway; square head: messages";"#
    )?;
    let mut sizes = BTreeMap::<_, usize>::new();
    for endpoint in &inventory.endpoints {
        *sizes.entry(&endpoint.service).or_default() += 1;
    }
    for service in &inventory.services {
        let size = sizes.get(&service.name).copied().unwrap_or(0);
        let (name, size) = (escape(&service.name), counted(size, "endpoint"));
        let look = if service.gateway { ", shape=hexagon, style=filled" } else { "" };
        let fill = NO_FIGURE.fill;
        writeln!(out, r#"  "{name}" [label="{name}\n{size}", fillcolor="{fill}"{look}];"#)?;
    }
    for ((from, to), edge) in declared_edges(inventory) {
        let (label, head) = (edge.label(), arrowhead(edge.is_message(), false));
        writeln!(out, r#"  "{}" -> "{}" [label="{label}"{head}];"#, escape(&from), escape(&to))?;
    }
    writeln!(out, "}}")
}

/// The attribute for a square head on messages, and for a hollow one on what no source declares.
fn arrowhead(is_message: bool, is_undeclared: bool) -> &'static str {
    match (is_message, is_undeclared) {
        (false, false) => "",
        (false, true) => ", arrowhead=empty",
        (true, false) => ", arrowhead=box",
        (true, true) => ", arrowhead=obox",
    }
}

fn write_node(node: &Node<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (name, ratio) = (escape(node.name), node.ratio());
    let mut lines = vec![name.clone()];
    lines.extend((ratio.total > 0).then(|| format!("{} ({ratio})", percent(ratio))));
    lines.extend(node.notes().into_iter().map(str::to_owned));
    let label = lines.join(r"\n");
    if node.listed.is_none() {
        return writeln!(out, r#"  "{name}" [label="{label}", shape=ellipse, style=dotted];"#);
    }
    let Band { fill, ink, .. } = node.band();
    let look = match (node.is_gateway(), node.is_silent()) {
        (true, true) => r#", shape=hexagon, style="filled,dashed""#,
        (true, false) => ", shape=hexagon, style=filled",
        (false, true) => r#", style="rounded,filled,dashed""#,
        (false, false) => "",
    };
    writeln!(out, r#"  "{name}" [label="{label}", fillcolor="{fill}", fontcolor="{ink}"{look}];"#)
}

/// The legend is the graph's label, so that every node is a service.
fn legend(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let row = |out: &mut dyn Write, size: u8, text: &str| {
        let span = BANDS.len() + 1;
        writeln!(
            out,
            r#"    <tr><td colspan="{span}"><font point-size="{size}">{text}</font></td></tr>"#
        )
    };
    writeln!(out, r#"  label=<<table border="0" cellspacing="3" cellpadding="4">"#)?;
    row(out, 14, &format!("<b>{}</b>", caveats::title(coverage)))?;
    writeln!(out, "    <tr>")?;
    for Band { label, fill, ink } in BANDS.iter().chain([&NO_FIGURE]) {
        writeln!(
            out,
            r#"      <td bgcolor="{fill}"><font point-size="10" color="{ink}">{label}</font></td>"#
        )?;
    }
    writeln!(out, "    </tr>")?;
    row(
        out,
        10,
        "hexagon: gateway; dashed: no traces; dotted: not in the inventory; arrow: calls",
    )?;
    if coverage.edges.iter().any(|edge| edge.declared) {
        row(out, 10, "dashed arrow: declared, never made; hollow arrow: made, not declared")?;
    }
    if coverage.edges.iter().any(Edge::is_message) {
        row(out, 10, "square head: messages")?;
    }
    for subtitle in caveats::subtitles(coverage) {
        row(out, 10, &format!("<b>{}</b>", xml(&subtitle).replace('\\', r"\\")))?;
    }
    writeln!(out, "  </table>>;")
}

/// Text for a quoted string. In labels Graphviz also expands `\N` and HTML entities.
fn escape(text: &str) -> String {
    inert(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}
