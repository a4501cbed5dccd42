//! The dependency graph as a Mermaid flowchart, which GitHub and GitLab draw inside Markdown.

use std::io::{self, Write};

use model::Coverage;

use crate::{
    graph::{Graph, Usage, palette::Band},
    wording::{caveats, inert},
};

pub(crate) fn write(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let graph = Graph::new(coverage);
    let title = [caveats::title(coverage)].into_iter();
    let title: Vec<_> = title.chain(caveats::mode(coverage.count).map(str::to_owned)).collect();
    writeln!(out, "---\ntitle: \"{}\"\n---\nflowchart LR", title.join(". "))?;
    for (position, node) in graph.nodes.iter().enumerate() {
        let (open, close) = if node.is_gateway() { ("{{", "}}") } else { ("(", ")") };
        writeln!(out, "  s{position}{open}\"{}<br>{}\"{close}", escape(node.name), node.caption())?;
        let Band { fill, ink, .. } = node.band();
        let dashes =
            if node.is_silent() || node.listed.is_none() { ",stroke-dasharray:4 3" } else { "" };
        writeln!(out, "  style s{position} fill:{fill},color:{ink},stroke:#555555{dashes}")?;
    }
    for arrow in &graph.arrows {
        let line = match arrow.usage() {
            Usage::Used => "--",
            Usage::Failing => "==",
            Usage::Unused => "-.-",
        };
        let head = if arrow.edge.is_message() { 'o' } else { '>' };
        writeln!(out, "  s{} {line}{head}|\"{}\"| s{}", arrow.from, arrow.caption(), arrow.to)?;
    }
    Ok(())
}

/// Mermaid finds HTML, Markdown and directives even in quotes, so nearly all of ASCII's punctuation
/// becomes an entity code.
fn escape(text: &str) -> String {
    let spell = |c: char| match c {
        // It looks for `$$formulas$$` and `fa:fa-icons` after decoding. A word joiner hides them.
        '$' | ':' => format!("#{};#8288;", u32::from(c)),
        _ if c.is_ascii_punctuation() && c != '-' && c != '.' => format!("#{};", u32::from(c)),
        _ => c.to_string(),
    };
    inert(text).chars().map(spell).collect()
}
