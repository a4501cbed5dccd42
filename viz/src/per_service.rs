//! Formats that give a file for each service.

use std::{collections::BTreeSet, io};

use crate::{
    Format, Subject,
    badge::{self, Badge},
    openapi,
};

/// Each service's file: a name that is safe in any folder, and its bytes.
///
/// It is an error if the format is not [one of these](Format::is_per_service).
pub fn render_each(subject: Subject<'_>, format: Format) -> io::Result<Vec<(String, Vec<u8>)>> {
    let (mut files, mut taken) = (Vec::new(), BTreeSet::new());
    match (format, subject) {
        (Format::Openapi, Subject::Inventory(inventory)) => {
            for service in &inventory.services {
                if inventory.endpoints.iter().any(|endpoint| endpoint.service == service.name) {
                    let mut bytes = Vec::new();
                    openapi::write(inventory, service, &mut bytes)?;
                    files.push((format!("{}.json", file_stem(&service.name, &mut taken)), bytes));
                }
            }
        }
        (Format::Badges, Subject::Coverage(coverage)) => {
            for one in coverage.services.iter().filter(|one| one.ratio.total > 0) {
                let mut bytes = Vec::new();
                badge::write(&Badge::of_service(coverage, one), &mut bytes)?;
                files.push((format!("{}.svg", file_stem(&one.service.name, &mut taken)), bytes));
            }
        }
        _ => return Err(io::Error::other(format!("`{}` is one file", format.name()))),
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
        .find(|one| taken.insert(one.to_lowercase()))
        .unwrap_or_default()
}
