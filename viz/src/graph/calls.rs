//! The endpoints and the calls between them, which show how the front end gets to each.

use model::{Address, Call, Coverage};
use petgraph::{
    graph::{DiGraph, NodeIndex},
    visit::{Bfs, EdgeRef, Walker},
};

/// The position of an endpoint in the coverage's sorted list, unless it is excluded or unknown.
pub(crate) fn position_of(coverage: &Coverage, service: &str, address: &Address) -> Option<usize> {
    let endpoints = &coverage.endpoints;
    endpoints.binary_search_by_key(&(service, address), |result| result.endpoint.sort_key()).ok()
}

/// A node for each endpoint, at its position, and a last one for the front end. An edge is a call.
pub(crate) struct CallGraph<'a> {
    graph: DiGraph<(), &'a Call>,
    front_end: NodeIndex,
}

/// Where a browser's way to an endpoint begins.
#[derive(Clone, Copy)]
pub(crate) struct WayIn<'a> {
    /// The request in a page or script.
    pub(crate) call: &'a Call,
    /// The position of the endpoint that serves that request.
    pub(crate) entry: usize,
}

impl<'a> CallGraph<'a> {
    pub(crate) fn new(coverage: &'a Coverage) -> Self {
        let mut graph = DiGraph::new();
        coverage.endpoints.iter().for_each(|_| _ = graph.add_node(()));
        let front_end = graph.add_node(());
        let node = |service, address| position_of(coverage, service, address).map(NodeIndex::new);
        // petgraph lists a node's edges newest first, so in reverse the first call comes first.
        for call in coverage.ui_calls.iter().rev() {
            if let Some(to) = node(&call.to, &call.address) {
                graph.add_edge(front_end, to, call);
            }
        }
        for call in coverage.calls.iter().rev() {
            let Some(to) = node(&call.to, &call.address) else { continue };
            let handlers = call.site.reached_from.iter();
            for from in handlers.filter_map(|from| node(&from.service, &from.address)) {
                graph.add_edge(from, to, call);
            }
        }
        Self { graph, front_end }
    }

    /// For each endpoint, the start of a shortest way to it from the front end, if there is one.
    pub(crate) fn ways_in(&self) -> Vec<Option<WayIn<'a>>> {
        let mut ways = vec![None; self.graph.node_count()];
        for node in Bfs::new(&self.graph, self.front_end).iter(&self.graph) {
            let inherited = ways[node.index()];
            for edge in self.graph.edges(node) {
                let entry = edge.target().index();
                ways[entry]
                    .get_or_insert(inherited.unwrap_or(WayIn { call: edge.weight(), entry }));
            }
        }
        ways
    }
}
