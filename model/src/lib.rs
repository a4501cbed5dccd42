//! The vocabulary that spancov's crates share, and its stored JSON form. Nothing here does I/O.
//!
//! Three things go into a measurement: an [`Inventory`] of what the system declares, the
//! [`TestRuns`] that say which tests ran and when, and [`Span`]s, which a source lends to a
//! [`SpanSink`] one at a time. What comes out is a [`Coverage`]. `Inventory` and `Coverage` are
//! stored by users, so their JSON form only ever grows.
//!
//! ```
//! use model::{PathTemplate, RequestPath};
//!
//! let template = PathTemplate::parse("orders/{id}/").unwrap();
//! assert_eq!(template.as_str(), "/orders/{id}");
//! assert!(template.matches(RequestPath::parse("http://shop/orders/7?full=1").segments()));
//! ```

mod coverage;
mod depth;
mod diagnostics;
mod diff;
mod endpoint;
mod explanation;
mod faults;
mod impact;
mod inventory;
mod lines;
mod mask;
mod metric;
mod named;
mod operation;
mod path;
mod ratio;
mod reason;
mod regex;
mod secrets;
mod selection;
mod span;
mod test_runs;
mod time;
mod trend;
mod words;

pub use coverage::*;
pub use depth::*;
pub use diagnostics::*;
pub use diff::*;
pub use endpoint::*;
pub use explanation::{Approach, Explanation, Topic};
pub use faults::*;
pub use impact::*;
pub use inventory::*;
pub use lines::*;
pub use mask::{DeclaredPaths, MatchesAlike, PathMask, is_masked, looks_like_a_secret, mask_path};
pub use metric::Metric;
pub use operation::*;
pub use path::*;
pub use ratio::{Percent, Ratio};
pub use reason::Reason;
pub use secrets::{safe_url, without_credentials};
pub use selection::{Cost, SelectedTest, Selection};
pub use span::*;
pub use test_runs::{ALL_TESTS_ID, SETUP_ID, TestOrigin, TestRun, TestRuns, TestStatus};
pub use time::{Precision, Time, TimeError, TimeRange, parse_length, parse_seconds};
pub use trend::{FlickeringEndpoint, FlickeringTest, Trend, TrendPoint};
pub use words::*;

/// The version of the stored inventory and coverage formats.
pub const SCHEMA: u32 = 2;

/// Lets serde leave out a field that holds its default.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
