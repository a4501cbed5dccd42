//! Finds the Python files that matter, and the folders of the projects that they belong to.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use crate::{
    code::{FileId, Sources},
    workspace::{File, Workspace, name_of, read_text},
};

/// Folders of tests and of other people's code.
const PASSED_OVER: [&str; 9] = [
    "tests",
    "test",
    "unit_tests",
    "integration_tests",
    "site-packages",
    "dist-packages",
    "venv",
    "migrations",
    "__pycache__",
];

/// Folders at the top of a project whose applications are not the project's own.
const ILLUSTRATIONS: [&str; 8] =
    ["scripts", "examples", "example", "docs", "docs_src", "samples", "benchmarks", "e2e"];

/// The calls that make a server.
const SERVERS: [&str; 8] = [
    "FastAPI(",
    "Flask(",
    "Starlette(",
    "Quart(",
    "Sanic(",
    "web.Application(",
    "grpc.server(",
    "grpc.aio.server(",
];

/// The Python files that a service may run, without those of the libraries that are copied in.
pub(super) fn sources(workspace: &Workspace) -> impl Iterator<Item = &File> {
    // pip leaves such a record beside each package that it installs.
    let records = workspace.files.iter().filter(|file| file.name.ends_with(".dist-info/METADATA"));
    let mut installed: BTreeSet<_> = records.filter_map(|file| file.folder().parent()).collect();
    // Packages may also be installed among a project's own files, as for AWS Lambda.
    installed.retain(|folder| {
        !workspace.roots.iter().any(|root| root == folder)
            && !["requirements.txt", "pyproject.toml"]
                .iter()
                .any(|name| workspace.has(&folder.join(name)))
    });
    let is_installed =
        move |file: &File| installed.iter().any(|folder| file.path.starts_with(folder));
    workspace.files.iter().filter(move |file| is_source(file) && !is_installed(file))
}

/// Whether a file is Python, and no test or generated stub.
fn is_source(file: &File) -> bool {
    let Some(path) = file.name.strip_suffix(".py") else { return false };
    let (folders, stem) = path.rsplit_once('/').unwrap_or(("", path));
    let is_test = matches!(stem, "conftest" | "tests")
        || stem.starts_with("test_")
        || stem.ends_with("_test");
    let is_generated = stem.ends_with("_pb2") || stem.ends_with("_pb2_grpc");
    !is_test && !is_generated && !folders.split('/').any(|folder| PASSED_OVER.contains(&folder))
}

/// The files of each project, by the project's folder.
///
/// A file belongs to the nearest folder above it with a manifest, else to the scanned folder.
/// Services that share one manifest are then told apart, by [`split`].
pub(super) fn projects<'w>(
    workspace: &'w Workspace,
    sources: &Sources<'w>,
) -> BTreeMap<&'w Path, Vec<FileId>> {
    let folders_of = |is_mark: &dyn Fn(&File) -> bool| -> BTreeSet<_> {
        workspace.files.iter().filter(|file| is_mark(file)).map(File::folder).collect()
    };
    let is_package = |folder: &Path| sources.find(&folder.join("__init__.py")).is_some();
    let images = folders_of(&|file| name_of(&file.path).starts_with("Dockerfile"));
    // The requirements inside a package are those of an optional part of it, such as a plug-in.
    let is_optional = |file: &File| {
        let is_in_package = |parent: &Path| is_package(parent) && !holds_services(parent);
        name_of(&file.path).starts_with("requirements")
            && !images.contains(file.folder())
            && is_package(file.folder())
            && file.folder().parent().is_some_and(is_in_package)
    };
    let manifests = folders_of(&|file| is_manifest(file) && !is_optional(file));
    let mut by_manifest = BTreeMap::<_, Vec<_>>::new();
    for id in sources.ids() {
        let file = sources.file(id);
        let mut above =
            file.folder().ancestors().take_while(|folder| folder.starts_with(&file.root));
        let folder = above.find(|folder| manifests.contains(folder)).unwrap_or(&file.root);
        by_manifest.entry(folder).or_default().push(id);
    }
    let serves = |folder: &Path, files: &[FileId]| {
        let mut own = files.iter().filter(|&&id| !is_illustration(sources.file(id), folder));
        own.any(|&id| may_serve(sources.text(id)))
    };
    let serving: Vec<_> = (by_manifest.iter())
        .filter_map(|(folder, files)| serves(folder, files).then_some(*folder))
        .collect();
    let mut projects = BTreeMap::new();
    for (folder, mut files) in by_manifest {
        files.retain(|&id| {
            !serving.iter().any(|project| is_illustration(sources.file(id), project))
        });
        let services = split(sources, folder, &files, &images);
        for id in files {
            let own = services.iter().rfind(|service| sources.file(id).path.starts_with(service));
            projects.entry(*own.unwrap_or(&folder)).or_insert_with(Vec::new).push(id);
        }
    }
    projects
}

