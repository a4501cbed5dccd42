//! Finds the services that no ecosystem has read.
//!
//! A service is a folder with code that takes requests or messages. The usual frameworks are known
//! by their calls; any other shows by a Dockerfile that exposes a port. A front end that only
//! serves its files, a test suite and a build script are no services.

mod signs;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use model::{Slug, Unresolved};
use rayon::prelude::*;
use regex::bytes::Regex;

use self::signs::{
    LANGUAGES, Language, MANIFESTS, NEVER_SERVES, NO_OWN_SERVER, NODE, NODE_SERVER, PROBE,
    SELDOM_SERVES, SERVES_FILES,
};
use super::{File, Workspace, name_of, read_text};
use crate::pattern::ascii_regex;

pub(crate) const CODE: Slug = Slug::UnreadService;
/// A larger file is generated or bundled.
const LARGEST_SOURCE: u64 = 512 << 10;

/// A source file, and its language.
type Source<'p> = (&'p File, usize);

/// A folder in which an ecosystem found something, and that ecosystem's language.
type ReadFolder = (PathBuf, model::Language);

pub(crate) fn services(workspace: &Workspace, read: &[ReadFolder]) -> Vec<Unresolved> {
    let folders = sources_by_folder(workspace, read);
    let found = folders.into_par_iter().filter_map(|(folder, sources)| {
        let (source, line) = sources
            .par_iter()
            .find_map_first(|source| Some((source, serving_line(*source)?)))
            .or_else(|| exposes_port(read, folder, &sources).then(|| (&sources[0], 1)))?;
        Some(item(folder, *source, line))
    });
    found.collect()
}

/// Each source goes to the nearest folder above it with a manifest, or else to its own.
fn sources_by_folder<'w>(
    workspace: &'w Workspace,
    read: &[ReadFolder],
) -> BTreeMap<&'w Path, Vec<Source<'w>>> {
    let is_manifest =
        |file: &&File| MANIFESTS.contains(&name_of(&file.path)) || file.extension() == "csproj";
    let manifests = workspace.files.iter().filter(is_manifest);
    let mut folders: BTreeMap<_, Vec<_>> =
        manifests.filter_map(|file| Some((file.path.parent()?, Vec::new()))).collect();
    let with_manifests: BTreeSet<_> = folders.keys().copied().collect();
    let home =
        |folder: &Path| folder.ancestors().find_map(|above| with_manifests.get(above).copied());
    let read_homes: BTreeSet<_> = read
        .iter()
        .map(|(folder, language)| (home(folder).unwrap_or(folder), family(*language)))
        .collect();
    for file in &workspace.files {
        let is_its = |language: &Language| language.extensions.contains(&file.extension());
        let Some(language) = LANGUAGES.iter().position(is_its) else { continue };
        let Some(own) = file.path.parent() else { continue };
        let folder = own.ancestors().find(|above| folders.contains_key(above)).unwrap_or(own);
        let is_read = |own| match home(folder) {
            Some(home) => read_homes.contains(&(home, own)),
            None => folder.ancestors().any(|above| read_homes.contains(&(above, own))),
        };
        if model::Language::of_file(&file.name).map(family).is_some_and(is_read) {
            continue;
        }
        let inside = file.path.strip_prefix(folder).unwrap_or(&file.path).to_string_lossy();
        let is_aside = SELDOM_SERVES.is_match(inside.as_bytes())
            || (SELDOM_SERVES.is_match(file.name.as_bytes())
                && !folder.join("Dockerfile").is_file());
        if !is_aside && !NEVER_SERVES.is_match(file.name.as_bytes()) {
            folders.entry(folder).or_default().push((file, language));
        }
    }
    folders.retain(|_, sources| !sources.is_empty());
    folders
}

/// The language that stands for all that one ecosystem reads.
fn family(language: model::Language) -> model::Language {
    if language == model::Language::TypeScript { model::Language::JavaScript } else { language }
}

fn text_of(file: &File) -> Option<String> {
    file.path.metadata().ok().filter(|metadata| metadata.len() <= LARGEST_SOURCE)?;
    read_text(&file.path).ok()
}

