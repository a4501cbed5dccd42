//! What spancov tells a user when something is wrong.

mod catalogue;
mod slug;
mod warning;

pub use catalogue::Slug;
pub use slug::{Bias, Entry as CatalogueEntry, Severity};
pub use warning::{Diagnostic, Warning};