fn is_manifest(file: &File) -> bool {
    let holds = |words: &[&str]| {
        read_text(&file.path).is_ok_and(|text| words.iter().any(|word| text.contains(word)))
    };
    match name_of(&file.path) {
        "pyproject.toml" | "Pipfile" => true,
        name if name.starts_with("requirements") => matches!(file.extension(), "txt" | "in"),
        "setup.py" => holds(&["setuptools", "distutils"]),
        "setup.cfg" => holds(&["[metadata]"]),
        "manage.py" => holds(&["execute_from_command_line"]),
        _ => false,
    }
}

fn is_illustration(file: &File, project: &Path) -> bool {
    let top = file.path.strip_prefix(project).ok().and_then(|inside| inside.iter().next());
    top.is_some_and(|top| ILLUSTRATIONS.iter().any(|name| top == *name))
}

/// Whether a folder's name says that each folder in it is a service.
fn holds_services(folder: &Path) -> bool {
    matches!(name_of(folder), "service" | "services" | "microservices" | "apps")
}

/// Whether a text makes a server of its own.
fn may_serve(text: &str) -> bool {
    makes_server(text) || text.contains("ROOT_URLCONF")
}

fn makes_server(text: &str) -> bool {
    SERVERS.iter().any(|call| memchr::memmem::find(text.as_bytes(), call.as_bytes()).is_some())
}

/// The folders of the services that share the manifest in `project`, or none if it is one service.
///
/// A service's folder holds a file that makes a server. It is the nearest with a Dockerfile, or else
/// the one at which the servers' paths part, provided that they do not part inside one package.
fn split<'w>(
    sources: &Sources<'w>,
    project: &'w Path,
    files: &[FileId],
    images: &BTreeSet<&Path>,
) -> BTreeSet<&'w Path> {
    let servers: Vec<_> =
        files.iter().copied().filter(|&id| makes_server(sources.text(id))).collect();
    let inside =
        |id| sources.file(id).folder().ancestors().take_while(move |folder| *folder != project);
    let with_image: BTreeSet<_> =
        files.iter().filter_map(|&id| inside(id).find(|folder| images.contains(folder))).collect();
    let is_with_image = |id| inside(id).any(|folder| with_image.contains(folder));
    if servers.iter().any(|&id| is_with_image(id)) {
        return with_image;
    }
    let holds_all =
        |folder: &&Path| servers.iter().all(|&id| sources.file(id).path.starts_with(folder));
    let Some(&first) = servers.first() else { return BTreeSet::new() };
    let common = inside(first).find(holds_all).unwrap_or(project);
    let imports_common =
        |&id: &FileId| sources.text(id).contains(&format!("from {}.", name_of(common)));
    let is_one_package = !holds_services(common)
        && (sources.find(&common.join("__init__.py")).is_some()
            || (common != project
                && name_of(common) != "src"
                && servers.iter().all(imports_common)));
    let joins_others = |&id: &FileId| {
        sources.file(id).folder() == common || sources.mentions(id, "DispatcherMiddleware")
    };
    if is_one_package || servers.iter().any(joins_others) {
        return BTreeSet::new();
    }
    let branch = |&id: &FileId| inside(id).find(|folder| folder.parent() == Some(common));
    let branches: BTreeSet<_> = servers.iter().filter_map(branch).collect();
    let services = branches.into_iter().flat_map(|branch| {
        let mut own = servers.clone();
        own.retain(|&id| sources.file(id).path.starts_with(branch));
        let inner = holds_services(branch).then(|| split(sources, branch, &own, images));
        inner.filter(|inner| !inner.is_empty()).unwrap_or_else(|| [branch].into())
    });
    services.collect()
}
