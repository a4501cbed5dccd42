//! Reads the JSON that spancov has written.

use std::path::{Path, PathBuf};

use matcher::{Part, Side};
use model::{Coverage, Inventory};
use rayon::prelude::*;
use serde::{Deserialize, de::IgnoredAny};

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
        Self::parse(&files::read_text(path)?, &path.to_string_lossy())
    }

    pub(crate) fn side(&self) -> Side<'_> {
        match self {
            Self::Inventory(inventory) => Side::Inventory(inventory),
            Self::Coverage(coverage) => Side::Coverage(coverage),
        }
    }

    /// `name` is where the text came from.
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            schema: u32,
            suite: Option<IgnoredAny>,
        }
        let broken = |cause: &dyn std::fmt::Display| {
            let help = "give a file as `-o json` of `spancov scan` or `spancov report` writes it";
            Failure::new("bad-stored-file", format!("{name}: {cause}"), help)
        };
        let Header { schema, suite } =
            serde_json::from_str(text).map_err(|error| broken(&error))?;
        if schema > model::SCHEMA {
            let message = format!(
                "{name} has schema {schema}, and this spancov reads up to {}",
                model::SCHEMA
            );
            return Err(Failure::new("newer-schema", message, "upgrade spancov"));
        }
        if suite.is_none() {
            let inventory = serde_json::from_str(text).map_err(|error| broken(&error))?;
            return Ok(Self::Inventory(Box::new(Inventory::join([inventory]))));
        }
        let mut coverage = serde_json::from_str(text).map_err(|error| broken(&error))?;
        matcher::restore(&mut coverage).map_err(|cause| broken(&cause))?;
        Ok(Self::Coverage(Box::new(coverage)))
    }
}

pub(crate) fn read_coverage(path: &Path) -> Result<Coverage> {
    match Stored::read(path)? {
        Stored::Coverage(coverage) => Ok(*coverage),
        Stored::Inventory(_) => {
            let message = format!("{} is an inventory, and holds no coverage", path.display());
            Err(Failure::new(
                "bad-stored-file",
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
