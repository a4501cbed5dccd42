//! A percentage as an SVG badge, of the usual height so that it lines up with others.

use std::io::{self, Write};

use model::Ratio;

use crate::palette::{Band, band};

const LABEL: &str = "endpoint coverage";
const LABEL_WIDTH: usize = 102;
const PADDING: usize = 6;

pub(crate) fn write(ratio: Ratio, out: &mut dyn Write) -> io::Result<()> {
    let value = value(ratio);
    let Band { fill, ink, .. } = band(ratio);
    let value_width: usize = value.chars().map(advance).sum();
    let (left, right) = (LABEL_WIDTH + 2 * PADDING, value_width + 2 * PADDING);
    let (width, value_x) = (left + right, left + PADDING);
    // `textLength` makes the text fit whichever font the viewer has.
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img" aria-label="{LABEL}: {value}">
  <title>{LABEL}: {value} ({ratio})</title>
  <clipPath id="corners"><rect width="{width}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#corners)">
    <rect width="{left}" height="20" fill="#555555"/>
    <rect x="{left}" width="{right}" height="20" fill="{fill}"/>
  </g>
  <g font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    <text x="{PADDING}" y="14" textLength="{LABEL_WIDTH}" fill="#ffffff">{LABEL}</text>
    <text x="{value_x}" y="14" textLength="{value_width}" fill="{ink}">{value}</text>
  </g>
</svg>"##
    )
}

/// The same badge, for shields.io's endpoint service to draw.
pub(crate) fn shields(ratio: Ratio, out: &mut dyn Write) -> io::Result<()> {
    let color = band(ratio).fill.trim_start_matches('#');
    let badge = serde_json::json!({ "schemaVersion": 1, "label": LABEL, "message": value(ratio), "color": color });
    crate::json::write(&badge, out)
}

fn value(ratio: Ratio) -> String {
    ratio.percent().map_or_else(|| "n/a".to_owned(), |percent| percent.to_string())
}

/// A character's width in pixels, in Verdana at 11 px.
fn advance(c: char) -> usize {
    match c {
        '.' | '/' => 4,
        '%' => 12,
        _ => 7,
    }
}
