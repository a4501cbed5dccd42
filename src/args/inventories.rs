//! What `--inventory` names: saved scans, lists written by hand, and the documents of an API.

use std::path::{Path, PathBuf};

use analyzer::Spec;
use model::{Inventory, Slug};
use serde::Deserialize;

use crate::{
    failure::{Failure, Result},
    files, stored,
};

/// One `[SERVICE=]PATH|URL`.
#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Input {
    service: Option<String>,
    location: PathBuf,
}

impl From<String> for Input {
    fn from(text: String) -> Self {
        // A URL's query and a file's name may hold a `=` too.
        let named = text.split_once('=').filter(|(service, _)| {
            !service.is_empty() && !service.contains("://") && !Path::new(&text).exists()
        });
        match named {
            Some((service, rest)) => Self { service: Some(service.into()), location: rest.into() },
            None => Self { service: None, location: text.into() },
        }
    }
}

impl Input {
    pub(super) fn anchor(&mut self, folder: &Path) {
        self.location = files::anchored(folder, &self.location);
    }

    /// Adds each file that it names to the saved scans or to the documents.
    pub(super) fn read(&self, scans: &mut Vec<Inventory>, specs: &mut Vec<Spec>) -> Result<()> {
        for path in files::expand(std::slice::from_ref(&self.location), "--inventory")? {
            let location = path.to_string_lossy();
            let text = load(&location)?;
            if let Some(list) = analyzer::read_list(&location, &text, self.service.as_deref())? {
                scans.push(list);
                continue;
            }
            let neighbour = |location: &str| load(location).map_err(|failure| failure.message);
            if let Some(mut spec) = Spec::read(&location, &text, &neighbour)? {
                spec.service.clone_from(&self.service);
                specs.push(spec);
                continue;
            }
            let name = Spec::shown(&location);
            let has_key = text.contains("\"schema\"") || text.contains("\"endpoints\"");
            if !has_key || !text.trim_start().starts_with('{') {
                return Err(Failure::new(
                    Slug::UnknownInventoryFormat,
                    format!("{name} is no inventory of a known format"),
                    "--inventory takes a saved `spancov scan -o json`, lines of SERVICE METHOD PATH, \
                     OpenAPI or AsyncAPI 2 or 3 (the document, not its web page), a .proto file, \
                     a GraphQL schema, or /actuator/mappings from Spring Boot 2 on",
                ));
            }
            let scan = stored::parse_inventory(&text, &name)?;
            if let Some(service) = &self.service
                && scan.services.iter().any(|own| own.name != *service)
            {
                return Err(Failure::new(
                    Slug::BadInventoryName,
                    format!("{name} is a saved scan, which names its services itself"),
                    format!("leave out `{service}=`; `aliases` in spancov.toml gives other names"),
                ));
            }
            scans.push(scan);
        }
        Ok(())
    }
}

fn load(location: &str) -> Result<String> {
    let path = Path::new(location);
    if files::is_url(path) { Ok(tracer::fetch(location)?) } else { files::read_text(path) }
}
