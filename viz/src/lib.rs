//! Turns inventories and coverage into text, JSON and pictures. It computes no metric and opens
//! no file.
//!
//! [`render`] hands a [`Subject`] to the module of one [`Format`]. Names come from sources, traces
//! and reports, so every module escapes them for its own syntax. Text always carries ANSI styles;
//! the caller strips them where they do not belong.
//!
//! ```
//! use viz::{Format, Options, Subject};
//!
//! let mut out = Vec::new();
//! let inventory = model::Inventory::default();
//! viz::render(Subject::Inventory(&inventory), Format::Json, &Options::default(), &mut out).unwrap();
//! assert!(out.starts_with(b"{\n  \"schema\": 1,"));
//! ```

mod badge;
mod dot;
mod finding;
mod format;
mod json;
mod palette;
mod text;
mod words;

use std::io::{self, Write};

use model::{Coverage, Inventory, Warning};

pub use finding::{Level, finding};
pub use format::{Format, Kind};

/// What is drawn.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// The result of a scan.
    Inventory(&'a Inventory),
    /// The result of a measurement.
    Coverage(&'a Coverage),
}

impl<'a> Subject<'a> {
    /// What makes it doubtful.
    pub fn warnings(self) -> &'a [Warning] {
        match self {
            Self::Inventory(inventory) => &inventory.warnings,
            Self::Coverage(coverage) => &coverage.warnings,
        }
    }
}

/// How to draw.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether text shows long lists to their end.
    pub full: bool,
}

/// Writes `subject` as `format`. It is an error if the format does not [draw](Format::draws) it.
pub fn render(
    subject: Subject<'_>,
    format: Format,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    match (format, subject) {
        (Format::Text, Subject::Inventory(inventory)) => text::inventory(inventory, options, out),
        (Format::Text, Subject::Coverage(coverage)) => text::coverage(coverage, options, out),
        (Format::Json, Subject::Inventory(inventory)) => json::write(inventory, out),
        (Format::Json, Subject::Coverage(coverage)) => json::write(coverage, out),
        (Format::Dot, Subject::Coverage(coverage)) => dot::write(coverage, out),
        (Format::Badge, Subject::Coverage(coverage)) => badge::write(coverage.suite, out),
        (Format::Dot | Format::Badge, Subject::Inventory(_)) => Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("the format `{}` needs a coverage, not an inventory", format.name()),
        )),
    }
}
