//! Answers from a finished [`Coverage`](model::Coverage). This crate never sees a span, a file or
//! the clock.
//!
//! | Module | The question that it answers |
//! | --- | --- |
//! | [`gates`] | Is the coverage good enough, and what falls short? |
//! | `merge` | What do several shards or suites cover together? |
//! | `diff` | What changed between two scans or measurements? |
//! | `trend` | How has coverage moved over many runs, and what flickers? |
//! | `explain` | Why is this endpoint covered, or not? |
//! | `impact` | Which tests can a change affect? |
//! | `minimize` | Which few tests cover as much as all of them? |
//! | `faults` | Which calls has no test seen fail? |

mod diff;
mod explain;
mod faults;
pub mod gates;
mod impact;
mod merge;
mod minimize;
mod mode;
mod trend;

pub use diff::{Side, diff};
pub use explain::{explain, explain_test};
pub use faults::{answers, unfailed_calls};
pub use impact::{FileRole, TestFiles, impact};
use matcher::Error;
pub use merge::{MergeRank, Merger, Part, merge};
pub use minimize::{minimize, prioritize};
pub use trend::trend;
