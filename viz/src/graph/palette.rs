//! The colours of coverage. They run from orange to blue, which every common kind of colour
//! blindness tells apart, and never stand without the figure.

use model::{Percent, Ratio};

/// A range of coverage, and how it looks.
pub(crate) struct Band {
    pub(crate) label: &'static str,
    pub(crate) fill: &'static str,
    /// A text colour that is readable on `fill`.
    pub(crate) ink: &'static str,
}

const DARK: &str = "#1a1a1a";
const LIGHT: &str = "#ffffff";

/// From the lowest coverage to the highest.
pub(crate) const BANDS: [Band; 5] = [
    Band { label: "0%", fill: "#b84a00", ink: LIGHT },
    Band { label: "under 50%", fill: "#f5a95f", ink: DARK },
    Band { label: "50% to 80%", fill: "#fbeec1", ink: DARK },
    Band { label: "80% or more", fill: "#9ccbea", ink: DARK },
    Band { label: "100%", fill: "#0b62a4", ink: LIGHT },
];

/// For whatever has no percentage, or none that says anything.
pub(crate) const NO_FIGURE: Band =
    Band { label: "no endpoints or no traces", fill: "#e4e4e4", ink: DARK };

pub(crate) fn band(ratio: Ratio) -> &'static Band {
    if ratio.total == 0 {
        return &NO_FIGURE;
    }
    let goals = [50.0, 80.0, 100.0].into_iter().flat_map(Percent::try_from);
    &BANDS[usize::from(ratio.covered > 0) + goals.filter(|&goal| ratio.reaches(goal)).count()]
}
