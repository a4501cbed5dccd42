//! What a user can do about the spans that were set aside.

use model::Reason;

/// The words for one reason.
pub(crate) struct Advice {
    /// The heading of a list of the paths that were set aside for it, where they are listed.
    pub(crate) title: Option<&'static str>,
    pub(crate) next_step: &'static str,
}

/// The advice for a stored slug. A reason that every sound set-up has needs none.
pub(crate) fn advice(slug: &str) -> Option<Advice> {
    let (reason, ..) = Reason::TABLE.iter().find(|(_, own, _)| *own == slug)?;
    let (title, next_step) = match reason {
        Reason::NoSuchEndpoint => (
            Some("Paths that fit no endpoint"),
            "If they share a prefix, set it as the service's base_path in spancov.toml. If the \
             service does serve them, list them in a file for --inventory. Otherwise the test or \
             the caller has a wrong path.",
        ),
        Reason::UnknownService => (
            Some("Paths of services that were not scanned"),
            "If the service has another name in the sources, add this one to its aliases in \
             spancov.toml. Otherwise add its sources with --source, or exclude it.",
        ),
        Reason::AmbiguousEndpoint => (
            Some("Paths that fit several endpoints"),
            "They cover none of them. Have the service's tracing record the route, or make the \
             routes differ.",
        ),
        Reason::TypeMismatch => (
            Some("Paths with a value of the wrong type"),
            "The handler never ran, since a value in the path does not convert to its type. Send \
             a valid value, such as a number or a UUID.",
        ),
        Reason::TurnedAway => (None, "Have the test log in, or send a request that is accepted."),
        Reason::Untagged => (None, "If a test's second client sent them, pass --count-untagged."),
        Reason::OutsideTests => {
            (None, "If the tests sent them, check --tests-zone and --clock-offset.")
        }
        _ => return None,
    };
    Some(Advice { title, next_step })
}
