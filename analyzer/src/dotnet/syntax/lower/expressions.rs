//! Expressions and patterns.

use tree_sitter::Node;

use super::{Lowerer, TYPE_OF, TYPE_TEST, child_of_kind, path_of, statements::either};
use crate::code::{Argument, Call, Code, Function, Operator, Parameter, Pattern, Type, children};

/// The variable that holds the left side of `?.`, or the value that a pattern tests.
const SUBJECT: &str = "<operand>";

impl Lowerer<'_> {
    pub(super) fn expression(&self, node: Node<'_>) -> Option<Code> {
        Some(match node.kind() {
            "identifier" | "generic_name" | "predefined_type" => Code::name(self.name(node)),
            "qualified_name" | "alias_qualified_name" => path_of(&self.type_of(node).name),
            "this" => Code::name("this"),
            "base" => Code::Super,
            "member_access_expression" => {
                let name = self.field_name(node);
                let lists_types = matches!(name.as_str(), "DefinedTypes" | "ExportedTypes");
                let member = self.field(node, "expression").member(name);
                // These two properties of an assembly are read as the methods that do the same.
                if lists_types { member.call(Vec::new(), self.line(node)) } else { member }
            }
            "member_binding_expression" => Code::name(SUBJECT).member(self.field_name(node)),
            "conditional_access_expression" => Code::Block(vec![
                Code::declare(SUBJECT, self.field(node, "condition")),
                self.last(node),
            ]),
            "element_access_expression" => {
                let index = node
                    .child_by_field_name("subscript")
                    .map_or(Code::Null, |list| self.last(list));
                Code::Index(self.field(node, "expression").into(), index.into())
            }
            "invocation_expression" => self.invocation(node)?,
            "lambda_expression" | "anonymous_method_expression" => {
                Code::Function(self.function(node).into())
            }
            "argument"
            | "arrow_expression_clause"
            | "await_expression"
            | "parenthesized_expression"
            | "collection_element"
            | "expression_element"
            | "checked_expression"
            | "ref_expression" => self.last(node),
            "postfix_unary_expression" if self.source(node).ends_with('!') => self.last(node),
            "prefix_unary_expression" if self.source(node).starts_with('!') => {
                Code::Not(self.last(node).into())
            }
            "cast_expression" => {
                Code::Cast(self.declared(node, "type")?.into(), self.field(node, "value").into())
            }
            "as_expression" => {
                Code::Cast(self.declared(node, "right")?.into(), self.field(node, "left").into())
            }
            "typeof_expression" => {
                self.typed_call(TYPE_OF, None, self.declared(node, "type")?, node)
            }
            "is_expression" => self.typed_call(
                TYPE_TEST,
                Some(self.field(node, "left")),
                self.declared(node, "right")?,
                node,
            ),
            "is_pattern_expression" => Code::Sequence(vec![
                Code::declare(SUBJECT, self.field(node, "expression")),
                self.test(&Code::name(SUBJECT), node.child_by_field_name("pattern")?),
            ]),
            "binary_expression" => self.binary(node),
            "assignment_expression" => self.assignment(node),
            "query_expression" => self.query(node)?,
            _ => return None,
        })
    }

    fn invocation(&self, node: Node<'_>) -> Option<Code> {
        let (function, list) =
            (node.child_by_field_name("function")?, node.child_by_field_name("arguments")?);
        let arguments = self.arguments(list);
        match self.source(function) {
            "nameof" => {
                return Some(
                    arguments
                        .first()
                        .and_then(|named| named.value.last_name())
                        .map_or_else(Code::unknown, |name| Code::Text(name.to_owned())),
                );
            }
            "GetType" => {
                return Some(
                    Code::name("this").member("GetType").call(Vec::new(), self.line(node)),
                );
            }
            _ => {}
        }
        let name = function.child_by_field_name("name").unwrap_or(function);
        let (mut callee, mut type_arguments) = (self.code(function), self.type_arguments(name));
        // A type argument loses its own arguments when it is evaluated, so the container is asked
        // for `IEnumerable<T>` in the other way that it offers.
        if let (Code::Member(_, method), [list]) = (&mut callee, &mut type_arguments[..])
            && method.ends_with("Service")
            && list.name == "IEnumerable"
        {
            "GetServices".clone_into(method);
            type_arguments = std::mem::take(&mut list.arguments);
        }
        Some(Code::Call(Call { callee, arguments, type_arguments, line: self.line(name) }.into()))
    }

    pub(super) fn arguments(&self, list: Node<'_>) -> Vec<Argument> {
        let argument = |node: Node<'_>| {
            let name = node.child_by_field_name("name").map(|name| self.name(name).to_owned());
            Argument { name, value: self.last(node) }
        };
        children(list).into_iter().map(argument).collect()
    }

    fn typed_call(&self, name: &str, value: Option<Code>, argument: Type, node: Node<'_>) -> Code {
        // The expression for the type comes first, since only it can name a type parameter.
        let values = [path_of(&argument.name)].into_iter().chain(value);
        let arguments = values.map(|value| Argument { name: None, value }).collect();
        let (callee, type_arguments) = (Code::name(name), vec![argument]);
        Code::Call(Call { callee, arguments, type_arguments, line: self.line(node) }.into())
    }

    fn binary(&self, node: Node<'_>) -> Code {
        let (left, right) = (self.field(node, "left"), self.field(node, "right"));
        match (self.lowering.field_source(node, "operator"), left) {
            ("+", Code::Sum(mut terms)) => {
                terms.push(right);
                Code::Sum(terms)
            }
            ("+", left) => Code::Sum(vec![left, right]),
            ("==", left) => equal(left, right),
            ("!=", left) => Code::Not(equal(left, right).into()),
            ("&&", left) => both(left, right),
            ("||", left) => either(vec![left, right]),
            ("??", left) => Code::Binary(Operator::Coalesce, left.into(), right.into()),
            (_, left) => Code::Other(vec![left, right]),
        }
    }

    fn assignment(&self, node: Node<'_>) -> Code {
        let (target, value) = (self.field(node, "left"), self.field(node, "right"));
        // Only a name or a member of one is evaluated twice, since a copy of more can double at each level.
        let is_plain = match &target {
            Code::Member(owner, _) => matches!(**owner, Code::Name(_)),
            other => matches!(other, Code::Name(_)),
        };
        let value = match self.lowering.field_source(node, "operator") {
            _ if matches!(&target, Code::Name(name) if name == "_") => return value,
            "=" => value,
            "+=" if is_plain => Code::Sum(vec![target.clone(), value]),
            "??=" if is_plain => {
                Code::Binary(Operator::Coalesce, target.clone().into(), value.into())
            }
            _ => Code::Other(vec![value]),
        };
        Code::assign(target, value)
    }

    /// Whether `subject`, which is cheap to evaluate, fits a pattern.
    pub(super) fn test(&self, subject: &Code, pattern: Node<'_>) -> Code {
        self.lowering.nested(pattern, || {
            let mut inner = children(pattern).into_iter().map(|inner| self.test(subject, inner));
            let mut next = || inner.next().unwrap_or_else(Code::unknown);
            match pattern.kind() {
                "discard" => Code::Bool(true),
                "constant_pattern" => equal(subject.clone(), self.last(pattern)),
                "negated_pattern" => Code::Not(next().into()),
                "parenthesized_pattern" => next(),
                "and_pattern" => both(next(), next()),
                "or_pattern" => either(vec![next(), next()]),
                "declaration_pattern" | "type_pattern" | "recursive_pattern" | "var_pattern" => {
                    self.test_shape(subject, pattern)
                }
                _ => Code::unknown(),
            }
        })
    }

    /// A pattern with a type, properties or both, which may also name the value.
    fn test_shape(&self, subject: &Code, pattern: Node<'_>) -> Code {
        let mut condition = match self.declared(pattern, "type") {
            Some(tested) => self.typed_call(TYPE_TEST, Some(subject.clone()), tested, pattern),
            None => Code::Not(equal(subject.clone(), Code::Null).into()),
        };
        let properties =
            child_of_kind(pattern, "property_pattern_clause").into_iter().flat_map(children);
        for property in properties.take(16) {
            if let [name, inner] = children(property)[..] {
                condition =
                    both(condition, self.test(&subject.clone().member(self.source(name)), inner));
            }
        }
        let (name, declared) =
            (Pattern::Name(self.field_name(pattern)), self.declared(pattern, "type"));
        let named = Code::Declare {
            pattern: name,
            declared: declared.map(Box::new),
            value: subject.clone().into(),
        };
        Code::Sequence(vec![named, condition])
    }

    /// `from item in items where … select …`, as the calls that it stands for.
    fn query(&self, node: Node<'_>) -> Option<Code> {
        let clauses = children(node);
        let (from, rest) = clauses.split_first().filter(|_| clauses.len() < 16)?;
        let mut items = self.last(*from);
        for clause in rest {
            let method = match clause.kind() {
                "where_clause" => "Where",
                "select_clause" => "Select",
                "order_by_clause" => continue,
                _ => return Some(Code::unknown()),
            };
            let parameters = vec![Parameter::new(self.field_name(*from), None)];
            let lambda = Function {
                parameters,
                body: Some(self.body(children(*clause).pop()?)),
                ..Function::default()
            };
            items =
                items.member(method).call(vec![Code::Function(lambda.into())], self.line(*clause));
        }
        Some(items)
    }
}

fn equal(left: Code, right: Code) -> Code {
    Code::Binary(Operator::Equal, left.into(), right.into())
}

fn both(left: Code, right: Code) -> Code {
    Code::Binary(Operator::And, left.into(), right.into())
}
