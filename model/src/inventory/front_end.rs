//! A front end, and the requests that its pages and scripts make.

use super::{CallSite, GatewayRoute};

/// The pages and scripts under one manifest, which run in a browser.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FrontEnd {
    /// The name of its folder.
    pub name: String,
    /// Its folder, relative to the scanned folder.
    pub folder: String,
    /// The rules by which the server of its files forwards requests, from nginx's configuration or
    /// a development server's.
    pub proxies: Vec<GatewayRoute>,
    /// Its requests as the sources make them. They are linked again whenever endpoints are added.
    pub requests: Vec<UiRequest>,
}

/// A request of a page or a script.
///
/// Besides the forms that any call's URL has, `url` may be a path on the page's own server,
/// `view:NAME` for the handler that a template names, `graphql:Query.FIELD` for a root field, or
/// `.` for the page's own address.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct UiRequest {
    /// Where it is made, and to which URL.
    pub site: CallSite,
    /// Whether it is only a link, an image or another mention of a URL. One that fits no endpoint
    /// is no fault, since it may name a file or a view that the browser draws by itself.
    pub is_link: bool,
}

impl UiRequest {
    /// The start of the URL of a view that a template names.
    pub const VIEW: &'static str = "view:";
    /// The start of the URL of a GraphQL root field.
    pub const GRAPHQL: &'static str = "graphql:";
    /// The URL of a form that has no action.
    pub const SAME_PAGE: &'static str = ".";
}