/// The first line by which a file takes requests or messages.
fn serving_line((file, language): Source<'_>) -> Option<u32> {
    static PATTERNS: [OnceLock<Regex>; LANGUAGES.len()] = [const { OnceLock::new() }; _];
    let text = text_of(file)?;
    let pattern = LANGUAGES[language].serves;
    let serves_files = SERVES_FILES.is_match(text.as_bytes());
    let routes = PATTERNS[language]
        .get_or_init(|| ascii_regex(&format!("(?m){pattern}")))
        .find_iter(text.as_bytes());
    let servers =
        NODE_SERVER.find_iter(text.as_bytes()).filter(|_| pattern == NODE && !serves_files);
    let counts = |start: &usize| {
        let line_start = text[..*start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[line_start..].lines().next().unwrap_or_default().trim_start();
        let is_comment = line.starts_with("//") || line.starts_with("# ");
        let is_for_files = PROBE.is_match(line.as_bytes())
            || line.contains("ListenAndServe")
            || line.contains("http.FileServer");
        !(is_comment || (serves_files && is_for_files))
    };
    let start = routes.chain(servers).map(|found| found.start()).find(counts)?;
    Some(line_at(&text, start))
}

/// Whether a folder's image runs its own code on a port, in a framework that is not known here.
fn exposes_port(read: &[ReadFolder], folder: &Path, sources: &[Source<'_>]) -> bool {
    let image = read_text(&folder.join("Dockerfile")).unwrap_or_default();
    let last_stage = image.rsplit("\nFROM ").next().unwrap_or_default();
    let manifest = read_text(&folder.join("package.json")).unwrap_or_default();
    let has_pages =
        || ["react", "vue", "@angular", "svelte"].iter().any(|library| manifest.contains(library));
    let serves_files = |(file, _): &Source<'_>| {
        text_of(file).is_some_and(|text| SERVES_FILES.is_match(text.as_bytes()))
    };
    last_stage.lines().any(|line| line.starts_with("EXPOSE"))
        && !NO_OWN_SERVER.is_match(last_stage.as_bytes())
        && !read.iter().any(|(own, _)| own.starts_with(folder))
        && !has_pages()
        && !sources.iter().any(serves_files)
}

fn item(folder: &Path, (file, language): Source<'_>, line: u32) -> Unresolved {
    let depth = file.path.strip_prefix(folder).map_or(1, |inside| inside.iter().count());
    let parts: Vec<_> = file.name.split('/').collect();
    let glob = match &parts[..parts.len().saturating_sub(depth)] {
        [] => file.name.clone(),
        above => format!("{}/**", above.join("/")),
    };
    // A manifest may lie a level below the folder that is named for the service.
    let names = folder.ancestors().map(name_of);
    let service =
        { names }.find(|name| !matches!(*name, "src" | "main" | "html")).unwrap_or_default();
    let cause = match model::Language::of_file(&file.name) {
        Some(_) => "whose endpoints could not be read",
        None => "which is not read",
    };
    let reason = format!(
        "{service} is a service in {}, {cause}; {}",
        LANGUAGES[language].name,
        way_out_for_service(service, &glob)
    );
    Unresolved {
        service: Some(service.to_owned()),
        ..Unresolved::new(&file.name, line, CODE, reason)
    }
}

/// What to write in spancov.toml to accept the items in the files that `glob` matches.
pub(crate) fn exclusion(glob: &str) -> String {
    format!("file = {glob:?} under [[exclude]]")
}

/// How to end an item that stands for a whole service.
pub(crate) fn way_out_for_service(service: &str, glob: &str) -> String {
    format!("give its endpoints with --inventory {service}=FILE, or write {}", exclusion(glob))
}

/// The line, from 1, of a position in a text.
pub(crate) fn line_at(text: &str, position: usize) -> u32 {
    let breaks = memchr::memchr_iter(b'\n', &text.as_bytes()[..position]).count();
    u32::try_from(breaks + 1).unwrap_or(u32::MAX)
}
