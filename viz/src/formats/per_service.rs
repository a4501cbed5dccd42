//! Formats that give a file for each service.

use std::{collections::BTreeSet, io};

use model::{Coverage, Inventory};

use super::{
    badge::{self, Badge},
    openapi,
};

/// A file's name, which is safe in any folder, and its bytes.
pub(crate) type Files = Vec<(String, Vec<u8>)>;

/// An OpenAPI document for each service that has HTTP endpoints.
pub(crate) fn openapi_documents(inventory: &Inventory) -> io::Result<Files> {
    let http = inventory.endpoints.iter().filter(|endpoint| endpoint.address.http().is_some());
    let serving: BTreeSet<_> = http.map(|endpoint| &endpoint.service).collect();
    let (mut files, mut taken) = (Vec::new(), BTreeSet::new());
    for service in inventory.services.iter().filter(|service| serving.contains(&service.name)) {
        let mut bytes = Vec::new();
        openapi::write(inventory, service, &mut bytes)?;
        files.push((format!("{}.json", file_stem(&service.name, &mut taken)), bytes));
    }
    Ok(files)
}

/// A badge for each service that has endpoints.
pub(crate) fn badges(coverage: &Coverage) -> io::Result<Files> {
    let (mut files, mut taken) = (Vec::new(), BTreeSet::new());
    for result in coverage.services.iter().filter(|result| result.ratio.total > 0) {
        let mut bytes = Vec::new();
        badge::write(&Badge::of_service(coverage, result), &mut bytes)?;
        files.push((format!("{}.svg", file_stem(&result.service.name, &mut taken)), bytes));
    }
    Ok(files)
}

/// A name that stays in its folder and apart from those `taken`, also on Windows and macOS.
fn file_stem(service: &str, taken: &mut BTreeSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let mut stem: String = service.chars().take(60).map(safe).collect();
    let lower = stem.to_lowercase();
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"]
        .contains(&lower.trim_end_matches(char::is_numeric));
    if stem.is_empty() || is_device {
        stem.push('_');
    }
    let numbered = (2..=taken.len() + 2).map(|number| format!("{stem}-{number}"));
    [stem.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}
