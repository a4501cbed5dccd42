//! The patterns that take a value apart, and the types that are written beside them.

use oxc_ast::ast::{
    self, AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty, BindingPattern,
    Expression, TSType,
};
use oxc_span::{GetSpan, Span};

use super::Script;
use crate::code::{Pattern, Type};

/// The pattern that binds nothing, as a hole in `[, second]` does.
const NOTHING: Pattern = Pattern::Items(Vec::new());

impl Script<'_> {
    /// The pattern of a declaration or a parameter.
    pub(super) fn pattern(&self, pattern: &BindingPattern<'_>) -> Pattern {
        let pattern = self.depth.within(|| match pattern {
            BindingPattern::BindingIdentifier(variable) => Pattern::Name(variable.name.into()),
            BindingPattern::AssignmentPattern(inner) => {
                self.with_default(self.pattern(&inner.left), Some(&inner.right))
            }
            BindingPattern::ArrayPattern(list) => {
                let items = list.elements.iter();
                let items = items.map(|item| item.as_ref().map(|item| self.pattern(item)));
                self.items(items, list.rest.as_ref().map(|rest| rest.argument.span()))
            }
            BindingPattern::ObjectPattern(object) => {
                let fields = object.properties.iter();
                let fields = fields.map(|field| (self.key(&field.key), self.pattern(&field.value)));
                self.fields(fields, object.rest.as_ref().map(|rest| rest.argument.span()))
            }
        });
        pattern.unwrap_or(NOTHING)
    }

    /// The pattern on the left of an assignment, which oxc keeps in types of its own.
    pub(super) fn assigned_pattern(&self, target: &AssignmentTarget<'_>) -> Pattern {
        let pattern = self.depth.within(|| match target {
            AssignmentTarget::ArrayAssignmentTarget(list) => {
                let items = list.elements.iter();
                let items = items.map(|item| item.as_ref().map(|item| self.assigned_part(item)));
                self.items(items, list.rest.as_ref().map(|rest| rest.target.span()))
            }
            AssignmentTarget::ObjectAssignmentTarget(object) => {
                let fields = object.properties.iter().map(|field| match field {
                    AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(field) => {
                        let name = field.binding.name.as_str();
                        (name, self.with_default(Pattern::Name(name.into()), field.init.as_ref()))
                    }
                    AssignmentTargetProperty::AssignmentTargetPropertyProperty(field) => {
                        (self.key(&field.name), self.assigned_part(&field.binding))
                    }
                });
                self.fields(fields, object.rest.as_ref().map(|rest| rest.target.span()))
            }
            _ => Pattern::Name(self.source(target.span()).into()),
        });
        pattern.unwrap_or(NOTHING)
    }

    fn assigned_part(&self, part: &AssignmentTargetMaybeDefault<'_>) -> Pattern {
        match part {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(inner) => {
                self.with_default(self.assigned_pattern(&inner.binding), Some(&inner.init))
            }
            _ => self.assigned_pattern(part.to_assignment_target()),
        }
    }

    fn with_default(&self, pattern: Pattern, default: Option<&Expression<'_>>) -> Pattern {
        match default {
            Some(default) => Pattern::Default(pattern.into(), self.expression(default).into()),
            None => pattern,
        }
    }

    fn items(&self, items: impl Iterator<Item = Option<Pattern>>, rest: Option<Span>) -> Pattern {
        let rest = rest.map(|name| Pattern::Rest(self.source(name).into()));
        Pattern::Items(items.map(|item| item.unwrap_or(NOTHING)).chain(rest).collect())
    }

    fn fields<'k>(
        &self,
        fields: impl Iterator<Item = (&'k str, Pattern)>,
        rest: Option<Span>,
    ) -> Pattern {
        let rest = rest.map(|name| (String::new(), Pattern::Rest(self.source(name).into())));
        Pattern::Fields(fields.map(|(key, pattern)| (key.into(), pattern)).chain(rest).collect())
    }

    /// The type after a colon, if it has a name.
    pub(super) fn declared_type(
        &self,
        annotation: Option<&ast::TSTypeAnnotation<'_>>,
    ) -> Option<Type> {
        self.named_type(&annotation?.type_annotation)
    }

    pub(super) fn named_type(&self, written: &TSType<'_>) -> Option<Type> {
        let first_named =
            |parts: &[TSType<'_>]| parts.iter().find_map(|part| self.named_type(part));
        self.depth.within(|| match written {
            TSType::TSTypeReference(reference) => {
                let name = self.source(reference.type_name.span());
                let arguments = self.type_arguments(reference.type_arguments.as_deref());
                // `await` is transparent, and so are the types that only wrap another.
                if matches!(name, "Promise" | "Readonly" | "Partial") {
                    return arguments.into_iter().next();
                }
                Some(Type { name: name.into(), arguments })
            }
            TSType::TSUnionType(union) => first_named(&union.types),
            TSType::TSIntersectionType(intersection) => first_named(&intersection.types),
            TSType::TSParenthesizedType(inner) => self.named_type(&inner.type_annotation),
            _ => None,
        })?
    }

    pub(super) fn type_arguments(
        &self,
        arguments: Option<&ast::TSTypeParameterInstantiation<'_>>,
    ) -> Vec<Type> {
        let arguments = arguments.iter().flat_map(|arguments| &arguments.params);
        arguments.map(|argument| self.named_type(argument).unwrap_or_default()).collect()
    }
}
