//! Why a span is not a hit.

/// Why a span is set aside. Files store its slug, and readers keep slugs that they do not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "`Reason::TABLE` explains each")]
pub enum Reason {
    NotARequest,
    Duplicate,
    Nested,
    Rollup,
    OutsideTests,
    Filtered,
    OtherRun,
    Untagged,
    Background,
    ScheduledJob,
    Gateway,
    Infrastructure,
    Preflight,
    Excluded,
    UnknownService,
    NoSuchEndpoint,
    AmbiguousEndpoint,
    TypeMismatch,
    TurnedAway,
}

impl Reason {
    /// Each reason with its slug and its meaning, in the order of the variants.
    pub const TABLE: &[(Self, &str, &str)] = &[
        (
            Self::NotARequest,
            "not-a-request",
            "a span of a client, a producer, a database or the like",
        ),
        (Self::Duplicate, "duplicate", "delivered more than once"),
        (Self::Nested, "nested", "a second span of the same request or message"),
        (Self::Rollup, "rollup", "a summary of requests that finer data counts"),
        (Self::OutsideTests, "outside-tests", "belongs to no test"),
        (Self::Filtered, "filtered", "its trace lacks what --where asks for"),
        (Self::OtherRun, "other-run", "belongs to another run of tests"),
        (Self::Untagged, "untagged", "carries no test's id, while the tests' own requests do"),
        (Self::Background, "background", "of a kind that the idle system has too"),
        (Self::ScheduledJob, "scheduled-job", "caused by a service's scheduled job"),
        (Self::Gateway, "gateway", "forwarded by a gateway"),
        (Self::Infrastructure, "infrastructure", "actuator, API docs or static file"),
        (Self::Preflight, "preflight", "an OPTIONS request that the framework answered"),
        (
            Self::Excluded,
            "excluded",
            "served by what an exclusion, --kind or --language leaves out",
        ),
        (
            Self::UnknownService,
            "unknown-service",
            "served by a service that is not in the inventory",
        ),
        (Self::NoSuchEndpoint, "no-such-endpoint", "fits no endpoint of its service"),
        (Self::AmbiguousEndpoint, "ambiguous-endpoint", "fits several endpoints equally well"),
        (Self::TypeMismatch, "type-mismatch", "a path value does not convert to the declared type"),
        (Self::TurnedAway, "turned-away", "answered before its handler could run"),
    ];

    /// Its name in reports.
    pub fn slug(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    /// Whether a request that is set aside for this reason is listed among the unmatched ones.
    pub fn is_unmatched(self) -> bool {
        matches!(
            self,
            Self::UnknownService
                | Self::NoSuchEndpoint
                | Self::AmbiguousEndpoint
                | Self::TypeMismatch
        )
    }

    /// What a stored slug means, if this version knows it.
    pub fn meaning(slug: &str) -> Option<&'static str> {
        Self::TABLE.iter().find(|row| row.1 == slug).map(|row| row.2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_variants() {
        for (position, (reason, ..)) in Reason::TABLE.iter().enumerate() {
            assert_eq!(*reason as usize, position);
        }
    }
}
