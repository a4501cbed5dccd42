//! Attributes that are lists, as tracers turn them into text.

use std::borrow::Cow;

/// The values in `["X","Y"]`, the one in Java's `[X]`, or `X` itself.
pub(super) fn values(text: &str) -> Vec<Cow<'_, str>> {
    let text = text.trim();
    let Some(inner) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) else {
        return vec![text.into()];
    };
    if let Ok(list) = serde_json::from_str(text) {
        return list;
    }
    // In JUnit's `[engine:x]/[class:y]` the outer brackets are not a pair.
    let is_pair = inner.find(']').is_none_or(|close| inner[..close].contains('['));
    vec![if is_pair { inner } else { text }.into()]
}
