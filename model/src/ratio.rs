//! The one arithmetic behind every report, badge and gate.

use std::{cmp::Ordering, fmt, str::FromStr};

/// How many of something are covered. 0 of 0 has no percentage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ratio {
    /// How many are covered.
    pub covered: u64,
    /// How many there are.
    pub total: u64,
}

impl Ratio {
    /// Counts the `true`s among `states`.
    pub fn count(states: impl IntoIterator<Item = bool>) -> Self {
        states.into_iter().fold(Self::default(), |sum, covered| Self {
            covered: sum.covered + u64::from(covered),
            total: sum.total + 1,
        })
    }

    /// The percentage, for display and statistics. Gates use [`Self::reaches`].
    pub fn percent(self) -> Option<Percent> {
        (self.total > 0).then(|| Percent(100.0 * self.covered as f64 / self.total as f64))
    }

    /// The same, from 0 to 1.
    pub fn fraction(self) -> Option<f64> {
        (self.total > 0).then(|| self.covered as f64 / self.total as f64)
    }

    /// Whether the exact ratio is at least `goal`, read to nine decimals. 0 of 0 reaches every goal.
    pub fn reaches(self, goal: Percent) -> bool {
        const SCALE: u32 = 1_000_000_000;
        #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "0 to 100")]
        let goal = (goal.0 * f64::from(SCALE)).round() as u128;
        u128::from(self.covered) * 100 * u128::from(SCALE) >= goal * u128::from(self.total)
    }

    /// Compares the exact values of two ratios.
    pub fn compare(self, other: Self) -> Ordering {
        let product = |a: u64, b: u64| u128::from(a) * u128::from(b);
        product(self.covered, other.total).cmp(&product(other.covered, self.total))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}/{}", self.covered, self.total))
    }
}

/// A number from 0 to 100.
///
/// It is shown with one decimal unless the format asks for another precision, and reads 0 or 100
/// only when it is exactly that.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Percent(f64);

impl Percent {
    /// The unrounded number.
    pub fn value(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Percent {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if (0.0..=100.0).contains(&value) {
            Ok(Self(value))
        } else {
            Err(format!("{value} is not a percentage from 0 to 100"))
        }
    }
}

impl FromStr for Percent {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().trim_end_matches('%').trim_end().parse::<f64>();
        number.map_err(|_| format!("`{text}` is not a percentage such as 80 or 66.5"))?.try_into()
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = f.precision().unwrap_or(1);
        let step = (0..decimals).fold(1.0, |step, _| step / 10.0);
        let inside = self.0 > 0.0 && self.0 < 100.0;
        let shown = if inside { self.0.clamp(step, 100.0 - step) } else { self.0 };
        let width = f.width().unwrap_or(0).saturating_sub(1);
        write!(f, "{shown:>width$.decimals$}%")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(covered: u64, total: u64) -> Option<String> {
        Ratio { covered, total }.percent().map(|percent| format!("{percent} {percent:.0}"))
    }

    #[test]
    fn rounding_never_gives_none_or_all() {
        assert_eq!(shown(1, 100_000).unwrap(), "0.1% 1%");
        assert_eq!(shown(99_999, 100_000).unwrap(), "99.9% 99%");
        assert_eq!(shown(0, 3).unwrap(), "0.0% 0%");
        assert_eq!(shown(3, 3).unwrap(), "100.0% 100%");
        assert_eq!(shown(4, 6).unwrap(), "66.7% 67%");
        assert_eq!(shown(0, 0), None);
    }

    #[test]
    fn a_gate_compares_the_exact_ratio() {
        let reaches =
            |covered, total, goal: &str| Ratio { covered, total }.reaches(goal.parse().unwrap());
        assert!(reaches(4, 6, "66.6"));
        assert!(!reaches(4, 6, "66.7"));
        // In floating point, 29 / 100 * 100 is below 29.
        assert!(reaches(29, 100, "29%"));
        assert!(!reaches(99_999, 100_000, "100"));
    }

    #[test]
    fn a_percentage_lies_between_0_and_100() {
        for text in ["101", "-1", "NaN", "most"] {
            assert!(text.parse::<Percent>().is_err(), "{text}");
        }
    }
}
