//! The environment in which Dockerfiles, Compose files and Kubernetes manifests start a service.
//!
//! Each of those files describes containers. [`Deployments::environment`] picks the containers that
//! run one service, and the [`Environment`] answers for all of them together.

mod compose;
mod container;
mod kubernetes;
#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, fs, io::Read, path::Path, sync::LazyLock};

use regex::Regex;

pub(crate) use self::container::Container;
use self::container::{Origin, comparable};
use super::{File, Workspace, name_of, read_text, secrets};
use crate::{
    nodes::{Flaw, Node},
    pattern::regex,
};

/// A YAML file that holds none of these words describes no container, and is not parsed.
const SIGNS: [&str; 3] = ["services:", "containers:", "ConfigMap"];

/// The containers that the files of a workspace describe.
pub(crate) struct Deployments(Vec<Container>);

/// The containers that run one service.
pub(crate) struct Environment<'d>(Vec<&'d Container>);

/// One document of a YAML file.
struct Document {
    root: Node,
    /// The inline patches, if it is a kustomization.
    patches: Vec<Node>,
}

impl Deployments {
    pub(super) fn read(workspace: &Workspace) -> Self {
        let above: Vec<_> = workspace.roots.iter().flat_map(|root| files_above(root)).collect();
        let files = workspace.files.iter().chain(&above);
        let (mut containers, mut documents) = (Vec::new(), Vec::new());
        for file in files {
            if is_dockerfile(file) {
                let text = workspace.read(&file.path);
                containers.extend(text.map(|text| Container::of_dockerfile(file, &text)));
            } else if is_yaml(file) {
                documents.extend(read_yaml(workspace, file).into_iter().map(|own| (file, own)));
            }
        }
        let config_maps = kubernetes::ConfigMaps::among(documents.iter().map(|(_, own)| &own.root));
        for (file, Document { root, patches }) in &documents {
            containers.extend(compose::containers(workspace, file, root));
            for workload in patches.iter().chain([root]) {
                containers.extend(kubernetes::containers(file, workload, &config_maps));
            }
        }
        Self(containers)
    }

    /// The environment of the service whose sources are in `folder`. `other_names` are those of its
    /// binary, package or project.
    ///
    /// A container runs the service if it is built from that folder, or else if it has the name of
    /// the service or of a container that is built from it. The second rule links a manifest, or
    /// a Compose file with overrides, to sources that it never mentions.
    pub(crate) fn environment(&self, folder: &Path, other_names: &[&str]) -> Environment<'_> {
        let own_names = other_names.iter().copied().chain([name_of(folder)]);
        let mut names: Vec<_> = own_names.map(comparable).collect();
        let mut built: Vec<_> =
            self.0.iter().filter(|container| container.builds(folder)).collect();
        // One image often runs as a web server and as a worker, or as several services.
        let started = || built.iter().filter(|container| container.origin != Origin::Dockerfile);
        let is_named = |container: &Container| container.has_own_name_among(&names);
        if started().any(|container| is_named(container)) {
            built.retain(|container| container.origin == Origin::Dockerfile || is_named(container));
        } else if started().any(|container| container.has_ports) {
            built.retain(|container| container.origin == Origin::Dockerfile || container.has_ports);
        }
        names.extend(
            built.iter().flat_map(|container| &container.names).map(|name| comparable(name)),
        );
        let linked = self.0.iter().filter(|container| {
            !container.builds(folder)
                && container.may_build(folder)
                && container.has_name_among(&names)
        });
        built.extend(linked);
        Environment(built)
    }
}

