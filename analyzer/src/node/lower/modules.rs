//! `import`, `export` and namespaces, as reads and writes of `exports`.

use tree_sitter::Node;

use super::{Script, exports, has_keyword};
use crate::code::{Code, Decorator, Pattern, children};

impl Script<'_> {
    pub(super) fn add_import(&self, node: Node<'_>, steps: &mut Vec<Code>) {
        let parts = children(node);
        let required = parts.iter().find(|part| part.kind() == "import_require_clause");
        let Some(source) = required.unwrap_or(&node).child_by_field_name("source") else { return };
        let module = Code::import(self.string(source));
        if !has_keyword(node, "type") {
            steps.push(module.clone());
        }
        let mut define =
            |name: &str, value: Code| steps.push(Code::Define(name.into(), value.into()));
        let clauses = parts.iter().filter(|part| part.kind() == "import_clause");
        for binding in clauses.flat_map(|clause| children(*clause)).chain(required.copied()) {
            match (binding.kind(), children(binding).as_slice()) {
                ("identifier", _) => define(self.source(binding), module.clone().member("default")),
                ("named_imports", specifiers) => {
                    for specifier in specifiers {
                        let (name, alias) = self.renaming(*specifier);
                        define(&alias, module.clone().member(name));
                    }
                }
                (_, [name, ..]) => define(self.source(*name), module.clone()),
                _ => {}
            }
        }
    }

    pub(super) fn add_export(&self, node: Node<'_>, steps: &mut Vec<Code>) {
        let export = |name: &str, value| Code::assign(Code::name("exports").member(name), value);
        let is_default = has_keyword(node, "default");
        if let Some(declaration) = node.child_by_field_name("declaration") {
            let start = steps.len();
            self.add_statement(declaration, steps);
            let mut names = Vec::new();
            for step in &mut steps[start..] {
                match step {
                    Code::Define(name, _) => names.push(name.clone()),
                    Code::Declare { pattern, value, .. } => {
                        add_names(pattern, &mut names);
                        add_decorators(value, self.decorators(node));
                    }
                    _ => {}
                }
            }
            let exported =
                |name| export(if is_default { "default" } else { name }, Code::name(name));
            return steps.extend(names.iter().map(String::as_str).map(exported));
        }
        if is_default {
            let mut value = self.field(node, "value");
            add_decorators(&mut value, self.decorators(node));
            return steps.push(export("default", value));
        }
        let source = node.child_by_field_name("source").map(|text| Code::import(self.string(text)));
        let clause = children(node).into_iter().find(|child| child.kind() != "string");
        match (clause, source) {
            (Some(clause), source) if clause.kind() == "export_clause" => {
                for specifier in children(clause) {
                    let (name, alias) = self.renaming(specifier);
                    let value = match &source {
                        Some(module) => module.clone().member(name),
                        None => Code::name(name),
                    };
                    steps.push(export(&alias, value));
                }
            }
            (Some(clause), Some(module)) if clause.kind() == "namespace_export" => {
                steps.extend(clause.named_child(0).map(|name| export(&self.key(name), module)));
            }
            (_, Some(module)) => {
                let into = Some(Code::name("exports").into());
                steps.push(Code::Include { into, from: module.into() });
            }
            (Some(value), None) if has_keyword(node, "=") => {
                steps.push(Code::assign(exports(), self.code(value)));
            }
            _ => {}
        }
    }

    /// A namespace is the object of what its body exports.
    pub(super) fn namespace(&self, node: Node<'_>) -> Code {
        let mut steps = vec![Code::declare("exports", Code::Object(Vec::new()))];
        steps.extend(
            node.child_by_field_name("body").into_iter().flat_map(|body| self.statements(body)),
        );
        steps.push(Code::name("exports"));
        Code::Block(steps)
    }

    /// The two names of `name as alias`, which are the same where there is no alias.
    fn renaming(&self, specifier: Node<'_>) -> (String, String) {
        let field = |name| specifier.child_by_field_name(name).map(|name| self.key(name));
        let name = field("name").unwrap_or_default();
        (name.clone(), field("alias").unwrap_or(name))
    }
}

/// The decorators that stand before `export` belong to the class after it.
fn add_decorators(declared: &mut Code, decorators: Vec<Decorator>) {
    if let Code::Class(class) = declared {
        class.line = decorators.first().map_or(class.line, |first| first.line);
        class.decorators.splice(..0, decorators);
    }
}

fn add_names(pattern: &Pattern, names: &mut Vec<String>) {
    match pattern {
        Pattern::Name(name) | Pattern::Rest(name) => names.push(name.clone()),
        Pattern::Default(inner, _) => add_names(inner, names),
        Pattern::Items(items) => items.iter().for_each(|item| add_names(item, names)),
        Pattern::Fields(fields) => fields.iter().for_each(|(_, field)| add_names(field, names)),
    }
}
