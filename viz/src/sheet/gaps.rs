//! The gaps that text and Markdown list in the same way, beside the uncovered endpoints.

use model::{Coverage, EndpointCoverage, Flag, Handler};

use super::{Field, Sheet};
use crate::remarks::{handler_gaps, handler_name, remarks, tried_by};

/// The endpoints whose every request was turned away, with the answers and the tests that tried.
pub(crate) fn turned_away(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let endpoints = coverage.endpoints.iter();
    let rows = endpoints.filter(|endpoint| endpoint.flag == Some(Flag::TurnedAway)).map(|result| {
        vec![
            Field::name(result.endpoint.to_string()),
            Field::words(remarks(result).join(", ")),
            Field::name(tried_by(coverage, result).unwrap_or_default()),
            Field::place(result.endpoint.file.as_deref(), result.endpoint.line),
        ]
    });
    sheet.table(
        "Not covered: turned away before the handler",
        &["Endpoint", "State", "Tried by", "Source"],
        rows,
    );
}

/// The handlers that share a covered one of `endpoints`, and are not shown to have run.
pub(crate) fn handlers<'c>(
    sheet: &mut Sheet<'_>,
    endpoints: impl IntoIterator<Item = &'c EndpointCoverage>,
) {
    let rows = endpoints.into_iter().flat_map(|result| {
        handler_gaps(result).map(|(handler, verdict)| {
            let endpoint = Field::name(result.endpoint.to_string());
            [endpoint].into_iter().chain(handler_row(handler, verdict)).collect()
        })
    });
    sheet.table(
        "Handlers of covered endpoints that are not shown to have run",
        &["Endpoint", "Handler", "Conditions", "Verdict", "Source"],
        rows,
    );
}

/// A handler's name, conditions, verdict and source line.
pub(super) fn handler_row(handler: &Handler, verdict: &str) -> Vec<Field> {
    vec![
        Field::name(handler_name(handler)),
        Field::name(handler.conditions.join(" ")),
        Field::words(verdict),
        Field::place(Some(&handler.file), Some(handler.line)),
    ]
}
