//! Where nodes and arrows go. Callers stand to the left of what they call.

use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir, graph::GraphOptions};

use super::{
    layers,
    services::{Arrow, Graph},
};

/// A gateway with more arrows than this would bury the picture under them.
const FAN: usize = 10;
/// Dagre's time grows faster than its input. Past this many arrows, nodes are set in [`layers`].
const MOST_ROUTED_ARROWS: usize = 300;
const LAYER_GAP: f64 = 90.0;
const MARGIN: f64 = 24.0;
const GAP: f64 = 10.0;
/// Room to the left of a node for a [`Route::Stub`].
const STUB_ROOM: f64 = 30.0;

pub(crate) type Point = (f64, f64);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) width: f64,
    pub(crate) height: f64,
}

pub(crate) enum Route {
    /// From node to node by way of these points, which keep it clear of other nodes.
    Through(Vec<Point>),
    /// Only its tip is drawn, at the called node.
    Stub,
}

/// A frame for each node and a route for each arrow, in the graph's order.
pub(crate) struct Layout {
    pub(crate) frames: Vec<Frame>,
    pub(crate) routes: Vec<Route>,
    pub(crate) width: f64,
    pub(crate) height: f64,
}

impl Layout {
    /// `sizes` has each node's width and height. The same input gives the same layout.
    pub(crate) fn new(graph: &Graph<'_>, sizes: &[(f64, f64)]) -> Self {
        let mut fan = vec![0; graph.nodes.len()];
        for arrow in &graph.arrows {
            fan[arrow.from] += 1;
        }
        let route = |&Arrow { from, .. }: &Arrow<'_>| {
            if graph.nodes[from].is_gateway() && fan[from] > FAN {
                Route::Stub
            } else {
                Route::Through(Vec::new())
            }
        };
        let mut layout = Self {
            frames: sizes
                .iter()
                .map(|&(width, height)| Frame { width, height, ..Frame::default() })
                .collect(),
            routes: graph.arrows.iter().map(route).collect(),
            width: 0.0,
            height: 0.0,
        };
        let guides = layout.guides(graph);
        let mut loose = vec![true; graph.nodes.len()];
        for arrow in guides.iter().map(|&at| &graph.arrows[at]) {
            (loose[arrow.from], loose[arrow.to]) = (false, false);
        }
        if guides.len() > MOST_ROUTED_ARROWS {
            let arrows = guides.iter().map(|&at| &graph.arrows[at]);
            layout.place_in_layers(&layers::of(arrows.map(|arrow| (arrow.from, arrow.to))));
        } else if !guides.is_empty() {
            layout.place_by_dagre(graph, &guides, &loose);
        }
        let mut rest: Vec<_> = (0..loose.len()).filter(|&at| loose[at]).collect();
        rest.sort_by_key(|&at| !graph.nodes[at].is_gateway());
        layout.place_in_grid(&rest);
        (layout.width, layout.height) = (layout.width + MARGIN, layout.height + MARGIN);
        layout
    }

    /// The arrows that decide where nodes go.
    fn guides(&self, graph: &Graph<'_>) -> Vec<usize> {
        let arrows = &graph.arrows;
        let is_line = |&at: &usize| {
            matches!(self.routes[at], Route::Through(_)) && arrows[at].from != arrows[at].to
        };
        (0..arrows.len()).filter(is_line).collect()
    }

    /// Sets each layer in a column, or in several if one would make the picture far taller than wide.
    fn place_in_layers(&mut self, layers: &[Vec<usize>]) {
        let rows = (4 * layers.iter().map(Vec::len).sum::<usize>()).isqrt();
        let columns = layers
            .iter()
            .flat_map(|layer| layer.chunks(layer.len().div_ceil(layer.len().div_ceil(rows))));
        let columns: Vec<_> = columns.map(|column| (column, self.size_of_column(column))).collect();
        let tallest = columns.iter().map(|(_, (_, height))| *height).fold(0.0, f64::max);
        let mut left = MARGIN + STUB_ROOM;
        for (column, (width, height)) in columns {
            let mut top = MARGIN + (tallest - height) / 2.0;
            for &node in column {
                let frame = &mut self.frames[node];
                (frame.x, frame.y) = (left + (width - frame.width) / 2.0, top);
                top += frame.height + GAP;
            }
            left += width + LAYER_GAP;
        }
        (self.width, self.height) = (left - LAYER_GAP, MARGIN + tallest);
    }

    fn size_of_column(&self, nodes: &[usize]) -> (f64, f64) {
        let frames = nodes.iter().map(|&node| self.frames[node]);
        frames.fold((0.0, 0.0), |(width, height), frame| {
            (frame.width.max(width), height + frame.height + GAP)
        })
    }

    /// Places the nodes that are not `loose`, and leads each of the `guides` around them.
    fn place_by_dagre(&mut self, graph: &Graph<'_>, guides: &[usize], loose: &[bool]) {
        let options = GraphOptions { directed: true, multigraph: true, compound: true };
        let mut dagre = dagre::graph::Graph::with_options(options);
        for (at, &Frame { width, height, .. }) in
            self.frames.iter().enumerate().filter(|(at, _)| !loose[*at])
        {
            dagre.set_node(
                at.to_string(),
                Some(NodeLabel { width, height, ..NodeLabel::default() }),
            );
        }
        let ends = |at: usize| (graph.arrows[at].from.to_string(), graph.arrows[at].to.to_string());
        for (from, to) in guides.iter().map(|&at| ends(at)) {
            dagre.set_edge(from, to, Some(EdgeLabel::default()), None);
        }
        let options = LayoutOptions {
            rankdir: RankDir::LR,
            nodesep: GAP,
            edgesep: 4.0,
            ranksep: LAYER_GAP,
            marginx: MARGIN + STUB_ROOM,
            marginy: MARGIN,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut dagre, Some(options));

        for (at, frame) in self.frames.iter_mut().enumerate() {
            if let Some(&NodeLabel { x: Some(x), y: Some(y), .. }) = dagre.node(&at.to_string()) {
                (frame.x, frame.y) = (x - frame.width / 2.0, y - frame.height / 2.0);
                self.width = self.width.max(frame.x + frame.width);
                self.height = self.height.max(frame.y + frame.height);
            }
        }
        for &at in guides {
            let (from, to) = ends(at);
            let points = dagre.edge(&from, &to, None).map_or(&[][..], |edge| &edge.points);
            // Dagre's points alternate between the ranks of nodes and the gaps between them.
            let inner = points.iter().take(points.len().saturating_sub(1)).skip(2).step_by(2);
            let way: Vec<_> = inner.map(|point| (point.x, point.y)).collect();
            self.height = way.iter().fold(self.height, |lowest, point| lowest.max(point.1));
            self.routes[at] = Route::Through(way);
        }
    }

    /// Sets the nodes that no arrow has placed in a grid below the others.
    fn place_in_grid(&mut self, nodes: &[usize]) {
        let largest = |side: fn(&Frame) -> f64| {
            nodes.iter().map(|&at| side(&self.frames[at])).fold(0.0, f64::max)
        };
        let (across, down) =
            (largest(|frame| frame.width) + STUB_ROOM + GAP, largest(|frame| frame.height) + GAP);
        let room = self.width.max((nodes.len() as f64 * across * down * 2.0).sqrt());
        let left = MARGIN + STUB_ROOM;
        let (mut x, mut y) = (left, self.height + MARGIN);
        for &at in nodes {
            let frame = &mut self.frames[at];
            if x > left && x + frame.width > room + left {
                (x, y) = (left, y + down);
            }
            (frame.x, frame.y) = (x, y + (down - frame.height) / 2.0);
            (self.width, self.height) = (self.width.max(x + frame.width), y + down);
            x += across;
        }
    }
}
