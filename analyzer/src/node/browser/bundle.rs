//! Finds the files that run in a browser: pages, components, and all that those load or import.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::LazyLock,
};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use regex::Regex;

use super::scripts::Scripts;
use crate::{
    code::{FileId, Sources},
    eval::{Import, Linker},
    node::{
        layout,
        markup::{self, COMPONENTS},
        packages::normalize,
    },
    pattern::regex,
    workspace::{File, Workspace, name_of, relative},
};

/// The files that mark the folder of an application, in any language.
const MANIFESTS: [&str; 11] = [
    "package.json",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "go.mod",
    "pyproject.toml",
    "requirements.txt",
    "manage.py",
    "composer.json",
    "Gemfile",
    "Dockerfile",
];

/// The files of one front end.
pub(super) struct Bundle<'r> {
    scripts: &'r Scripts<'r>,
    pub(super) folder: PathBuf,
    /// All its files, in order.
    pub(super) files: Vec<FileId>,
    /// For each page, the files that it loads. All components count as one, the last.
    pub(super) pages: Vec<Vec<FileId>>,
    /// The scripts that declare each name for the other scripts of their page.
    globals: HashMap<&'r str, Vec<FileId>>,
}

pub(super) fn discover<'r>(workspace: &'r Workspace, scripts: &'r Scripts<'r>) -> Vec<Bundle<'r>> {
    let Scripts { resolver, sources, .. } = scripts;
    let is_manifest =
        |file: &&File| MANIFESTS.contains(&name_of(&file.path)) || file.extension() == "csproj";
    let mut homes: HashSet<_> =
        workspace.files.iter().filter(is_manifest).map(File::folder).collect();
    homes.extend(resolver.packages.iter().map(|package| package.folder.as_path()));
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for id in sources.ids() {
        let file = sources.file(id);
        let home =
            file.path.ancestors().find(|folder| homes.contains(folder)).unwrap_or(&file.root);
        let is_aside = layout::is_aside(file.path.strip_prefix(home).unwrap_or(&file.path))
            || layout::is_aside_package(&relative(home, &file.root).unwrap_or_default());
        if !is_aside && file.extension() != "json" {
            folders.entry(home).or_default().push(id);
        }
    }
    // A library's components count where they are imported, and a mobile app is no browser.
    let is_application = |folder: &Path| {
        let package =
            resolver.packages.around(folder).next().filter(|package| package.folder == folder);
        package.is_none_or(|package| {
            !package.is_library && package.dependencies().all(|name| name != "react-native")
        })
    };
    let folders = folders.into_par_iter().filter(|(folder, _)| is_application(folder));
    folders
        .map(|(folder, own)| Bundle::new(scripts, folder, &own))
        .filter(|bundle| !bundle.files.is_empty())
        .collect()
}

impl<'r> Bundle<'r> {
    fn new(scripts: &'r Scripts<'r>, folder: &Path, own: &[FileId]) -> Self {
        let Scripts { resolver, sources, .. } = scripts;
        let is_page = |file: &FileId| {
            let extension = sources.file(*file).extension();
            markup::is_markup(extension) && !COMPONENTS.contains(&extension)
        };
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for file in own {
            by_name.entry(name_of(&sources.file(*file).path)).or_default().push(*file);
        }
        let mut roots: Vec<_> = own
            .par_iter()
            .copied()
            .filter(is_page)
            .map(|page| page_and_scripts(scripts, page, &by_name))
            .collect();
        let mut components: Vec<_> =
            own.par_iter().copied().filter(|file| scripts.is_component(*file)).collect();
        if components.is_empty() && roots.iter().all(|page| page.len() == 1) {
            // The pages are in a language that is not read, or a build step joins the scripts.
            components.extend(own.iter().filter(|file| scripts.is_served(**file)));
        }
        let is_followed = |file| scripts.is_own(file);
        components.retain(|file| is_followed(*file));
        roots.push(components);
        let pages: Vec<_> =
            roots.into_iter().map(|roots| resolver.with_imports(roots, is_followed)).collect();
        let files: Vec<_> =
            pages.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect();
        Self { scripts, folder: folder.to_owned(), globals: globals(sources, &files), files, pages }
    }

    /// Whether a file belongs to the one page that all components count as.
    pub(super) fn is_among_components(&self, file: FileId) -> bool {
        self.pages.last().is_some_and(|components| components.binary_search(&file).is_ok())
    }
}

impl Linker for Bundle<'_> {
    fn sources(&self) -> &Sources<'_> {
        &self.scripts.sources
    }

    fn import(&self, from: FileId, specifier: &str) -> Import {
        match self.scripts.resolver.import(from, specifier) {
            Import::Module { files, .. }
                if files.iter().any(|file| self.scripts.is_vendored(*file)) =>
            {
                let name =
                    specifier.rsplit('/').next().and_then(|name| name.split(['.', '-']).next());
                Import::Library(name.unwrap_or_default().to_owned())
            }
            import => import,
        }
    }

    /// The scripts of the same page come first. The others may be loaded by a layout around it.
    fn declaring(&self, from: FileId, name: &str) -> Vec<FileId> {
        let mut files = self.globals.get(name).cloned().unwrap_or_default();
        files.retain(|file| *file != from);
        if files.len() > 1 {
            let pages: Vec<_> =
                self.pages.iter().filter(|page| page.binary_search(&from).is_ok()).collect();
            files.sort_by_key(|file| !pages.iter().any(|page| page.binary_search(file).is_ok()));
        }
        files
    }
}

/// A page and its own scripts. Where a server finds a script is not known, so of the files with
/// its name the one beside the page is taken, or else the one whose path ends most alike.
fn page_and_scripts(
    scripts: &Scripts<'_>,
    page: FileId,
    by_name: &HashMap<&str, Vec<FileId>>,
) -> Vec<FileId> {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| regex(r"[\w./@~-]+\.(?:m?js|jsx|tsx?)\b"));
    let sources = &scripts.sources;
    let tags = markup::tags(sources.text(page));
    let attributes = tags.iter().filter(|tag| tag.name == "script").flat_map(|tag| &tag.attributes);
    let written = attributes
        .filter(|attribute| !attribute.value.contains("//"))
        .filter_map(|attribute| SCRIPT.find(attribute.value));
    let loaded = written.filter_map(|written| {
        let written = Path::new(written.as_str());
        let beside = normalize(&sources.file(page).folder().join(written));
        let likeness = |file: &&FileId| {
            let parts = sources.file(**file).path.iter().rev().zip(written.iter().rev());
            parts.take_while(|(own, other)| own == other).count()
        };
        sources
            .find(&beside)
            .or_else(|| by_name.get(name_of(written))?.iter().max_by_key(likeness).copied())
    });
    [page].into_iter().chain(loaded.filter(|script| !scripts.is_vendored(*script))).collect()
}

fn globals<'r>(sources: &'r Sources<'r>, files: &[FileId]) -> HashMap<&'r str, Vec<FileId>> {
    static MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m-u)^\s*(import|export)\s"));
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?-u)\b(?:function|var|let|const|class)\s+([\w$]+)|window\.([\w$]+)\s*=(?u:[^=])")
    });
    let mut globals = HashMap::<_, Vec<_>>::default();
    for file in files.iter().filter(|file| !MODULE.is_match(sources.text(**file))) {
        for declaration in DECLARATION.captures_iter(sources.text(*file)) {
            let declaring = globals.entry(declaration.extract::<1>().1[0]).or_default();
            if declaring.last() != Some(file) {
                declaring.push(*file);
            }
        }
    }
    globals
}
