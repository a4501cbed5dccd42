//! A percentage as an SVG badge, of the usual height so that it lines up with others.

use std::io::{self, Write};

use model::{Bias, Counting, Coverage, Doubt, Ratio, ServiceCoverage};

use super::json;
use crate::{
    graph::palette::{Band, NO_FIGURE, band},
    wording::{caveats, grouped},
};

const LABEL: &str = "endpoint coverage";
const LABEL_WIDTH: usize = 102;
const PADDING: usize = 6;

/// A figure, and what must be said with it.
pub(crate) struct Badge {
    ratio: Ratio,
    doubt: Doubt,
    count: Counting,
    /// How the counting differs from the default.
    counting: Vec<&'static str>,
}

impl Badge {
    pub(crate) fn of_suite(coverage: &Coverage) -> Self {
        Self {
            ratio: coverage.suite,
            doubt: coverage.into(),
            count: coverage.count,
            counting: caveats::counting(coverage),
        }
    }

    /// Warnings do not say which service they concern, so each service's badge shows them all.
    pub(crate) fn of_service(coverage: &Coverage, service: &ServiceCoverage) -> Self {
        let suite = Self::of_suite(coverage);
        let own = coverage.unresolved.iter().filter(|item| item.lies_in(&service.service));
        let doubt = Doubt { unresolved: own.count() as u64, ..suite.doubt };
        Self { ratio: service.ratio, doubt, ..suite }
    }

    /// What follows the label where the counting mode is not the default.
    fn mode(&self) -> String {
        match self.count {
            Counting::Handled => String::new(),
            count => format!(" (count {})", count.as_str()),
        }
    }

    /// The percentage, with the way in which it may be wrong: `80.0% or less, 2 unresolved`.
    fn value(&self) -> String {
        let direction = match self.doubt.bias {
            None => "",
            Some(Bias::High) => " or less",
            Some(Bias::Low) => " or more",
            Some(Bias::Either) => " in doubt",
        };
        match self.doubt.unresolved {
            0 => format!("{}{direction}", self.percent()),
            items => format!("{}{direction}, {} unresolved", self.percent(), grouped(items)),
        }
    }

    fn percent(&self) -> String {
        self.ratio.percent().map_or_else(|| "n/a".to_owned(), |percent| percent.to_string())
    }

    fn tooltip(&self) -> String {
        let figure = format!("{LABEL}: {} ({})", self.percent(), self.ratio);
        let figure = caveats::with_doubt(figure, self.doubt);
        [&[figure.as_str()], &self.counting[..]].concat().join("\n")
    }

    /// A figure that may be too high is grey, since it may not deserve its colour.
    fn colours(&self) -> &'static Band {
        if self.doubt.bias.is_some_and(Bias::may_be_too_high) {
            &NO_FIGURE
        } else {
            band(self.ratio)
        }
    }
}

pub(crate) fn write(badge: &Badge, out: &mut dyn Write) -> io::Result<()> {
    let (mode, value, title) = (badge.mode(), badge.value(), badge.tooltip());
    let Band { fill, ink, .. } = badge.colours();
    let value_width: usize = value.chars().map(advance).sum();
    let label_width = LABEL_WIDTH + mode.chars().map(advance).sum::<usize>();
    let (left, right) = (label_width + 2 * PADDING, value_width + 2 * PADDING);
    let (width, value_x) = (left + right, left + PADDING);
    // `textLength` makes the text fit whichever font the viewer has.
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img" aria-label="{LABEL}{mode}: {value}">
  <title>{title}</title>
  <clipPath id="corners"><rect width="{width}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#corners)">
    <rect width="{left}" height="20" fill="#555555"/>
    <rect x="{left}" width="{right}" height="20" fill="{fill}"/>
  </g>
  <g font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    <text x="{PADDING}" y="14" textLength="{label_width}" fill="#ffffff">{LABEL}{mode}</text>
    <text x="{value_x}" y="14" textLength="{value_width}" fill="{ink}">{value}</text>
  </g>
</svg>"##
    )
}

/// The same badge, for shields.io's endpoint service to draw.
pub(crate) fn shields(badge: &Badge, out: &mut dyn Write) -> io::Result<()> {
    let color = badge.colours().fill.trim_start_matches('#');
    let label = format!("{LABEL}{}", badge.mode());
    let fields = serde_json::json!({ "schemaVersion": 1, "label": label, "message": badge.value(), "color": color });
    json::write(&fields, out)
}

/// A character's width in pixels, in Verdana at 11 px.
fn advance(c: char) -> usize {
    match c {
        '.' | ',' | ' ' | '/' | '(' | ')' | 'l' | 'r' | 't' => 4,
        '%' => 12,
        _ => 7,
    }
}
