//! Expressions, and the dispatch on a node's kind.

use tree_sitter::Node;

use super::{ELEMENT, Script};
use crate::code::{Argument, Call, Code, Entry, Operator, children};

impl Script<'_> {
    pub(super) fn code(&self, node: Node<'_>) -> Code {
        self.nested(node, || self.control_flow(node).unwrap_or_else(|| self.expression(node)))
    }

    /// The code of a node's field, which is `null` if the node has no such field.
    pub(super) fn field(&self, node: Node<'_>, field: &str) -> Code {
        node.child_by_field_name(field).map_or(Code::Null, |child| self.code(child))
    }

    pub(super) fn first_child(&self, node: Node<'_>) -> Code {
        children(node).first().map_or(Code::Null, |child| self.code(*child))
    }

    fn all_children(&self, node: Node<'_>) -> Vec<Code> {
        children(node).into_iter().map(|child| self.code(child)).collect()
    }

    fn expression(&self, node: Node<'_>) -> Code {
        match node.kind() {
            "identifier" | "shorthand_property_identifier" | "this" => self.name(self.source(node)),
            "super" => Code::Super,
            "null" | "undefined" => Code::Null,
            "true" | "false" => Code::Bool(node.kind() == "true"),
            "number" => self.source(node).parse().map_or_else(|_| Code::unknown(), Code::Integer),
            "string" => Code::Text(self.string(node)),
            "template_string" => Code::Template(self.all_children(node)),
            "string_fragment" | "escape_sequence" => Code::Text(self.fragment(node)),
            "regex" => {
                let parts = ["pattern", "flags"]
                    .map(|part| Code::Text(self.field_source(node, part).into()));
                Code::name("RegExp").call(parts.into(), self.line(node))
            }
            "array" => Code::List(self.all_children(node)),
            "object" => self.observed(
                node,
                children(node).into_iter().map(|entry| self.entry(entry)).collect(),
            ),
            "spread_element" => Code::Spread(self.first_child(node).into()),
            "member_expression" => self.member(node),
            "subscript_expression" => {
                Code::Index(self.field(node, "object").into(), self.field(node, "index").into())
            }
            "call_expression" | "new_expression" => self.call(node),
            "arrow_function"
            | "function_expression"
            | "function_declaration"
            | "generator_function"
            | "generator_function_declaration" => self.function_or_constructor(node),
            "class" | "class_declaration" | "abstract_class_declaration" => self.class(node),
            "enum_declaration" => self.enumeration(node),
            "internal_module" | "module" => self.namespace(node),
            "assignment_expression" | "augmented_assignment_expression" => self.assignment(node),
            "update_expression" => Code::assign(self.field(node, "argument"), Code::unknown()),
            "binary_expression" => self.binary(node),
            "unary_expression" => {
                match (self.field_source(node, "operator"), self.field(node, "argument")) {
                    ("!", operand) => Code::Not(operand.into()),
                    ("void", operand) => Code::Sequence(vec![operand, Code::Null]),
                    ("-", Code::Integer(number)) => Code::Integer(-number),
                    (_, operand) => Code::Other(vec![operand]),
                }
            }
            "sequence_expression" => Code::Sequence(self.all_children(node)),
            "as_expression" => match node.named_child(1).and_then(|target| self.named_type(target))
            {
                Some(target) => Code::Cast(target, self.first_child(node).into()),
                None => self.first_child(node),
            },
            "type_assertion" => children(node).last().map_or(Code::Null, |value| self.code(*value)),
            "parenthesized_expression"
            | "await_expression"
            | "non_null_expression"
            | "satisfies_expression"
            | "instantiation_expression"
            | "template_substitution"
            | "computed_property_name"
            | "jsx_expression"
            | "yield_expression" => self.first_child(node),
            "jsx_element" | "jsx_self_closing_element" => self.element(node),
            _ => Code::Other(self.all_children(node)),
        }
    }

    fn name(&self, name: &str) -> Code {
        match name {
            "__dirname" => path_text(self.origin.path.parent().unwrap_or(self.origin.path)),
            "__filename" => path_text(self.origin.path),
            _ => Code::name(name),
        }
    }

    fn member(&self, node: Node<'_>) -> Code {
        match (self.field_source(node, "object"), self.field_source(node, "property")) {
            ("import.meta", "dirname") => self.name("__dirname"),
            ("import.meta", "filename" | "url") => self.name("__filename"),
            ("import.meta", "env") => Code::name("process").member("env"),
            ("window" | "globalThis", global) => Code::name(global),
            // An instance sees the members of its class, as it does those of a prototype.
            (_, "prototype") => self.field(node, "object"),
            (_, property) => self.field(node, "object").member(property),
        }
    }

    fn call(&self, node: Node<'_>) -> Code {
        let written =
            node.child_by_field_name("function").or(node.child_by_field_name("constructor"));
        let Some(written) = written else { return Code::unknown() };
        let mut arguments = match node.child_by_field_name("arguments") {
            Some(template) if template.kind() == "template_string" => vec![self.code(template)],
            arguments => arguments.map(|list| self.all_children(list)).unwrap_or_default(),
        };
        if matches!(self.source(written), "require" | "import") && !arguments.is_empty() {
            return Code::Import(arguments.swap_remove(0).into());
        }
        // A variable that is only escaped keeps its name in the URL.
        if self.source(written) == "encodeURIComponent" && arguments.len() == 1 {
            return arguments.swap_remove(0);
        }
        // The grammar reads `await f<T>(x)` as a call of `await f`, which comes to the same.
        Code::Call(Box::new(Call {
            callee: self.code(written),
            arguments: arguments.into_iter().map(|value| Argument { name: None, value }).collect(),
            type_arguments: self.type_arguments(node),
            line: self.line(written.child_by_field_name("property").unwrap_or(node)),
        }))
    }

    fn entry(&self, node: Node<'_>) -> Entry {
        let key = node.child_by_field_name("key").or(node.child_by_field_name("name"));
        let value = match (node.kind(), key, node.child_by_field_name("value")) {
            ("spread_element", ..) => return Entry::Spread(self.first_child(node)),
            ("method_definition", ..) => {
                self.nested(node, || Code::Function(self.function(node).into()))
            }
            (_, Some(key), Some(value)) => self.named(&self.key(key), value),
            _ => self.code(node),
        };
        match key.unwrap_or(node) {
            key if key.kind() == "computed_property_name" => Entry::Pair(self.code(key), value),
            key => Entry::Pair(Code::Text(self.key(key)), value),
        }
    }

    fn assignment(&self, node: Node<'_>) -> Code {
        let (Some(left), Some(right)) =
            (node.child_by_field_name("left"), node.child_by_field_name("right"))
        else {
            return Code::unknown();
        };
        if left.kind().ends_with("_pattern") {
            let (pattern, value) = (self.pattern(left), self.code(right).into());
            return Code::Declare { pattern, declared: None, value };
        }
        let target = self.code(left);
        let name = target.last_name().filter(|name| *name != "exports");
        let value = self.named(name.unwrap_or_default(), right);
        let value = match self.field_source(node, "operator").strip_suffix('=') {
            Some(operator) => combine(operator, target.clone(), value),
            None => value,
        };
        self.assigned(node, target, value)
    }

    fn binary(&self, node: Node<'_>) -> Code {
        let operator = self.field_source(node, "operator");
        if operator == "&&" {
            return combine(operator, self.condition(node, "left"), self.field(node, "right"));
        } else if operator != "+" {
            let (left, right) = (self.field(node, "left"), self.field(node, "right"));
            let is_input = matches!(&right, Code::Text(default) if default.is_empty())
                && matches!(operator, "||" | "??")
                && left.last_name().is_some_and(|name| self.is_filled_later(name));
            return if is_input { left } else { combine(operator, left, right) };
        }
        // A sum of many texts is as deep as it is long, so it is taken apart without recursion.
        let (mut terms, mut rest) = (Vec::new(), Some(node));
        while let Some(sum) = rest.filter(|sum| {
            sum.kind() == "binary_expression" && self.field_source(*sum, "operator") == "+"
        }) {
            terms.push(self.field(sum, "right"));
            rest = sum.child_by_field_name("left");
        }
        terms.extend(rest.map(|first| self.code(first)));
        terms.reverse();
        Code::Sum(terms)
    }

    fn element(&self, node: Node<'_>) -> Code {
        let tag = node.child_by_field_name("open_tag").unwrap_or(node);
        let kind = match self.field_source(tag, "name") {
            name if name.starts_with(char::is_uppercase) || name.contains('.') => {
                self.field(tag, "name")
            }
            name => Code::Text(name.to_owned()),
        };
        let mut cursor = tag.walk();
        let attributes =
            tag.children_by_field_name("attribute", &mut cursor).filter_map(|attribute| {
                Some(match children(attribute)[..] {
                    [spread] if spread.kind() == "spread_element" => {
                        Entry::Spread(self.first_child(spread))
                    }
                    [name, value] => Entry::Pair(Code::Text(self.key(name)), self.code(value)),
                    _ => return None,
                })
            });
        let mut arguments = vec![kind, Code::Object(attributes.collect())];
        let is_content = |child: &Node<'_>| {
            tag != node
                && matches!(
                    child.kind(),
                    "jsx_element" | "jsx_self_closing_element" | "jsx_expression"
                )
        };
        arguments
            .extend(children(node).into_iter().filter(is_content).map(|child| self.code(child)));
        Code::name(ELEMENT).call(arguments, self.line(node))
    }

    /// The name of a member, which may be written in quotes.
    pub(super) fn key(&self, node: Node<'_>) -> String {
        if node.kind() == "string" { self.string(node) } else { self.source(node).to_owned() }
    }

    pub(super) fn string(&self, node: Node<'_>) -> String {
        children(node).into_iter().map(|fragment| self.fragment(fragment)).collect()
    }

    /// A run of plain characters, or one escape (ECMAScript, "String Literals").
    fn fragment(&self, node: Node<'_>) -> String {
        let source = self.source(node);
        let Some(escape) = source.strip_prefix('\\').filter(|_| node.kind() == "escape_sequence")
        else {
            return source.to_owned();
        };
        let code_point = escape.strip_prefix(['u', 'x']).and_then(|digits| {
            char::from_u32(u32::from_str_radix(digits.trim_matches(['{', '}']), 16).ok()?)
        });
        match (escape, code_point) {
            (_, Some(character)) => character.into(),
            ("n", _) => "\n".into(),
            ("r", _) => "\r".into(),
            ("t", _) => "\t".into(),
            ("\n", _) => String::new(),
            _ => escape.into(),
        }
    }
}

fn combine(operator: &str, left: Code, right: Code) -> Code {
    let binary =
        |operator, left: Code, right: Code| Code::Binary(operator, left.into(), right.into());
    match operator {
        "+" => Code::Sum(vec![left, right]),
        "==" | "===" => binary(Operator::Equal, left, right),
        "!=" | "!==" => Code::Not(binary(Operator::Equal, left, right).into()),
        "&&" => binary(Operator::And, left, right),
        "||" => binary(Operator::Or, left, right),
        "??" => binary(Operator::Coalesce, left, right),
        _ => Code::Other(vec![left, right]),
    }
}

fn path_text(path: &std::path::Path) -> Code {
    Code::Text(path.to_string_lossy().replace('\\', "/"))
}
