//! Ties requests to endpoints and tests, and computes every metric. It sees no file, network or
//! clock.
//!
//! A [`System`] is an inventory with the user's [`Setup`] applied. It hands out a [`Ledger`] for
//! each worker thread: a sink that matches a span's route at once and keeps a small record of it.
//! [`measure`] then joins the records a trace at a time, chooses each trace's test, and counts.
//! No result depends on the order of spans or on the number of ledgers.
//!
//! ```
//! use matcher::{Scope, Setup, System};
//! use model::{Endpoint, Inventory, Method, PathTemplate, Span, SpanKind, SpanSink};
//!
//! let endpoint = Endpoint::new("shop", Method::Get, PathTemplate::parse("/cart/{id}").unwrap());
//! let inventory = Inventory { endpoints: vec![endpoint], ..Inventory::default() };
//! let system = System::new(inventory, &Setup::default());
//!
//! let mut ledgers = system.ledgers(1);
//! ledgers[0].span(&Span {
//!     service: "shop",
//!     kind: SpanKind::Server,
//!     method: Some("GET"),
//!     target: Some("/cart/7"),
//!     ..Span::default()
//! });
//! let coverage = matcher::measure(&system, ledgers, &Scope::default()).unwrap();
//! assert_eq!(coverage.suite.to_string(), "1/1");
//! ```

mod advice;
mod assemble;
mod attribution;
mod books;
mod dependencies;
mod depth;
mod diff;
mod error;
mod exclusion;
mod explain;
mod faults;
mod forwarding;
pub mod gates;
mod impact;
mod intern;
mod intervals;
mod join;
mod ledger;
mod lines;
mod merge;
mod metrics;
mod minimize;
mod names;
mod no_requests;
mod operations;
mod outcome;
mod partition;
mod reference;
mod routes;
mod samples;
mod setup;
mod system;
mod test_next;
mod traces;
mod trend;

use model::Coverage;

pub use diff::{Side, diff};
pub use error::Error;
pub use exclusion::{Exclusion, Glob};
pub use explain::{explain_service, explain_test};
pub use faults::{answers, unfailed_calls};
pub use impact::{FileRole, TestFiles, impact};
pub use join::Baseline;
pub use ledger::Ledger;
pub use lines::add_lines;
pub use merge::{MergeRank, Merger, Part, merge};
pub use metrics::restore;
pub use minimize::{minimize, prioritize};
pub use names::service_help;
pub use reference::add_reference;
pub use setup::{Scope, ServiceSetup, Setup};
pub use system::System;
pub use trend::trend;

/// Joins what the ledgers hold into a coverage.
///
/// It fails when no request counts, since that says more about the set-up than about the tests.
pub fn measure(
    system: &System,
    ledgers: Vec<Ledger<'_>>,
    scope: &Scope<'_>,
) -> Result<Coverage, Error> {
    let (books, partitions) = books::Books::close(system, ledgers);
    let traces = traces::Traces(partitions);
    let roster = attribution::Roster::new(scope, &books, &traces);
    let counts = join::join(system, &books, &roster, scope, &traces);
    if counts.requests_in_tests == 0 {
        return Err(Error::no_request_counts(&counts, scope, !books.tags.is_empty()));
    }
    Ok(assemble::assemble(system, &books, &roster, scope, counts))
}
