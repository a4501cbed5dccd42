//! The containers of a Kubernetes manifest.

use std::{
    cell::OnceCell,
    sync::{Arc, LazyLock},
};

use foldhash::HashMap;
use regex::{Captures, Regex};

use super::container::{Container, Origin, RESOURCE_NAME, Settings};
use crate::{nodes::Node, pattern::regex, workspace::File};

/// The longest value that `$(NAME)` brings in. Each variable can double the one before it.
const MAX_VALUE: usize = 256;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| regex(r"\$\((\w+)\)"));

/// The config maps, by their names.
pub(super) struct ConfigMaps<'n>(HashMap<&'n str, ConfigMap<'n>>);

/// All config maps of one name, of which each overlay may have its own.
#[derive(Default)]
struct ConfigMap<'n> {
    data: Vec<&'n Node>,
    settings: OnceCell<Arc<Settings>>,
}

impl<'n> ConfigMaps<'n> {
    pub(super) fn among(documents: impl Iterator<Item = &'n Node>) -> Self {
        let mut maps = HashMap::<_, ConfigMap<'_>>::default();
        for document in documents.filter(|document| document.text_of("kind") != Some("Secret")) {
            if let Some((name, data)) = name(document).zip(document.get("data")) {
                maps.entry(name).or_default().data.push(data);
            }
        }
        Self(maps)
    }

    /// The maps that a reference names.
    fn of(&self, reference: Option<&Node>) -> Option<&ConfigMap<'n>> {
        self.0.get(reference?.text_of("name")?)
    }
}

impl ConfigMap<'_> {
    fn settings(&self) -> &Arc<Settings> {
        let entries = self.data.iter().flat_map(|data| data.entries());
        let pairs = entries.map(|(name, value)| (name, value.text().unwrap_or_default()));
        self.settings.get_or_init(|| Settings::shared(pairs))
    }
}

/// The containers of a pod, or of the pods of a workload.
pub(super) fn containers(file: &File, workload: &Node, maps: &ConfigMaps<'_>) -> Vec<Container> {
    let pod = workload.get("spec").and_then(|spec| spec.get("template")).unwrap_or(workload);
    let described = pod.get("spec").map_or(&[][..], |spec| spec.items_of("containers"));
    let read = |(position, node): (usize, &Node)| {
        // A sidecar comes after the container for which the workload is named.
        let workload_name = name(workload).filter(|_| position == 0);
        let own_name = node.text_of("name").filter(|own| !["server", "app", "main"].contains(own));
        let names = [workload_name, own_name, node.text_of("image")];
        let mut container = Container::new(file, Origin::Kubernetes, names.into_iter().flatten());
        if let Some(name) =
            field(pod, "metadata.annotations['resource.opentelemetry.io/service.name']")
        {
            container.set(RESOURCE_NAME, name);
        }
        for source in node.items_of("envFrom") {
            if let Some(map) = maps.of(source.get("configMapRef")) {
                container.inherit(map.settings());
            }
        }
        for variable in node.items_of("env") {
            if let Some((name, value)) = variable.text_of("name").zip(value(variable, pod, maps)) {
                let value = REFERENCE.replace_all(value, |reference: &Captures<'_>| {
                    let known =
                        container.get(&reference[1]).filter(|known| known.len() <= MAX_VALUE);
                    known.unwrap_or(&reference[0]).to_owned()
                });
                container.set(name, &value);
            }
        }
        container.add_command(node.get("command"));
        container.add_command(node.get("args"));
        container
    };
    described.iter().enumerate().map(read).collect()
}

fn value<'n>(variable: &'n Node, pod: &'n Node, maps: &ConfigMaps<'n>) -> Option<&'n str> {
    let Some(source) = variable.get("valueFrom") else { return variable.text_of("value") };
    if let Some(reference) = source.get("fieldRef") {
        return field(pod, reference.text_of("fieldPath")?);
    }
    let reference = source.get("configMapKeyRef");
    let key = reference?.text_of("key")?;
    maps.of(reference)?.data.iter().find_map(|map| map.text_of(key))
}

/// A label or an annotation of a pod, by a path such as `metadata.labels['app']`.
fn field<'n>(pod: &'n Node, path: &str) -> Option<&'n str> {
    let (map, key) = path.strip_prefix("metadata.")?.strip_suffix("']")?.split_once("['")?;
    pod.get("metadata")?.get(map)?.text_of(key)
}

fn name(document: &Node) -> Option<&str> {
    document.get("metadata")?.text_of("name")
}
