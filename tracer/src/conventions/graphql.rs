//! GraphQL's operations and root fields.
//!
//! No standard attribute names a root field. A resolver's span does so exactly, in each tracer's own
//! words. Without those, the operation's document shows the fields that were certain to run. A
//! document can hold secrets, so only the names of those fields leave this file.

use std::collections::{BTreeMap, BTreeSet};

use apollo_parser::{Parser, cst};
use model::{GraphQlStep, Span, SpanKind};

use super::{attributes::Attributes, keys::Field};

const ROOTS: [&str; 3] = ["Query", "Mutation", "Subscription"];

/// Stands among the root fields for those that may have run and cannot be named.
const UNKNOWN_FIELDS: &str = "...";

/// A document past one of these limits is not read, and its fields are unknown.
const LONGEST_DOCUMENT: usize = 256 * 1024;
const DEEPEST_NESTING: usize = 64;

/// The number of SkyWalking's plugin for GraphQL, which makes a span for each root field.
const SKYWALKING_PLUGIN: &str = "92";

impl Attributes<'_> {
    pub(super) fn graphql_step<'s>(&'s self, span: &Span<'s>) -> Option<GraphQlStep<'s>> {
        if let Some(name) = self.resolved_root_field(span) {
            return Some(GraphQlStep::Field {
                root: self.get(Field::ParentType).and_then(root),
                name,
            });
        }
        // A client's span has the same attributes, and some tracers put them on the HTTP span.
        let root = self.get(Field::OperationType).and_then(root)?;
        if span.kind == SpanKind::Client || self.get(Field::Method).is_some() {
            return None;
        }
        let fields = self.root_fields().unwrap_or(UNKNOWN_FIELDS);
        let certain = fields.strip_suffix(UNKNOWN_FIELDS);
        let fields = certain.unwrap_or(fields).trim_end();
        Some(GraphQlStep::Operation { root, fields, is_complete: certain.is_none() })
    }

    /// The field that the span resolved, if that is a root field.
    fn resolved_root_field<'s>(&'s self, span: &Span<'s>) -> Option<&'s str> {
        let Some(path) = self.get(Field::ResolvedPath) else {
            let is_skywalking = self.get(Field::SkyWalkingComponent) == Some(SKYWALKING_PLUGIN);
            let is_root = || self.get(Field::ParentType).and_then(root).is_some();
            return is_skywalking
                .then_some(span.name)
                .or(self.get(Field::ResolvedName).filter(|_| is_root()));
        };
        // Strawberry and Ariadne have the field's name only in the span's.
        let in_name =
            || span.name.rsplit(' ').next().filter(|_| self.get(Field::ParentType).is_some());
        let is_root = !path.trim_start_matches('/').contains(['/', '.', '[']);
        self.get(Field::ResolvedName).or_else(in_name).filter(|_| is_root)
    }

    /// The root fields of the operation that the span ran, with a space between each two, and then
    /// `...` if there may be others. A recording holds this in place of the document.
    pub(super) fn root_fields(&self) -> Option<&str> {
        // Tracers set the type only once an operation has passed validation.
        self.get(Field::OperationType)?;
        let read = || read_document(self.get(Field::Document)?, self.get(Field::OperationName));
        self.get(Field::RootFields).or_else(|| self.root_fields.get_or_init(read).as_deref())
    }
}

fn root(name: &str) -> Option<&'static str> {
    ROOTS.into_iter().find(|root| root.eq_ignore_ascii_case(name))
}

fn read_document(document: &str, operation_name: Option<&str>) -> Option<String> {
    if document.len() > LONGEST_DOCUMENT {
        return None;
    }
    // Tracers hide a value as `?` or `*`, which is no GraphQL.
    let tree =
        Parser::new(&document.replace(['?', '*'], "0")).recursion_limit(DEEPEST_NESTING).parse();
    if tree.errors().next().is_some() {
        return None;
    }
    let (mut operations, mut fragments) = (Vec::new(), BTreeMap::new());
    for definition in tree.document().definitions() {
        match definition {
            cst::Definition::OperationDefinition(operation) => operations.push(operation),
            cst::Definition::FragmentDefinition(fragment) => {
                fragments.insert(text(fragment.fragment_name()?.name())?, fragment.selection_set());
            }
            _ => {}
        }
    }
    if operations.len() > 1 {
        operations.retain(|operation| text(operation.name()).as_deref() == operation_name);
    }
    let (mut fields, is_complete) = select(&operations.first()?.selection_set()?, fragments)?;
    fields.extend((!is_complete).then(|| UNKNOWN_FIELDS.to_owned()));
    Some(fields.join(" "))
}

