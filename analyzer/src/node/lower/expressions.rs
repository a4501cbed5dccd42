//! Expressions.

use oxc_ast::ast::{
    self, ArrayExpressionElement, BinaryOperator, ChainElement, Expression, LogicalOperator,
    MemberExpression, ObjectPropertyKind, PropertyKey, PropertyKind, SimpleAssignmentTarget,
    UnaryOperator,
};
use oxc_span::{GetSpan, Span};

use super::Script;
use crate::code::{Argument, Call, Code, Entry, FunctionKind, Operator};

impl Script<'_> {
    pub(super) fn expression(&self, expression: &Expression<'_>) -> Code {
        self.nested(expression, || match expression {
            Expression::Identifier(variable) => self.name(&variable.name),
            Expression::ThisExpression(_) => Code::name("this"),
            Expression::Super(_) => Code::Super,
            Expression::NullLiteral(_) => Code::Null,
            Expression::BooleanLiteral(truth) => Code::Bool(truth.value),
            Expression::NumericLiteral(number) => {
                self.source(number.span).parse().map_or_else(|_| Code::unknown(), Code::Integer)
            }
            Expression::StringLiteral(text) => Code::Text(text.value.into()),
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::RegExpLiteral(literal) => {
                let parts = [literal.regex.pattern.text.into(), literal.regex.flags.to_string()];
                Code::name("RegExp").call(parts.map(Code::Text).into(), self.line(literal.span))
            }
            Expression::ArrayExpression(list) => {
                Code::List(list.elements.iter().map(|item| self.item(item)).collect())
            }
            Expression::ObjectExpression(object) => {
                let entries = object.properties.iter().filter_map(|entry| self.entry(entry));
                self.observed(object.span, entries.collect())
            }
            Expression::ComputedMemberExpression(_)
            | Expression::StaticMemberExpression(_)
            | Expression::PrivateFieldExpression(_) => {
                self.member(expression.to_member_expression())
            }
            Expression::ChainExpression(chain) => self.optional_chain(&chain.expression),
            Expression::CallExpression(call) => self.plain_call(call),
            Expression::NewExpression(new) => {
                let arguments = self.arguments(&new.arguments);
                self.call(new.span, &new.callee, arguments, new.type_arguments.as_deref())
            }
            Expression::TaggedTemplateExpression(tagged) => {
                let arguments = vec![self.template(&tagged.quasi)];
                self.call(tagged.span, &tagged.tag, arguments, tagged.type_arguments.as_deref())
            }
            Expression::ImportExpression(import) => {
                Code::Import(self.expression(&import.source).into())
            }
            Expression::ArrowFunctionExpression(arrow) => Code::Function(self.arrow(arrow).into()),
            Expression::FunctionExpression(function) => self.function_or_constructor(function),
            Expression::ClassExpression(class) => self.class(class),
            Expression::JSXElement(element) => self.element(element),
            Expression::JSXFragment(fragment) => self.fragment(fragment),
            _ => self.operation(expression),
        })
    }

    /// The expressions that are made with an operator or a keyword.
    fn operation(&self, expression: &Expression<'_>) -> Code {
        match expression {
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::UpdateExpression(update) => {
                Code::assign(self.target(&update.argument), Code::unknown())
            }
            Expression::BinaryExpression(binary) => self.binary(binary),
            Expression::LogicalExpression(logical) => self.logical(logical),
            Expression::UnaryExpression(unary) => {
                match (unary.operator, self.expression(&unary.argument)) {
                    (UnaryOperator::LogicalNot, operand) => Code::Not(operand.into()),
                    (UnaryOperator::Void, operand) => Code::Sequence(vec![operand, Code::Null]),
                    (UnaryOperator::UnaryNegation, Code::Integer(number)) => Code::Integer(-number),
                    (_, operand) => Code::Other(vec![operand]),
                }
            }
            Expression::ConditionalExpression(branch) => Code::branch(
                self.condition(&branch.test),
                self.expression(&branch.consequent),
                self.expression(&branch.alternate),
            ),
            Expression::SequenceExpression(steps) => {
                Code::Sequence(steps.expressions.iter().map(|step| self.expression(step)).collect())
            }
            Expression::TSAsExpression(cast) => {
                let value = self.expression(&cast.expression);
                let is_const = cast.type_annotation.is_const_type_reference();
                match self.named_type(&cast.type_annotation).filter(|_| !is_const) {
                    Some(target) => Code::Cast(target.into(), value.into()),
                    None => value,
                }
            }
            Expression::AwaitExpression(wait) => self.expression(&wait.argument),
            Expression::YieldExpression(wait) => self.optional(wait.argument.as_ref()),
            Expression::TSTypeAssertion(typed) => self.expression(&typed.expression),
            Expression::TSNonNullExpression(typed) => self.expression(&typed.expression),
            Expression::TSSatisfiesExpression(typed) => self.expression(&typed.expression),
            Expression::TSInstantiationExpression(typed) => self.expression(&typed.expression),
            _ => Code::unknown(),
        }
    }

    /// The code of an expression that may be left out, and is then `null`.
    pub(super) fn optional(&self, expression: Option<&Expression<'_>>) -> Code {
        expression.map_or(Code::Null, |expression| self.expression(expression))
    }

    fn name(&self, name: &str) -> Code {
        match name {
            "undefined" => Code::Null,
            "__dirname" => path_text(self.origin.path.parent().unwrap_or(self.origin.path)),
            "__filename" => path_text(self.origin.path),
            _ => Code::name(name),
        }
    }

    fn template(&self, template: &ast::TemplateLiteral<'_>) -> Code {
        let (mut parts, mut values) = (Vec::new(), template.expressions.iter());
        for text in template.quasis.iter().map(|text| text.value.cooked.unwrap_or(text.value.raw)) {
            parts.extend((!text.is_empty()).then(|| Code::Text(text.into())));
            parts.extend(values.next().map(|value| self.expression(value)));
        }
        // A literal may be longer than a computed text.
        if template.expressions.is_empty() {
            return parts.pop().unwrap_or_else(|| Code::Text(String::new()));
        }
        Code::Template(parts)
    }

    fn item(&self, item: &ArrayExpressionElement<'_>) -> Code {
        match item {
            ArrayExpressionElement::SpreadElement(spread) => self.spread(spread),
            _ => self.optional(item.as_expression()),
        }
    }

    fn spread(&self, spread: &ast::SpreadElement<'_>) -> Code {
        Code::Spread(self.expression(&spread.argument).into())
    }

    fn entry(&self, entry: &ObjectPropertyKind<'_>) -> Option<Entry> {
        let property = match entry {
            ObjectPropertyKind::ObjectProperty(property) => property,
            ObjectPropertyKind::SpreadProperty(spread) => {
                return Some(Entry::Spread(self.expression(&spread.argument)));
            }
        };
        let name = self.key(&property.key);
        let mut value = self.named(name, &property.value);
        match (property.kind, &mut value) {
            (PropertyKind::Set, _) => return None,
            (PropertyKind::Get, Code::Function(getter)) => getter.kind = FunctionKind::Getter,
            _ => {}
        }
        let computed = property.key.as_expression().filter(|_| property.computed);
        let key = computed.map_or_else(|| Code::Text(name.into()), |key| self.expression(key));
        Some(Entry::Pair(key, value))
    }

    /// The name of a member, which may be written in quotes. A private one keeps its `#`.
    pub(super) fn key<'k>(&'k self, key: &'k PropertyKey<'_>) -> &'k str {
        match key {
            PropertyKey::StringLiteral(name) => &name.value,
            _ => self.source(key.span()),
        }
    }

    fn optional_chain(&self, chain: &ChainElement<'_>) -> Code {
        match chain {
            ChainElement::CallExpression(call) => self.plain_call(call),
            ChainElement::TSNonNullExpression(inner) => self.expression(&inner.expression),
            _ => self.member(chain.to_member_expression()),
        }
    }

    fn member(&self, member: &MemberExpression<'_>) -> Code {
        let object = || self.expression(member.object());
        let property = match member {
            MemberExpression::StaticMemberExpression(member) => member.property.name.as_str(),
            MemberExpression::PrivateFieldExpression(member) => self.source(member.field.span),
            MemberExpression::ComputedMemberExpression(index) => {
                return Code::Index(object().into(), self.expression(&index.expression).into());
            }
        };
        match (self.source(member.object().span()), property) {
            ("import.meta", "dirname") => self.name("__dirname"),
            ("import.meta", "filename" | "url") => self.name("__filename"),
            ("import.meta", "env") => Code::name("process").member("env"),
            ("window" | "globalThis", global) => Code::name(global),
            // An instance sees the members of its class, as it does those of a prototype.
            (_, "prototype") => object(),
            (_, property) => object().member(property),
        }
    }

    fn plain_call(&self, call: &ast::CallExpression<'_>) -> Code {
        let mut arguments = self.arguments(&call.arguments);
        match (self.source(call.callee.span()), arguments.len()) {
            ("require", 1..) => Code::Import(arguments.swap_remove(0).into()),
            // A variable that is only escaped keeps its name in the URL.
            ("encodeURIComponent", 1) => arguments.swap_remove(0),
            _ => self.call(call.span, &call.callee, arguments, call.type_arguments.as_deref()),
        }
    }

    fn arguments(&self, arguments: &[ast::Argument<'_>]) -> Vec<Code> {
        let arguments = arguments.iter().map(|argument| match argument {
            ast::Argument::SpreadElement(spread) => self.spread(spread),
            _ => self.optional(argument.as_expression()),
        });
        arguments.collect()
    }

    fn call(
        &self,
        span: Span,
        callee: &Expression<'_>,
        arguments: Vec<Code>,
        types: Option<&ast::TSTypeParameterInstantiation<'_>>,
    ) -> Code {
        let name = match callee {
            Expression::StaticMemberExpression(method) => method.property.span,
            _ => span,
        };
        Code::Call(Box::new(Call {
            callee: self.expression(callee),
            arguments: arguments.into_iter().map(|value| Argument { name: None, value }).collect(),
            type_arguments: self.type_arguments(types),
            line: self.line(name),
        }))
    }

    fn assignment(&self, assignment: &ast::AssignmentExpression<'_>) -> Code {
        let ast::AssignmentExpression { left, right, operator, .. } = assignment;
        let Some(target) = left.as_simple_assignment_target() else {
            let (pattern, value) = (self.assigned_pattern(left), self.expression(right).into());
            return Code::Declare { pattern, declared: None, value };
        };
        let target = self.target(target);
        let name = target.last_name().filter(|name| *name != "exports");
        let value = self.named(name.unwrap_or_default(), right);
        let value = match operator.as_str().trim_end_matches('=') {
            "" => value,
            operator => combine(operator, target.clone(), value),
        };
        self.assigned(assignment, target, value)
    }

    fn target(&self, target: &SimpleAssignmentTarget<'_>) -> Code {
        match (target, target.as_member_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(variable), _) => {
                self.name(&variable.name)
            }
            (_, Some(member)) => self.member(member),
            _ => self.optional(target.get_expression()),
        }
    }

    fn logical(&self, logical: &ast::LogicalExpression<'_>) -> Code {
        let (operator, right) = (logical.operator.as_str(), self.expression(&logical.right));
        if logical.operator == LogicalOperator::And {
            return combine(operator, self.condition(&logical.left), right);
        }
        let left = self.expression(&logical.left);
        let is_input = matches!(&right, Code::Text(default) if default.is_empty())
            && left.last_name().is_some_and(|name| self.is_filled_later(name));
        if is_input { left } else { combine(operator, left, right) }
    }

    fn binary(&self, binary: &ast::BinaryExpression<'_>) -> Code {
        let ast::BinaryExpression { left, operator, right, .. } = binary;
        if *operator != BinaryOperator::Addition {
            return combine(operator.as_str(), self.expression(left), self.expression(right));
        }
        // A sum of many texts is as deep as it is long, so it is taken apart without recursion.
        let (mut terms, mut rest) = (vec![self.expression(right)], left);
        while let Expression::BinaryExpression(sum) = rest
            && sum.operator == BinaryOperator::Addition
        {
            terms.push(self.expression(&sum.right));
            rest = &sum.left;
        }
        terms.push(self.expression(rest));
        terms.reverse();
        Code::Sum(terms)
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
