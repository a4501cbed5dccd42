//! Elements of JSX, as calls of [`ELEMENT`].

use oxc_ast::ast::{self, JSXAttributeItem, JSXAttributeValue, JSXChild};
use oxc_span::{GetSpan, Span};

use super::{ELEMENT, Script, dotted_name};
use crate::code::{Code, Entry};

impl Script<'_> {
    pub(super) fn element(&self, element: &ast::JSXElement<'_>) -> Code {
        let tag = &element.opening_element;
        let kind = match self.source(tag.name.span()) {
            name if name.starts_with(char::is_uppercase) || name.contains('.') => dotted_name(name),
            name => Code::Text(name.to_owned()),
        };
        self.nested(element, || {
            let attributes =
                tag.attributes.iter().filter_map(|attribute| self.attribute(attribute));
            self.element_call(element.span, kind, attributes.collect(), &element.children)
        })
    }

    pub(super) fn fragment(&self, fragment: &ast::JSXFragment<'_>) -> Code {
        let kind = Code::Text(String::new());
        self.nested(fragment, || {
            self.element_call(fragment.span, kind, Vec::new(), &fragment.children)
        })
    }

    fn element_call(
        &self,
        span: Span,
        kind: Code,
        attributes: Vec<Entry>,
        children: &[JSXChild<'_>],
    ) -> Code {
        let children = children.iter().filter_map(|child| match child {
            JSXChild::Text(_) => None,
            JSXChild::Element(element) => Some(self.element(element)),
            JSXChild::Fragment(fragment) => Some(self.fragment(fragment)),
            JSXChild::ExpressionContainer(code) => Some(self.contained(code)),
            JSXChild::Spread(spread) => Some(self.expression(&spread.expression)),
        });
        let arguments = [kind, Code::Object(attributes)].into_iter().chain(children);
        Code::name(ELEMENT).call(arguments.collect(), self.line(span))
    }

    fn attribute(&self, attribute: &JSXAttributeItem<'_>) -> Option<Entry> {
        let attribute = match attribute {
            JSXAttributeItem::Attribute(attribute) => attribute,
            JSXAttributeItem::SpreadAttribute(spread) => {
                return Some(Entry::Spread(self.expression(&spread.argument)));
            }
        };
        let value = match attribute.value.as_ref()? {
            JSXAttributeValue::StringLiteral(text) => Code::Text(text.value.into()),
            JSXAttributeValue::ExpressionContainer(code) => self.contained(code),
            JSXAttributeValue::Element(element) => self.element(element),
            JSXAttributeValue::Fragment(fragment) => self.fragment(fragment),
        };
        Some(Entry::Pair(Code::Text(self.source(attribute.name.span()).into()), value))
    }

    fn contained(&self, braces: &ast::JSXExpressionContainer<'_>) -> Code {
        self.optional(braces.expression.as_expression())
    }
}
