//! Finds the OpenAPI documents that a repository has committed.

use std::path::Path;

use analyzer::Spec;
use model::{Inventory, Slug};

use super::repository;
use crate::files;

/// How far into a file its `openapi` or `swagger` key is sought before the file is parsed.
const HEAD_LINES: usize = 40;

pub(super) struct Document {
    /// Its path in the repository, with forward slashes.
    pub(super) file: String,
    /// The service whose folder holds it and whose sources could not be read, if there is one.
    pub(super) unread_service: Option<String>,
}

impl Document {
    pub(super) fn find_all(folder: &Path, inventory: &Inventory) -> Vec<Self> {
        let is_data = |name: &str| matches!(name.rsplit('.').next(), Some("json" | "yaml" | "yml"));
        let mut paths = repository::files(folder, is_data);
        paths.retain(|path| is_openapi(&folder.join(path)));
        let describe = |path: &Path| {
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
            let unread =
                inventory.unresolved.iter().filter(|item| item.code == Slug::UnreadService);
            let mut services = unread.filter_map(|item| item.service.clone());
            let unread_service = services.find(|service| parts.iter().any(|part| part == service));
            Self { file: parts.join("/"), unread_service }
        };
        paths.iter().map(|path| describe(path)).collect()
    }

    /// The document as an item of `inventories`.
    pub(super) fn as_input(&self) -> String {
        match &self.unread_service {
            Some(service) => format!("{service}={}", self.file),
            None => self.file.clone(),
        }
    }
}

/// Whether a file is a document that can be read whole, without asking any server for a part of it.
fn is_openapi(path: &Path) -> bool {
    let text = files::read_text(path).unwrap_or_default();
    let has_key = |line: &str| {
        ["openapi", "swagger"]
            .iter()
            .any(|key| line.starts_with(key) || line.contains(&format!("\"{key}\"")))
    };
    let local =
        |location: &str| files::read_text(Path::new(location)).map_err(|failure| failure.message);
    text.lines().take(HEAD_LINES).any(has_key)
        && matches!(Spec::read(&path.to_string_lossy(), &text, &local), Ok(Some(_)))
}
