//! The services and their calls as a graph, which every picture of them starts from.

mod layout;

use std::collections::{BTreeMap, BTreeSet};

use model::{Coverage, Edge, Ratio, ServiceCoverage, Tracing};

pub(crate) use layout::{Frame, Layout, Point, Route};

use crate::{
    palette::{Band, NO_FIGURE, band},
    words::{counted, grouped, percent, service_notes},
};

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
    Exercised,
    Failing,
    Unexercised,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(coverage: &'a Coverage) -> Self {
        let listed = coverage.services.iter();
        let mut nodes: Vec<_> =
            listed.map(|one| Node { name: &one.service.name, listed: Some(one) }).collect();
        let ends = coverage.edges.iter().flat_map(|edge| [&edge.from, &edge.to]);
        let serving = coverage.endpoints.iter().map(|one| &one.endpoint.service);
        let mut others: BTreeSet<_> = ends.chain(serving).map(String::as_str).collect();
        for node in &nodes {
            others.remove(node.name);
        }
        nodes.extend(others.into_iter().map(|name| Node { name, listed: None }));
        let positions: BTreeMap<_, _> =
            nodes.iter().enumerate().map(|(at, node)| (node.name, at)).collect();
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
        self.listed
            .is_some_and(|one| matches!(one.tracing, Tracing::NoTracesSeen | Tracing::NotDeployed))
    }

    pub(crate) fn notes(&self) -> Vec<&'static str> {
        self.listed.map_or_else(|| vec!["not in the inventory"], service_notes)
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
            (0, _) => Usage::Unexercised,
            (_, 0) => Usage::Exercised,
            _ => Usage::Failing,
        }
    }

    pub(crate) fn caption(&self) -> String {
        let traffic = &self.edge.traffic;
        let calls = counted(traffic.hits, "call");
        match self.usage() {
            Usage::Unexercised => "not exercised".to_owned(),
            Usage::Exercised => calls,
            Usage::Failing => format!("{calls}, {} failed", grouped(traffic.errors)),
        }
    }
}
