//! The modules under the scanned folders: their sources, dependencies and configuration.

mod classpath;
mod config;
mod documents;
mod gradle;
mod layout;
mod maven;
mod placeholders;
mod profiles;
mod section;
mod servlets;
mod xml;

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use foldhash::HashSet;
use model::Warning;
use rayon::prelude::*;
use regex::Regex;

pub(crate) use crate::workspace::secrets::{is_third_party, masked, masked_url, without_login};
pub(crate) use config::{Config, ConfigFiles, take_from_servers};
pub(crate) use maven::listed_modules;
pub(crate) use placeholders::PlaceholderError;
pub(crate) use section::Section;
pub(crate) use servlets::{Servlets, is_framework_servlet};

pub(crate) use crate::workspace::{File as OtherFile, name_of, read_text, relative};
use crate::{
    jvm::syntax::{Language, package_of},
    pattern::regex,
    workspace::{Deployments, Environment, Workspace, has_jvm_build_file, unreadable},
};

/// A position in [`Project::modules`].
pub(crate) type ModuleId = usize;
/// A position in [`Project::sources`].
pub(crate) type FileId = usize;

/// Everything under the scanned folders, in an order that does not depend on the file system.
pub(crate) struct Project {
    /// The scanned folders.
    pub(crate) roots: Vec<PathBuf>,
    pub(crate) modules: Vec<Module>,
    pub(crate) sources: Vec<Source>,
    /// The file of each source.
    pub(crate) source_files: Vec<OtherFile>,
    /// The files that are no Java or Kotlin sources.
    pub(crate) other_files: Vec<OtherFile>,
    pub(crate) warnings: Vec<Warning>,
    deployments: Arc<Deployments>,
}

/// A folder whose sources are compiled together.
pub(crate) struct Module {
    pub(crate) path: PathBuf,
    /// Its folder relative to the scanned one, unless it lies above that.
    pub(crate) folder: Option<String>,
    pub(crate) build: Build,
    pub(crate) servlets: Servlets,
    /// Itself, then the modules that it depends on at run time, nearest first.
    pub(crate) classpath: Vec<ModuleId>,
}

/// What a module's build files say.
#[derive(Clone, Default)]
pub(crate) struct Build {
    group: Option<String>,
    artifact: Option<String>,
    dependencies: Vec<Dependency>,
    /// What a POM restricts of its dependencies, by their artifacts.
    restrictions: BTreeMap<String, Restriction>,
    /// The values that the build writes into `@key@` in resources.
    tokens: BTreeMap<String, String>,
    /// The major and minor version of Spring Boot.
    pub(crate) boot: Option<(u32, u32)>,
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.split('.').map(|number| number.parse().ok());
    Some((numbers.next()??, numbers.next().flatten().unwrap_or(0)))
}

#[derive(Clone)]
enum Dependency {
    Artifact { group: Option<String>, name: String },
    Folder(PathBuf),
}

#[derive(Clone)]
struct Restriction {
    /// Whether it is optional or provided, and so not handed on to the module's users.
    is_private: bool,
    /// The artifacts that it must not bring in; `*` stands for all.
    excluded: Vec<String>,
}

/// A source file that is neither a test nor build output.
pub(crate) struct Source {
    /// Its path relative to the scanned folder, with forward slashes.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) module: ModuleId,
    pub(crate) language: Language,
    pub(crate) text: String,
}

