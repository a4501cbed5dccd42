//! The C# projects of a workspace: their files, and the projects that they reference.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Component, Path, PathBuf},
};

use glob::{MatchOptions, Pattern};
use model::Warning;

use super::syntax::Using;
use crate::workspace::{File, Workspace, name_of, read_text, unreadable};

/// A position in the list of projects.
pub(super) type ProjectId = usize;

/// A project with one of these packages holds tests or benchmarks.
const TEST_PACKAGES: [&str; 6] =
    ["microsoft.net.test.sdk", "xunit", "nunit", "mstest", "tunit", "benchmarkdotnet"];
const TEST_WORDS: [&str; 5] = ["Test", "Tests", "Specs", "Benchmark", "Benchmarks"];
/// The endings of sources that a tool writes.
const GENERATED: [&str; 4] = [".Designer.cs", ".g.cs", ".g.i.cs", "ModelSnapshot.cs"];

#[derive(Default)]
pub(super) struct Project<'w> {
    pub(super) folder: PathBuf,
    /// The name of its project file, without the extension.
    pub(super) name: String,
    pub(super) assembly_name: Option<String>,
    /// Its SDKs, such as `Microsoft.NET.Sdk.Web`. Projects for the old .NET Framework have none.
    pub(super) sdk: String,
    /// The names of its packages, in lower case.
    pub(super) packages: Vec<String>,
    /// The namespaces that its build imports into every file.
    pub(super) usings: Vec<Using>,
    /// Its C# sources, Razor files and settings.
    pub(super) files: Vec<&'w File>,
    /// Itself, then the projects that it references, directly or not, nearest first.
    pub(super) visible: Vec<ProjectId>,
    references: Vec<PathBuf>,
    included: Vec<Pattern>,
    removed: Vec<Pattern>,
    is_test: bool,
    /// Whether it is an application for a desktop or a phone.
    has_windows: bool,
}

/// The projects of a workspace, without those for the .NET Framework. A test project has no files.
pub(super) fn discover<'w>(
    workspace: &'w Workspace,
    warnings: &mut Vec<Warning>,
) -> Vec<Project<'w>> {
    let described = workspace.files.iter().filter(|file| file.extension() == "csproj");
    let mut projects: Vec<_> = described.map(|file| Project::read(file, warnings)).collect();
    let mut homes = BTreeMap::<PathBuf, Vec<ProjectId>>::new();
    for (id, project) in projects.iter().enumerate() {
        homes.entry(project.folder.clone()).or_default().push(id);
    }
    let own_files: Vec<_> = workspace.files.iter().filter(|file| is_read(file)).collect();
    // Without any project file, the sources in each folder at the top are taken for a web project.
    let loose = own_files.iter().filter(|file| file.extension() == "cs");
    for file in loose.take(if projects.is_empty() { usize::MAX } else { 0 }) {
        let folder = file
            .name
            .split_once('/')
            .map_or(file.root.to_path_buf(), |(top, _)| file.root.join(top));
        if !folder.ancestors().any(|above| homes.contains_key(above)) {
            homes.insert(folder.clone(), vec![projects.len()]);
            let (name, sdk) = (name_of(&folder).to_owned(), "Microsoft.NET.Sdk.Web".to_owned());
            projects.push(Project { folder, name, sdk, ..Project::default() });
        }
    }
    for &file in &own_files {
        for &id in file.path.ancestors().find_map(|folder| homes.get(folder)).into_iter().flatten()
        {
            if projects[id].holds(file) {
                projects[id].files.push(file);
            }
        }
    }
    projects.retain(|project| !project.sdk.is_empty());
    for project in projects.iter_mut().filter(|project| !project.included.is_empty()) {
        let linked = own_files.iter().filter(|file| matches_any(&project.included, &file.path));
        project.files.extend(linked);
        project.files.sort_by_key(|file| &file.path);
        project.files.dedup_by_key(|file| &file.path);
    }
    link(&mut projects);
    // A library that services share may hold helpers for their tests too.
    let served =
        projects.iter().filter(|project| !project.is_test).flat_map(|project| &project.visible);
    let served: BTreeSet<_> = served.copied().collect();
    for (_, test) in projects.iter_mut().enumerate().filter(|(id, _)| !served.contains(id)) {
        test.files.clear();
    }
    projects
}

