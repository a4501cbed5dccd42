//! JaCoCo's XML report.

use std::collections::BTreeSet;

use model::LineSet;
use roxmltree::{Document, Node, ParsingOptions};

use super::Error;

/// Groups may nest, but no real report comes near this, and the parser's stack holds it.
const MAX_DEPTH: usize = 100;

/// What JaCoCo makes of some classes.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// The lines that hold code.
    pub code: LineSet,
    /// Those of which any instruction ran, which is JaCoCo's own rule.
    pub ran: LineSet,
    /// The classes that ran in another build than was analysed.
    pub mismatched: BTreeSet<String>,
    pub(super) classes: BTreeSet<String>,
}

impl Analysis {
    /// Reads a report. `name` is for messages.
    pub fn read(name: &str, text: &str) -> Result<Self, Error> {
        Self::parse(text.trim_start()).map_err(|cause| Error::Report(name.to_owned(), cause))
    }

    fn parse(text: &str) -> Result<Self, String> {
        check_limits(text)?;
        // Every report names a DTD, which the parser never loads.
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(text, options)
            .map_err(|error| format!("it is not XML: {error}"))?;
        let root = document.root_element();
        if !root.has_tag_name("report") {
            return Err(format!("its root is <{}>, and not <report>", root.tag_name().name()));
        }
        let mut analysis = Self::default();
        for package in root.descendants().filter(|node| node.has_tag_name("package")) {
            let classes = children(package, "class").filter_map(|class| class.attribute("name"));
            analysis.classes.extend(classes.map(str::to_owned));
            for file in children(package, "sourcefile") {
                let path = [package, file].map(|node| node.attribute("name").unwrap_or_default());
                let path = path.join("/");
                let path = path.trim_start_matches('/');
                for line in children(file, "line") {
                    let (number, covered) = (attribute(line, "nr")?, attribute::<u32>(line, "ci")?);
                    analysis.code.add(path, [number]);
                    analysis.ran.add(path, (covered > 0).then_some(number));
                }
            }
        }
        if analysis.code.is_empty() { Err("it has no line of code".into()) } else { Ok(analysis) }
    }
}

fn check_limits(text: &str) -> Result<(), String> {
    if text.contains("<!ENTITY") {
        return Err("it declares an entity, which JaCoCo never does".into());
    }
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        let is_empty = tag.split('>').next().is_some_and(|inside| inside.ends_with('/'));
        depth = if tag.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!is_empty)
        };
        if depth > MAX_DEPTH {
            return Err(format!("its elements nest more than {MAX_DEPTH} deep"));
        }
    }
    Ok(())
}

fn children<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn attribute<T: std::str::FromStr>(line: Node<'_, '_>, name: &str) -> Result<T, String> {
    line.attribute(name).and_then(|value| value.parse().ok()).ok_or_else(|| {
        let place = line.document().text_pos_at(line.range().start);
        format!("the <line> at {place} has no number in `{name}`")
    })
}
