//! A way into a service that could not be read.

use super::Service;
use crate::{Kind, Slug};

/// A way in, such as a mapping, a listener or a whole service, whose endpoints are missing from the inventory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unresolved {
    /// The file, relative to the scanned folder.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// A stable slug, such as `unresolved-constant`.
    pub code: String,
    /// What could not be resolved.
    pub reason: String,
    /// The name, as far as it can be told, of the service that it is or belongs to.
    pub service: Option<String>,
    /// The path at which it takes requests, as its source writes it.
    pub path: Option<String>,
}

impl Unresolved {
    /// An item of which neither the service nor the path is known.
    pub fn new(file: impl Into<String>, line: u32, code: Slug, reason: impl Into<String>) -> Self {
        let (file, code, reason) = (file.into(), code.to_string(), reason.into());
        Self { file, line, code, reason, service: None, path: None }
    }

    /// Whether it stands for a whole service of this name, by its own name or its folder's.
    pub fn is_service(&self, name: &str) -> bool {
        self.service.as_deref() == Some(name) || self.file.split('/').any(|folder| folder == name)
    }

    /// The code of an item that stands for endpoints of this kind.
    pub fn code_for(kind: Kind) -> Slug {
        match kind {
            Kind::Http => Slug::UnsupportedRoutes,
            Kind::Rpc => Slug::UnreadRpc,
            Kind::Message => Slug::UnreadListener,
            Kind::GraphQl => Slug::UnreadGraphql,
        }
    }

    /// The kind of the endpoints that it stands for. An item that may hide any kind counts as HTTP.
    pub fn hidden_kind(&self) -> Kind {
        let mut kinds = Kind::ALL.iter().copied();
        kinds.find(|kind| self.code == Self::code_for(*kind)).unwrap_or(Kind::Http)
    }

    /// Whether it may stand for HTTP endpoints, as a listener or an RPC service does not.
    pub fn may_hide_http(&self) -> bool {
        self.hidden_kind() == Kind::Http
    }

    /// Whether it is in the service's folder, and so may hide one of its endpoints.
    pub fn lies_in(&self, service: &Service) -> bool {
        let folder = service.folder.as_deref().unwrap_or_default();
        matches!(folder, "" | ".") || self.file.starts_with(&format!("{folder}/"))
    }
}