impl Project<'_> {
    pub(super) fn is_web(&self) -> bool {
        self.sdk.contains("Sdk.Web")
    }

    /// Whether its code runs in a browser or on a device, or only starts other projects.
    pub(super) fn is_no_service(&self) -> bool {
        self.sdk.contains("BlazorWebAssembly") || self.has_windows || self.is_app_host()
    }

    pub(super) fn is_app_host(&self) -> bool {
        self.sdk.contains("Aspire.AppHost")
            || self.uses("aspire.hosting.apphost")
            || self.name.ends_with("AppHost")
    }

    /// Whether the name of one of its packages starts with `start`, which is in lower case.
    pub(super) fn uses(&self, start: &str) -> bool {
        self.packages.iter().any(|package| package.starts_with(start))
    }

    fn read(file: &File, warnings: &mut Vec<Warning>) -> Self {
        let name = name_of(&file.path).trim_end_matches(".csproj").to_owned();
        let is_test = TEST_WORDS.iter().any(|word| name.ends_with(word));
        let mut project =
            Self { folder: file.folder().to_owned(), name, is_test, ..Self::default() };
        let folders = file.folder().ancestors().take_while(|folder| folder.starts_with(&file.root));
        let shared = folders
            .map(|folder| folder.join("Directory.Build.props"))
            .filter(|path| path.is_file());
        for path in shared.chain([file.path.clone()]) {
            let read = read_text(&path).map_err(|error| error.to_string());
            if let Err(cause) = read.and_then(|text| project.add(&path, &text)) {
                warnings.push(unreadable(&path, &cause));
                project.sdk.push_str("Microsoft.NET.Sdk");
            }
        }
        project
    }

    /// Takes what one build file says.
    fn add(&mut self, path: &Path, text: &str) -> Result<(), String> {
        let document = input::xml::parse(text).map_err(|error| error.to_string())?;
        let is_own = path.extension().is_some_and(|extension| extension == "csproj");
        for element in document.descendants().filter(input::xml::Node::is_element) {
            // A shared file often has items that are only for the projects that meet a condition.
            if !is_own && element.ancestors().any(|node| node.has_attribute("Condition")) {
                continue;
            }
            let (value, include) =
                (element.text().unwrap_or_default().trim(), element.attribute("Include"));
            let paths = |attribute| {
                let listed =
                    element.attribute(attribute).into_iter().flat_map(|list: &str| list.split(';'));
                listed.map(|written| self.locate(written, path)).collect::<Vec<_>>()
            };
            let patterns = |attribute| {
                paths(attribute).into_iter().filter_map(|path| {
                    let pattern = path.to_string_lossy().replace('[', "[[]");
                    Pattern::new(&if pattern.ends_with("**") { pattern + "/*" } else { pattern })
                        .ok()
                })
            };
            match element.tag_name().name() {
                "Project" | "Import" => {
                    self.sdk.push_str(element.attribute("Sdk").unwrap_or_default());
                }
                "Sdk" => self.sdk.push_str(element.attribute("Name").unwrap_or_default()),
                "AssemblyName" if !value.contains('$') => {
                    self.assembly_name = Some(value.to_owned());
                }
                "IsTestProject" => self.is_test = value.eq_ignore_ascii_case("true"),
                "UseMaui" | "UseWPF" | "UseWindowsForms" | "OutputType" => {
                    self.has_windows |= value == "true" || value == "WinExe";
                }
                "PackageReference" => {
                    let package = include.unwrap_or_default().to_lowercase();
                    self.is_test |= is_own
                        && TEST_PACKAGES.iter().any(|start| package.starts_with(start))
                        && !self.is_web();
                    self.packages.push(package);
                }
                "ProjectReference"
                    if element.attribute("ReferenceOutputAssembly") != Some("false") =>
                {
                    let references = paths("Include");
                    self.references.extend(references);
                }
                "Compile" => {
                    let (included, removed) = (patterns("Include"), patterns("Remove"));
                    self.included.extend(included);
                    self.removed.extend(removed);
                }
                "Using" => self.usings.extend(include.map(|path| Using {
                    path: path.to_owned(),
                    alias: element.attribute("Alias").map(str::to_owned),
                    is_global: true,
                })),
                _ => {}
            }
        }
        Ok(())
    }

    /// The path that a build file at `place` means by `written`.
    fn locate(&self, written: &str, place: &Path) -> PathBuf {
        let written = written.trim().replace('\\', "/");
        let (mut path, relative) = match written.strip_prefix("$(MSBuildThisFileDirectory)") {
            Some(rest) => {
                (place.parent().unwrap_or(place).to_owned(), rest.trim_start_matches('/'))
            }
            None => (self.folder.clone(), written.as_str()),
        };
        for part in Path::new(relative).components() {
            match part {
                Component::ParentDir => _ = path.pop(),
                Component::Normal(name) => path.push(name),
                _ => {}
            }
        }
        path
    }

    /// Whether a file under its folder is one of its own, and not build output.
    fn holds(&self, file: &File) -> bool {
        let is_output = ["bin", "obj", "wwwroot"]
            .iter()
            .any(|output| file.path.starts_with(self.folder.join(output)));
        !is_output && !matches_any(&self.removed, &file.path)
    }
}

fn is_read(file: &File) -> bool {
    match file.extension() {
        "cs" => !GENERATED.iter().any(|ending| file.name.ends_with(ending)),
        "razor" | "cshtml" => true,
        _ => name_of(&file.path).starts_with("appsettings."),
    }
}

fn matches_any(patterns: &[Pattern], path: &Path) -> bool {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        ..MatchOptions::new()
    };
    patterns.iter().any(|pattern| pattern.matches_path_with(path, options))
}

/// Follows the references. Where a path holds a variable or another letter case than the file has,
/// the nearest project of that name is meant.
fn link(projects: &mut [Project<'_>]) {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (id, project) in projects.iter().enumerate() {
        by_name.entry(format!("{}.csproj", project.name.to_lowercase())).or_default().push(id);
    }
    let target = |reference: &PathBuf| {
        let closeness = |id: &ProjectId| {
            projects[*id]
                .folder
                .iter()
                .zip(reference)
                .take_while(|(own, other)| own == other)
                .count()
        };
        by_name.get(&name_of(reference).to_lowercase())?.iter().copied().max_by_key(closeness)
    };
    let direct: Vec<Vec<_>> = projects
        .iter()
        .map(|project| project.references.iter().filter_map(target).collect())
        .collect();
    for (id, project) in projects.iter_mut().enumerate() {
        let mut visible = indexmap::IndexSet::from([id]);
        let mut next = 0;
        while let Some(&user) = visible.get_index(next) {
            visible.extend(&direct[user]);
            next += 1;
        }
        project.visible = visible.into_iter().collect();
    }
}
