//! The calls that services declare.

use crate::{Address, Method, Signature};

/// A place in the sources where one service calls an endpoint of another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    /// The calling service.
    pub from: String,
    /// The called service.
    pub to: String,
    /// The target endpoint's address.
    pub address: Address,
    /// The gateway that it goes through.
    pub via: Option<String>,
    /// What the sources say.
    pub site: CallSite,
}

impl Call {
    /// Equal to the [`Endpoint::sort_key`](crate::Endpoint::sort_key) of its target.
    pub fn target(&self) -> (&str, &Address) {
        (&self.to, &self.address)
    }
}

/// A call that leads to no endpoint of the inventory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OpenCall {
    /// The calling service.
    pub from: String,
    /// What the sources say.
    pub site: CallSite,
    /// The called service, if that much is known.
    pub to: Option<String>,
    /// A stable slug: `broken-call`, `outside-system`, `infrastructure` or `unknown-target`.
    pub code: String,
    /// Why it leads to no endpoint.
    pub reason: String,
    /// Whether it is a request of the front end that `from` names.
    pub from_ui: bool,
}

impl OpenCall {
    /// A call as the sources show it, for [`Inventory::join`](crate::Inventory::join) to resolve.
    pub fn new(from: impl Into<String>, site: CallSite) -> Self {
        Self {
            from: from.into(),
            site,
            to: None,
            code: String::new(),
            reason: String::new(),
            from_ui: false,
        }
    }
}

/// A request as the calling code builds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallSite {
    /// The file of the call.
    pub file: String,
    /// The line where the call starts.
    pub line: u32,
    /// The request's method, if it is known.
    pub sends: Option<Method>,
    /// Its URL without query or credentials. What is known only at run time, or may be a secret,
    /// is in braces. A third party's has `/…` for its path.
    pub url: String,
    /// Its URL with the parts that `url` withholds, if it does. It serves only to find the call's
    /// target, and is never stored or shown.
    pub private_url: Option<String>,
    /// The endpoints of the calling service whose handlers lead to the call.
    pub reached_from: Vec<Signature>,
}

impl CallSite {
    /// What stands for the path of a third party's URL.
    pub const WITHHELD_PATH: &'static str = "/…";
}
