//! The path of each arrow. It leaves and enters the sides of nodes, and runs level past others.

use std::collections::BTreeMap;

use super::{
    layout::{Frame, Layout, Point, Route},
    services::Graph,
};

const STUB_LENGTH: f64 = 22.0;

/// SVG path data, in the order of the graph's arrows.
pub(crate) fn paths(graph: &Graph<'_>, layout: &Layout) -> Vec<String> {
    let frames = &layout.frames;
    let columns = Columns::new(frames);
    let ports = ports(graph, layout);
    let arrows = graph.arrows.iter().zip(&layout.routes).zip(ports);
    let paths = arrows.map(|((arrow, route), [start, end])| match route {
        Route::Stub => format!("M{:.0} {:.0}h{STUB_LENGTH}", end.0 - STUB_LENGTH, end.1),
        Route::Through(_) if arrow.from == arrow.to => {
            let Frame { x, y, width, .. } = frames[arrow.from];
            format!("M{:.0} {:.0}c34 -14 34 26 0 14", x + width, y + 8.0)
        }
        Route::Through(way) => {
            let heading = if end.0 < start.0 { -1.0 } else { 1.0 };
            // Bending only between columns keeps a line from cutting through a wider neighbour.
            let edge = |(x, y): Point, side: f64| (x + side * heading * columns.reach(x), y);
            let level = way.iter().map(|&point| (edge(point, -1.0), edge(point, 1.0)));
            let mut at = edge((middle(frames[arrow.from]).0, start.1), 1.0);
            let last = (edge((middle(frames[arrow.to]).0, end.1), -1.0), end);
            let mut steps = vec![format!("M{:.0} {:.0}", start.0, start.1), run(start.0, at.0)];
            for ((x, y), exit) in level.chain([last]) {
                let bend = f64::midpoint(at.0, x);
                steps.push(format!("C{bend:.0} {:.0} {bend:.0} {y:.0} {x:.0} {y:.0}", at.1));
                steps.push(run(x, exit.0));
                at = exit;
            }
            steps.concat()
        }
    });
    paths.collect()
}

/// A level stretch. One of no length would turn a marker to the right, whichever way its arrow goes.
fn run(from: f64, to: f64) -> String {
    if (to - from).abs() > 1.0 { format!("H{to:.0}") } else { String::new() }
}

fn middle(frame: Frame) -> Point {
    (frame.x + frame.width / 2.0, frame.y + frame.height / 2.0)
}

/// The middle and the width of each column of frames, from left to right.
struct Columns(Vec<(f64, f64)>);

impl Columns {
    fn new(frames: &[Frame]) -> Self {
        let mut columns: Vec<_> =
            frames.iter().map(|&frame| (middle(frame).0, frame.width)).collect();
        columns.sort_by(|a, b| a.0.total_cmp(&b.0));
        columns.dedup_by(|next, column| {
            let is_same = next.0 - column.0 < 1.0;
            if is_same {
                column.1 = column.1.max(next.1);
            }
            is_same
        });
        Self(columns)
    }

    /// How far the widest node of the column at `x` reaches to either side.
    fn reach(&self, x: f64) -> f64 {
        let nearest = self.0.get(self.0.partition_point(|&(middle, _)| middle <= x - 1.0));
        nearest.filter(|(middle, _)| *middle < x + 1.0).map_or(0.0, |(_, width)| width / 2.0)
    }
}

/// Where each arrow starts and ends. Those on one side of a node are spread along it, in the order
/// in which they come, so that they do not cross there.
fn ports(graph: &Graph<'_>, layout: &Layout) -> Vec<[Point; 2]> {
    let mut sides = BTreeMap::<(usize, bool), Vec<(f64, usize, usize)>>::new();
    for (at, (arrow, route)) in graph.arrows.iter().zip(&layout.routes).enumerate() {
        let (from, to) = (middle(layout.frames[arrow.from]), middle(layout.frames[arrow.to]));
        match route {
            Route::Stub => sides.entry((arrow.to, false)).or_default().push((f64::MIN, at, 1)),
            Route::Through(way) => {
                let forwards = to.0 > from.0;
                let (next, previous) = (way.first().unwrap_or(&to), way.last().unwrap_or(&from));
                sides.entry((arrow.from, forwards)).or_default().push((next.1, at, 0));
                sides.entry((arrow.to, !forwards)).or_default().push((previous.1, at, 1));
            }
        }
    }
    let mut ports = vec![[(0.0, 0.0); 2]; graph.arrows.len()];
    for ((node, right), mut ends) in sides {
        let Frame { x, y, width, height } = layout.frames[node];
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let step = height / (ends.len() + 1) as f64;
        for (place, (_, arrow, end)) in ends.into_iter().enumerate() {
            ports[arrow][end] = (if right { x + width } else { x }, y + step * (place + 1) as f64);
        }
    }
    ports
}

#[cfg(test)]
mod tests {
    use model::{Coverage, Edge};

    use super::*;

    #[test]
    fn an_arrow_back_ends_in_a_stretch_that_has_a_direction() {
        let edge =
            |from: &str, to: &str| Edge { from: from.into(), to: to.into(), ..Edge::default() };
        let coverage =
            Coverage { edges: vec![edge("a", "b"), edge("b", "a")], ..Coverage::default() };
        let graph = Graph::new(&coverage);
        // Each node is the widest of its column, so no level stretch has any length.
        for path in paths(&graph, &Layout::new(&graph, &[(80.0, 40.0); 2])) {
            assert!(path.contains('C') && !path.contains('H'), "{path}");
        }
    }
}
