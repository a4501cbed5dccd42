//! The figures that a whole system has, by the names that gates and exports know them by.

use crate::{Coverage, Kind, Ratio};

/// One way to measure a whole system.
#[derive(Clone, Copy, Debug)]
pub struct Metric {
    /// Its name in a gate.
    pub name: &'static str,
    /// What it counts, in the plural.
    pub counts: &'static str,
    /// Its figure, or `None` where the evidence is lacking.
    pub of: fn(&Coverage) -> Option<Ratio>,
    /// How many further items the traces cannot tell of.
    pub unknown: fn(&Coverage) -> u64,
}

impl Metric {
    /// The suite's coverage.
    pub const ENDPOINTS: Self = Self::new("endpoints", "endpoints", |all| Some(all.suite));

    /// Every metric.
    pub const ALL: &[Self] = &[
        Self::ENDPOINTS,
        Self::new("http", "HTTP endpoints", |all| all.of_kind(Kind::Http)),
        Self::new("rpc", "RPC methods", |all| all.of_kind(Kind::Rpc)),
        Self::new("message", "message listeners", |all| all.of_kind(Kind::Message)),
        Self::new("graphql", "GraphQL fields", |all| all.of_kind(Kind::GraphQl)),
        Self::new("ui", "endpoints that the front end can reach", Coverage::of_ui),
        Self::new("tagged", "endpoints by tagged requests", |all| all.tagged),
        Self::new("services", "services", |all| Some(all.depth.services)),
        Self::new("handlers", "handlers", |all| Some(all.depth.handlers)),
        Self::new("dependencies", "declared calls", |all| Some(all.dependencies.ratio)),
        Self::new("statuses", "declared status codes", |all| all.depth.statuses.known)
            .but(|all| all.depth.statuses.unknown),
        Self::new("parameters", "declared query parameters", |all| all.depth.parameters.known)
            .but(|all| all.depth.parameters.unknown),
        Self::new("failures", "edges with a failure", |all| all.depth.failures.known)
            .but(|all| all.depth.failures.unknown),
        Self::new("operations", "operations of the reference or of your list", |all| {
            let wanted = all.operations.iter().filter(|result| result.is_wanted());
            Some(Ratio::count(wanted.map(|result| result.covered))).filter(|ratio| ratio.total > 0)
        }),
        Self::new("reference", "endpoints that the reference reached", |all| {
            Some(all.reference.as_ref()?.reached)
        }),
        Self::new("traffic", "requests of the reference", |all| {
            Some(all.reference.as_ref()?.traffic)
        }),
        Self::new("version-pairs", "pairs of versions", |all| Some(all.depth.version_pairs)),
        Self::new("upgrade", "endpoints covered before the upgrade", |all| all.depth.upgrade),
        Self::new("lines", "lines", |all| all.lines.as_ref()?.of_all()),
    ];

    const fn new(
        name: &'static str,
        counts: &'static str,
        of: fn(&Coverage) -> Option<Ratio>,
    ) -> Self {
        Self { name, counts, of, unknown: |_| 0 }
    }

    const fn but(self, unknown: fn(&Coverage) -> u64) -> Self {
        Self { unknown, ..self }
    }

    /// The metric of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|metric| metric.name == name)
    }

    /// The metrics that `coverage` has a figure for. Where all endpoints are of one kind, that
    /// kind's metric only repeats the suite's, and is left out.
    pub fn known(coverage: &Coverage) -> impl Iterator<Item = (Self, Ratio)> {
        let figures = Self::ALL.iter().filter_map(|&metric| Some((metric, (metric.of)(coverage)?)));
        figures.filter(|(metric, ratio)| {
            ratio.total > 0 && (Kind::parse(metric.name).is_none() || *ratio != coverage.suite)
        })
    }
}
