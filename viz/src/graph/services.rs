//! The services and their calls as a graph, which every picture of them starts from.

use std::collections::{BTreeMap, BTreeSet};

use model::{Coverage, Edge, Ratio, ServiceCoverage, Tracing};

use super::palette::{Band, NO_FIGURE, band};
use crate::wording::{counted, grouped, notes, percent};

pub(crate) struct Graph<'a> {
    /// The services of the inventory in their order, then those that only traces name.
    pub(crate) nodes: Vec<Node<'a>>,
    /// In the order of the coverage's edges.
    pub(crate) arrows: Vec<Arrow<'a>>,
    positions: BTreeMap<&'a str, usize>,
}

pub(crate) struct Node<'a> {
    pub(crate) name: &'a str,
    pub(crate) listed: Option<&'a ServiceCoverage>,
}

pub(crate) struct Arrow<'a> {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) edge: &'a Edge,
}

/// What the tests did with a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Used,
    Failing,
    Unused,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(coverage: &'a Coverage) -> Self {
        let listed = coverage.services.iter();
        let mut nodes: Vec<_> = listed
            .map(|listed| Node { name: &listed.service.name, listed: Some(listed) })
            .collect();
        let ends = coverage.edges.iter().flat_map(|edge| [&edge.from, &edge.to]);
        let serving = coverage.endpoints.iter().map(|result| &result.endpoint.service);
        let mut others: BTreeSet<_> = ends.chain(serving).map(String::as_str).collect();
        for node in &nodes {
            others.remove(node.name);
        }
        nodes.extend(others.into_iter().map(|name| Node { name, listed: None }));
        let positions: BTreeMap<_, _> =
            nodes.iter().enumerate().map(|(position, node)| (node.name, position)).collect();
        let arrow =
            |edge: &'a Edge| Arrow { from: positions[&*edge.from], to: positions[&*edge.to], edge };
        Self { arrows: coverage.edges.iter().map(arrow).collect(), nodes, positions }
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }
}

impl Node<'_> {
    pub(crate) fn ratio(&self) -> Ratio {
        self.listed.map(|service| service.ratio).unwrap_or_default()
    }

    pub(crate) fn is_gateway(&self) -> bool {
        self.listed.is_some_and(|service| service.service.gateway)
    }

    /// Whether it sent no span, so that its figure measures nothing.
    pub(crate) fn is_silent(&self) -> bool {
        self.listed.is_some_and(|service| {
            matches!(service.tracing, Tracing::NoTracesSeen | Tracing::NotDeployed)
        })
    }

    pub(crate) fn notes(&self) -> Vec<&'static str> {
        self.listed.map_or_else(|| vec!["not in the inventory"], notes::of_service)
    }

    pub(crate) fn band(&self) -> &'static Band {
        if self.is_silent() { &NO_FIGURE } else { band(self.ratio()) }
    }

    /// The line under its name: its figure, and what must be known with it.
    pub(crate) fn caption(&self) -> String {
        let ratio = self.ratio();
        let figure = (ratio.total > 0).then(|| {
            if self.is_silent() {
                ratio.to_string()
            } else {
                format!("{} · {ratio}", percent(ratio))
            }
        });
        figure
            .into_iter()
            .chain(self.notes().into_iter().map(str::to_owned))
            .collect::<Vec<_>>()
            .join(" · ")
    }
}

impl Arrow<'_> {
    pub(crate) fn usage(&self) -> Usage {
        match (self.edge.traffic.hits, self.edge.traffic.errors) {
            (0, _) => Usage::Unused,
            (_, 0) => Usage::Used,
            _ => Usage::Failing,
        }
    }

    /// What passes along it.
    pub(crate) fn noun(&self) -> &'static str {
        if self.edge.is_message() { "message" } else { "request" }
    }

    pub(crate) fn caption(&self) -> String {
        let traffic = &self.edge.traffic;
        let sent = counted(traffic.hits, self.noun());
        match self.usage() {
            Usage::Unused => format!("no {} in any test", self.noun()),
            Usage::Used => sent,
            Usage::Failing => format!("{sent}, {} failed", grouped(traffic.errors)),
        }
    }
}
