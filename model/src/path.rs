//! HTTP paths: the templates that routes declare, and the concrete paths of requests.

mod index;
mod request_path;
mod template;

pub use index::TemplateIndex;
pub use request_path::RequestPath;
pub(crate) use template::Segment;
pub use template::{
    JaxRsPattern, JaxRsRank, PathTemplate, Specificity, TemplateError, closing_brace,
};
