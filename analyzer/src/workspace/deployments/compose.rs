//! The containers of a Compose file.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use regex::{Captures, Regex};

use super::container::{Build, Container, Origin, Settings, commands_in, texts};
use crate::{
    nodes::Node,
    pattern::regex,
    workspace::{File, Workspace, name_of},
};

/// The longest value that variables may expand to. Each line of a `.env` file can double a value.
const MAX_VALUE: usize = 4096;

/// `$NAME`, `${NAME}` and `${NAME:-default}`.
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\$(?:(\w+)|\{(\w+)(?::?-([^{}]*)|:?\?[^{}]*)?\})"));

pub(super) fn containers(workspace: &Workspace, file: &File, document: &Node) -> Vec<Container> {
    let services = document.entries_of("services");
    if services.is_empty() {
        return Vec::new();
    }
    let text = workspace.read(&file.folder().join(".env")).unwrap_or_default();
    let (variables, mut env_files) = (Variables::default().read(&text), BTreeMap::new());
    let read = |(name, service): &(String, Node)| {
        container(workspace, file, name, service, &variables, &mut env_files)
    };
    services.iter().map(read).collect()
}

/// `env_files` holds the settings of each `env_file` that an earlier service has named.
fn container(
    workspace: &Workspace,
    file: &File,
    name: &str,
    service: &Node,
    variables: &Variables,
    env_files: &mut BTreeMap<PathBuf, Arc<Settings>>,
) -> Container {
    let text_of = |key| service.text_of(key).map(|text| variables.fill(text));
    let build =
        service.get("build").and_then(|build| built_in(workspace, file, build, service, variables));
    // An image whose tag names the service, as in `demo:1.0-cart`, is shared by all of them.
    let image = text_of("image").filter(|_| {
        service
            .text_of("image")
            .is_some_and(|image| !image.starts_with("${") || image.contains('/'))
    });
    let names = [Some(name.to_owned()), text_of("container_name"), image];
    let mut container =
        Container::new(file, Origin::Compose, names.iter().flatten().map(String::as_str));
    container.build = build;
    container.has_ports = service.get("ports").or(service.get("expose")).is_some();

    let listed = service.items_of("env_file").iter().chain(service.get("env_file"));
    for name in listed.filter_map(|item| item.text().or(item.text_of("path"))) {
        let path = file.folder().join(variables.fill(name));
        container.inherit(env_files.entry(path).or_insert_with_key(|path| {
            let own = variables.read(&workspace.read(path).unwrap_or_default());
            Settings::shared(own.0.iter().map(|(name, value)| (name, value.as_str())))
        }));
    }
    let mapped = service.entries_of("environment").iter();
    let mapped = mapped.map(|(name, value)| (name.as_str(), value.text()));
    let listed = texts(service.get("environment"))
        .map(|item| item.split_once('=').map_or((item, None), |(name, value)| (name, Some(value))));
    for (name, value) in mapped.chain(listed) {
        // A name without a value passes on the variable of that name.
        let value = value.map(|value| variables.fill(value)).or(variables.0.get(name).cloned());
        if let Some(value) = value {
            container.set(name.trim(), &value);
        }
    }
    container.add_command(service.get("entrypoint"));
    container.add_command(service.get("command"));
    container
}

fn built_in(
    workspace: &Workspace,
    file: &File,
    build: &Node,
    service: &Node,
    variables: &Variables,
) -> Option<Build> {
    let context = variables.fill(build.text().or(build.text_of("context")).unwrap_or("."));
    let context = file.folder().join(context).canonicalize().ok()?;
    let dockerfile =
        context.join(variables.fill(build.text_of("dockerfile").unwrap_or("Dockerfile")));
    let folder = dockerfile.parent()?.canonicalize().ok()?;
    let text = workspace.read(&folder.join(name_of(&dockerfile))).unwrap_or_default();
    let mut commands = commands_in(&text);
    let arguments = build.entries_of("args").iter().filter_map(|(_, value)| value.text());
    let own = ["entrypoint", "command"].into_iter().flat_map(|key| texts(service.get(key)));
    for text in arguments.chain(texts(build.get("args"))).chain(own) {
        commands = commands + "\n" + text;
    }
    Some(Build { folders: [folder, context], commands })
}

/// The variables of a `.env` file.
#[derive(Default)]
struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Reads a file's text, whose values may refer to its earlier lines and to these variables.
    fn read(&self, text: &str) -> Self {
        let mut own = Self::default();
        for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
            let Some((name, value)) = line.trim_start_matches("export ").split_once('=') else {
                continue;
            };
            let value = value.split(" #").next().unwrap_or(value).trim().trim_matches(['"', '\'']);
            let value = fill(value, |name| own.0.get(name).or(self.0.get(name)));
            own.0.insert(name.trim().to_owned(), value);
        }
        own
    }

    fn fill(&self, text: &str) -> String {
        fill(text, |name| self.0.get(name))
    }
}

/// Fills in references. One that has neither a value nor a default stays, and marks the text as unknown.
fn fill<'v>(text: &str, value_of: impl Fn(&str) -> Option<&'v String>) -> String {
    let mut room = MAX_VALUE;
    let filled = REFERENCE.replace_all(text, |reference: &Captures<'_>| {
        let name = reference.get(1).or(reference.get(2)).map_or("", |name| name.as_str());
        let value = value_of(name).map(String::as_str).filter(|value| value.len() <= room);
        let default = reference.get(3).map(|default| default.as_str());
        let value = value.filter(|value| !value.is_empty() || default.is_none()).or(default);
        room = room.saturating_sub(value.map_or(0, str::len));
        value.unwrap_or(&reference[0]).to_owned()
    });
    filled.into_owned()
}
