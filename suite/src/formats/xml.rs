//! What the readers of XML reports share.

use std::time::Duration;

use input::xml::{self, Node};
pub(super) use input::xml::{children, root_name};

use crate::{Fault, files::File, report::Placed};

/// Parses the file, and hands its root element to `read`.
pub(super) fn with_root<T>(
    file: &File,
    read: impl FnOnce(Node<'_, '_>) -> Result<T, Placed>,
) -> Result<T, Placed> {
    let text = xml::without_forbidden_characters(&file.text);
    let document = xml::parse(&text).map_err(|error| (error.offset, Fault::Xml(error.cause)))?;
    let skipped = text.len() - text.trim_start().len();
    read(document.root_element()).map_err(|(offset, fault)| (skipped + offset, fault))
}

/// An attribute that is not blank.
pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attribute(name).map(str::trim).filter(|value| !value.is_empty())
}

/// An attribute that holds a number of seconds.
pub(super) fn seconds(node: Node<'_, '_>, name: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(model::parse_seconds(attribute(node, name)?)?).ok()
}

/// Ties a fault to an element.
pub(super) fn at(node: Node<'_, '_>) -> impl Fn(Fault) -> Placed + use<> {
    let offset = node.range().start;
    move |fault| (offset, fault)
}
