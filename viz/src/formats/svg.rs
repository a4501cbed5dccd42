//! The dependency graph as a picture, for `-o svg` and for the HTML report.
//!
//! Colours are attributes, which every viewer understands. The report's style sheet overrides them
//! by class.

use std::io;

use askama::Template;
use model::Coverage;
use unicode_width::UnicodeWidthChar;

use crate::{
    graph::{
        self, Frame, Graph, Layout, Node, Route, Usage,
        palette::{BANDS, Band, NO_FIGURE},
    },
    wording::{caveats, inert},
};

/// Longer names lose their middle. The tooltip has them whole.
const LONGEST_NAME: usize = 34;

pub(crate) fn write(coverage: &Coverage, out: &mut dyn io::Write) -> io::Result<()> {
    let picture = Picture::new(&Graph::new(coverage));
    let (title, remarks) = (caveats::title(coverage), caveats::subtitles(coverage));
    let top = 88.0 + 18.0 * remarks.len() as f64;
    let lines = remarks.iter().map(|remark| text_width(remark, 12.0));
    let words_width = lines.fold(text_width(&title, 20.0), f64::max).ceil() + 48.0;
    let width = picture.width.max(picture.legend.width).max(words_width);
    let height = picture.height + top;
    Document { title, remarks, top, width, height, picture }.write_into(out)
}

/// The picture with a title and its legend, as a file of its own.
#[derive(Template)]
#[template(path = "graph.svg")]
struct Document {
    title: String,
    remarks: Vec<String>,
    top: f64,
    width: f64,
    height: f64,
    picture: Picture,
}

/// The shapes of the graph, in the order of its nodes and arrows.
#[derive(Template)]
#[template(path = "picture.svg")]
pub(crate) struct Picture {
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) legend: Legend,
    boxes: Vec<Label>,
    lines: Vec<Line>,
}

struct Label {
    frame: Frame,
    name: String,
    caption: String,
    tooltip: String,
    band: &'static Band,
    class: &'static str,
    dashes: &'static str,
    radius: f64,
}

pub(super) struct Line {
    pub(super) path: String,
    tooltip: String,
    pub(super) pen: Pen,
    is_message: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) class: &'static str,
    colour: &'static str,
    width: f64,
    dashes: &'static str,
    meaning: &'static str,
    /// Whether a cross marks it, for readers who cannot tell the colours apart.
    crossed: bool,
}

const EXERCISED: Pen = Pen {
    class: "exercised",
    colour: "#3d5a78",
    width: 1.8,
    dashes: "none",
    meaning: "used in tests",
    crossed: false,
};
const FAILING: Pen = Pen {
    class: "failing",
    colour: "#a3197d",
    width: 2.4,
    dashes: "none",
    meaning: "some failed",
    crossed: true,
};
const UNEXERCISED: Pen = Pen {
    class: "unexercised",
    colour: "#c9853f",
    width: 1.3,
    dashes: "6 4",
    meaning: "in the code, never used",
    crossed: false,
};
const PENS: [Pen; 3] = [EXERCISED, FAILING, UNEXERCISED];

impl Picture {
    pub(crate) fn new(graph: &Graph<'_>) -> Self {
        let mut boxes: Vec<_> = graph.nodes.iter().map(label).collect();
        let sizes: Vec<_> =
            boxes.iter().map(|label| (label.frame.width, label.frame.height)).collect();
        let layout = Layout::new(graph, &sizes);
        for (label, frame) in boxes.iter_mut().zip(&layout.frames) {
            label.frame = Frame { x: frame.x.round(), y: frame.y.round(), ..*frame };
        }
        let lines =
            graph.arrows.iter().zip(graph::paths(graph, &layout)).map(|(arrow, path)| Line {
                path,
                tooltip: inert(&format!(
                    "{} → {}: {}",
                    arrow.edge.from,
                    arrow.edge.to,
                    arrow.caption()
                )),
                is_message: arrow.edge.is_message(),
                pen: match arrow.usage() {
                    Usage::Used => EXERCISED,
                    Usage::Failing => FAILING,
                    Usage::Unused => UNEXERCISED,
                },
            });
        let has_stubs = layout.routes.iter().any(|route| matches!(route, Route::Stub));
        let legend =
            Legend::new(has_stubs, graph.arrows.iter().any(|arrow| arrow.edge.is_message()));
        let (width, height) = (layout.width.ceil(), layout.height.ceil());
        Self { width, height, legend, boxes, lines: lines.collect() }
    }