impl<'d> Environment<'d> {
    /// The name that the service's tracer is told to use.
    pub(crate) fn service_name(&self) -> Option<&'d str> {
        self.agreed(Container::service_name)
    }

    /// The value of a variable. A secret has none here, and nor has a variable on which the files
    /// disagree.
    pub(crate) fn get(&self, variable: &str) -> Option<&'d str> {
        let value = self.agreed(|container| container.get(variable))?;
        let has_login = value.contains("://") && secrets::without_login(value) != value;
        (!has_login && !secrets::is_secret(variable, value)).then_some(value)
    }

    /// Each variable that has a value by the rules of [`Self::get`].
    pub(crate) fn variables(&self) -> impl Iterator<Item = (&'d str, &'d str)> {
        let names = self.0.iter().flat_map(|container| container.variable_names());
        let names: BTreeSet<_> = names.collect();
        names.into_iter().filter_map(|name| Some((name, self.get(name)?)))
    }

    /// The containers with which tests may run. Those in a file named for production are no such.
    pub(crate) fn containers_for_tests(&self) -> Vec<&'d Container> {
        self.0.iter().copied().filter(|container| !container.is_for_production()).collect()
    }

    /// What the strongest containers that have a value say, if they all say the same.
    fn agreed(&self, value_of: impl Fn(&'d Container) -> Option<&'d str>) -> Option<&'d str> {
        let weakness = |container: &Container| {
            (container.origin == Origin::Dockerfile, container.is_for_production())
        };
        let values =
            self.0.iter().filter_map(|container| Some((weakness(container), value_of(container)?)));
        let values: Vec<_> = values.collect();
        let (strongest, value) = *values.iter().min()?;
        values.iter().all(|(rank, other)| *rank != strongest || *other == value).then_some(value)
    }
}

/// The documents of a YAML file, if it may describe containers.
fn read_yaml(workspace: &Workspace, file: &File) -> Vec<Document> {
    /// The placeholders of Helm, Jinja, ERB and Maven, and one of `envsubst` that stands for lines.
    static TEMPLATE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m-u)\{[{%]|<%|\s@[\w.-]+@|^\s*\$"));
    let is_compose = name_of(&file.path).split(['.', '-', '_']).any(|word| word == "compose");
    let text = read_text(&file.path).unwrap_or_else(|error| {
        if file.path.is_file() && (is_compose || starts_like_a_deployment(&file.path)) {
            workspace.skip(&file.path, &error);
        }
        String::new()
    });
    if !SIGNS.iter().any(|sign| text.contains(sign)) {
        return Vec::new();
    }
    parse_documents(&text).unwrap_or_else(|flaw| {
        // A template is no YAML yet, and only a Compose file shows by its name that it should be.
        if !matches!(flaw, Flaw::Syntax(..)) || is_compose && !TEMPLATE.is_match(&text) {
            workspace.skip(&file.path, &flaw);
        }
        Vec::new()
    })
}

/// Tells a manifest or a Compose file from data, where the file is too large to be read whole.
fn starts_like_a_deployment(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(64 << 10).read_to_end(&mut start));
    let is_sign = |line: &str| line.starts_with("apiVersion:") || line == "services:";
    read.is_ok() && String::from_utf8_lossy(&start).lines().any(is_sign)
}

/// A file and all its inline patches share one limit on aliases.
fn parse_documents(text: &str) -> Result<Vec<Document>, Flaw> {
    let (mut documents, mut aliased) = (Vec::new(), 0);
    for root in Node::parse_stream_after(text, &mut aliased)? {
        let mut patches = Vec::new();
        for patch in root.items_of("patches").iter().filter_map(|item| item.get("patch")) {
            match Node::parse_stream_after(patch.text().unwrap_or_default(), &mut aliased) {
                Ok(parsed) => patches.extend(parsed),
                Err(Flaw::Syntax(..)) => {}
                Err(Flaw::TooDeep(_)) => return Err(Flaw::TooDeep(patch.line)),
                Err(Flaw::AliasBomb(_)) => return Err(Flaw::AliasBomb(patch.line)),
            }
        }
        documents.push(Document { root, patches });
    }
    Ok(documents)
}

fn is_dockerfile(file: &File) -> bool {
    let name = name_of(&file.path);
    name.starts_with("Dockerfile") || name.starts_with("Containerfile")
}

fn is_yaml(file: &File) -> bool {
    matches!(file.extension(), "yml" | "yaml")
}

/// The Compose files between a scanned folder and the top of its repository. Users often scan `src`.
fn files_above(root: &Path) -> Vec<File> {
    let Some(top) = root.ancestors().position(|folder| folder.join(".git").exists()) else {
        return Vec::new();
    };
    let mut files = Vec::new();
    for (height, folder) in root.ancestors().enumerate().take(top + 1).skip(1) {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        files.extend(paths.filter(|path| name_of(path).contains("compose")).map(|path| File {
            name: format!("{}{}", "../".repeat(height), name_of(&path)),
            path,
            root: root.into(),
        }));
    }
    files.sort_by(|first, second| first.path.cmp(&second.path));
    files
}
