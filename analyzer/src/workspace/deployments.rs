//! The environment in which Dockerfiles, Compose files and Kubernetes manifests start a service.
//!
//! Each of those files describes containers. [`Deployments::environment`] picks the containers that
//! run one service, and the [`Environment`] answers for all of them together.

mod compose;
mod container;
mod kubernetes;
#[cfg(test)]
mod tests;

use std::{fs, path::Path};

pub(crate) use self::container::Container;
use self::container::{Origin, comparable};
use super::{File, Workspace, name_of, read_text, secrets};
use crate::nodes::Node;

/// A YAML file that holds none of these words describes no container, and is not parsed.
const SIGNS: [&str; 3] = ["services:", "containers:", "ConfigMap"];

/// The containers that the files of a workspace describe.
pub(crate) struct Deployments(Vec<Container>);

/// The containers that run one service.
pub(crate) struct Environment<'d>(Vec<&'d Container>);

impl Deployments {
    pub(super) fn read(workspace: &Workspace) -> Self {
        let above: Vec<_> = workspace.roots.iter().flat_map(|root| files_above(root)).collect();
        let files = workspace.files.iter().chain(&above);
        let texts = files.filter(|file| is_dockerfile(file) || is_yaml(file)).filter_map(|file| {
            let text = read_text(&file.path).ok()?;
            let is_telling = is_dockerfile(file) || SIGNS.iter().any(|sign| text.contains(sign));
            is_telling.then_some((file, text))
        });
        let (mut containers, mut documents) = (Vec::new(), Vec::new());
        for (file, text) in texts {
            if is_dockerfile(file) {
                containers.push(Container::of_dockerfile(file, &text));
            } else {
                // A template, such as Helm's, is no YAML yet, and says nothing certain.
                let parsed = Node::parse_stream(&text).unwrap_or_default();
                documents.extend(parsed.into_iter().map(|document| (file, document)));
            }
        }
        let config_maps = kubernetes::ConfigMaps::among(documents.iter().map(|(_, node)| node));
        for (file, document) in &documents {
            containers.extend(compose::containers(file, document));
            containers.extend(kubernetes::containers(file, document, &config_maps));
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

    /// Each variable that has a value by the rules of [`Self::get`]. One may come several times.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (&'d str, &'d str)> {
        let names = self.0.iter().flat_map(|container| container.variable_names());
        names.filter_map(|name| Some((name, self.get(name)?)))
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