    /// Takes the arrows out, and leaves one of each look with no shape. The report's script copies
    /// those, which is far smaller than the markup of every arrow.
    pub(super) fn take_lines(&mut self) -> Vec<Line> {
        let samples = PENS.into_iter().flat_map(|pen| {
            [false, true].map(|is_message| Line {
                path: String::new(),
                tooltip: String::new(),
                pen,
                is_message,
            })
        });
        std::mem::replace(&mut self.lines, samples.collect())
    }
}

fn label(node: &Node<'_>) -> Label {
    let (whole, caption) = (inert(node.name), node.caption());
    let letters: Vec<_> = whole.chars().collect();
    let name = if letters.len() > LONGEST_NAME {
        let half = LONGEST_NAME / 2 - 1;
        letters[..half].iter().chain(&['…']).chain(&letters[letters.len() - half..]).collect()
    } else {
        whole.clone()
    };
    let width = (text_width(&name, 18.0).max(text_width(&caption, 13.0)) + 20.0).ceil();
    let height = (40.0 + 5.0 * (node.ratio().total as f64).sqrt()).clamp(46.0, 96.0).round();
    let dashes = match node.listed {
        None => "1 3",
        Some(_) if node.is_silent() => "4 3",
        Some(_) => "none",
    };
    let band = node.band();
    Label {
        frame: Frame { width, height, ..Frame::default() },
        tooltip: format!("{whole}: {caption}"),
        class: if band.fill == NO_FIGURE.fill { "node blank" } else { "node" },
        radius: if node.is_gateway() { 19.0 } else { 6.0 },
        name,
        caption,
        band,
        dashes,
    }
}

/// A little more than the text takes in Helvetica and its look-alikes.
fn text_width(text: &str, size: f64) -> f64 {
    let ems = text.chars().map(|c| match c {
        'i' | 'j' | 'l' | 'f' | 'r' | 't' | '-' | '.' | '/' | ' ' | '·' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' | '…' => 0.95,
        'A'..='Z' => 0.75,
        _ => 0.6 * c.width().unwrap_or(1) as f64,
    });
    size * ems.sum::<f64>()
}

/// One row of samples, each with its left edge.
#[derive(Template)]
#[template(path = "legend.svg")]
pub(crate) struct Legend {
    bands: Vec<(f64, &'static Band)>,
    pens: Vec<(f64, Pen)>,
    /// Where the sample of a message stands, if the graph has one.
    message: Option<f64>,
    notes: Vec<(f64, &'static str)>,
    pub(crate) width: f64,
}

impl Legend {
    fn new(has_stubs: bool, has_messages: bool) -> Self {
        let mut width = 24.0;
        let mut place = |sample: f64, text: &str| {
            let left = width;
            width += (sample + text_width(text, 11.5) + 12.0).round();
            left
        };
        let bands =
            BANDS.iter().chain([&NO_FIGURE]).map(|band| (place(18.0, band.label), band)).collect();
        let pens = PENS.map(|pen| (place(36.0, pen.meaning), pen)).into();
        let message = has_messages.then(|| place(36.0, "messages"));
        let notes = ["taller: more endpoints"]
            .into_iter()
            .chain(has_stubs.then_some("short arrow: from a gateway"));
        let notes = notes.map(|note| (place(0.0, note), note)).collect();
        Self { bands, pens, message, notes, width }
    }
}
