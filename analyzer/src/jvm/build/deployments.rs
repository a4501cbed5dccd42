//! The variables and system properties with which Dockerfiles, Compose files and Kubernetes
//! manifests start a service.

use std::sync::LazyLock;

use regex::Regex;

use super::{Module, OtherFile, Project, name_of, read_text};
use crate::nodes::Node;

/// `NAME=value`, `-Dname=value`, `--name=value` and a Dockerfile's `ENV NAME value`.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?:ENV[ \t]+([\w.]+)[ \t]+|(?:-D|--)?([A-Za-z][\w.-]*)=)["']?([^\s"',]+)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// One container, as one file describes it.
pub(crate) struct Deployment {
    /// The file, relative to the scanned folder.
    pub(crate) file: String,
    /// What may be its service's name: its own, its image's, and that of the folder it is built in.
    names: Vec<String>,
    /// Its settings, by their names as variables. A later one beats an earlier.
    settings: Vec<(String, String)>,
}

impl Deployment {
    /// The deployments of a project, or none if no file of that kind matches `sought`.
    pub(crate) fn find(project: &Project, sought: &Regex) -> Vec<Self> {
        let described = project.other_files.iter().filter(|file| {
            is_dockerfile(file) || matches!(file.extension(), "yml" | "yaml" | "env")
        });
        let texts: Vec<_> =
            described.filter_map(|file| Some((file, read_text(&file.path).ok()?))).collect();
        if !texts.iter().any(|(_, text)| sought.is_match(text) || text.contains("env_file")) {
            return Vec::new();
        }
        let (mut deployments, mut documents) = (Vec::new(), Vec::new());
        for (file, text) in texts {
            if is_dockerfile(file) {
                let folder = file.path.parent().map(name_of).unwrap_or_default();
                let mut deployment = Self::new(file, [folder]);
                deployment.add_lines(&text);
                deployments.push(deployment);
            } else if ["services:", "containers:", "ConfigMap"].iter().any(|it| text.contains(it)) {
                // A template, such as Helm's, is no YAML yet, and says nothing certain.
                let parsed = Node::parse_stream(&text).unwrap_or_default();
                documents.extend(parsed.into_iter().map(|document| (file, document)));
            }
        }
        for (file, document) in &documents {
            let services = document.entries_of("services").iter();
            deployments.extend(services.map(|(name, service)| compose(file, name, service)));
            deployments.extend(containers(file, document, &documents));
        }
        deployments
    }

    /// Whether it runs the service of this name and module.
    pub(crate) fn runs(&self, service: &str, module: &Module) -> bool {
        let known = [service, name_of(&module.path)];
        self.names.iter().any(|name| known.iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    /// The value of a property such as `otel.traces.sampler`, however it is given.
    pub(crate) fn get(&self, property: &str) -> Option<&str> {
        let name = as_variable(property);
        let (_, value) = self.settings.iter().rev().find(|(own, _)| *own == name)?;
        // Compose's `${RATE:-0.1}` has its default unless the shell says otherwise.
        let default = value.strip_prefix("${").and_then(|rest| rest.split_once('-'));
        Some(default.map_or(value, |(_, default)| default.trim_end_matches('}')))
    }

    fn new<'n>(file: &OtherFile, names: impl IntoIterator<Item = &'n str>) -> Self {
        // `registry/team/orders:1.2` and `./orders/` both end in the name.
        let last_part = |name: &str| {
            let last = name.trim_end_matches('/').rsplit('/').next().unwrap_or(name);
            last.split([':', '@']).next().unwrap_or(last).to_owned()
        };
        let names = names.into_iter().map(last_part).collect();
        Self { file: file.name.clone(), names, settings: Vec::new() }
    }

    /// A variable's value may itself hold system properties, as that of `JAVA_OPTS` does.
    fn set(&mut self, name: &str, value: &str) {
        self.settings.push((as_variable(name), value.to_owned()));
        self.add_lines(value);
    }

    fn add_lines(&mut self, text: &str) {
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            // The first option of `JAVA_OPTS=-Da=b` must not pass for the variable's value.
            let line = line.replace("-D", " -D");
            for found in ASSIGNMENT.captures_iter(&line) {
                let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
                self.settings.push((as_variable(name), found[3].to_owned()));
            }
        }
    }

    /// Takes a map of variables, or one or several texts with assignments in them.
    fn add(&mut self, node: Option<&Node>) {
        let Some(node) = node else { return };
        for (name, value) in node.entries() {
            self.set(name, value.text().unwrap_or_default());
        }
        for text in node.items().iter().chain([node]).filter_map(Node::text) {
            self.add_lines(text);
        }
    }
}

fn is_dockerfile(file: &OtherFile) -> bool {
    let name = name_of(&file.path);
    name.starts_with("Dockerfile") || name.starts_with("Containerfile")
}

fn as_variable(property: &str) -> String {
    property.replace(['.', '-'], "_").to_uppercase()
}

fn compose(file: &OtherFile, name: &str, service: &Node) -> Deployment {
    let context = service.get("build").and_then(|build| build.text().or(build.text_of("context")));
    let names = [Some(name), service.text_of("image"), service.text_of("container_name"), context];
    let mut deployment = Deployment::new(file, names.into_iter().flatten());
    let listed = service.items_of("env_file").iter().chain(service.get("env_file"));
    for name in listed.filter_map(|item| item.text().or(item.text_of("path"))) {
        let path = file.path.parent().unwrap_or(&file.path).join(name);
        if path.is_file() {
            deployment.add_lines(&read_text(&path).unwrap_or_default());
        }
    }
    for key in ["environment", "entrypoint", "command"] {
        deployment.add(service.get(key));
    }
    deployment
}

/// The containers of a pod, or of the pods of a workload. `all` holds the config maps.
fn containers(file: &OtherFile, manifest: &Node, all: &[(&OtherFile, Node)]) -> Vec<Deployment> {
    let name = |document| Node::get(document, "metadata")?.text_of("name");
    let Some(spec) = manifest.get("spec") else { return Vec::new() };
    let pod = spec.get("template").and_then(|template| template.get("spec")).unwrap_or(spec);
    let read = |container: &Node| {
        let names = [name(manifest), container.text_of("name"), container.text_of("image")];
        let mut deployment = Deployment::new(file, names.into_iter().flatten());
        for source in container.items_of("envFrom") {
            let wanted = source.get("configMapRef").and_then(|map| map.text_of("name"));
            for (_, map) in all.iter().filter(|(_, map)| wanted.is_some() && name(map) == wanted) {
                deployment.add(map.get("data"));
            }
        }
        for variable in container.items_of("env") {
            if let Some((name, value)) = variable.text_of("name").zip(variable.text_of("value")) {
                deployment.set(name, value);
            }
        }
        deployment.add(container.get("command"));
        deployment.add(container.get("args"));
        deployment
    };
    pod.items_of("containers").iter().map(read).collect()
}
