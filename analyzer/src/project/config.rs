//! An application's configuration, layered as Spring Boot layers it.

use std::path::{Path, PathBuf};

use model::Warning;

use super::{
    Module, ModuleId, Project, Section,
    documents::{self, Document},
    placeholders::{self, PlaceholderError},
    profiles, unreadable,
};

/// Where resources lie: in the standard layout, and in plain folders.
const RESOURCES: [&str; 5] = ["src/main/resources", "resources", "src/resources", "src", ""];
/// Weakest first, here and below.
const STEMS: [&str; 2] = ["bootstrap", "application"];
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "properties"];

/// The properties that an application starts with, as far as its sources tell.
pub(crate) struct Config {
    /// The documents that apply, weakest first.
    documents: Vec<Document>,
    /// The active profiles, if the user chose them.
    chosen: Option<Vec<String>>,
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
            classpath: classpath.collect(),
            names: &files.names,
            read: Vec::new(),
            warnings,
        };
        let (plain, conditional): (Vec<_>, Vec<_>) = loader
            .standard_files("")
            .into_iter()
            .partition(|document| condition(document).is_empty());
        let mut config = Self { documents: plain, chosen: None };
        let active = config.active_profiles(chosen);

        let specific =
            active.iter().flat_map(|profile| loader.standard_files(&format!("-{profile}")));
        let further: Vec<_> = conditional.into_iter().chain(specific).collect();
        config.documents.extend(further.into_iter().filter(|document| applies(document, &active)));
        for location in files.sources.iter().rev() {
            if let Ok(location) = config.fill(location) {
                config.documents.splice(..0, loader.location(&location));
            }
        }
        config.chosen = (!chosen.is_empty()).then_some(active);
        config
    }

    /// Whether a profile expression is certainly false. A deployment may turn on any profile, so
    /// only the user's own choice makes that certain.
    pub(crate) fn rules_out(&self, expression: &str) -> bool {
        self.chosen.as_ref().is_some_and(|active| !profiles::holds(expression, active))
    }

    /// Like [`Self::get`], where a key may also start with its profile, as in Quarkus: `%prod.key`.
    pub(crate) fn get_profiled(&self, key: &str) -> Option<Result<String, PlaceholderError>> {
        let default = ["prod".to_owned()];
        let mut profiles = self.chosen.as_deref().unwrap_or(&default).iter().rev();
        profiles
            .find_map(|profile| self.get(&format!("%{profile}.{key}")))
            .or_else(|| self.get(key))
    }

    /// The value of a key, with its placeholders filled in.
    pub(crate) fn get(&self, key: &str) -> Option<Result<String, PlaceholderError>> {
        self.raw(key).map(|value| self.fill(value))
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

    /// Like [`Self::fill`], with what `missing` gives for each placeholder that has no value.
    pub(crate) fn fill_or(&self, text: &str, missing: &dyn Fn(&str) -> String) -> String {
        placeholders::fill_or(text, &|key| self.raw(key), missing)
    }

    /// A list is replaced as a whole, so it comes from the strongest document that has it.
    pub(crate) fn list_section(&self, key: &str) -> Section {
        let mut sections = self.documents.iter().rev().map(|document| document.1.under(key));
        sections.find(|section| !section.0.is_empty()).unwrap_or_default()
    }

    /// A map is merged from all documents.
    pub(crate) fn map_section(&self, key: &str) -> Section {
        Section(self.documents.iter().flat_map(|document| document.1.under(key).0).collect())
    }

    pub(crate) fn raw(&self, key: &str) -> Option<&str> {
        self.documents.iter().rev().find_map(|document| document.get(key))
    }

    fn list(&self, key: &str) -> Vec<String> {
        let items = self
            .documents
            .iter()
            .rev()
            .map(|document| document.items(key))
            .find(|items| !items.is_empty());
        let filled = items.into_iter().flatten().filter_map(|item| self.fill(item).ok());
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

struct Loader<'a> {
    classpath: Vec<&'a Module>,
    names: &'a [String],
    read: Vec<PathBuf>,
    warnings: &'a mut Vec<Warning>,
}

impl Loader<'_> {
    fn standard_files(&mut self, suffix: &str) -> Vec<Document> {
        let mut documents = Vec::new();
        for stem in STEMS.into_iter().chain(self.names.iter().map(String::as_str)) {
            for folder in ["", "config/"] {
                for extension in EXTENSIONS {
                    documents.extend(self.location(&format!("{folder}{stem}{suffix}.{extension}")));
                }
            }
        }
        documents
    }

    /// The documents of the first resource of that name on the classpath, each followed by those
    /// that it imports. A location that is no resource, such as a config server, has none.
    fn location(&mut self, location: &str) -> Vec<Document> {
        let name = location.trim_start_matches("optional:").trim_start_matches("classpath:");
        let name = Path::new(name.trim_start_matches('/'));
        let found = self.classpath.iter().find_map(|module| {
            let mut paths = RESOURCES.iter().map(|folder| module.path.join(folder).join(name));
            Some((*module, paths.find(|path| path.is_file())?))
        });
        let Some((module, path)) = found.filter(|(_, path)| !self.read.contains(path)) else {
            return Vec::new();
        };
        self.read.push(path.clone());
        let own = documents::read(&path, &module.build.tokens).unwrap_or_else(|error| {
            self.warnings.push(unreadable(&path, &error));
            Vec::new()
        });
        let mut documents = Vec::new();
        for document in own {
            let imports =
                document.items("spring.config.import").into_iter().flat_map(comma_separated);
            let imports = imports.filter(|_| condition(&document).is_empty());
            let imported: Vec<_> = imports.flat_map(|import| self.location(import)).collect();
            documents.push(document);
            documents.extend(imported);
        }
        documents
    }
}
