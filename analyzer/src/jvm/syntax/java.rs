//! The declarations of a Java file, through tree-sitter.

mod code;
mod expression;
mod literal;
mod members;
mod outline;
pub(super) mod tokens;

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::{Node, Tree};

use self::outline::Outline;
use super::{
    Annotation, Function, Members, Parameter, Type, TypeKind, TypeName, TypeVariable, Unit, damage,
    tree::{self, MAX_DEPTH, child, children, dotted, line, line_number, source},
};

/// The parts of a file in which the grammar lags behind the language.
const CONTAINERS: [&str; 4] =
    ["block", "constructor_body", "formal_parameters", "import_declaration"];

pub(super) fn parse(text: &str) -> Unit {
    let Outline { text: outline, imports, mut bodies } = Outline::of(text);
    let (mut tree, mut parsed) = (syntax_tree(&outline), outline.as_str());
    if tree.root_node().has_error() || (super::looks_broken(text) && !tokens::brackets_pair(text)) {
        // Brackets that do not pair may have been cut in the wrong places.
        (tree, parsed, bodies) = (syntax_tree(text), text, BTreeMap::new());
    }
    let root = tree.root_node();
    let mut reader = Reader { bodies, ..Reader::new(parsed) };
    reader.unit.imports = imports;
    let mut pending = vec![(root, None)];
    let mut unread = Vec::new();
    while let Some((body, outer)) = pending.pop() {
        if outer.is_some_and(|outer| reader.unit.is_too_deep(outer)) {
            unread.push(body);
            continue;
        }
        for member in children(body) {
            for node in [member].into_iter().chain(tree::local_classes(member, parsed)) {
                pending.extend(reader.member(node, outer));
            }
        }
    }
    reader.unit.damage = damage::assess(root, &unread, parsed, &reader.attached, &CONTAINERS);
    reader.unit
}

fn syntax_tree(text: &str) -> Tree {
    tree::parse(&tree_sitter_java::LANGUAGE.into(), text)
}

struct Reader<'t> {
    text: &'t str,
    unit: Unit,
    /// The first bytes of the annotations that belong to a declaration.
    attached: BTreeSet<usize>,
    /// The bodies that were cut from `text`.
    bodies: BTreeMap<usize, &'t str>,
    /// How many lines of the file lie above `text`.
    lines_above: u32,
}

impl<'t> Reader<'t> {
    fn new(text: &'t str) -> Self {
        let (unit, attached, bodies) = Default::default();
        Self { text, unit, attached, bodies, lines_above: 0 }
    }

