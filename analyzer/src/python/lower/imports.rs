//! Lowers `import` and `from … import`. A specifier is the module's name, with its leading dots.

use tree_sitter::Node;

use super::Lowerer;
use crate::{code::Code, python::linker::DJANGO_SETTINGS};

impl Lowerer<'_> {
    pub(super) fn import(&self, node: Node<'_>) -> Code {
        let mut steps = Vec::new();
        for (module, alias) in self.imported_names(node) {
            match (alias, module.split_once('.')) {
                // `import a.b` runs `a.b`, and binds `a`.
                (None, Some((package, _))) => {
                    steps.extend([
                        Code::import(module),
                        Code::declare(package, Code::import(package)),
                    ]);
                }
                _ => steps.push(Code::declare(alias.unwrap_or(module), Code::import(module))),
            }
        }
        Code::Sequence(steps)
    }

    pub(super) fn import_from(&self, node: Node<'_>) -> Code {
        let module = self.text.field_source(node, "module_name");
        let names = self.imported_names(node);
        if names.is_empty() {
            return Code::Include { into: None, from: Code::import(module).into() };
        }
        let declare = |(name, alias): (&str, Option<&str>)| {
            let value = if DJANGO_SETTINGS.rsplit_once('.') == Some((module, name)) {
                Code::import(DJANGO_SETTINGS)
            } else {
                Code::import(module).member(name)
            };
            Code::declare(alias.unwrap_or(name), value)
        };
        Code::Sequence(names.into_iter().map(declare).collect())
    }

    /// Each name that a statement imports, with its alias.
    fn imported_names(&self, node: Node<'_>) -> Vec<(&str, Option<&str>)> {
        let with_alias = |name: Node<'_>| match name.child_by_field_name("alias") {
            Some(alias) => (self.text.field_source(name, "name"), Some(self.text.source(alias))),
            None => (self.text.source(name), None),
        };
        node.children_by_field_name("name", &mut node.walk()).map(with_alias).collect()
    }
}
