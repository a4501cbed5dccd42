//! The options that decide which requests count. Figures of different modes cannot be compared or
//! added up.

use std::fmt;

use model::{Counting, Coverage, Reason};

/// How a coverage was counted. It is shown as the flags that count this way.
#[derive(Clone, Copy)]
pub(crate) struct Mode {
    count: Counting,
    tagged_only: bool,
    count_untagged: bool,
    /// Whether `--count-untagged` would have counted more.
    left_out_untagged: bool,
}

impl Mode {
    pub(crate) fn of(coverage: &Coverage) -> Self {
        let Coverage { count, tagged_only, count_untagged, .. } = *coverage;
        let left_out_untagged = coverage.spans.set_aside.contains_key(Reason::Untagged.slug());
        Self { count, tagged_only, count_untagged, left_out_untagged }
    }

    /// Both modes in words, if they differ.
    ///
    /// A coverage that left out no untagged request is the same with `--count-untagged` as without,
    /// so it compares with either. That holds for what spancov 0.1 stored, which counted them all.
    pub(crate) fn difference(self, other: Self) -> Option<String> {
        let differs = (self.count, self.tagged_only) != (other.count, other.tagged_only)
            || self.count_untagged && other.left_out_untagged
            || other.count_untagged && self.left_out_untagged;
        differs.then(|| format!("{self} and {other}"))
    }

    /// The first two of `modes` that differ, in words.
    pub(crate) fn first_difference(modes: &[Self]) -> Option<String> {
        modes.iter().find_map(|mode| modes.iter().find_map(|&other| mode.difference(other)))
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--count {}", self.count.as_str())?;
        if self.tagged_only {
            f.write_str(" --tagged-only")?;
        }
        if self.count_untagged {
            f.write_str(" --count-untagged")?;
        }
        Ok(())
    }
}
