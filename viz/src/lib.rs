//! Turns inventories and coverage into text, JSON and pictures. It computes no metric and opens
//! no file.
//!
//! [`render`] writes a [`Subject`] in one [`Format`]. Each folder uses only those above it:
//!
//! - `wording` has the words that all formats share;
//! - `graph` has the graphs of services and of calls, and their layout;
//! - `tables` decides what a report shows;
//! - `formats` decides how it is written, and escapes users' text.
//!
//! Text always carries ANSI styles; the caller strips them where they do not belong.
//!
//! ```
//! use viz::{Format, Options, Subject};
//!
//! let mut out = Vec::new();
//! let inventory = model::Inventory::default();
//! viz::render(Subject::Inventory(&inventory), Format::Json, &Options::default(), &mut out).unwrap();
//! assert!(out.starts_with(b"{\n  \"schema\": "));
//! ```

mod format;
mod formats;
mod graph;
mod links;
mod options;
mod tables;
mod wording;

use std::io::{self, Write};

use model::{Coverage, Diff, Explanation, Faults, Impact, Inventory, Selection, Trend, Warning};

pub use format::{Format, Kind};
use formats::{
    badge::{self, Badge},
    csv, dot, html, json, junit, line_coverage, markdown, mermaid, per_service, prometheus,
    selection, svg, test_filter, text, trend_chart,
};
pub use formats::{selection::selection_account, test_filter::filter_arguments};
pub use links::{BadLink, LinkTemplate};
pub use options::Options;
pub use wording::{Level, finding, styled_finding};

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
        (S::Inventory(inventory), F::Text) => {
            text::report(&tables::inventory::sheet(inventory), options, out)
        }
        (S::Inventory(inventory), F::Json) => json::write(inventory, out),
        (S::Inventory(inventory), F::Dot) => dot::write_declared(inventory, out),

        (S::Coverage(coverage), F::Text) => {
            let sheet = if options.full { tables::report::full } else { tables::report::brief };
            text::report(&sheet(coverage), options, out)
        }
        (S::Coverage(coverage), F::Json) => json::write_coverage(coverage, out),
        (S::Coverage(coverage), F::Html) => html::write(coverage, options, out),
        (S::Coverage(coverage), F::Svg) => svg::write(coverage, out),
        (S::Coverage(coverage), F::Mermaid) => mermaid::write(coverage, out),
        (S::Coverage(coverage), F::Dot) => dot::write(coverage, out),
        (S::Coverage(coverage), F::Badge) => badge::write(&Badge::of_suite(coverage), out),
        (S::Coverage(coverage), F::Markdown) => {
            markdown::write(&tables::report::summary(coverage), options, out)
        }
        (S::Coverage(coverage), F::Csv) => csv::write(coverage, out),
        (S::Coverage(coverage), F::Junit) => junit::write(coverage, out),
        (S::Coverage(coverage), F::Cobertura) => line_coverage::cobertura(coverage, options, out),
        (S::Coverage(coverage), F::Sonar) => line_coverage::sonar(coverage, options, out),
        (S::Coverage(coverage), F::Prometheus) => prometheus::write(coverage, out),
        (S::Coverage(coverage), F::Shields) => badge::shields(&Badge::of_suite(coverage), out),

        (S::Diff(diff), F::Text) => text::answer(&tables::diff::sheet(diff), options, out),
        (S::Diff(diff), F::Json) => json::write(diff, out),
        (S::Diff(diff), F::Markdown) => markdown::write(&tables::diff::sheet(diff), options, out),

        (S::Trend(trend), F::Text) => text::answer(&tables::trend::sheet(trend), options, out),
        (S::Trend(trend), F::Svg) => trend_chart::svg(trend, out),
        (S::Trend(trend), F::Html) => trend_chart::html(trend, out),
        (S::Trend(trend), F::Json) => json::write(trend, out),
        (S::Trend(trend), F::Markdown) => {
            markdown::write(&tables::trend::sheet(trend), options, out)
        }

        (S::Selection(selection), F::Text) => selection::write(selection, out),
        (S::Selection(selection), F::Json) => json::write(selection, out),

        (S::Faults(faults), F::Text) => text::answer(&tables::faults::sheet(faults), options, out),
        (S::Faults(faults), F::Json) => json::write(faults, out),
        (S::Faults(faults), F::Markdown) => {
            markdown::write(&tables::faults::sheet(faults), options, out)
        }

        (S::Explanations(all), F::Text) => all.iter().try_for_each(|explanation| {
            text::answer(&tables::explanation::sheet(explanation), options, out)
        }),

        (S::Impact(impact), F::Text) => text::report(&tables::impact::sheet(impact), options, out),
        (S::Impact(impact), F::Json) => json::write(impact, out),
        (
            S::Impact(Impact { filter, .. }) | S::Selection(Selection { filter, .. }),
            F::Maven | F::Gradle | F::Cucumber | F::Pytest | F::Playwright,
        ) => test_filter::write(filter, format, out),

        _ => Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("the format `{}` cannot show this", format.name()),
        )),
    }
}

/// Each service's file: a name that is safe in any folder, and its bytes.
///
/// It is an error if the format does not give [a file for each service](Format::is_per_service).
pub fn render_each(subject: Subject<'_>, format: Format) -> io::Result<Vec<(String, Vec<u8>)>> {
    match (subject, format) {
        (Subject::Inventory(inventory), Format::Openapi) => {
            per_service::openapi_documents(inventory)
        }
        (Subject::Coverage(coverage), Format::Badges) => per_service::badges(coverage),
        _ => Err(io::Error::other(format!("`{}` is one file", format.name()))),
    }
}

/// One line, in ANSI styles, that says how much is to run for a change.
pub fn impact_summary(impact: &Impact) -> String {
    text::headline(&tables::impact::headline(impact))
}
