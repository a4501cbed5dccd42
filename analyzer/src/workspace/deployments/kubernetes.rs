//! The containers of a Kubernetes manifest.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::{Captures, Regex};

use super::container::{Container, Origin, RESOURCE_NAME};
use crate::{nodes::Node, pattern::regex, workspace::File};

/// The longest value that `$(NAME)` brings in. Each variable can double the one before it.
const MAX_VALUE: usize = 256;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| regex(r"\$\((\w+)\)"));

/// The data of the config maps, by their names.
pub(super) struct ConfigMaps<'n>(HashMap<&'n str, Vec<&'n Node>>);

impl<'n> ConfigMaps<'n> {
    pub(super) fn among(documents: impl Iterator<Item = &'n Node>) -> Self {
        let mut maps = HashMap::<_, Vec<_>>::default();
        for document in documents.filter(|document| document.text_of("kind") != Some("Secret")) {
            if let Some((name, data)) = name(document).zip(document.get("data")) {
                maps.entry(name).or_default().push(data);
            }
        }
        Self(maps)
    }

    /// The data of the maps that a reference names.
    fn of(&self, reference: Option<&Node>) -> &[&'n Node] {
        let maps = reference.and_then(|reference| self.0.get(reference.text_of("name")?));
        maps.map_or(&[], Vec::as_slice)
    }
}

/// The containers of a pod, of the pods of a workload, or of the inline patches of a kustomization.
pub(super) fn containers(file: &File, manifest: &Node, maps: &ConfigMaps<'_>) -> Vec<Container> {
    let patches = manifest.items_of("patches").iter().filter_map(|patch| patch.text_of("patch"));
    let patches: Vec<_> = patches.filter_map(|text| Node::parse(text).ok()).collect();
    patches
        .iter()
        .chain([manifest])
        .flat_map(|workload| of_workload(file, workload, maps))
        .collect()
}

fn of_workload(file: &File, workload: &Node, maps: &ConfigMaps<'_>) -> Vec<Container> {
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
            for (name, value) in
                maps.of(source.get("configMapRef")).iter().flat_map(|map| map.entries())
            {
                container.set(name, value.text().unwrap_or_default());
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
    maps.of(reference).iter().find_map(|map| map.text_of(key))
}

/// A label or an annotation of a pod, by a path such as `metadata.labels['app']`.
fn field<'n>(pod: &'n Node, path: &str) -> Option<&'n str> {
    let (map, key) = path.strip_prefix("metadata.")?.strip_suffix("']")?.split_once("['")?;
    pod.get("metadata")?.get(map)?.text_of(key)
}

fn name(document: &Node) -> Option<&str> {
    document.get("metadata")?.text_of("name")
}
