//! Go's expressions and built-in functions.

use tree_sitter::Node;

use super::{
    GoLowering, IS_EMPTY, IS_NIL, LITERAL,
    statements::either,
    types::{dotted, item_type},
};
use crate::code::{Body, Code, Entry, Function, Operator, Type, children};

impl GoLowering<'_> {
    pub(super) fn expression(&self, node: Node<'_>) -> Code {
        self.nested(node, || match node.kind() {
            "identifier" | "type_identifier" => Code::name(self.source(node)),
            "nil" => Code::Null,
            "true" => Code::Bool(true),
            "false" => Code::Bool(false),
            "int_literal" => self.source(node).parse().map_or(Code::unknown(), Code::Integer),
            "raw_string_literal" => Code::Text(self.source(node).trim_matches('`').to_owned()),
            "interpreted_string_literal" | "rune_literal" => Code::Text(unquote(self.source(node))),
            "parenthesized_expression" | "literal_element" => self.first_child(node),
            "variadic_argument" => Code::Spread(self.first_child(node).into()),
            "selector_expression" => self.selector(node),
            "qualified_type" => Code::name(self.field_source(node, "package"))
                .member(self.field_source(node, "name")),
            "generic_type" | "type_instantiation_expression" => self.field(node, "type"),
            "index_expression" => {
                Code::Index(self.field(node, "operand").into(), self.field(node, "index").into())
            }
            "slice_expression" if node.named_child_count() == 1 => self.field(node, "operand"),
            "call_expression" => self.call(node),
            "type_assertion_expression" | "type_conversion_expression" => self.conversion(node),
            "composite_literal" => {
                let written = node.child_by_field_name("type");
                let body = node.child_by_field_name("body").unwrap_or(node);
                self.composite(
                    body,
                    written,
                    &written.map(|node| self.type_of(node)).unwrap_or_default(),
                )
            }
            "func_literal" => {
                let body = Some(Body::new(self.function_body(node)));
                Code::Function(Box::new(Function { body, ..self.signature(node) }))
            }
            "unary_expression" => match self.field_source(node, "operator") {
                "&" | "*" => self.field(node, "operand"),
                "!" => Code::Not(self.field(node, "operand").into()),
                _ => Code::Other(vec![self.field(node, "operand")]),
            },
            "binary_expression" => self.binary(node),
            _ => {
                Code::Other(children(node).into_iter().map(|node| self.expression(node)).collect())
            }
        })
    }

    /// The expressions of a list, or the one that stands in place of a list.
    pub(super) fn expressions(&self, list: Node<'_>) -> Vec<Code> {
        let nodes = if list.kind().ends_with("_list") { children(list) } else { vec![list] };
        nodes.into_iter().map(|node| self.expression(node)).collect()
    }

    pub(super) fn field(&self, node: Node<'_>, field: &str) -> Code {
        node.child_by_field_name(field).map_or(Code::unknown(), |child| self.expression(child))
    }

    pub(super) fn first_child(&self, node: Node<'_>) -> Code {
        children(node).first().map_or(Code::unknown(), |child| self.expression(*child))
    }

    fn selector(&self, node: Node<'_>) -> Code {
        let (operand, name) = (self.field(node, "operand"), self.field_source(node, "field"));
        // `http.MethodGet`, and its copies in Fiber, fasthttp and Hertz, are constants of libraries.
        match (&operand, name.strip_prefix("Method")) {
            (
                Code::Name(_),
                Some(method @ ("Get" | "Head" | "Post" | "Put" | "Patch" | "Delete" | "Options")),
            ) => Code::Text(method.to_uppercase()),
            _ => operand.member(name),
        }
    }

    /// `x.(T)`, `[]byte(x)`, or what the grammar takes for a conversion: the call `f[T](x)`.
    fn conversion(&self, node: Node<'_>) -> Code {
        let operand = self.field(node, "operand");
        match node.child_by_field_name("type") {
            Some(callee)
                if callee.kind() == "generic_type" && node.kind().contains("conversion") =>
            {
                self.expression(callee).call(vec![operand], self.line(node))
            }
            Some(written) => Code::Cast(self.type_of(written).into(), operand.into()),
            None => operand,
        }
    }

    fn call(&self, node: Node<'_>) -> Code {
        let Some(callee) = node.child_by_field_name("function") else { return Code::unknown() };
        let nodes = node.child_by_field_name("arguments").map(children).unwrap_or_default();
        match (self.source(callee), nodes.first()) {
            ("new", Some(written)) => {
                return self.literal(node, self.type_of(*written), Code::Object(Vec::new()));
            }
            ("make", written) => return self.zero(written.copied()),
            _ => {}
        }
        let mut arguments: Vec<_> = nodes.iter().map(|node| self.expression(*node)).collect();
        let name = callee.child_by_field_name("field").unwrap_or(callee);
        match (self.source(callee), self.source(name), arguments.len()) {
            ("panic", ..) => Code::Sequence(vec![Code::Other(arguments), Code::Throw]),
            ("cmp.Or", _, 2..=8) => {
                let or = |first: Code, default: Code| {
                    Code::Binary(Operator::Or, first.into(), default.into())
                };
                arguments.into_iter().reduce(or).unwrap_or(Code::Null)
            }
            ("string", _, 1) => arguments.remove(0),
            ("append", _, 1..) => {
                arguments[0] =
                    Code::Spread(std::mem::replace(&mut arguments[0], Code::Null).into());
                Code::List(arguments)
            }
            // A flag's variable is set through a pointer, to the default before the flag's help.
            (_, "StringVar", 4) | (_, "StringVarP", 5) => {
                let default = arguments.remove(arguments.len() - 2);
                let value = Code::Binary(Operator::Or, Code::unknown().into(), default.into());
                Code::assign(arguments.remove(0), value)
            }
            _ => self.expression(callee).call(arguments, self.line(name)),
        }
    }

    fn binary(&self, node: Node<'_>) -> Code {
        let operator = self.field_source(node, "operator");
        let (left, right) = (self.field(node, "left"), self.field(node, "right"));
        // `len(text) > 0` is how much code asks whether a setting was given.
        if let (Code::Call(call), Code::Integer(0), "==" | "!=" | ">") = (&left, &right, operator)
            && let (Code::Name(name), [measured]) = (&call.callee, &call.arguments[..])
            && name == "len"
        {
            let is_empty = Code::name(IS_EMPTY).call(vec![measured.value.clone()], self.line(node));
            return if operator == "==" { is_empty } else { Code::Not(is_empty.into()) };
        }
        match operator {
            "==" | "!="
                if matches!(right, Code::Null) && left.last_name().is_some_and(is_error) =>
            {
                Code::Sequence(vec![left, Code::Likely(operator == "==")])
            }
            "==" | "!=" if matches!(right, Code::Null) => {
                let is_nil = Code::name(IS_NIL).call(vec![left], self.line(node));
                if operator == "==" { is_nil } else { Code::Not(is_nil.into()) }
            }
            "==" => Code::Binary(Operator::Equal, left.into(), right.into()),
            "!=" => Code::Not(Code::Binary(Operator::Equal, left.into(), right.into()).into()),
            "&&" => Code::Binary(Operator::And, left.into(), right.into()),
            "||" => either(left, right),
            "+" => Code::Sum(vec![left, right]),
            _ => Code::Other(vec![left, right]),
        }
    }

    /// The braces of a composite literal. `written` is its type in the source, which for an inner
    /// literal is the item type of the outer one, and is missing where the outer type has a name.
    fn composite(&self, body: Node<'_>, written: Option<Node<'_>>, declared: &Type) -> Code {
        let item = |element: Node<'_>| match children(element).first() {
            Some(inner) if inner.kind() == "literal_value" => self.nested(element, || {
                let declared = declared.arguments.first().cloned().unwrap_or_default();
                self.composite(*inner, written.and_then(item_type), &declared)
            }),
            _ => self.expression(element),
        };
        let is_map = written.is_some_and(|written| written.kind() == "map_type");
        let entry = |element: &Node<'_>| {
            let key = match self.field(*element, "key") {
                Code::Name(field) if !is_map => Code::Text(field),
                key => key,
            };
            Some(Entry::Pair(key, item(element.child_by_field_name("value")?)))
        };

        let elements = children(body);
        let is_list = written.is_some_and(|node| node.child_by_field_name("element").is_some());
        let content = if elements.first().map_or(!is_list, |node| node.kind() == "keyed_element") {
            Code::Object(elements.iter().filter_map(entry).collect())
        } else {
            Code::List(elements.into_iter().map(item).collect())
        };
        if declared.name.is_empty() {
            content
        } else {
            self.literal(body, declared.clone(), content)
        }
    }

    fn literal(&self, node: Node<'_>, declared: Type, content: Code) -> Code {
        let arguments =
            vec![dotted(&declared.name), Code::Literal(declared.into(), content.into())];
        Code::name(LITERAL).call(arguments, self.line(node))
    }
}

/// Whether a variable's name is one that Go programs give to errors.
fn is_error(name: &str) -> bool {
    name == "e" || name.starts_with("err") || name.ends_with("Err") || name.ends_with("Error")
}

/// The text of a quoted string. Escapes by number are kept as written, as no route has them.
fn unquote(quoted: &str) -> String {
    let mut characters = quoted.chars();
    characters.next();
    characters.next_back();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            None => text.push(character),
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some(plain @ ('\\' | '"' | '\'')) => text.push(plain),
            Some(other) => text.extend(['\\', other]),
        }
    }
    text
}
