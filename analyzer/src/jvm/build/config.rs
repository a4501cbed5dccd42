//! An application's configuration, layered as Spring Boot layers it.

mod loader;
mod server;

use std::{collections::BTreeMap, path::Path};

use model::Warning;

use self::loader::Loader;
pub(crate) use self::server::take_from_servers;
use super::{
    ModuleId, Project, Section,
    documents::Document,
    placeholders::{self, PlaceholderError},
    profiles,
};

const DESTINATION_WORDS: [&str; 5] = ["TOPIC", "QUEUE", "DESTINATION", "EXCHANGE", "ROUTINGKEY"];

/// The properties that an application starts with, as far as its sources tell.
pub(crate) struct Config {
    /// The documents that apply, weakest first.
    documents: Vec<Document>,
    /// The active profiles, weakest first.
    active: Vec<String>,
    /// Whether the user chose them.
    is_chosen: bool,
    /// Whether more of it comes from a store that is not among the sources.
    pub(crate) is_partial: bool,
    /// The variables of its deployment that name topics and queues, by their [`variable`] forms.
    /// They beat every document. Other variables differ too often between where tests run.
    destinations: BTreeMap<String, String>,
}

/// The configuration files that an application's code names.
pub(crate) struct ConfigFiles {
    /// Stems beside `application`, as `spring.config.name` gives them.
    pub(crate) names: Vec<String>,
    /// The locations of `@PropertySource`.
    pub(crate) sources: Vec<String>,
}

impl Config {
    /// Reads the configuration of the application in `module`. `chosen` replaces its own active
    /// profiles.
    pub(crate) fn load(
        project: &Project,
        module: ModuleId,
        chosen: &[String],
        files: &ConfigFiles,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let classpath = project.modules[module].classpath.iter().map(|id| &project.modules[*id]);
        let mut loader = Loader {
            folders: classpath.flat_map(loader::resource_folders).collect(),
            names: &files.names,
            read: Vec::new(),
            warnings,
        };
        let (plain, conditional): (Vec<_>, Vec<_>) = loader
            .standard_files("")
            .into_iter()
            .partition(|document| condition(document).is_empty());
        let mut config = Self {
            documents: plain,
            active: Vec::new(),
            is_chosen: !chosen.is_empty(),
            is_partial: false,
            destinations: BTreeMap::new(),
        };
        let active = config.active_profiles(chosen);

        let specific =
            active.iter().flat_map(|profile| loader.standard_files(&format!("-{profile}")));
        let further: Vec<_> = conditional.into_iter().chain(specific).collect();
        let mut pending: Vec<_> = further.into_iter().rev().collect();
        while let Some(document) = pending.pop() {
            if applies(&document, &active) {
                // No file is read twice, so this ends.
                pending.extend(loader.imports_of(&document, 0).into_iter().rev());
                config.documents.push(document);
            }
        }
        for location in files.sources.iter().rev() {
            if let Ok(location) = config.fill(location) {
                config.documents.splice(..0, loader.location(&location));
            }
        }
        config.active = active;
        let name = config.get("spring.application.name").and_then(Result::ok);
        let environment = project.environment(&project.modules[module], name.as_deref());
        let variables =
            environment.variables().map(|(name, value)| (variable(name), value.to_owned()));
        config.destinations = variables
            .filter(|(name, _)| DESTINATION_WORDS.iter().any(|word| name.contains(word)))
            .collect();
        config
    }

    /// Whether a profile expression is certainly false. A deployment may turn on any profile, so
    /// only the user's own choice makes that certain.
    pub(crate) fn rules_out(&self, expression: &str) -> bool {
        self.is_chosen && !profiles::holds(expression, &self.active)
    }

    /// Like [`Self::get`], where a key may also start with its profile, as in Quarkus: `%prod.key`.
    pub(crate) fn get_profiled(&self, key: &str) -> Option<Result<String, PlaceholderError>> {
        self.get(&self.profiled(key))
    }

    /// The key under the strongest profile that sets it, or else as it is.
    fn profiled(&self, key: &str) -> String {
        let default = ["prod".to_owned()];
        let profiles = if self.is_chosen { &self.active[..] } else { &default }.iter().rev();
        let mut keys = profiles.map(|profile| format!("%{profile}.{key}"));
        keys.find(|key| self.raw(key).is_some()).unwrap_or_else(|| key.to_owned())
    }

