//! How openapi-generator and swagger-codegen group operations into interfaces.

use super::Operation;

/// Whether an interface of that name holds the operation under either way of grouping.
pub(super) fn may_hold(interface: &str, operation: &Operation) -> bool {
    holds(interface, operation, true) || holds(interface, operation, false)
}

/// Whether the interface holds it when there is one for each tag, or else for each first segment.
pub(crate) fn holds(interface: &str, operation: &Operation, by_tags: bool) -> bool {
    let name = interface
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .trim_end_matches("Delegate")
        .trim_end_matches("Service");
    let Some(group) = name.strip_suffix("Api") else { return false };
    let mut groups: Vec<_> = if by_tags {
        operation.tags.iter().map(String::as_str).collect()
    } else {
        operation.endpoint.address.path().split('/').skip(1).take(1).collect()
    };
    groups.retain(|own| !own.is_empty());
    groups.iter().any(|own| is_same_name(own, group)) || groups.is_empty() && group == "Default"
}

/// Whether the generator could spell `written` as `generated`.
pub(crate) fn is_same_name(written: &str, generated: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    letters(written) == letters(generated)
}
