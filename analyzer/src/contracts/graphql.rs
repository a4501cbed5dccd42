//! The root fields of a GraphQL schema, from its definition language or from an introspection result.

use std::collections::{BTreeMap, BTreeSet};

use apollo_parser::{
    Parser,
    cst::{self, CstChildren, CstNode, Definition},
};
use model::Address;

use crate::nodes::Node;

pub(crate) const OPERATIONS: [&str; 3] = ["Query", "Mutation", "Subscription"];
/// The fields that Apollo Federation adds to `Query` for its gateway.
const FEDERATION_FIELDS: [&str; 2] = ["_service", "_entities"];
/// How deeply lists and values may nest. The parser is recursive.
const MAX_DEPTH: usize = 64;

pub(crate) fn is_schema_file(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["graphql", "graphqls", "gql", "gqls"].iter().any(|own| extension.eq_ignore_ascii_case(own))
}

/// The schema of one service, which may be spread over many files and strings.
#[derive(Default)]
pub(crate) struct Schema {
    /// The types that a `schema` definition names, by their operations.
    roots: BTreeMap<&'static str, String>,
    /// Whether it has a `schema` definition. A type called `Mutation` is then a root only if the
    /// definition names it.
    is_explicit: bool,
    /// The fields of all object types.
    fields: Vec<Field>,
}

struct Field {
    type_name: String,
    name: String,
    file: String,
    line: u32,
    deprecated: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct RootField {
    /// One of [`OPERATIONS`].
    pub(crate) operation: &'static str,
    /// What the schema calls the root type.
    pub(crate) type_name: String,
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) line: u32,
    pub(crate) deprecated: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub(crate) struct SchemaError {
    pub(crate) line: u32,
    message: String,
}

impl RootField {
    pub(crate) fn address(&self) -> Address {
        Address::graphql(self.operation, &self.name)
    }
}

impl Schema {
    /// Adds a text that starts at `first_line` of `file`. A client's operations add nothing. Of a
    /// broken text, what could be read is added, and the first error is returned.
    pub(crate) fn add(
        &mut self,
        file: &str,
        first_line: u32,
        text: &str,
    ) -> Result<(), SchemaError> {
        if text.trim_start().starts_with('{') && text.contains("\"__schema\"") {
            let broken = |message| SchemaError { line: first_line, message };
            let result = Node::parse(text).map_err(|flaw| broken(flaw.to_string()))?;
            let schema = result.get("data").unwrap_or(&result).get("__schema");
            let schema = schema.ok_or_else(|| broken("there is no `data.__schema`".to_owned()))?;
            self.add_introspection(file, schema);
            return Ok(());
        }
        let breaks: Vec<_> = text.match_indices('\n').map(|(position, _)| position).collect();
        let line_at = |position: usize| {
            let above = breaks.partition_point(|line_break| *line_break < position);
            first_line.saturating_add(u32::try_from(above).unwrap_or(u32::MAX))
        };
        let tree = Parser::new(text).recursion_limit(MAX_DEPTH).parse();
        for definition in tree.document().definitions() {
            let (name, fields) = match definition {
                Definition::ObjectTypeDefinition(own) => (own.name(), own.fields_definition()),
                Definition::ObjectTypeExtension(own) => (own.name(), own.fields_definition()),
                Definition::SchemaDefinition(schema) => {
                    self.is_explicit = true;
                    self.add_roots(schema.root_operation_type_definitions());
                    continue;
                }
                Definition::SchemaExtension(schema) => {
                    self.add_roots(schema.root_operation_type_definitions());
                    continue;
                }
                _ => continue,
            };
            let (Some(type_name), Some(fields)) = (name, fields) else { continue };
            self.fields.extend(fields.field_definitions().filter_map(|field| {
                let name = field.name()?;
                let mut directives =
                    field.directives().into_iter().flat_map(|all| all.directives());
                Some(Field {
                    type_name: text_of(&type_name),
                    name: text_of(&name),
                    file: file.to_owned(),
                    line: line_at(name.syntax().text_range().start().into()),
                    deprecated: directives
                        .any(|used| used.name().is_some_and(|name| text_of(&name) == "deprecated")),
                })
            }));
        }
        // Servers accept an empty file, and `type Query {}` for other files to extend.
        let is_empty_body = |position: usize| {
            let (before, after) = text.split_at_checked(position).unwrap_or_default();
            before.trim_end().ends_with('{') && after.starts_with('}')
        };
        let has_code =
            || text.lines().any(|line| !matches!(line.trim().chars().next(), None | Some('#')));
        match tree.errors().find(|error| !is_empty_body(error.index())) {
            Some(error) if has_code() => Err(SchemaError {
                line: line_at(error.index().min(text.trim_end().len())),
                message: if error.is_limit() {
                    format!("it is nested more than {MAX_DEPTH} deep")
                } else {
                    error.message().to_owned()
                },
            }),
            _ => Ok(()),
        }
    }

