//! The declarations of a Kotlin file, through tree-sitter, as the JVM sees them: top-level
//! functions and properties belong to a class `FileKt`, and a companion's to the class around it.

mod code;
mod literal;
mod members;
mod signature;
mod syntax;

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::{
    Import, TypeKind, Unit, damage, simple_name,
    tree::{child, children, line, local_classes, source},
};

/// The parts of a file in which a syntax error hides no declaration.
const CONTAINERS: [&str; 4] =
    ["function_body", "function_value_parameters", "anonymous_initializer", "import_header"];

pub(super) fn parse(file: &str, text: &str) -> Unit {
    let text = syntax::wrap(text);
    let tree = syntax::parse(&text);
    let root = tree.root_node();
    let mut reader = Reader { text: &text, unit: Unit::default(), attached: BTreeSet::new() };
    reader.header(root);
    let facade = reader.add_type(facade_name(file), TypeKind::File, None, 1);
    let wrappers = children(root).into_iter().filter_map(|node| child(node, "class_body"));
    let mut pending: Vec<_> = wrappers.map(|body| (body, facade)).collect();
    let mut unread = Vec::new();
    while let Some((body, owner)) = pending.pop() {
        if reader.unit.is_too_deep(owner) {
            unread.push(body);
            continue;
        }
        for member in children(body) {
            for node in [member].into_iter().chain(local_classes(member, &text)) {
                pending.extend(reader.member(node, owner));
            }
        }
    }
    reader.unit.damage = damage::assess(root, &unread, &text, &reader.attached, &CONTAINERS);
    reader.unit
}

fn facade_name(file: &str) -> String {
    let mut stem = file.rsplit('/').next().unwrap_or(file).trim_end_matches(".kt").chars();
    stem.next().into_iter().flat_map(char::to_uppercase).chain(stem).chain("Kt".chars()).collect()
}

struct Reader<'t> {
    text: &'t str,
    unit: Unit,
    /// The first bytes of the annotations that belong to a declaration.
    attached: BTreeSet<usize>,
}

impl Reader<'_> {
    fn header(&mut self, root: Node<'_>) {
        let path = |node| child(node, "identifier").map(|name| dotted(name, self.text));
        self.unit.package = child(root, "package_header").and_then(path).unwrap_or_default();
        for import in child(root, "import_list").into_iter().flat_map(children) {
            let Some(path) = path(import) else { continue };
            let alias = child(import, "import_alias").and_then(|alias| self.name(alias));
            let name = child(import, "wildcard_import")
                .is_none()
                .then(|| alias.unwrap_or_else(|| simple_name(&path).to_owned()));
            self.unit.imports.push(Import { path, name });
        }
    }

    /// Records one member of a type. Gives any body that holds more, with its owner.
    fn member<'n>(&mut self, node: Node<'n>, owner: usize) -> Option<(Node<'n>, usize)> {
        let body = child(node, "class_body").or(child(node, "enum_class_body"));
        match node.kind() {
            "companion_object" => return Some((body?, owner)),
            "class_declaration" | "object_declaration" => {
                let declared = self.declared_type(node, owner)?;
                return Some((body?, declared));
            }
            "enum_entry" => {
                let name = self.name(node)?;
                self.unit.types[owner].enum_constants.push(name);
                let arguments = child(node, "value_arguments").into_iter().flat_map(children);
                let arguments = arguments
                    .map(|argument| self.constant(children(argument).pop().unwrap_or(argument)))
                    .collect();
                self.unit.types[owner].members.enum_arguments.push(arguments);
            }
            "function_declaration" => self.add_function(node, owner)?,
            "property_declaration" => self.add_property(node, owner)?,
            "secondary_constructor" | "anonymous_initializer" => self.add_constructor(node, owner),
            _ => {}
        }
        None
    }

    fn declared_type(&mut self, node: Node<'_>, owner: usize) -> Option<usize> {
        let kind = if child(node, "interface").is_some() {
            TypeKind::Interface
        } else if child(node, "enum").is_some() {
            TypeKind::Enum
        } else if self.has_modifier(node, "annotation") {
            TypeKind::Annotation
        } else if self.has_modifier(node, "abstract") || self.has_modifier(node, "sealed") {
            TypeKind::AbstractClass
        } else {
            TypeKind::Class
        };
        let name = child(node, "type_identifier")?;
        let outer = (self.unit.types[owner].kind != TypeKind::File).then_some(owner);
        let own = self.add_type(dotted(name, self.text), kind, outer, line(name));
        self.unit.types[own].is_public = !self.has_modifier(node, "private");
        self.unit.types[own].annotations = self.annotations(child(node, "modifiers"));
        self.unit.types[own].variables = self.variables(node);
        self.unit.types[own].supertypes = self.supertypes(node);
        if let Some(constructor) = child(node, "primary_constructor") {
            self.add_primary_constructor(constructor, own);
        }
        self.add_super_call(node, own);
        Some(own)
    }

    fn add_type(&mut self, name: String, kind: TypeKind, outer: Option<usize>, line: u32) -> usize {
        let declared = self.unit.new_type(name, kind, outer, line);
        self.unit.types.push(declared);
        self.unit.types.len() - 1
    }

    fn has_modifier(&self, declaration: Node<'_>, word: &str) -> bool {
        let mut modifiers = child(declaration, "modifiers").into_iter().flat_map(children);
        modifiers.any(|modifier| source(modifier, self.text) == word)
    }

    fn name(&self, node: Node<'_>) -> Option<String> {
        let name = child(node, "simple_identifier").or(child(node, "type_identifier"))?;
        Some(dotted(name, self.text))
    }
}

/// A dotted name without line breaks, backticks and the `Companion` that may be spelled out.
fn dotted(node: Node<'_>, text: &str) -> String {
    super::tree::dotted(node, text).replace('`', "").replace(".Companion.", ".")
}
