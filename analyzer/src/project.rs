//! The modules under the scanned folders: their sources, dependencies and configuration.

mod classpath;
mod config;
mod deployments;
mod documents;
mod gradle;
mod layout;
mod maven;
mod placeholders;
mod profiles;
mod secrets;
mod section;
mod servlets;
mod walk;
mod xml;

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::LazyLock,
};

use foldhash::HashSet;
use model::{Bias, Warning};
use rayon::prelude::*;
use regex::Regex;

pub(crate) use config::{Config, ConfigFiles, take_from_servers};
pub(crate) use deployments::Deployment;
pub(crate) use maven::listed_modules;
pub(crate) use placeholders::PlaceholderError;
pub(crate) use secrets::{is_third_party, masked, masked_url, without_login};
pub(crate) use section::Section;
pub(crate) use servlets::{Servlets, is_framework_servlet};

use crate::{Error, lang::Language};

/// A syntax tree takes many times the memory of its text.
const MAX_FILE: u64 = 32 << 20;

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
    pub(crate) other_files: Vec<OtherFile>,
    pub(crate) warnings: Vec<Warning>,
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

/// A file that is no Java or Kotlin source. It is read only if something asks for it.
pub(crate) struct OtherFile {
    /// Its path relative to the scanned folder, with forward slashes.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
}

impl OtherFile {
    pub(crate) fn extension(&self) -> &str {
        self.path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
    }
}

impl Project {
    pub(crate) fn discover(roots: &[PathBuf]) -> Result<Self, Error> {
        let walk::Tree { files, other_files, builds, mut warnings } = walk::walk(roots)?;
        let mut folders: BTreeMap<_, _> =
            builds.iter().map(|build| (build.path.clone(), &build.root)).collect();
        let build_folders: HashSet<_> = folders.keys().cloned().collect();
        let texts = files.par_iter().map(|(file, _)| {
            let text = read_text(&file.path)?;
            Ok((layout::module_folder(file, crate::lang::package_of(&text), &build_folders), text))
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
        let sources = placed.into_par_iter().map(|(file, language, folder, text)| Source {
            name: relative(&file.path, &file.root).unwrap_or_default(),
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
        let other_files = other_files.into_iter().map(|file| OtherFile {
            name: relative(&file.path, &file.root).unwrap_or_default(),
            path: file.path,
        });
        let roots = roots.iter().filter_map(|root| root.canonicalize().ok()).collect();
        Ok(Self { roots, modules, sources, other_files: other_files.collect(), warnings })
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

/// The last part of a path.
pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// A path under `root`, with forward slashes.
pub(crate) fn relative(path: &Path, root: &Path) -> Option<String> {
    let parts: Vec<_> =
        path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
}

/// A path from a build or a configuration, as one that is relative to a folder of the project:
/// the variable that usually begins it stands for such a folder.
pub(crate) fn without_variables(path: &str) -> String {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\{[^}]*\}|\$[\w.]+").expect("the pattern is valid"));
    VARIABLE.replace_all(path, "").trim_start_matches('/').to_owned()
}

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    let mut bytes =
        Vec::with_capacity(file.metadata()?.len().min(MAX_FILE).try_into().unwrap_or(0));
    if file.take(MAX_FILE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_FILE >> 20)));
    }
    Ok(source_text(&bytes))
}

/// A file's content as the analyzer reads it. Lines end in `\n`. Bytes of other encodings become
/// U+FFFD, which is harmless in comments.
pub fn source_text(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> Warning {
    Warning::new(
        "unreadable-file",
        format!("cannot read {}: {cause}", path.display()),
        "mend it, or its permissions: the inventory lacks whatever it declares",
    )
    .with_bias(Bias::Either)
}
