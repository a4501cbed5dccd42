//! Go's types, their declarations and their zero values.

use tree_sitter::Node;

use super::{GoLowering, ZERO};
use crate::code::{Class, Code, Decorator, Field, Type, children};

impl GoLowering<'_> {
    pub(super) fn type_declaration(&self, declaration: Node<'_>) -> Vec<Code> {
        let define = |spec: Node<'_>| {
            let (name, written) =
                (self.field_source(spec, "name"), spec.child_by_field_name("type")?);
            let is_alias = spec.kind() == "type_alias" && self.type_name(written).is_some();
            let value = if is_alias {
                dotted(&self.type_of(written).name)
            } else {
                Code::Class(self.class(name, written).into())
            };
            Some(Code::Define(name.to_owned(), value.into()))
        };
        children(declaration).into_iter().filter_map(define).collect()
    }

    fn class(&self, name: &str, written: Node<'_>) -> Class {
        let (line, end_line) = (self.line(written), self.end_line(written));
        let mut class = Class { name: name.to_owned(), line, end_line, ..Class::default() };
        match written.kind() {
            "struct_type" => {
                let declarations = children(written).into_iter().flat_map(children);
                class.fields = declarations.flat_map(|node| self.fields(node)).collect();
            }
            "interface_type" => {
                for element in children(written) {
                    if element.kind() == "method_elem" {
                        class.methods.push(self.signature(element));
                    } else {
                        let names =
                            children(element).into_iter().filter_map(|node| self.type_name(node));
                        class.bases.extend(names.map(|name| dotted(&name)));
                    }
                }
            }
            "qualified_type" | "generic_type" => {
                class.bases.push(dotted(&self.type_of(written).name));
            }
            _ => class.item = item_type(written).map(|item| self.type_of(item)),
        }
        class
    }

    /// The fields of one line of a struct. Their tag is a decorator that holds its text.
    fn fields(&self, declaration: Node<'_>) -> Vec<Field> {
        let Some(written) = declaration.child_by_field_name("type") else { return Vec::new() };
        let declared = self.type_of(written);
        let mut names = self.names(declaration);
        let is_embedded = names.is_empty();
        if is_embedded {
            names.push(declared.simple_name().to_owned());
        }
        let tag = declaration.child_by_field_name("tag");
        let field = |name| Field {
            name,
            declared: Some(declared.clone()),
            is_embedded,
            decorators: (tag.iter())
                .map(|tag| Decorator { code: self.expression(*tag), line: self.line(*tag) })
                .collect(),
            ..Field::default()
        };
        names.into_iter().map(field).collect()
    }

    /// A use of a type. A slice or a map has no name, and the type of its items as its argument.
    pub(super) fn type_of(&self, written: Node<'_>) -> Type {
        let lowered = self.within_depth(|| match written.kind() {
            "pointer_type" | "parenthesized_type" => {
                children(written).first().map(|inner| self.type_of(*inner)).unwrap_or_default()
            }
            "struct_type" => {
                let name = format!("struct@{}", written.start_byte());
                let class = Code::Class(self.class(&name, written).into());
                self.unnamed_structs.borrow_mut().push(Code::Define(name.clone(), class.into()));
                Type::named(name)
            }
            _ => Type {
                name: self.type_name(written).unwrap_or_default(),
                arguments: item_type(written).map(|item| self.type_of(item)).into_iter().collect(),
            },
        });
        lowered.unwrap_or_default()
    }

    fn type_name(&self, written: Node<'_>) -> Option<String> {
        match written.kind() {
            "type_identifier" | "qualified_type" | "identifier" | "selector_expression" => {
                Some(self.source(written).to_owned())
            }
            "generic_type" => Some(self.field_source(written, "type").to_owned()),
            _ => None,
        }
    }

    /// The value of a variable that is declared without one.
    ///
    /// Flags and numbers are left unknown. They are often set through a pointer, and a false one
    /// would hide the routes that it turns on.
    pub(super) fn zero(&self, written: Option<Node<'_>>) -> Code {
        let Some(written) = written else { return Code::unknown() };
        match (written.kind(), self.source(written)) {
            (_, "string") => Code::Text(String::new()),
            (_, "bool" | "int" | "int64" | "error" | "any") => Code::unknown(),
            ("slice_type", _) => Code::List(Vec::new()),
            ("map_type", _) => Code::Object(Vec::new()),
            (kind, _) => {
                let declared = self.type_of(written);
                let is_named = kind != "pointer_type" && !declared.name.is_empty();
                let named = if is_named { dotted(&declared.name) } else { Code::Null };
                let unknown = Code::Cast(declared.into(), Code::unknown().into());
                Code::name(ZERO).call(vec![named, unknown], self.line(written))
            }
        }
    }
}

/// The type of the items of a slice, an array or a map.
pub(super) fn item_type(written: Node<'_>) -> Option<Node<'_>> {
    match written.kind() {
        "map_type" => written.child_by_field_name("value"),
        _ => written.child_by_field_name("element"),
    }
}

/// The expression that a name such as `gin.Engine` is.
pub(super) fn dotted(name: &str) -> Code {
    let mut parts = name.split('.');
    let first = Code::name(parts.next().unwrap_or_default());
    parts.fold(first, Code::member)
}
