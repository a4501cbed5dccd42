//! JaCoCo's XML report.

use std::collections::BTreeSet;

use input::xml::{Node, children};
use model::LineSet;

use super::Error;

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
        let document = input::xml::parse(text).map_err(|error| error.to_string())?;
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

fn attribute<T: std::str::FromStr>(line: Node<'_, '_>, name: &str) -> Result<T, String> {
    line.attribute(name).and_then(|value| value.parse().ok()).ok_or_else(|| {
        let place = line.document().text_pos_at(line.range().start);
        format!("the <line> at {place} has no number in `{name}`")
    })
}
