//! Points at routes that are declared in ways which no framework here reads, so that they are not
//! missing in silence.

use std::sync::LazyLock;

use model::Unresolved;
use rayon::prelude::*;
use regex::Regex;
use walkdir::WalkDir;

use super::Place;
use crate::{
    index::Index,
    project::{Module, ModuleId, Project, read_text},
};

const CODE: &str = "unsupported-routes";
/// The sign in a file's text, and what is then unknown.
const SIGNS: [(&str, &str); 4] = [
    (
        r"(?:extends|:) RequestMappingHandlerMapping(?:\(| ?\{| impl)|\.registerMapping\(",
        "mappings that are changed in code are not read",
    ),
    (r"(?:extends|:) Panache\w*Resource<", "resources that Panache generates are not read"),
    (r"import io\.quarkus\.vertx\.web\.Route", "Quarkus's reactive routes are not read"),
    (r"import io\.micronaut\.http\.annotation\.Controller", "Micronaut's controllers are not read"),
];
/// A file with one of the signs holds one of these.
static HINT: LazyLock<Regex> = LazyLock::new(|| {
    let hints = r"HandlerMapping|registerMapping|Panache|quarkus\.vertx|micronaut\.http";
    Regex::new(hints).expect("the pattern is valid")
});
static PATTERNS: LazyLock<[Regex; SIGNS.len()]> =
    LazyLock::new(|| SIGNS.map(|(sign, _)| Regex::new(sign).expect("the pattern is valid")));
static CONTROLLER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*@(?:Rest)?Controller\b").expect("the pattern is valid"));

pub(super) fn find(index: &Index<'_>) -> Vec<Unresolved> {
    let sources = index.project.sources.par_iter().enumerate();
    let found = sources.filter(|(_, source)| HINT.is_match(&source.text));
    let found = found.flat_map_iter(|(file, source)| {
        SIGNS.iter().zip(&*PATTERNS).filter_map(move |((_, reason), pattern)| {
            let line = line_of(pattern, &source.text)?;
            Some(Place { file, line }.unresolved(index, CODE, *reason))
        })
    });
    found.collect()
}

fn line_of(pattern: &Regex, text: &str) -> Option<u32> {
    let is_code = |text: &str| !text.trim_start().starts_with(['/', '*']);
    let found = (1..).zip(text.lines()).find(|(_, text)| is_code(text) && pattern.is_match(text));
    found.map(|(line, _)| line)
}

/// What the sources in Groovy and Scala show without being parsed.
#[derive(Default)]
pub(super) struct OtherLanguages {
    /// The modules whose main class is among them.
    pub(super) applications: Vec<ModuleId>,
    pub(super) controllers: Vec<Unresolved>,
}

impl OtherLanguages {
    pub(super) fn find(project: &Project) -> Self {
        let mut found = Self::default();
        for (id, module) in project.modules.iter().enumerate() {
            for language in ["Groovy", "Scala"] {
                for (file, text) in sources_in(module, &language.to_lowercase()) {
                    if text.contains("SpringBootApplication") || text.contains("SpringApplication")
                    {
                        found.applications.push(id);
                    }
                    found.controllers.extend(line_of(&CONTROLLER, &text).map(|line| {
                        let reason = format!("controllers in {language} are not read");
                        Unresolved { file, line, code: CODE.to_owned(), reason }
                    }));
                }
            }
        }
        found
    }
}

/// The name and the text of each of a module's sources in a language.
fn sources_in(module: &Module, language: &str) -> Vec<(String, String)> {
    let entries = WalkDir::new(module.path.join("src/main").join(language)).into_iter().flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|own| own == language));
    let read = files
        .filter_map(|entry| Some((module.name_of(entry.path()), read_text(entry.path()).ok()?)));
    read.collect()
}
