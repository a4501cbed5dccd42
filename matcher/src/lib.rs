//! Ties requests to endpoints and tests, and computes every metric. It sees no file, network or
//! clock: the spans that do not fit in memory go to a [`Spill`] that the caller provides.
//!
//! A [`System`] is an inventory with the user's [`Setup`] applied. It hands out a [`SpanRecorder`] for
//! each worker thread: a sink that matches a span's route at once and keeps a small record of it.
//! [`measure`] does the rest. No result depends on the order of spans or on the number of recorders.
//!
//! The folders follow the data, and each uses only those above it:
//!
//! | Folder | Gives |
//! | --- | --- |
//! | `system` | The services and endpoints, indexed. |
//! | `resolve` | The endpoint that one span shows. |
//! | `record` | A small record of each span, sorted into traces. |
//! | `join` | The requests within one trace. |
//! | `attribution` | The tests of each request that entered the system. |
//! | `count` | Hits, turned-away requests, edges and lost spans. |
//! | `sections` | The figures that follow from hits, with a file for each side feature. |
//! | `assemble` | The coverage, with its warnings. |
//!
//! ```
//! use matcher::{Scope, Setup, System};
//! use model::*;
//!
//! let endpoint = Endpoint::new("shop", Method::Get, PathTemplate::parse("/cart/{id}").unwrap());
//! let inventory = Inventory { endpoints: vec![endpoint], ..Inventory::default() };
//! let system = System::new(inventory, &Setup::default());
//!
//! let request = HttpExchange { method: Some("GET"), target: Some("/cart/7"), ..Default::default() };
//! let mut recorders = system.recorders(1, None);
//! recorders[0].span(&Span {
//!     service: "shop",
//!     kind: SpanKind::Server,
//!     activity: Activity::Http(request),
//!     ..Span::default()
//! });
//! let coverage = matcher::measure(&system, recorders, &Scope::default()).unwrap();
//! assert_eq!(coverage.suite.to_string(), "1/1");
//! ```

mod assemble;
mod attribution;
mod count;
mod error;
mod join;
mod record;
mod resolve;
mod sections;
mod system;

use model::{Coverage, Endpoint};

pub use assemble::with_observed;
pub use attribution::{Baseline, Scope};
pub use error::Error;
pub use record::{SpanRecorder, Spill};
pub use sections::{CallGraph, add_lines, add_reference, derive, is_phase, restore};
pub use system::{
    Exclusion, Glob, Narrowing, ServiceSetup, Setup, System,
    names::{nearest, service_help},
};

/// Joins what the recorders hold into a coverage.
///
/// It fails when no request counts, since that says more about the set-up than about the tests.
pub fn measure(
    system: &System,
    recorders: Vec<SpanRecorder<'_>>,
    scope: &Scope<'_>,
) -> Result<Coverage, Error> {
    with_counts(system, recorders, scope, assemble::assemble)
}

/// The endpoints that the recorders' spans show in the services whose sources could not be read, or
/// not all of them. They are a lower bound: an endpoint that nobody called is not among them.
pub fn observed_endpoints(
    system: &System,
    recorders: Vec<SpanRecorder<'_>>,
    scope: &Scope<'_>,
) -> Result<Vec<Endpoint>, Error> {
    with_counts(system, recorders, scope, |measurement, counts| {
        assemble::observed_endpoints(measurement, &counts)
    })
}

fn with_counts<T>(
    system: &System,
    recorders: Vec<SpanRecorder<'_>>,
    scope: &Scope<'_>,
    finish: impl FnOnce(count::Measurement<'_>, count::Counts) -> T,
) -> Result<T, Error> {
    let (mut recorded, traces) = record::RecordedSpans::gather(system, recorders)?;
    attribution::mark_shared_services(system, scope, &mut recorded);
    let attributor = attribution::Attributor::new(scope, &recorded, &traces)?;
    let other_environments =
        attribution::OtherEnvironments::find(system, &recorded, &traces, scope, &attributor)?;
    let measurement =
        count::Measurement { system, recorded: &recorded, scope, attributor: &attributor };
    let claims = attribution::Claims::new(
        system,
        &recorded,
        &traces,
        scope,
        &attributor,
        other_environments,
    )?;
    let counts = count::count(measurement, &claims, &traces)?;
    if counts.requests_in_tests == 0 {
        return Err(Error::no_request_counts(&counts, scope, !recorded.tags.is_empty()));
    }
    drop(claims);
    recorded.trace_labels = traces.labels_of(counts.example_traces())?;
    // The coverage needs the memory that the spans have taken.
    drop(traces);
    Ok(finish(
        count::Measurement { system, recorded: &recorded, scope, attributor: &attributor },
        counts,
    ))
}