    /// Records one member of a file or type. Gives any body that holds more, with its owner.
    fn member<'n>(
        &mut self,
        node: Node<'n>,
        outer: Option<usize>,
    ) -> Option<(Node<'n>, Option<usize>)> {
        match (node.kind(), outer) {
            ("package_declaration", _) => self.unit.package = self.dotted_child(node)?,
            ("enum_body_declarations", _) => return Some((node, outer)),
            ("enum_constant", Some(owner)) => {
                let name = self.name(node)?;
                self.unit.types[owner].enum_constants.push(name);
                let arguments =
                    node.child_by_field_name("arguments").into_iter().flat_map(children);
                let arguments =
                    arguments.map(|argument| expression::read(argument, self.text)).collect();
                self.unit.types[owner].members.enum_arguments.push(arguments);
            }
            ("field_declaration" | "constant_declaration", Some(owner)) => {
                for declarator in children(node) {
                    if let Some((name, value)) =
                        self.name(declarator).zip(declarator.child_by_field_name("value"))
                    {
                        let value = expression::read(value, self.text);
                        self.unit.types[owner].constants.push((name, value));
                    }
                }
                self.add_fields(node, owner);
            }
            (
                "constructor_declaration"
                | "compact_constructor_declaration"
                | "block"
                | "static_initializer",
                Some(owner),
            ) => self.add_constructor(node, owner)?,
            ("method_declaration" | "annotation_type_element_declaration", Some(owner)) => {
                let function = self.function(node)?;
                self.unit.types[owner].functions.push(function);
            }
            _ => {
                let declared = self.declared_type(node, outer)?;
                self.unit.types.push(declared);
                return Some((node.child_by_field_name("body")?, Some(self.unit.types.len() - 1)));
            }
        }
        None
    }

    fn declared_type(&mut self, node: Node<'_>, outer: Option<usize>) -> Option<Type> {
        let is_abstract =
            child(node, "modifiers").and_then(|list| child(list, "abstract")).is_some();
        let kind = match node.kind() {
            "class_declaration" if is_abstract => TypeKind::AbstractClass,
            "class_declaration" | "record_declaration" => TypeKind::Class,
            "interface_declaration" => TypeKind::Interface,
            "enum_declaration" => TypeKind::Enum,
            "annotation_type_declaration" => TypeKind::Annotation,
            _ => return None,
        };
        let name = self.name(node)?;
        let interfaces = child(node, "super_interfaces").or(child(node, "extends_interfaces"));
        let lists = interfaces
            .and_then(|clause| child(clause, "type_list"))
            .into_iter()
            .chain(child(node, "superclass"));
        Some(Type {
            is_public: child(node, "modifiers").and_then(|list| child(list, "public")).is_some(),
            supertypes: lists.flat_map(children).map(|used| self.type_name(used, 0)).collect(),
            annotations: self.annotations(node),
            variables: self.variables(node),
            members: Members { fields: self.components(node), ..Members::default() },
            ..self.unit.new_type(name, kind, outer, line(node.child_by_field_name("name")?))
        })
    }

    fn function(&mut self, node: Node<'_>) -> Option<Function> {
        let parameters = match node.child_by_field_name("parameters") {
            Some(list) if list.has_error() => None,
            list => Some(
                list.into_iter()
                    .flat_map(children)
                    .filter_map(|child| self.parameter(child))
                    .collect(),
            ),
        };
        Some(Function {
            name: self.name(node)?,
            line: line(node),
            end_line: line_number(node.end_position().row),
            annotations: self.annotations(node),
            variables: self.variables(node),
            receiver: None,
            parameters,
            returns: node.child_by_field_name("type").map(|used| self.type_name(used, 0)),
            throws: child(node, "throws")
                .into_iter()
                .flat_map(children)
                .map(|used| dotted(used, self.text))
                .collect(),
            default: node
                .child_by_field_name("value")
                .map(|value| expression::read(value, self.text)),
            body: node.child_by_field_name("body").map(|body| self.body(body)),
        })
    }

    fn parameter(&mut self, node: Node<'_>) -> Option<Parameter> {
        let (declarator, used, suffix) = if node.kind() == "spread_parameter" {
            let used = children(node).into_iter().find(|part| part.kind() != "modifiers")?;
            (child(node, "variable_declarator")?, used, "...")
        } else {
            let brackets =
                node.child_by_field_name("dimensions").map_or("", |found| source(found, self.text));
            (node, node.child_by_field_name("type")?, brackets)
        };
        let mut type_name = self.type_name(used, 0);
        type_name.text += suffix;
        type_name.dimensions += suffix.matches('[').count() + usize::from(suffix == "...");
        Some(Parameter {
            name: self.name(declarator)?,
            type_name,
            annotations: self.annotations(node),
        })
    }

    fn annotations(&mut self, declaration: Node<'_>) -> Vec<Annotation> {
        let modifiers = child(declaration, "modifiers").into_iter().flat_map(children);
        // Annotations may also follow a method's type parameters.
        let nodes = modifiers.chain(children(declaration));
        let annotations =
            nodes.filter(|node| matches!(node.kind(), "annotation" | "marker_annotation"));
        annotations.filter_map(|node| self.annotation(node)).collect()
    }

    fn annotation(&mut self, node: Node<'_>) -> Option<Annotation> {
        // A half-read annotation would give a wrong path, so it counts as stray.
        if node.has_error() {
            return None;
        }
        self.attached.insert(node.start_byte());
        let arguments =
            node.child_by_field_name("arguments").into_iter().flat_map(children).map(|argument| {
                let pair =
                    argument.child_by_field_name("key").zip(argument.child_by_field_name("value"));
                let (key, value) = pair
                    .map_or(("value", argument), |(key, value)| (source(key, self.text), value));
                (key.to_owned(), expression::read(value, self.text))
            });
        Some(Annotation {
            name: self.name(node)?,
            line: line(node),
            arguments: arguments.collect(),
        })
    }

    fn variables(&self, declaration: Node<'_>) -> Vec<TypeVariable> {
        let variables = child(declaration, "type_parameters")
            .into_iter()
            .flat_map(children)
            .filter_map(|variable| {
                let bound = child(variable, "type_bound")
                    .and_then(|bounds| children(bounds).into_iter().next());
                Some(TypeVariable {
                    name: dotted(child(variable, "type_identifier")?, self.text),
                    bound: bound.map(|used| self.type_name(used, 0)),
                })
            });
        variables.collect()
    }

    fn type_name(&self, node: Node<'_>, depth: usize) -> TypeName {
        let parts = if depth < MAX_DEPTH { children(node) } else { Vec::new() };
        let read = |part: &Node<'_>| self.type_name(*part, depth + 1);
        let mut used = match (node.kind(), parts.as_slice()) {
            ("annotated_type", [.., inner]) => return read(inner),
            ("generic_type", [raw, arguments]) => {
                TypeName { arguments: children(*arguments).iter().map(read).collect(), ..read(raw) }
            }
            ("array_type", [element, brackets]) => TypeName {
                dimensions: source(*brackets, self.text).matches('[').count(),
                ..read(element)
            },
            _ => TypeName { name: dotted(node, self.text), ..TypeName::default() },
        };
        used.text = source(node, self.text).split_whitespace().collect::<Vec<_>>().join(" ");
        used
    }

    fn name(&self, node: Node<'_>) -> Option<String> {
        node.child_by_field_name("name").map(|name| dotted(name, self.text))
    }

    fn dotted_child(&self, node: Node<'_>) -> Option<String> {
        child(node, "scoped_identifier")
            .or(child(node, "identifier"))
            .map(|name| dotted(name, self.text))
    }
}
