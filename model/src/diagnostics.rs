//! What spancov tells a user when something is wrong, and how far a figure can then be trusted.

mod catalogue;
mod doubt;
mod slug;
mod warning;

pub use catalogue::Slug;
pub use doubt::{Doubt, fill_in_biases};
pub use slug::{Bias, Entry as CatalogueEntry, Severity};
pub use warning::{Diagnostic, Warning};
