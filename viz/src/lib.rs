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
mod caveats;
mod dot;
mod exports;
mod filter;
mod finding;
mod format;
mod graph;
mod html;
mod json;
mod links;
mod markdown;
mod mermaid;
mod openapi;
mod palette;
mod per_service;
mod remarks;
mod sheet;
mod svg;
mod text;
mod trend_chart;
mod words;

use std::io::{self, Write};

use model::{Coverage, Diff, Explanation, Faults, Impact, Inventory, Selection, Trend, Warning};

use badge::Badge;
pub use filter::filter_arguments;
pub use finding::{Level, finding, styled_finding};
pub use format::{Format, Kind};
pub use links::{BadLink, LinkTemplate};
pub use per_service::render_each;
pub use text::{impact_summary, selection_account};

/// What is drawn.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// The result of a scan.
    Inventory(&'a Inventory),
    /// The result of a measurement.
    Coverage(&'a Coverage),
    /// What changed between two of those.
    Diff(&'a Diff),
    /// A series of measurements.
    Trend(&'a Trend),
    /// Chosen tests.
    Selection(&'a Selection),
    /// The calls that no test has seen fail.
    Faults(&'a Faults),
    /// Why some things are covered or not.
    Explanations(&'a [Explanation<'a>]),
    /// The tests to run for a change.
    Impact(&'a Impact),
}

impl<'a> Subject<'a> {
    /// What makes it doubtful and goes unsaid in `format`.
    pub fn warnings_left_out(self, format: Format) -> &'a [Warning] {
        match self {
            Self::Selection(selection) => &selection.warnings,
            _ if format == Format::Text => &[],
            Self::Inventory(inventory) => &inventory.warnings,
            Self::Coverage(coverage) => &coverage.warnings,
            Self::Diff(diff) => &diff.warnings,
            Self::Trend(trend) => &trend.warnings,
            Self::Impact(impact) => &impact.warnings,
            Self::Faults(faults) => &faults.warnings,
            Self::Explanations(_) => &[],
        }
    }
}

/// How to draw.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether text shows long lists to their end.
    pub full: bool,
    /// What precedes each source file's path in the formats that annotate lines.
    pub source_root: Option<String>,
    /// Where the HTML report links a source line to.
    pub source_url: Option<LinkTemplate>,
    /// Where it links a trace to.
    pub trace_url: Option<LinkTemplate>,
}

/// Writes `subject` as `format`. It is an error if the format does not [draw](Format::draws) it.
pub fn render(
    subject: Subject<'_>,
    format: Format,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    use Format as F;
    use Subject as S;
    match (subject, format) {
        (S::Inventory(inventory), F::Text) => text::inventory(inventory, options, out),
        (S::Inventory(inventory), F::Json) => json::write(inventory, out),
        (S::Inventory(inventory), F::Dot) => dot::write_declared(inventory, out),

        (S::Coverage(coverage), F::Text) => text::coverage(coverage, options, out),
        (S::Coverage(coverage), F::Json) => json::write(coverage, out),
        (S::Coverage(coverage), F::Html) => html::write(coverage, options, out),
        (S::Coverage(coverage), F::Svg) => svg::write(coverage, out),
        (S::Coverage(coverage), F::Mermaid) => mermaid::write(coverage, out),
        (S::Coverage(coverage), F::Dot) => dot::write(coverage, out),
        (S::Coverage(coverage), F::Badge) => badge::write(&Badge::of_suite(coverage), out),
        (S::Coverage(coverage), F::Markdown) => {
            markdown::write(&sheet::summary::sheet(coverage), options, out)
        }
        (S::Coverage(coverage), F::Csv) => exports::csv::write(coverage, out),
        (S::Coverage(coverage), F::Junit) => exports::junit::write(coverage, out),
        (S::Coverage(coverage), F::Cobertura) => exports::lines::cobertura(coverage, options, out),
        (S::Coverage(coverage), F::Sonar) => exports::lines::sonar(coverage, options, out),
        (S::Coverage(coverage), F::Prometheus) => exports::prometheus::write(coverage, out),
        (S::Coverage(coverage), F::Shields) => badge::shields(&Badge::of_suite(coverage), out),

        (S::Diff(diff), F::Text) => text::sheet(&sheet::diff::sheet(diff), options, out),
        (S::Diff(diff), F::Json) => json::write(diff, out),
        (S::Diff(diff), F::Markdown) => markdown::write(&sheet::diff::sheet(diff), options, out),

        (S::Trend(trend), F::Text) => text::sheet(&sheet::trend::sheet(trend), options, out),
        (S::Trend(trend), F::Svg) => trend_chart::svg(trend, out),
        (S::Trend(trend), F::Html) => trend_chart::html(trend, out),
        (S::Trend(trend), F::Json) => json::write(trend, out),
        (S::Trend(trend), F::Markdown) => {
            markdown::write(&sheet::trend::sheet(trend), options, out)
        }

        (S::Selection(selection), F::Text) => text::selection(selection, out),
        (S::Selection(selection), F::Json) => json::write(selection, out),

        (S::Faults(faults), F::Text) => text::sheet(&sheet::faults::sheet(faults), options, out),
        (S::Faults(faults), F::Json) => json::write(faults, out),
        (S::Faults(faults), F::Markdown) => {
            markdown::write(&sheet::faults::sheet(faults), options, out)
        }

        (S::Explanations(all), F::Text) => all
            .iter()
            .try_for_each(|one| text::sheet(&sheet::explanation::sheet(one), options, out)),

        (S::Impact(impact), F::Text) => text::impact(impact, options, out),
        (S::Impact(impact), F::Json) => json::write(impact, out),
        (
            S::Impact(Impact { filter, .. }) | S::Selection(Selection { filter, .. }),
            F::Maven | F::Gradle | F::Cucumber | F::Pytest | F::Playwright,
        ) => filter::write(filter, format, out),

        _ => Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("the format `{}` cannot show this", format.name()),
        )),
    }
}
