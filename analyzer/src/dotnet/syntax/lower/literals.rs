//! Literals, and the collections and objects that initializers fill.

use tree_sitter::Node;

use super::{Lowerer, child_of_kind, path_of};
use crate::code::{Call, Code, Entry, Type, children};

impl Lowerer<'_> {
    pub(super) fn literal(&self, node: Node<'_>) -> Option<Code> {
        let source = self.source(node);
        Some(match node.kind() {
            "null_literal" | "default_expression" => Code::Null,
            "boolean_literal" => Code::Bool(source == "true"),
            "integer_literal" => source.parse().map_or_else(|_| Code::unknown(), Code::Integer),
            // As text, `1.0` keeps the form in which an API version appears in a path.
            "real_literal" => Code::Text(source.to_owned()),
            "character_literal" | "string_literal" => Code::Text(unescape(between_quotes(source))),
            "verbatim_string_literal" => {
                Code::Text(between_quotes(&source[1..]).replace("\"\"", "\""))
            }
            "raw_string_literal" => Code::Text(source.trim_matches('"').trim().to_owned()),
            "interpolated_string_expression" => self.interpolated(node),
            "collection_expression" | "tuple_expression" => Code::List(self.all(node)),
            "spread_element" => Code::Spread(self.last(node).into()),
            "array_creation_expression" | "implicit_array_creation_expression" => {
                let items = child_of_kind(node, "initializer_expression");
                items.map_or(Code::List(Vec::new()), |items| self.initializer(items))
            }
            "initializer_expression" => self.initializer(node),
            "anonymous_object_creation_expression" => self.anonymous_object(node),
            "object_creation_expression" => self.creation(node, self.declared(node, "type")),
            "implicit_object_creation_expression" => self.creation(node, None),
            _ => return None,
        })
    }

    /// An initial value, which may be a `new()` that takes its type from the declaration.
    pub(super) fn typed(&self, node: Node<'_>, declared: Option<&Type>) -> Code {
        if node.kind() == "implicit_object_creation_expression" {
            self.lowering.nested(node, || self.creation(node, declared.cloned()))
        } else {
            self.code(node)
        }
    }

    fn interpolated(&self, node: Node<'_>) -> Code {
        let prefix = self.source(node).split('"').next().unwrap_or_default();
        let is_raw = self.source(node)[prefix.len()..].starts_with("\"\"\"");
        let parts = children(node).into_iter().filter_map(|part| {
            let source = self.source(part);
            Some(match part.kind() {
                "string_content" if is_raw => Code::Text(source.to_owned()),
                "string_content" => Code::Text(source.replace("{{", "{").replace("}}", "}")),
                "escape_sequence" if source == "\"\"" => Code::Text("\"".to_owned()),
                "escape_sequence" => {
                    Code::Text(unescape(source).replace("{{", "{").replace("}}", "}"))
                }
                "interpolation" => {
                    let mut inner = children(part).into_iter();
                    self.code(inner.find(|inner| !inner.kind().starts_with("interpolation_"))?)
                }
                _ => return None,
            })
        });
        Code::Template(parts.collect())
    }

    fn creation(&self, node: Node<'_>, created: Option<Type>) -> Code {
        let arguments = child_of_kind(node, "argument_list")
            .map(|list| self.arguments(list))
            .unwrap_or_default();
        let contents =
            child_of_kind(node, "initializer_expression").map(|inner| self.initializer(inner));
        let Some(created) = created else {
            let arguments =
                || Code::Other(arguments.into_iter().map(|argument| argument.value).collect());
            return contents.unwrap_or_else(arguments);
        };
        let is_list = matches!(created.simple_name(), "List" | "HashSet" | "Collection")
            && created.arguments.len() == 1;
        if is_list && arguments.is_empty() {
            return contents.unwrap_or(Code::List(Vec::new()));
        }
        let is_map = created.simple_name() == "Dictionary";
        let (callee, line) = (path_of(&created.name), self.line(node));
        let call =
            Code::Call(Call { callee, arguments, type_arguments: created.arguments, line }.into());
        match contents {
            Some(Code::List(pairs)) if is_map => {
                Code::Object(pairs.into_iter().filter_map(entry_of_pair).collect())
            }
            Some(contents) if is_map => contents,
            Some(Code::Object(entries)) => Code::With(call.into(), entries),
            Some(Code::List(items)) if !items.is_empty() => Code::List(items),
            _ => call,
        }
    }

    /// `{ A = 1, ["b"] = 2 }` is an object, and `{ 1, 2 }` a list.
    fn initializer(&self, node: Node<'_>) -> Code {
        let items = children(node);
        if items.first().is_none_or(|first| first.kind() != "assignment_expression") {
            return Code::List(self.all(node));
        }
        let entries = items.into_iter().filter_map(|assignment| {
            let target = assignment.child_by_field_name("left")?;
            let is_name = target.kind() == "identifier";
            let key =
                if is_name { Code::Text(self.name(target).to_owned()) } else { self.last(target) };
            Some(Entry::Pair(key, self.field(assignment, "right")))
        });
        Code::Object(entries.collect())
    }

    fn anonymous_object(&self, node: Node<'_>) -> Code {
        let (mut entries, mut name) = (Vec::new(), None);
        for part in children(node) {
            if part.next_sibling().is_some_and(|next| next.kind() == "=") {
                name = Some(self.name(part));
            } else {
                let value = self.code(part);
                let key = name.take().or(value.last_name()).unwrap_or_default().to_owned();
                entries.push(Entry::Pair(Code::Text(key), value));
            }
        }
        Code::Object(entries)
    }
}

fn entry_of_pair(pair: Code) -> Option<Entry> {
    let Code::List(items) = pair else { return None };
    let [key, value] = <[Code; 2]>::try_from(items).ok()?;
    Some(Entry::Pair(key, value))
}

fn between_quotes(literal: &str) -> &str {
    let literal = literal.trim_end_matches("u8");
    literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default()
}

fn unescape(text: &str) -> String {
    let (mut plain, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        plain.extend(match letter {
            '\\' => match letters.next() {
                Some('n') => Some('\n'),
                Some('t') => Some('\t'),
                Some('u') => {
                    let digits: String = letters.by_ref().take(4).collect();
                    u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32)
                }
                other => other,
            },
            other => Some(other),
        });
    }
    plain
}