/// The fields that a selection set certainly selects, in their order, and whether those are all.
/// The Java agent records an operation without its fragments, and no tracer records the variables
/// on which `@skip` and `@include` depend.
fn select(
    operation: &cst::SelectionSet,
    mut fragments: BTreeMap<String, Option<cst::SelectionSet>>,
) -> Option<(Vec<String>, bool)> {
    let (mut fields, mut is_complete) = (Vec::new(), true);
    let mut response_keys = BTreeSet::new();
    let mut open = vec![operation.selections()];
    while let Some(selections) = open.last_mut() {
        let Some(selection) = selections.next() else {
            open.pop();
            continue;
        };
        let directives = match &selection {
            cst::Selection::Field(field) => field.directives(),
            cst::Selection::FragmentSpread(spread) => spread.directives(),
            cst::Selection::InlineFragment(fragment) => fragment.directives(),
        };
        match (is_included(directives.as_ref()), selection) {
            (None, _) => is_complete = false,
            (Some(false), _) => {}
            (_, cst::Selection::Field(field)) => {
                // A field that is selected twice runs once, unless it has two aliases.
                let name = text(field.name())?;
                let alias = field.alias().and_then(|alias| text(alias.name()));
                if response_keys.insert(alias.unwrap_or_else(|| name.clone())) {
                    fields.push(name);
                }
            }
            (_, cst::Selection::InlineFragment(fragment)) => {
                open.push(fragment.selection_set()?.selections());
            }
            // Taking a fragment out when it is first spread ends a cycle of them.
            (_, cst::Selection::FragmentSpread(spread)) => {
                match fragments.get_mut(&text(spread.fragment_name()?.name())?) {
                    Some(fragment) => open.extend(fragment.take().map(|set| set.selections())),
                    None => is_complete = false,
                }
            }
        }
    }
    Some((fields, is_complete))
}

/// Whether `@skip` and `@include` let a selection run, unless that depends on a variable.
fn is_included(directives: Option<&cst::Directives>) -> Option<bool> {
    let mut is_included = true;
    for directive in directives.into_iter().flat_map(cst::Directives::directives) {
        let includes_if = match text(directive.name())?.as_str() {
            "include" => true,
            "skip" => false,
            _ => continue,
        };
        let cst::Value::BooleanValue(value) = directive.arguments()?.arguments().next()?.value()?
        else {
            return None;
        };
        is_included &= value.true_token().is_some() == includes_if;
    }
    Some(is_included)
}

fn text(name: Option<cst::Name>) -> Option<String> {
    Some(name?.ident_token()?.text().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_gives_the_fields_that_were_certain_to_run() {
        for (document, operation, expected) in [
            ("query One{book(id:?){id title}}", None, Some("book")),
            (r#"{ books(first: *) { id } book(id: "*") { id } }"#, None, Some("books book")),
            ("{unused:books{id} books{id} books{title}}", None, Some("books books")),
            ("query Spread{...F}", None, Some("...")),
            (
                "{...F ...{c}} fragment F on Query {a ...G} fragment G on Query {b ...F}",
                None,
                Some("a b c"),
            ),
            ("query($s:Boolean!){a b @skip(if:$s)}", None, Some("a ...")),
            (
                "{a @skip(if:true) b @include(if:true) c @include(if:false) d @live}",
                None,
                Some("b d"),
            ),
            ("query A {a} query B {b}", Some("B"), Some("b")),
            ("query A {a} query B {b}", None, None),
            ("{a(text: \"cut off", None, None),
        ] {
            assert_eq!(read_document(document, operation).as_deref(), expected, "{document}");
        }
    }

    #[test]
    fn a_document_past_the_limits_is_not_read() {
        for (open, close) in [("{a", "}"), ("{a(b:[", "])}"), ("{a(b:{c:", "})}")] {
            assert_eq!(read_document(&(open.repeat(20_000) + &close.repeat(20_000)), None), None);
        }
        assert_eq!(read_document(&format!("{{a(b:{}", "[".repeat(100_000)), None), None);
        assert_eq!(read_document(&format!("{{{}}}", "a ".repeat(LONGEST_DOCUMENT)), None), None);
    }
}
