//! How single values are spelled.

use model::{Bias, Coverage, Kind, Ratio, inert};

/// Users' text as the content or a quoted attribute of XML or HTML.
pub(crate) fn xml(text: &str) -> String {
    let text = inert(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;")
}

/// What a warning of this bias says of a figure.
pub(crate) fn direction(bias: Bias) -> &'static str {
    match bias {
        Bias::High => "may be too high",
        Bias::Low => "may be too low",
        Bias::Either => "may be too high or too low",
    }
}

/// The percentage, or a dash for 0 of 0.
pub(crate) fn percent(ratio: Ratio) -> String {
    ratio.percent().map_or_else(|| "-".to_owned(), |percent| percent.to_string())
}

/// What the endpoints of a kind are called. The kind's metric has the words, so that a new kind
/// needs no change here.
pub(crate) fn kind_title(kind: Kind) -> String {
    let words = model::Metric::named(kind.as_str()).map_or(kind.as_str(), |metric| metric.counts);
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Each kind that has endpoints, with its title and its coverage.
pub(crate) fn kinds_in(coverage: &Coverage) -> Vec<(Kind, String, Ratio)> {
    let kinds = Kind::ALL.iter().copied();
    kinds.filter_map(|kind| Some((kind, kind_title(kind), coverage.of_kind(kind)?))).collect()
}
