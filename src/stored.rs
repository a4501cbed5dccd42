//! Reads the JSON that spancov has written.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use insights::{Part, Side};
use model::{Coverage, CoverageOutline, FileHeader, Inventory, Slug};
use rayon::prelude::*;

use crate::{
    failure::{Failure, Result},
    files,
};

pub(crate) enum Stored {
    Inventory(Box<Inventory>),
    Coverage(Box<Coverage>),
}

impl Stored {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let (text, name) = (files::read_text(path)?, path.to_string_lossy());
        if !holds_coverage(&text, &name)? {
            return Ok(Self::Inventory(Box::new(inventory(&text, &name)?)));
        }
        let mut coverage: Coverage =
            serde_json::from_str(&text).map_err(|error| broken(&name, error))?;
        model::fill_in_biases(&mut coverage.warnings);
        matcher::restore(&mut coverage).map_err(|cause| broken(&name, cause))?;
        Ok(Self::Coverage(Box::new(coverage)))
    }

    pub(crate) fn side(&self) -> Side<'_> {
        match self {
            Self::Inventory(inventory) => Side::Inventory(inventory),
            Self::Coverage(coverage) => Side::Coverage(coverage),
        }
    }
}

/// The endpoints of a saved scan or coverage. `name` is where the text came from.
pub(crate) fn parse_inventory(text: &str, name: &str) -> Result<Inventory> {
    if !holds_coverage(text, name)? {
        return inventory(text, name);
    }
    // What was excluded and what was found wrong then is for this run to say anew.
    let CoverageOutline { excluded, .. } =
        serde_json::from_str(text).map_err(|error| broken(name, error))?;
    let mut all: Inventory = serde_json::from_str(text).map_err(|error| broken(name, error))?;
    all.endpoints.extend(excluded);
    Ok(Inventory::join([Inventory { warnings: Vec::new(), notices: Vec::new(), ..all }]))
}

fn inventory(text: &str, name: &str) -> Result<Inventory> {
    let mut stored: Inventory = serde_json::from_str(text).map_err(|error| broken(name, error))?;
    model::fill_in_biases(&mut stored.warnings);
    // The schema says which endpoints the scan was able to see, which a comparison needs to know.
    Ok(Inventory { schema: stored.schema, ..Inventory::join([stored]) })
}

/// Tells a coverage from a scan, and refuses a schema that this version cannot read.
fn holds_coverage(text: &str, name: &str) -> Result<bool> {
    let header: FileHeader = serde_json::from_str(text).map_err(|error| broken(name, error))?;
    let schema = header.schema;
    if schema > model::SCHEMA {
        let message =
            format!("{name} has schema {schema}, and this spancov reads up to {}", model::SCHEMA);
        return Err(Failure::new(Slug::NewerSchema, message, "upgrade spancov"));
    }
    Ok(header.is_coverage())
}

fn broken(name: &str, cause: impl Display) -> Failure {
    let help = "give a file as `-o json` of `spancov scan` or `spancov report` writes it";
    Failure::new(Slug::BadStoredFile, format!("{name}: {cause}"), help)
}

pub(crate) fn read_coverage(path: &Path) -> Result<Coverage> {
    match Stored::read(path)? {
        Stored::Coverage(coverage) => Ok(*coverage),
        Stored::Inventory(_) => {
            let message = format!("{} is an inventory, and holds no coverage", path.display());
            Err(Failure::new(
                Slug::BadStoredFile,
                message,
                "give a file that `spancov report -o json` wrote",
            ))
        }
    }
}

/// The coverages in files and globs.
pub(crate) fn read_parts(paths: &[PathBuf]) -> Result<Vec<Part>> {
    let part = |path: &PathBuf| {
        Ok(Part { name: path.display().to_string(), coverage: read_coverage(path)? })
    };
    files::expand(paths, "FILE")?.par_iter().map(part).collect()
}
