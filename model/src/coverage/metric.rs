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
    pub const ENDPOINTS: Self =
        Self::new("endpoints", "endpoints", |coverage| Some(coverage.suite));

    /// Every metric.
    pub const ALL: &[Self] = &[
        Self::ENDPOINTS,
        Self::new("http", "HTTP endpoints", |coverage| coverage.of_kind(Kind::Http)),
        Self::new("rpc", "RPC methods", |coverage| coverage.of_kind(Kind::Rpc)),
        Self::new("message", "message listeners", |coverage| coverage.of_kind(Kind::Message)),
        Self::new("graphql", "GraphQL fields", |coverage| coverage.of_kind(Kind::GraphQl)),
        Self::new("ui", "endpoints that the front end can reach", Coverage::of_ui),
        Self::new("tagged", "endpoints by tagged requests", |coverage| coverage.tagged),
        Self::new("services", "services", |coverage| Some(coverage.depth.services)),
        Self::new("handlers", "handlers", |coverage| Some(coverage.depth.handlers)),
        Self::new("dependencies", "declared calls", |coverage| Some(coverage.dependencies.ratio)),
        Self::new("statuses", "declared status codes", |coverage| coverage.depth.statuses.known)
            .with_unknown(|coverage| coverage.depth.statuses.unknown),
        Self::new("parameters", "declared query parameters", |coverage| {
            coverage.depth.parameters.known
        })
        .with_unknown(|coverage| coverage.depth.parameters.unknown),
        Self::new("failures", "edges with a failure", |coverage| coverage.depth.failures.known)
            .with_unknown(|coverage| coverage.depth.failures.unknown),
        Self::new("operations", "operations of the reference or of your list", |coverage| {
            let wanted = coverage.operations.iter().filter(|result| result.is_wanted());
            Some(Ratio::count(wanted.map(|result| result.covered))).filter(|ratio| ratio.total > 0)
        }),
        Self::new("reference", "endpoints that the reference reached", |coverage| {
            Some(coverage.reference.as_ref()?.reached)
        }),
        Self::new("traffic", "requests of the reference", |coverage| {
            Some(coverage.reference.as_ref()?.traffic)
        }),
        Self::new("version-pairs", "pairs of versions", |coverage| {
            Some(coverage.depth.version_pairs)
        }),
        Self::new("upgrade", "endpoints covered before the upgrade", |coverage| {
            coverage.depth.upgrade
        }),
        Self::new("lines", "lines", |coverage| coverage.lines.as_ref()?.of_all()),
    ];

    const fn new(
        name: &'static str,
        counts: &'static str,
        of: fn(&Coverage) -> Option<Ratio>,
    ) -> Self {
        Self { name, counts, of, unknown: |_| 0 }
    }

    const fn with_unknown(self, unknown: fn(&Coverage) -> u64) -> Self {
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
