//! Lowers C# to the language-neutral tree.
//!
//! Namespaces are left to the [`Outline`], so every top-level type is a name of its file. What the
//! tree has no place for is written with names that no program can have: modifiers become
//! decorators, and `typeof` and type tests become calls.

mod declarations;
mod expressions;
mod literals;
mod statements;

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::{
    directives::{BuildSymbols, active_code},
    outline::Outline,
};
use crate::{
    code::{Body, Code, Decorator, Lowering, Module, Type, children, parse},
    workspace::File,
};

/// `typeof(T)` is a call of this name with `T` as its argument and as its type argument.
pub(crate) const TYPE_OF: &str = "typeof";
/// `value is T` is a call of this name with `T` and `value`, and the type argument `T`.
pub(crate) const TYPE_TEST: &str = "is";
/// A method's type parameters follow its other parameters, and have this modifier.
pub(crate) const TYPE_PARAMETER: &str = "<type>";
/// Code in a method that the grammar cannot read is a call of this name with its text.
pub(crate) const DAMAGED: &str = "<damaged>";

pub(crate) fn lower(file: &File, text: &str, symbols: &BuildSymbols) -> Module {
    let text = active_code(file, text, symbols);
    let outline = Outline::of_active_code(&text);
    // The grammar sees each method's body as empty but for its line breaks.
    let (mut skeleton, mut bodies, mut copied) = (String::new(), HashMap::default(), 0);
    for inside in outline.bodies {
        skeleton.push_str(&text[copied..inside.start]);
        bodies.insert(skeleton.len() - 1, &text[inside.clone()]);
        skeleton.extend(text[inside.clone()].matches('\n'));
        copied = inside.end;
    }
    skeleton.push_str(&text[copied..]);

    let tree = parse(&tree_sitter_c_sharp::LANGUAGE.into(), &skeleton);
    let lowerer = Lowerer { lowering: Lowering::new(&skeleton, 1), bodies };
    let mut body = Vec::new();
    lowerer.top_level(tree.root_node(), &mut body, &mut HashSet::default());
    Module { body, damage: lowerer.lowering.damage(tree.root_node()), ..Module::default() }
}

/// Whether a member or a parameter has a modifier such as `public`.
pub(crate) fn has_modifier(decorators: &[Decorator], modifier: &str) -> bool {
    decorators
        .iter()
        .any(|decorator| matches!(&decorator.code, Code::Name(name) if name == modifier))
}

/// Lowers what is between the braces of a method.
fn lower_body(inside: &str, first_line: u32) -> Code {
    let text = format!("{{{inside}\n}}");
    let tree = parse(&tree_sitter_c_sharp::LANGUAGE.into(), &text);
    let lowerer =
        Lowerer { lowering: Lowering::new(&text, first_line), bodies: HashMap::default() };
    Code::Sequence(lowerer.all(tree.root_node()))
}

struct Lowerer<'t> {
    lowering: Lowering<'t>,
    /// The text of each body that was left out, by the position of its opening brace.
    bodies: HashMap<usize, &'t str>,
}

impl<'t> Lowerer<'t> {
    fn code(&self, node: Node<'_>) -> Code {
        self.lowering.nested(node, || {
            if node.is_error() {
                let text = Code::Text(self.source(node).to_owned());
                let damaged = Code::name(DAMAGED).call(vec![text], self.line(node));
                return Code::Other([damaged].into_iter().chain(self.all(node)).collect());
            }
            let known = self
                .statement(node)
                .or_else(|| self.literal(node))
                .or_else(|| self.expression(node));
            known.unwrap_or_else(|| Code::Other(self.all(node)))
        })
    }

    fn all(&self, node: Node<'_>) -> Vec<Code> {
        // The parser marks what it skipped as extra, like a comment.
        let mut cursor = node.walk();
        let inner =
            node.named_children(&mut cursor).filter(|child| !child.is_extra() || child.is_error());
        inner.map(|child| self.code(child)).collect()
    }

    fn field(&self, node: Node<'_>, field: &str) -> Code {
        node.child_by_field_name(field).map_or(Code::Null, |child| self.code(child))
    }

    fn last(&self, node: Node<'_>) -> Code {
        children(node).pop().map_or(Code::Null, |child| self.code(child))
    }

    /// The body of a method, a lambda or an accessor: a block, or an expression that it returns.
    fn body(&self, node: Node<'_>) -> Body {
        match self.bodies.get(&node.start_byte()) {
            Some(text) => Body::lazy(text, self.line(node), lower_body),
            None if node.kind() == "block" => Body::new(self.code(node)),
            None => Body::new(Code::Return(self.code(node).into())),
        }
    }

    fn type_of(&self, node: Node<'_>) -> Type {
        let field = |name| {
            node.child_by_field_name(name).map(|child| self.type_of(child)).unwrap_or_default()
        };
        let lowered = self.lowering.within_depth(|| match node.kind() {
            "identifier" | "predefined_type" => Type::named(self.name(node)),
            "generic_name" if self.name(node).starts_with("IOptions") => {
                self.type_arguments(node).pop().unwrap_or_default()
            }
            "generic_name" => {
                Type { name: self.name(node).to_owned(), arguments: self.type_arguments(node) }
            }
            "qualified_name" => {
                let last = field("name");
                Type { name: format!("{}.{}", field("qualifier").name, last.name), ..last }
            }
            "alias_qualified_name" => field("name"),
            "array_type" => Type { name: String::new(), arguments: vec![field("type")] },
            _ => field("type"),
        });
        lowered.unwrap_or_default()
    }

    /// The type in a node's field, unless it is `var`.
    fn declared(&self, node: Node<'_>, field: &str) -> Option<Type> {
        let written =
            node.child_by_field_name(field).filter(|child| child.kind() != "implicit_type");
        written.map(|child| self.type_of(child))
    }

    fn type_arguments(&self, name: Node<'_>) -> Vec<Type> {
        let list = child_of_kind(name, "type_argument_list");
        list.into_iter().flat_map(children).map(|argument| self.type_of(argument)).collect()
    }

    /// An identifier, or the identifier of a generic name, without the `@` that escapes a keyword.
    fn name(&self, node: Node<'_>) -> &'t str {
        let identifier =
            if node.kind() == "generic_name" { node.named_child(0).unwrap_or(node) } else { node };
        self.source(identifier).trim_start_matches('@')
    }

    fn field_name(&self, node: Node<'_>) -> String {
        node.child_by_field_name("name").map_or("", |name| self.name(name)).to_owned()
    }

    fn source(&self, node: Node<'_>) -> &'t str {
        self.lowering.source(node)
    }

    fn line(&self, node: Node<'_>) -> u32 {
        self.lowering.line(node)
    }
}

fn child_of_kind<'n>(node: Node<'n>, kind: &str) -> Option<Node<'n>> {
    children(node).into_iter().find(|child| child.kind() == kind)
}

/// The expression that names a type, such as `Shop.Routes`.
fn path_of(dotted: &str) -> Code {
    let mut parts = dotted.split('.');
    let first = Code::name(parts.next().unwrap_or_default());
    parts.take(64).fold(first, Code::member)
}
