//! The figures that a whole system has, by the names that gates and exports know them by.

use crate::{Coverage, Ratio};

/// One way to measure a whole system.
#[derive(Clone, Copy, Debug)]
pub struct Metric {
    /// Its name in a gate.
    pub name: &'static str,
    /// What it counts, in the plural.
    pub counts: &'static str,
    /// Its figure, or `None` where the evidence is lacking.
    pub of: fn(&Coverage) -> Option<Ratio>,
}

impl Metric {
    /// The suite's coverage.
    pub const ENDPOINTS: Self =
        Self { name: "endpoints", counts: "endpoints", of: |all| Some(all.suite) };

    /// Every metric.
    pub const ALL: &[Self] = &[
        Self::ENDPOINTS,
        Self {
            name: "dependencies",
            counts: "declared calls",
            of: |all| Some(all.dependencies.ratio),
        },
        Self { name: "tagged", counts: "endpoints by tagged requests", of: |all| all.tagged },
    ];

    /// The metric of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|metric| metric.name == name)
    }

    /// The metrics that `coverage` has a figure for.
    pub fn known(coverage: &Coverage) -> impl Iterator<Item = (Self, Ratio)> {
        let figures = Self::ALL.iter().filter_map(|&metric| Some((metric, (metric.of)(coverage)?)));
        figures.filter(|(_, ratio)| ratio.total > 0)
    }
}
