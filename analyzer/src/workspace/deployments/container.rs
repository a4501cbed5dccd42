//! One container, as one file describes it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use regex::Regex;

use crate::{
    nodes::Node,
    pattern::regex,
    workspace::{File, name_of},
};

/// `NAME=value`, `-Dname=value`, `--name=value` and a Dockerfile's `ENV NAME value`.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?:ENV[ \t]+([[:word:].]+)[ \t]+|(?:-D|--)?([A-Za-z][[:word:].-]*)=)["']?([^\s"',]+)"#;
    regex(pattern)
});

/// The settings by which tracers name a service, strongest first. The last is found inside the
/// value of `OTEL_RESOURCE_ATTRIBUTES`.
const NAME_SETTINGS: [&str; 6] = [
    "otel.service.name",
    "sw.agent.name",
    "skywalking.agent.service_name",
    "dd.service",
    "elastic.apm.service.name",
    RESOURCE_NAME,
];
pub(super) const RESOURCE_NAME: &str = "otel.resource.attributes.service.name";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Dockerfile,
    Compose,
    Kubernetes,
}

pub(crate) struct Container {
    /// The file, relative to the scanned folder.
    pub(crate) file: String,
    pub(super) origin: Origin,
    /// What may be its service's name: its own first, then that of its image.
    pub(super) names: Vec<String>,
    pub(super) build: Option<Build>,
    pub(super) has_ports: bool,
    /// The settings that `own` beats, of which a later layer beats an earlier. A config map or an
    /// `env_file` is one layer that all its containers share.
    layers: Vec<Arc<Settings>>,
    own: Settings,
}

/// Settings, by their names as variables.
#[derive(Default)]
pub(super) struct Settings(BTreeMap<String, String>);

/// Where a container's image is built.
pub(super) struct Build {
    /// The folder of the Dockerfile, and that of the build's context.
    pub(super) folders: [PathBuf; 2],
    /// The commands that compile and start the program, which name it where a folder holds several.
    pub(super) commands: String,
}

impl Container {
    pub(super) fn new<'n>(
        file: &File,
        origin: Origin,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Self {
        // `registry/team/orders:1.2` ends in the name.
        let last_part = |name: &str| {
            let last = name.rsplit('/').next().unwrap_or(name);
            last.split([':', '@']).next().unwrap_or(last).to_owned()
        };
        let names = names.into_iter().map(last_part).collect();
        let file = file.name.clone();
        let (layers, own) = Default::default();
        Self { file, origin, names, build: None, has_ports: false, layers, own }
    }

    pub(super) fn of_dockerfile(file: &File, text: &str) -> Self {
        let mut container = Self::new(file, Origin::Dockerfile, []);
        let folders = [file.folder().to_owned(), file.folder().to_owned()];
        container.build = Some(Build { folders, commands: commands_in(text) });
        container.own.add_lines(text);
        container
    }

    /// The value of a variable, or of a property such as `otel.traces.sampler` however it is given.
    /// A value that only the shell knows is none.
    pub(crate) fn get(&self, property: &str) -> Option<&str> {
        let name = as_variable(property);
        let value = self.strongest_first().find_map(|settings| settings.0.get(&name))?;
        // `${RATE:-0.1}` has its default unless the shell says otherwise.
        let default =
            value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')?.split_once('-'));
        let value = default.map_or(value.as_str(), |(_, default)| default);
        (!value.contains('$') && !value.contains("{{")).then_some(value)
    }

