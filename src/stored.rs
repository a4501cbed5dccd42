//! Reads the JSON that spancov has written.

use std::path::Path;

use model::{Coverage, Inventory};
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