    /// Adds the definitions of another part of the same schema.
    pub(crate) fn merge(&mut self, other: Self) {
        let Self { roots, is_explicit, fields } = other;
        self.roots.extend(roots);
        self.is_explicit |= is_explicit;
        self.fields.extend(fields);
    }

    fn add_roots(&mut self, definitions: CstChildren<cst::RootOperationTypeDefinition>) {
        self.roots.extend(definitions.filter_map(|definition| {
            let keyword = definition.operation_type()?.syntax().first_token()?;
            let operation =
                OPERATIONS.into_iter().find(|own| own.eq_ignore_ascii_case(keyword.text()));
            Some((operation?, text_of(&definition.named_type()?.name()?)))
        }));
    }

    fn add_introspection(&mut self, file: &str, schema: &Node) {
        self.is_explicit = true;
        for operation in OPERATIONS {
            let root = schema.get(&format!("{}Type", operation.to_lowercase()));
            let name = root.and_then(|root| root.text_of("name"));
            self.roots.extend(name.map(|name| (operation, name.to_owned())));
        }
        for declared in schema.items_of("types") {
            self.fields.extend(declared.items_of("fields").iter().filter_map(|field| {
                Some(Field {
                    type_name: declared.text_of("name")?.to_owned(),
                    name: field.text_of("name")?.to_owned(),
                    file: file.to_owned(),
                    line: field.get("name")?.line,
                    deprecated: field.is_true("isDeprecated"),
                })
            }));
        }
    }

    /// The operation whose root type has this name.
    pub(crate) fn operation_of(&self, type_name: &str) -> Option<&'static str> {
        OPERATIONS.into_iter().find(|operation| match self.roots.get(operation) {
            Some(root) => root == type_name,
            None => !self.is_explicit && *operation == type_name,
        })
    }

    /// Each root field once, in the order in which they were added. Introspection, federation and
    /// the placeholder `_` or `_empty` of a type that only waits for extensions are no ways in.
    pub(crate) fn root_fields(&self) -> Vec<RootField> {
        let mut seen = BTreeSet::new();
        let roots = self.fields.iter().filter_map(|field| {
            let Field { type_name, name, file, line, deprecated } = field;
            let operation = self.operation_of(type_name)?;
            let is_own = !name.starts_with("__")
                && !matches!(name.as_str(), "_" | "_empty" | "_dummy")
                && !FEDERATION_FIELDS.contains(&name.as_str());
            (is_own && seen.insert((operation, name))).then(|| RootField {
                operation,
                type_name: type_name.clone(),
                name: name.clone(),
                file: file.clone(),
                line: *line,
                deprecated: *deprecated,
            })
        });
        roots.collect()
    }
}

/// The identifier of a name, which is empty where a broken text has none.
fn text_of(name: &cst::Name) -> String {
    name.ident_token().map(|token| token.text().to_owned()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(texts: &[&str]) -> Vec<String> {
        let mut schema = Schema::default();
        for text in texts {
            schema.add("schema.graphqls", 1, text).unwrap();
        }
        let roots = schema.root_fields().into_iter();
        roots.map(|field| format!("{}:{}", field.address().path(), field.line)).collect()
    }

    #[test]
    fn root_types_may_be_renamed_and_extended_in_any_order() {
        let texts = [
            "extend type Reads {\n\"the shelf\"\nbooks(first: Int = 5): [Book!]! }",
            "schema { query: Reads } type Reads { _empty: ID book: Book } type Book { title: ID }",
            "type Mutation { isNoRoot: ID }",
            "extend schema { subscription: Feeds } type Feeds { added: Book }",
        ];
        assert_eq!(fields(&texts), ["Query.books:3", "Query.book:1", "Subscription.added:1"]);
    }

    #[test]
    fn empty_types_empty_files_and_operations_add_nothing() {
        let texts = ["type Query {\n}", "", "# later", "query Books { books { title } }"];
        assert_eq!(fields(&texts), [""; 0]);
        let texts = ["type Mutation {}\nextend type Mutation { add: ID }"];
        assert_eq!(fields(&texts), ["Mutation.add:2"]);
    }

    #[test]
    fn an_introspection_result_gives_its_root_fields() {
        let result = r#"{"data": {"__schema": {"queryType": {"name": "Root"}, "mutationType": null,
            "types": [{"name": "Root", "fields": [{"name": "book"}, {"name": "_service"}]},
                      {"name": "Mutation", "fields": [{"name": "no"}]}, {"name": "ID", "fields": null}]}}}"#;
        assert_eq!(fields(&[result]), ["Query.book:2"]);
    }

    #[test]
    fn a_broken_text_gives_its_line() {
        let error = |text: &str| Schema::default().add("app.js", 10, text).unwrap_err().line;
        assert_eq!(error("type Query {\n a: ID\n b ID\n}"), 12);
        assert_eq!(error(&format!("type Query {{ a: {} }}", "[".repeat(100_000))), 10);
    }
}
