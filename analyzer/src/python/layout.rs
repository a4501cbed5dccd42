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

/// Whether a file is Python that a service may run, and no test or generated stub.
pub(super) fn is_source(file: &File) -> bool {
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
    let folders_of = |is_mark: fn(&File) -> bool| -> BTreeSet<_> {
        workspace.files.iter().filter(|file| is_mark(file)).map(File::folder).collect()
    };
    let manifests = folders_of(is_manifest);
    let images = folders_of(|file| name_of(&file.path).starts_with("Dockerfile"));
    let mut by_manifest = BTreeMap::<_, Vec<_>>::new();
    for id in sources.ids() {
        let file = sources.file(id);
        let mut above =
            file.folder().ancestors().take_while(|folder| folder.starts_with(&file.root));
        let folder = above.find(|folder| manifests.contains(folder)).unwrap_or(&file.root);
        by_manifest.entry(folder).or_default().push(id);
    }
    let mut projects = BTreeMap::new();
    for (folder, mut files) in by_manifest {
        if files
            .iter()
            .any(|&id| !is_illustration(sources.file(id), folder) && may_serve(sources.text(id)))
        {
            files.retain(|&id| !is_illustration(sources.file(id), folder));
        }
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
    ILLUSTRATIONS.iter().any(|name| file.path.starts_with(project.join(name)))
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
    let is_one_package = sources.find(&common.join("__init__.py")).is_some()
        && !matches!(name_of(common), "services" | "microservices" | "apps");
    let joins_others = |&id: &FileId| {
        sources.file(id).folder() == common || sources.mentions(id, "DispatcherMiddleware")
    };
    if is_one_package || servers.iter().any(joins_others) {
        return BTreeSet::new();
    }
    let branch = |&id: &FileId| inside(id).find(|folder| folder.parent() == Some(common));
    servers.iter().filter_map(branch).collect()
}
