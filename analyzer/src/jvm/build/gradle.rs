//! Reads the dependencies from Gradle's scripts, in either DSL, without running them.

mod scripts;
mod settings;

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use model::Warning;
use regex::Regex;

use self::{scripts::Scripts, settings::Settings};
use super::{Build, Dependency, name_of};
use crate::{pattern::regex, workspace::gradle_script};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = [
        r"//[^\n]*|(?s:/\*.*?\*/)",
        r#"project\s*\(\s*(?:path\s*[:=]\s*)?["'](?<project>[^"']*)["']\s*\)?"#,
        r"projects\.(?<accessor>[A-Za-z0-9_.]+)",
        r"libs\.(?<alias>[A-Za-z0-9_.]+)",
        r#"name\s*[:=]\s*["'](?<name>[^"']*)["']"#,
        r#""(?<double>[^"\n]*)"|'(?<single>[^'\n]*)'"#,
        r"(?<word>[A-Za-z0-9_]+)|[{}]",
    ];
    regex(&tokens.join("|"))
});
static BOOT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?:springframework\.boot["']\)?\s*version\s*\(?|springBootVersion\s*=\s*)["']([0-9]+\.[0-9]*)"#;
    regex(pattern)
});
static GROUP: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?m)^\s*group\s*=?\s*["']([^"'$]+)["']"#));

pub(super) fn build_file(folder: &Path) -> Option<PathBuf> {
    gradle_script(folder, "build").or_else(|| gradle_script(folder, name_of(folder)))
}

pub(super) struct Reader<'p> {
    modules: &'p [&'p Path],
    scripts: Scripts,
}

impl<'p> Reader<'p> {
    pub(super) fn new(modules: &'p [&'p Path]) -> Self {
        Self { modules, scripts: Scripts::default() }
    }

    /// The build of the module in `folder`: empty if no script speaks of it.
    pub(super) fn read(&mut self, folder: &Path, warnings: &mut Vec<Warning>) -> Build {
        let root = folder
            .ancestors()
            .find(|above| gradle_script(above, "settings").is_some())
            .unwrap_or(folder);
        let text = self.scripts.text(gradle_script(root, "settings"), root, warnings);
        let settings = Settings::parse(&text, root, self.modules);
        let name = settings.root_name.filter(|_| root == folder).unwrap_or(name_of(folder));
        let name = name.to_owned();

        let mut build = Build::default();
        for owner in folder.ancestors().take_while(|above| above.starts_with(root)) {
            let text = self.scripts.text(build_file(owner), root, warnings);
            build.dependencies.extend(dependencies(&text, owner == folder, folder, &settings));
            build.group = build.group.or_else(|| Some(GROUP.captures(&text)?[1].to_owned()));
            build.boot = build.boot.or_else(|| super::major_and_minor(&BOOT.captures(&text)?[1]));
        }
        build.tokens = ["name", "project.name"].map(|key| (key.to_owned(), name.clone())).into();
        build.artifact = Some(name);
        build
    }
}

/// What a script gives to the module in `folder`: its own script at the top level, and any script
/// above it through `subprojects { }`, `allprojects { }` or `project(':x') { }`.
fn dependencies(
    script: &str,
    is_own: bool,
    folder: &Path,
    settings: &Settings<'_>,
) -> Vec<Dependency> {
    #[derive(Clone, Copy)]
    struct Block {
        applies: bool,
        lists_dependencies: bool,
    }
    let mut found = Vec::new();
    let mut outer = Vec::new();
    let mut block = Block { applies: is_own, lists_dependencies: false };
    let mut next = block;
    let mut at_run_time = false;
    for token in TOKEN.captures_iter(script) {
        let part = |name| token.name(name).map(|found| found.as_str());
        let project = part("project")
            .map(str::to_owned)
            .or(part("accessor").map(|path| path.replace('.', ":")));
        let project = project.map(|project| settings.folder(&project));
        let literal = part("double").or(part("single"));
        if block.applies && block.lists_dependencies && at_run_time {
            let coordinates = literal.and_then(|text| text.split(':').nth(1)).or(part("name"));
            let name = coordinates
                .map(str::to_owned)
                .or(part("alias").map(|alias| alias.replace('.', "-")));
            let group = literal
                .and_then(|text| text.split(':').next())
                .filter(|group| !group.contains('$'));
            found.extend(
                name.map(|name| Dependency::Artifact { group: group.map(str::to_owned), name }),
            );
            found.extend(project.clone().flatten().map(Dependency::Folder));
        }
        let opening = std::mem::replace(&mut next, block);
        match (&token[0], project) {
            ("{", _) => {
                outer.push(std::mem::replace(&mut block, opening));
                next = block;
            }
            ("}", _) => {
                block = outer.pop().unwrap_or(block);
                next = block;
            }
            ("dependencies", _) => (next.lists_dependencies, at_run_time) = (true, false),
            ("allprojects", _) => next.applies = true,
            ("subprojects", _) => next.applies = !is_own,
            ("buildscript" | "constraints" | "dependencyManagement", _) => next.applies = false,
            (_, Some(project)) => next.applies = project.as_deref() == Some(folder),
            _ => {
                at_run_time = part("word").or(literal).and_then(is_run_time).unwrap_or(at_run_time);
            }
        }
    }
    found
}

/// Whether a configuration reaches the running application; nothing if `word` names none.
fn is_run_time(word: &str) -> Option<bool> {
    const RUN_TIME: [&str; 5] = ["implementation", "api", "compile", "runtime", "runtimeOnly"];
    const OTHER_ENDINGS: [&str; 6] =
        ["Implementation", "Api", "Compile", "Runtime", "Only", "Processor"];
    if RUN_TIME.contains(&word) {
        return Some(true);
    }
    let is_other = OTHER_ENDINGS.iter().any(|ending| word.ends_with(ending))
        || matches!(word, "exclude" | "kapt" | "ksp" | "classpath" | "jacocoAggregation");
    is_other.then_some(false)
}
