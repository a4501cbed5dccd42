//! HTTP paths: the templates that routes declare, and the concrete paths of requests.

mod dialect;
mod index;
mod request_path;
mod shape;
mod syntax;
mod template;

pub(crate) use dialect::{Dialect, Reach, Route};
pub use index::TemplateIndex;
pub use request_path::RequestPath;
pub use shape::RouteShape;
pub use syntax::{DeclaredRoute, PathSyntax, RouteError};
pub(crate) use template::Segment;
pub use template::{
    JaxRsPattern, JaxRsRank, PathTemplate, Specificity, TemplateError, closing_brace,
};
