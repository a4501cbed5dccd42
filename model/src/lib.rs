//! The vocabulary that spancov's crates share, and its stored JSON form. Nothing here does I/O.
//!
//! Three things go into a measurement: an [`Inventory`] of what the system declares, the
//! [`TestRuns`] that say which tests ran and when, and [`Span`]s, which a source lends to a
//! [`SpanSink`] one at a time. What comes out is a [`Coverage`], from which `answers` such as a
//! [`Diff`] are worked out.
//!
//! All of these are working types, which may change freely. The JSON that users keep and script
//! against is declared apart from them, in `stored`, and only ever grows.
//!
//! ```
//! use model::{PathTemplate, RequestPath};
//!
//! let template = PathTemplate::parse("orders/{id}/").unwrap();
//! assert_eq!(template.as_str(), "/orders/{id}");
//! assert!(template.matches(RequestPath::parse("http://shop/orders/7?full=1").segments()));
//! ```

mod answers;
mod coverage;
mod diagnostics;
mod endpoint;
mod inventory;
mod mask;
mod named;
mod operation;
mod path;
mod ratio;
mod reason;
mod regex;
mod schema;
mod secrets;
mod span;
mod stored;
mod test_runs;
mod time;
mod words;

pub use answers::*;
pub use coverage::*;
pub use diagnostics::*;
pub use endpoint::*;
pub use inventory::*;
pub use mask::{DeclaredPaths, MatchesAlike, PathMask, is_masked, looks_like_a_secret, mask_path};
pub use operation::*;
pub use path::*;
pub use ratio::{Percent, Ratio};
pub use reason::Reason;
pub use schema::SCHEMA;
pub use secrets::{safe_url, without_credentials};
pub use span::*;
pub use stored::{CoverageOutline, FileHeader, fill_in_biases};
pub use test_runs::*;
pub use time::{Precision, Time, TimeError, TimeRange, parse_length, parse_seconds};
pub use words::*;