impl Project {
    pub(crate) fn discover(workspace: &Workspace) -> Self {
        let mut warnings = Vec::new();
        let (mut files, mut other_files) = (Vec::new(), Vec::new());
        for file in &workspace.files {
            match Language::of(&file.path) {
                Some(language) => files.push((file, language)),
                None => other_files.push(file.clone()),
            }
        }
        let scripts = workspace
            .files
            .iter()
            .filter(|file| matches!(file.extension(), "xml" | "gradle" | "kts"));
        let mut folders: BTreeMap<_, _> =
            scripts.map(|file| (file.folder().to_owned(), &file.root)).collect();
        folders.retain(|folder, _| has_jvm_build_file(folder));
        let build_folders: HashSet<_> = folders.keys().cloned().collect();
        let texts = files.par_iter().map(|(file, _)| {
            let text = read_text(&file.path)?;
            Ok((layout::module_folder(file, package_of(&text), &build_folders), text))
        });

        let mut placed = Vec::new();
        for ((file, language), text) in files.iter().zip(texts.collect::<Vec<io::Result<_>>>()) {
            match text {
                Ok((Some(folder), text)) => {
                    folders.entry(folder.clone()).or_insert(&file.root);
                    placed.push((file, *language, folder, text));
                }
                Ok((None, _)) => {}
                Err(error) => warnings.push(unreadable(&file.path, &error)),
            }
        }

        let paths: Vec<_> = folders.keys().map(PathBuf::as_path).collect();
        let source_files = placed.iter().map(|(file, ..)| OtherFile::clone(file)).collect();
        let sources = placed.into_par_iter().map(|(file, language, folder, text)| Source {
            name: file.name.clone(),
            path: file.path.clone(),
            module: paths.partition_point(|path| *path < folder.as_path()),
            language,
            text,
        });
        let sources = sources.collect();
        let mut maven = maven::Reader::default();
        let mut gradle = gradle::Reader::new(&paths);
        let modules = folders.iter().map(|(path, root)| Module {
            path: path.clone(),
            folder: relative(path, root),
            build: maven
                .read(path, &mut warnings)
                .unwrap_or_else(|| gradle.read(path, &mut warnings)),
            servlets: Servlets::read(path, &mut warnings),
            classpath: Vec::new(),
        });
        let mut modules: Vec<_> = modules.collect();
        classpath::link(&mut modules);
        let (roots, deployments) = (workspace.roots.clone(), workspace.deployments().clone());
        Self { roots, modules, sources, source_files, other_files, warnings, deployments }
    }

    /// The environment in which a module is deployed. `name` is what it calls itself, if anything.
    pub(crate) fn environment(&self, module: &Module, name: Option<&str>) -> Environment<'_> {
        let names: Vec<_> = name.into_iter().chain(module.build.artifact.as_deref()).collect();
        self.deployments.environment(&module.path, &names)
    }
}

impl Module {
    /// How messages name it.
    pub(crate) fn label(&self) -> String {
        let folder = self.folder.clone().filter(|folder| folder != ".");
        folder.unwrap_or_else(|| name_of(&self.path).to_owned())
    }

    /// The names of the artifacts that its build asks for.
    pub(crate) fn artifacts(&self) -> impl Iterator<Item = &str> {
        self.build.dependencies.iter().filter_map(|dependency| match dependency {
            Dependency::Artifact { name, .. } => Some(name.as_str()),
            Dependency::Folder(_) => None,
        })
    }

    /// The path of one of its files, relative to the scanned folder.
    pub(crate) fn name_of(&self, file: &Path) -> String {
        let inside = relative(file, &self.path).unwrap_or_default();
        let folder = self.folder.as_deref().filter(|folder| *folder != ".");
        folder.map_or_else(|| inside.clone(), |folder| format!("{folder}/{inside}"))
    }

    /// The value of a property of its POM, or of a parent's.
    pub(crate) fn property(&self, key: &str) -> Option<&str> {
        self.build.tokens.get(key).map(String::as_str)
    }

    /// How many leading folders it shares with `other`.
    pub(crate) fn closeness(&self, other: &Self) -> usize {
        self.path.iter().zip(&other.path).take_while(|(a, b)| a == b).count()
    }
}

/// A path from a build or a configuration, as one that is relative to a folder of the project:
/// the variable that usually begins it stands for such a folder.
pub(crate) fn without_variables(path: &str) -> String {
    static VARIABLE: LazyLock<Regex> = LazyLock::new(|| regex(r"\$\{[^}]*\}|\$[\w.]+"));
    VARIABLE.replace_all(path, "").trim_start_matches('/').to_owned()
}
