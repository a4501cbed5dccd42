//! Resources whose annotations are all on an interface that the build generates from OpenAPI.

use std::sync::LazyLock;

use regex::Regex;

use super::{SIGN, settings::is_quarkus};
use crate::{
    jvm::{
        build::Source,
        index::{Hierarchy, Index, TypeId},
        syntax::simple_name,
    },
    pattern::regex,
};

/// The generators end the names of their interfaces in one of two words.
static IMPLEMENTED: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?:implements|:)\s+(?:[a-z0-9_]+\.)*([A-Za-z0-9]+(?:Resource|Api))(?-u:\b)")
});

/// The names that such interfaces may have.
pub(super) fn interface_names<'p>(index: &Index<'p>) -> Vec<&'p str> {
    let sources = index.project.sources.iter();
    sources.flat_map(|source| implemented(index, source)).collect()
}

pub(super) fn is_implemented(index: &Index<'_>, id: TypeId, hierarchy: &Hierarchy<'_>) -> bool {
    let names = implemented(index, index.source(id.file));
    hierarchy
        .missing
        .iter()
        .any(|(owner, used)| *owner == id && names.contains(&simple_name(&used.name)))
}

fn implemented<'p>(index: &Index<'_>, source: &'p Source) -> Vec<&'p str> {
    if !is_quarkus(&index.project.modules[source.module]) && !source.text.contains(SIGN) {
        return Vec::new();
    }
    let names = IMPLEMENTED.captures_iter(&source.text).filter_map(|found| found.get(1));
    names.map(|name| name.as_str()).collect()
}
