//! Lowers Python's expressions.

use tree_sitter::Node;

use super::{IS_MAIN, Lowerer};
use crate::code::{Argument, Call, Code, Entry, Operator, children};

/// The variable in which a comprehension gathers its result. No Python name can clash with it.
const GATHERED: &str = "<comprehension>";

impl Lowerer<'_> {
    pub(super) fn expression(&self, node: Node<'_>) -> Code {
        let operand = |name| Box::new(self.field(node, name));
        match node.kind() {
            "identifier" => Code::name(self.text.source(node)),
            "none" => Code::Null,
            "true" | "false" => Code::Bool(node.kind() == "true"),
            "integer" | "unary_operator" => {
                self.text.source(node).parse().map_or_else(|_| Code::unknown(), Code::Integer)
            }
            "string" => template(self.string_parts(node)),
            "concatenated_string" => template(
                children(node).into_iter().flat_map(|part| self.string_parts(part)).collect(),
            ),
            "list" | "tuple" | "set" | "expression_list" | "pattern_list" | "tuple_pattern" => {
                Code::List(self.statements(node))
            }
            "dictionary" => {
                Code::Object(children(node).into_iter().map(|entry| self.entry(entry)).collect())
            }
            "list_splat" | "dictionary_splat" => Code::Spread(self.only_child(node).into()),
            "parenthesized_expression" | "await" => self.only_child(node),
            "attribute" => {
                self.field(node, "object").member(self.text.field_source(node, "attribute"))
            }
            "subscript" => self.subscript(node),
            "call" => self.call(node),
            "lambda" => self.lambda(node),
            "not_operator" => Code::Not(operand("argument")),
            "boolean_operator" => {
                let is_and = self.text.field_source(node, "operator") == "and";
                let operator = if is_and { Operator::And } else { Operator::Or };
                Code::Binary(operator, operand("left"), operand("right"))
            }
            "binary_operator" => match self.text.field_source(node, "operator") {
                "+" => self.sum(node),
                "/" => operand("left")
                    .member("__truediv__")
                    .call(vec![*operand("right")], self.text.line(node)),
                "%" => Code::Binary(Operator::Format, operand("left"), operand("right")),
                _ => Code::Other(self.statements(node)),
            },
            "comparison_operator" => self.comparison(node),
            "conditional_expression" => match <[Code; 3]>::try_from(self.statements(node)) {
                Ok([then, condition, otherwise]) => Code::branch(condition, then, otherwise),
                Err(parts) => Code::Other(parts),
            },
            "named_expression" => {
                let name = self.text.field_source(node, "name");
                Code::Sequence(vec![Code::declare(name, *operand("value")), Code::name(name)])
            }
            "list_comprehension"
            | "set_comprehension"
            | "generator_expression"
            | "dictionary_comprehension" => self.comprehension(node),
            _ => Code::Other(self.statements(node)),
        }
    }

    fn only_child(&self, node: Node<'_>) -> Code {
        self.statements(node).pop().unwrap_or(Code::Null)
    }

    fn entry(&self, node: Node<'_>) -> Entry {
        match node.kind() {
            "pair" => Entry::Pair(self.field(node, "key"), self.field(node, "value")),
            _ => Entry::Spread(self.only_child(node)),
        }
    }

    /// `a + b + c`, which the grammar nests to the left, as one flat sum.
    fn sum(&self, mut node: Node<'_>) -> Code {
        let mut terms = Vec::new();
        while node.kind() == "binary_operator"
            && self.text.field_source(node, "operator") == "+"
            && let Some(left) = node.child_by_field_name("left")
        {
            terms.push(self.field(node, "right"));
            node = left;
        }
        terms.push(self.code(node));
        terms.reverse();
        Code::Sum(terms)
    }

    fn subscript(&self, node: Node<'_>) -> Code {
        let value = self.field(node, "value");
        let Some(slice) = node.child_by_field_name("subscript").filter(|key| key.kind() == "slice")
        else {
            return Code::Index(value.into(), self.field(node, "subscript").into());
        };
        let bound = |written: &str| match written.trim() {
            "" => Code::Null,
            number => number.parse().map_or_else(|_| Code::unknown(), Code::Integer),
        };
        let (start, end) = self.text.source(slice).split_once(':').unwrap_or_default();
        value
            .member("__slice__")
            .call(vec![bound(start), bound(end.trim_end_matches(':'))], self.text.line(node))
    }

    fn comparison(&self, node: Node<'_>) -> Code {
        let [left, right] = match <[Code; 2]>::try_from(self.statements(node)) {
            Ok(operands) => operands,
            Err(operands) => return Code::Other(operands),
        };
        let operator = self.text.field_source(node, "operators");
        // `len(text) > 0` is how much code asks whether a setting was given.
        if let (Code::Call(call), Code::Integer(0), "==" | "!=" | ">") = (&left, &right, operator)
            && let (Code::Name(name), [measured]) = (&call.callee, &call.arguments[..])
            && name == "len"
        {
            let is_empty = Code::Not(measured.value.clone().into());
            return if operator == "==" { is_empty } else { Code::Not(is_empty.into()) };
        }
        let compared = match operator {
            "==" | "!=" if matches!(&right, Code::Text(name) if name == "__main__") => {
                Code::name(IS_MAIN).call(Vec::new(), self.text.line(node))
            }
            "==" | "is" | "!=" | "is not" => {
                Code::Binary(Operator::Equal, left.into(), right.into())
            }
            "in" | "not in" => right.member("__contains__").call(vec![left], self.text.line(node)),
            _ => return Code::Other(vec![left, right]),
        };
        if matches!(operator, "==" | "is" | "in") { compared } else { Code::Not(compared.into()) }
    }

    fn call(&self, node: Node<'_>) -> Code {
        let Some(function) = node.child_by_field_name("function") else { return Code::unknown() };
        if self.text.source(function) == "super" {
            return Code::Super;
        }
        let mut arguments = match node.child_by_field_name("arguments") {
            Some(list) if list.kind() == "argument_list" => children(list),
            generator => generator.into_iter().collect(),
        };
        let name = function.child_by_field_name("attribute");
        let callee = match (self.text.field_source(function, "attribute"), self.code(function)) {
            ("__init__", Code::Member(receiver, _)) => {
                // In `Base.__init__(self, …)`, the receiver is the first argument.
                if !matches!(*receiver, Code::Super) && !arguments.is_empty() {
                    arguments.remove(0);
                }
                Code::Super
            }
            (_, callee) => callee,
        };
        let arguments = arguments.into_iter().map(|argument| self.argument(argument)).collect();
        let line = self.text.line(name.unwrap_or(function));
        Code::Call(Box::new(Call { callee, arguments, type_arguments: Vec::new(), line }))
    }

    fn argument(&self, node: Node<'_>) -> Argument {
        if node.kind() == "keyword_argument" {
            let name = Some(self.text.field_source(node, "name").into());
            return Argument { name, value: self.field(node, "value") };
        }
        Argument { name: None, value: self.code(node) }
    }

    /// A comprehension, as loops that fill a list or a dictionary.
    fn comprehension(&self, node: Node<'_>) -> Code {
        let parts = children(node);
        let Some((&item, clauses)) = parts.split_first() else { return Code::unknown() };
        let gathered = || Code::name(GATHERED);
        let (empty, add) = if item.kind() == "pair" {
            let slot = Code::Index(gathered().into(), self.field(item, "key").into());
            (Code::Object(Vec::new()), Code::assign(slot, self.field(item, "value")))
        } else {
            let add = gathered().member("append").call(vec![self.code(item)], self.text.line(item));
            (Code::List(Vec::new()), add)
        };
        let loops = self.comprehension_clauses(clauses, add);
        Code::Block(vec![Code::declare(GATHERED, empty), loops, gathered()])
    }

    fn comprehension_clauses(&self, clauses: &[Node<'_>], innermost: Code) -> Code {
        let Some((&clause, rest)) = clauses.split_first() else { return innermost };
        let body = self.text.nested(clause, || self.comprehension_clauses(rest, innermost));
        match clause.kind() {
            "for_in_clause" => self.repeat(clause, body),
            _ => Code::branch(self.only_child(clause), body, Code::Null),
        }
    }

    fn string_parts(&self, string: Node<'_>) -> Vec<Code> {
        let parts = children(string);
        let prefix = parts.first().map_or("", |start| self.text.source(*start));
        let (is_raw, is_formatted) = (prefix.contains(['r', 'R']), prefix.contains(['f', 'F']));
        let lower = |part: Node<'_>| match part.kind() {
            "string_content" => {
                let written = self.text.source(part);
                let mut text = if is_raw { written.to_owned() } else { unescape(written) };
                if is_formatted {
                    text = text.replace("{{", "{").replace("}}", "}");
                }
                Some(Code::Text(text))
            }
            "interpolation" => Some(self.field(part, "expression")),
            _ => None,
        };
        parts.into_iter().filter_map(lower).collect()
    }
}

fn template(mut parts: Vec<Code>) -> Code {
    match parts.as_mut_slice() {
        [] => Code::Text(String::new()),
        [Code::Text(text)] => Code::Text(std::mem::take(text)),
        _ => Code::Template(parts),
    }
}

/// Resolves the escapes that a route or a name may hold. Python keeps those that it does not know,
/// such as the `\d` of a regex.
fn unescape(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    let mut rest = written;
    while let Some((before, escape)) = rest.split_once('\\') {
        text += before;
        let code_point = |digits: usize| {
            let number = u32::from_str_radix(escape.get(1..=digits)?, 16).ok()?;
            Some((Some(char::from_u32(number)?), digits + 1))
        };
        let known = match escape.chars().next() {
            Some('\n') => Some((None, 1)),
            Some('n') => Some((Some('\n'), 1)),
            Some('t') => Some((Some('\t'), 1)),
            Some(quoted @ ('\\' | '"' | '\'')) => Some((Some(quoted), 1)),
            Some('x') => code_point(2),
            Some('u') => code_point(4),
            _ => None,
        };
        let (character, length) = known.unwrap_or((Some('\\'), 0));
        text.extend(character);
        rest = &escape[length..];
    }
    text + rest
}
