//! Spring's XML bean files, as far as they declare Dubbo services and listeners.

use std::collections::BTreeMap;

use super::resources;
use crate::jvm::{
    build::{Module, ModuleId, Project, read_text},
    index::{Index, TypeId},
};

/// A project has such XML only if the name of one of its dependencies holds one of these.
const ARTIFACTS: [&str; 6] = ["dubbo", "jms", "activemq", "rabbit", "amqp", "kafka"];

pub(super) struct BeanFile {
    pub(super) module: ModuleId,
    pub(super) name: String,
    /// Its elements in the order of the file, or the reason why it cannot be parsed.
    pub(super) elements: Result<Vec<Element>, String>,
}

pub(super) struct Element {
    /// Its name after the last part of its namespace, as `dubbo:service` or `beans:bean`.
    pub(super) name: String,
    pub(super) line: u32,
    /// Its attributes. A `<bean>` also has its properties, and its first constructor argument
    /// as `0`; each gives its value, or the id of the bean that it refers to.
    attributes: BTreeMap<String, String>,
    /// The position of the element that holds it.
    pub(super) parent: Option<usize>,
}

impl Element {
    pub(super) fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn is_listener_container(&self) -> bool {
        self.get("class").is_some_and(|class| class.ends_with("MessageListenerContainer"))
    }
}

impl BeanFile {
    pub(super) fn elements(&self) -> &[Element] {
        self.elements.as_deref().unwrap_or_default()
    }

    pub(super) fn declares_endpoints(&self) -> bool {
        self.elements().iter().any(|element| {
            matches!(element.name.as_str(), "dubbo:service" | "rabbit:listener" | "jms:listener")
                || element.is_listener_container()
        })
    }
}

/// The element that has this id or name in one of the files.
pub(super) fn bean<'f>(files: &[&'f BeanFile], id: &str) -> Option<&'f Element> {
    let elements = || files.iter().flat_map(|file| file.elements());
    let with = |attribute| {
        elements()
            .find(|element| element.get(attribute) == Some(id) && element.name != "beans:property")
    };
    with("id").or_else(|| with("name"))
}

/// The type that XML in `module` means by a qualified name.
pub(super) fn type_named(index: &Index<'_>, module: ModuleId, name: &str) -> Option<TypeId> {
    let modules = &index.project.modules;
    let mut types = index.types_named(&name.replace('$', "."));
    types.sort_by_key(|id| {
        let home = index.module_of(*id);
        let closeness = std::cmp::Reverse(modules[module].closeness(&modules[home]));
        (!modules[module].classpath.contains(&home), closeness)
    });
    types.first().copied()
}

pub(super) fn bean_files(project: &Project) -> Vec<BeanFile> {
    let mut artifacts = project.modules.iter().flat_map(Module::artifacts);
    if !artifacts.any(|artifact| ARTIFACTS.iter().any(|word| artifact.contains(word))) {
        return Vec::new();
    }
    let mut files = Vec::new();
    for (module, folder) in project.modules.iter().enumerate() {
        for (name, path) in resources::of(folder, |name| name.rsplit('.').next() == Some("xml")) {
            let text = read_text(&path).unwrap_or_default();
            if text.contains("springframework.org/schema/beans") {
                files.push(BeanFile { module, name, elements: elements(&text) });
            }
        }
    }
    files
}

fn elements(text: &str) -> Result<Vec<Element>, String> {
    let document = match input::xml::parse(text) {
        Ok(document) => document,
        Err(error) if text.contains(":service") || text.contains("istener") => {
            return Err(error.to_string());
        }
        Err(_) => return Ok(Vec::new()),
    };
    let breaks: Vec<_> =
        document.input_text().match_indices('\n').map(|(position, _)| position).collect();
    let mut positions = BTreeMap::new();
    let mut elements = Vec::new();
    for node in document.descendants().filter(input::xml::Node::is_element) {
        // `p:destination-ref="x"` is short for a property.
        let own = node
            .attributes()
            .map(|attribute| (attribute.name().trim_end_matches("-ref"), attribute.value()));
        let children = node.children().filter_map(|child| {
            let name = match child.tag_name().name() {
                "property" => child.attribute("name")?,
                "constructor-arg" => "0",
                _ => return None,
            };
            Some((name, value_of(child)?))
        });
        let attributes =
            children.rev().chain(own).map(|(name, value)| (name.to_owned(), value.to_owned()));
        let namespace = node.tag_name().namespace().unwrap_or_default();
        let above = breaks.partition_point(|position| *position < node.range().start);
        positions.insert(node.id().get(), elements.len());
        elements.push(Element {
            name: format!(
                "{}:{}",
                namespace.rsplit('/').next().unwrap_or_default(),
                node.tag_name().name()
            ),
            line: u32::try_from(above + 1).unwrap_or(u32::MAX),
            attributes: attributes.collect(),
            parent: node
                .parent_element()
                .and_then(|parent| positions.get(&parent.id().get()).copied()),
        });
    }
    Ok(elements)
}

/// The value of a property or an argument, or the id of the bean that it refers to.
fn value_of<'d>(node: input::xml::Node<'d, '_>) -> Option<&'d str> {
    let inner = || {
        let child = node.first_element_child()?;
        child.attribute("bean").or(child.text())
    };
    node.attribute("value").or(node.attribute("ref")).or_else(inner)
}
