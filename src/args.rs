//! The groups of options. Each is described once, as flags and as a table of `spancov.toml`.
//!
//! A group's `or` lets the flags replace the file's values, and its `anchor` makes the file's paths
//! relative to the working folder.

mod allowed;
mod collecting;
mod fitting;
mod gates;
mod goals;
mod injecting;
mod inventories;
mod lines;
mod measuring;
mod operations;
mod outputs;
mod reference;
mod running;
mod sources;
mod store;
mod test_reports;
mod traces;
mod traffic;
pub(crate) mod values;

pub(crate) use allowed::Allowed;
pub(crate) use collecting::Collecting;
pub(crate) use fitting::{refuse_unused, without, writing};
pub(crate) use gates::{Gates, metric_names};
pub(crate) use injecting::{Injecting, Upstream};
pub(crate) use lines::{Jacoco, Of};
pub(crate) use measuring::Measuring;
pub(crate) use operations::Operations;
pub(crate) use outputs::{Destination, Outputs, format_names};
pub(crate) use reference::Reference;
pub(crate) use running::{Patience, Running};
pub(crate) use sources::Sources;
use store::Store;
pub(crate) use test_reports::Tests;
pub(crate) use traces::Traces;
pub(crate) use traffic::{Idle, Traffic};

/// A list that was given as flags, else the one of the file.
fn list_or<T>(flags: Vec<T>, file: Vec<T>) -> Vec<T> {
    if flags.is_empty() { file } else { flags }
}

fn anchor_all(paths: &mut [std::path::PathBuf], folder: &std::path::Path) {
    for path in paths {
        *path = crate::files::anchored(folder, path);
    }
}
