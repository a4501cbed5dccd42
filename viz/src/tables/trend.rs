//! Coverage over a series of runs.

use model::{Bias, Trend, Warning};

use super::sheet::{Field, Sheet};
use crate::wording::{Level, counted, direction};

pub(crate) fn sheet(trend: &Trend) -> Sheet<'_> {
    let mut sheet = Sheet::default();
    if let Some((first, last)) = trend.runs.first().zip(trend.runs.last()) {
        let over = format!("Endpoint coverage over {}:", counted(trend.runs.len(), "run"));
        sheet.headline = vec![
            Field::words(over),
            Field::ratio(first.ratio),
            Field::words("→"),
            Field::ratio(last.ratio),
        ];
        let bias = trend.warnings.iter().map(Warning::direction).reduce(Bias::combine);
        sheet.headline.extend(bias.map(|bias| Field::words(format!("(some {})", direction(bias)))));
    }
    let flickers = !trend.flickering_endpoints.is_empty() || !trend.flickering_tests.is_empty();
    if flickers && trend.runs.iter().any(|run| run.revision.is_none()) {
        sheet.remarks.push("Runs that name no revision are taken for the same code where their endpoints are the same.".into());
    }
    sheet.add_findings(Level::Warning, &trend.warnings);
    sheet.table(
        "Runs",
        &["File", "Began", "Revision", "Covered"],
        trend.runs.iter().map(|run| {
            let began = run
                .time
                .map(|time| model::Time::from_millis(time.millis() / 1000 * 1000).to_string());
            let revision: String =
                run.revision.iter().flat_map(|commit| commit.chars().take(10)).collect();
            vec![
                Field::name(&run.name),
                Field::words(began.unwrap_or_default()),
                Field::name(revision),
                Field::ratio(run.ratio),
            ]
        }),
    );
    sheet.table(
        "Endpoints that flicker between runs of the same code",
        &["Endpoint", "Covered in runs"],
        trend.flickering_endpoints.iter().map(|flicker| {
            vec![Field::name(&flicker.endpoint), Field::Figure(flicker.runs.to_string())]
        }),
    );
    let pairs = trend.flickering_tests.iter().flat_map(|flicker| {
        flicker
            .endpoints
            .iter()
            .map(|endpoint| vec![Field::name(&flicker.test), Field::name(endpoint)])
    });
    sheet.table(
        "Tests that flicker between runs of the same code",
        &["Test", "Only sometimes reaches"],
        pairs,
    );
    sheet
}