    /// Like [`Self::get_profiled`], with the name of the file that sets the key.
    pub(crate) fn get_with_file(
        &self,
        key: &str,
    ) -> Option<(Result<String, PlaceholderError>, &str)> {
        let key = self.profiled(key);
        let document = self.documents.iter().rev().find(|document| document.get(&key).is_some())?;
        Some((self.get(&key)?, &document.file))
    }

    /// The value of a key, with its placeholders filled in.
    pub(crate) fn get(&self, key: &str) -> Option<Result<String, PlaceholderError>> {
        self.raw(key).map(|value| self.fill(value))
    }

    /// The name and the path of the file of each of its documents, strongest first.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.documents.iter().rev().map(|document| (document.file.as_str(), &*document.path))
    }

    pub(crate) fn is(&self, key: &str, value: &str) -> bool {
        matches!(self.get(key), Some(Ok(found)) if found.eq_ignore_ascii_case(value))
    }

    pub(crate) fn has_under(&self, prefix: &str) -> bool {
        self.documents.iter().any(|document| document.has_under(prefix))
    }

    pub(crate) fn fill(&self, text: &str) -> Result<String, PlaceholderError> {
        placeholders::fill(text, &|key| self.raw(key))
    }

    /// Like [`Self::fill`], with what `missing` gives for each placeholder that has no value, or
    /// whose value is a secret.
    pub(crate) fn fill_or(&self, text: &str, missing: &dyn Fn(&str) -> String) -> String {
        placeholders::fill_or(text, &|key| self.raw(key), missing)
    }

    /// A list is replaced as a whole, so it comes from the strongest document that has it.
    pub(crate) fn list_section(&self, key: &str) -> Section {
        let mut sections = self.documents.iter().rev().map(|document| document.section.under(key));
        sections.find(|section| !section.0.is_empty()).unwrap_or_default()
    }

    /// A map is merged from all documents.
    pub(crate) fn map_section(&self, key: &str) -> Section {
        Section(self.documents.iter().flat_map(|document| document.section.under(key).0).collect())
    }

    pub(crate) fn raw(&self, key: &str) -> Option<&str> {
        let deployed =
            (!self.destinations.is_empty()).then(|| self.destinations.get(&variable(key)));
        let written = || self.documents.iter().rev().find_map(|document| document.get(key));
        deployed.flatten().map(String::as_str).or_else(written)
    }

    /// The items of a list as they are written.
    fn items(&self, key: &str) -> Vec<&str> {
        let mut lists = self.documents.iter().rev().map(|document| document.items(key));
        lists.find(|items| !items.is_empty()).unwrap_or_default()
    }

    /// The items of a list, or of a text with commas, with their placeholders filled in.
    pub(crate) fn list(&self, key: &str) -> Vec<String> {
        let filled = self.items(key).into_iter().filter_map(|item| self.fill(item).ok());
        filled
            .flat_map(|item| comma_separated(&item).map(str::to_owned).collect::<Vec<_>>())
            .collect()
    }

    fn active_profiles(&self, chosen: &[String]) -> Vec<String> {
        let mut pending = self.list("spring.profiles.include");
        pending.extend(if chosen.is_empty() {
            self.list("spring.profiles.active")
        } else {
            chosen.to_vec()
        });
        if pending.is_empty() {
            pending = self.list("spring.profiles.default");
        }
        if pending.is_empty() {
            pending.push("default".to_owned());
        }
        pending.reverse();
        let mut active = Vec::new();
        while let Some(profile) = pending.pop() {
            if !active.contains(&profile) {
                pending.extend(
                    self.list(&format!("spring.profiles.group.{profile}")).into_iter().rev(),
                );
                active.push(profile);
            }
        }
        active
    }
}

/// The form in which `orders.topic-name` and the variable `ORDERS_TOPIC_NAME` agree.
fn variable(key: &str) -> String {
    key.replace(['.', '-', '_'], "").to_uppercase()
}

fn comma_separated(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// The profile expressions of which one must hold for a document to apply.
fn condition(document: &Document) -> Vec<&str> {
    let keys = ["spring.config.activate.on-profile", "spring.profiles"];
    keys.iter().flat_map(|key| document.items(key)).flat_map(comma_separated).collect()
}

fn applies(document: &Document, active: &[String]) -> bool {
    let condition = condition(document);
    condition.is_empty() || condition.iter().any(|expression| profiles::holds(expression, active))
}
