//! What the caller decides about an output.

use crate::links::LinkTemplate;

/// How to write a result.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether text and Markdown show every section and row, and every path whole.
    pub full: bool,
    /// The columns of the terminal that text goes to, if it goes to one.
    pub width: Option<usize>,
    /// What precedes each source file's path in the formats that annotate lines.
    pub source_root: Option<String>,
    /// Where the HTML report links a source line to.
    pub source_url: Option<LinkTemplate>,
    /// Where it links a trace to.
    pub trace_url: Option<LinkTemplate>,
}
