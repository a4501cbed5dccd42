//! The layers of a graph that is too large for dagre, in time that grows with its arrows.

use petgraph::{
    Direction::Incoming,
    algo::kosaraju_scc,
    graph::{DiGraph, NodeIndex},
};

/// The nodes that `arrows` join, in layers from left to right.
///
/// A node stands in the layer after the last of its callers. Nodes that call each other in a cycle
/// share a layer. Within a layer, a node stands at the mean height of its callers, so that few
/// arrows cross.
pub(super) fn of(arrows: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let graph = DiGraph::<(), (), usize>::from_edges(arrows);
    let callers = |node| graph.neighbors_directed(node, Incoming);

    let mut layer_of = vec![None; graph.node_count()];
    let mut layers: Vec<Vec<NodeIndex<usize>>> = Vec::new();
    // The components come with callees before their callers.
    for component in kosaraju_scc(&graph).into_iter().rev() {
        if graph.neighbors_undirected(component[0]).next().is_none() {
            continue;
        }
        let all_callers = component.iter().flat_map(|&node| callers(node));
        let last = all_callers.filter_map(|caller| layer_of[caller.index()]).max();
        let layer = last.map_or(0, |last: usize| last + 1);
        for node in &component {
            layer_of[node.index()] = Some(layer);
        }
        layers.resize_with(layers.len().max(layer + 1), Vec::new);
        layers[layer].extend(component);
    }

    // A height is in thousandths of its layer, since layers differ in size.
    let mut height_of = vec![None; graph.node_count()];
    for layer in &mut layers {
        layer.sort_by_cached_key(|&node| {
            let heights: Vec<usize> =
                callers(node).filter_map(|caller| height_of[caller.index()]).collect();
            (heights.iter().sum::<usize>().checked_div(heights.len()), node)
        });
        for (place, node) in layer.iter().enumerate() {
            height_of[node.index()] = Some(1000 * place / layer.len());
        }
    }
    layers.into_iter().map(|layer| layer.into_iter().map(NodeIndex::index).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn callers_come_first_and_a_cycle_shares_a_layer() {
        // 2 has no arrow, 4 and 5 call each other, and 6 is called from two layers.
        let arrows = [(0, 5), (1, 3), (5, 4), (4, 5), (4, 6), (0, 6)];
        assert_eq!(of(arrows.into_iter()), [vec![0, 1], vec![4, 5, 3], vec![6]]);
    }
}