    pub(super) fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.strongest_first().flat_map(|settings| settings.0.keys()).map(String::as_str)
    }

    fn strongest_first(&self) -> impl Iterator<Item = &Settings> {
        [&self.own].into_iter().chain(self.layers.iter().rev().map(Arc::as_ref))
    }

    pub(super) fn service_name(&self) -> Option<&str> {
        NAME_SETTINGS.iter().filter_map(|setting| self.get(setting)).find(|name| !name.is_empty())
    }

    pub(super) fn is_for_production(&self) -> bool {
        let mut words = self.file.split(['/', '.', '-', '_']);
        words.any(|word| matches!(word, "prod" | "production" | "prd"))
    }

    /// Whether its image is built from the sources in `folder`.
    pub(super) fn builds(&self, folder: &Path) -> bool {
        let Some(Build { folders: [dockerfile, context], commands }) = &self.build else {
            return false;
        };
        // A Dockerfile may be kept apart from what it builds, in a folder for such files.
        let is_apart = !dockerfile.starts_with(context)
            || dockerfile.strip_prefix(context).is_ok_and(|inside| {
                let first = inside.iter().next().unwrap_or_default().to_string_lossy();
                ["docker", "build", "deploy", "compose"].iter().any(|word| first.contains(word))
            });
        let home = if is_apart { context } else { dockerfile };
        let mut words =
            commands.split(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter));
        let names_folder = |word: &str| {
            let stem = [".dll", ".csproj", ".jar"].iter().find_map(|end| word.strip_suffix(end));
            stem.unwrap_or(word) == name_of(folder)
        };
        folder == home || (folder.starts_with(home) && words.any(names_folder))
    }

    /// Whether nothing shows that its image is built from other sources than those in `folder`.
    pub(super) fn may_build(&self, folder: &Path) -> bool {
        self.build.as_ref().is_none_or(|Build { folders: [dockerfile, context], .. }| {
            folder.starts_with(context) || dockerfile.starts_with(folder)
        })
    }

    /// `names` are in their [`comparable`] form.
    pub(super) fn has_name_among(&self, names: &[String]) -> bool {
        self.names.iter().any(|name| names.contains(&comparable(name)))
    }

    pub(super) fn has_own_name_among(&self, names: &[String]) -> bool {
        self.names.first().is_some_and(|name| names.contains(&comparable(name)))
    }

    /// Takes settings that beat those that it has so far.
    pub(super) fn inherit(&mut self, settings: &Arc<Settings>) {
        if !self.own.0.is_empty() {
            self.layers.push(Arc::new(std::mem::take(&mut self.own)));
        }
        self.layers.push(Arc::clone(settings));
    }

    pub(super) fn set(&mut self, name: &str, value: &str) {
        self.own.set(name, value);
    }

    /// Takes the assignments in a command, which is one text or a list of them.
    pub(super) fn add_command(&mut self, command: Option<&Node>) {
        for text in texts(command) {
            self.own.add_lines(text);
        }
    }
}

impl Settings {
    pub(super) fn shared<'v>(variables: impl Iterator<Item = (&'v String, &'v str)>) -> Arc<Self> {
        let mut settings = Self::default();
        for (name, value) in variables {
            settings.set(name, value);
        }
        Arc::new(settings)
    }

    /// A variable's value may itself hold system properties, as that of `JAVA_OPTS` does.
    fn set(&mut self, name: &str, value: &str) {
        self.push(name, value);
        if value.contains("-D") || value.contains("--") {
            self.add_lines(value);
        }
    }

    fn add_lines(&mut self, text: &str) {
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            // The first option of `JAVA_OPTS=-Da=b` must not pass for the variable's value.
            let line = line.replace("=-D", "= -D").replace("\"-D", " -D").replace("'-D", " -D");
            let mut end_of_list = 0;
            for found in ASSIGNMENT.captures_iter(&line) {
                let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
                // Only the list of a resource's attributes goes on after a comma.
                let Some(value) = found.get(3) else { continue };
                if !is_attribute_list(name) {
                    self.push(name, value.as_str());
                } else if value.start() >= end_of_list {
                    let rest = &line[value.start()..];
                    let list = rest.split([' ', '"', '\'']).next().unwrap_or(rest);
                    end_of_list = value.start() + list.len();
                    self.push(name, list);
                }
            }
        }
    }

    fn push(&mut self, name: &str, value: &str) {
        self.0.insert(as_variable(name), value.to_owned());
        if is_attribute_list(name) {
            let mut pairs = value.split(',').filter_map(|pair| pair.split_once('='));
            if let Some((_, service)) = pairs.rfind(|(key, _)| key.trim() == "service.name") {
                self.push(RESOURCE_NAME, service.trim());
            }
        }
    }
}

/// The lines of a Dockerfile that compile or start a program.
pub(super) fn commands_in(dockerfile: &str) -> String {
    const SIGNS: [&str; 5] = ["ENTRYPOINT", "CMD", "go build", "go install", "dotnet publish"];
    let joined = dockerfile.replace("\\\n", " ");
    let lines = joined.lines().filter(|line| SIGNS.iter().any(|sign| line.contains(sign)));
    lines.collect::<Vec<_>>().join("\n")
}

/// One text, or each of a list.
pub(super) fn texts(node: Option<&Node>) -> impl Iterator<Item = &str> {
    node.into_iter().flat_map(|node| node.items().iter().chain([node])).filter_map(Node::text)
}

/// A name in the form in which `Catalog.API`, `catalog-api` and `catalogapi` are equal.
pub(super) fn comparable(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_attribute_list(name: &str) -> bool {
    as_variable(name) == "OTEL_RESOURCE_ATTRIBUTES"
}

fn as_variable(property: &str) -> String {
    property.replace(['.', '-'], "_").to_uppercase()
}
