//! The root fields that a front end's GraphQL documents ask for.

use apollo_parser::{
    Parser,
    cst::{Definition, Document, Selection},
};
use model::UiRequest;

use super::{
    requests,
    session::{Base, Page, Sent},
};
use crate::eval::{Invocation, Part, Value};

/// How deep a document may nest.
const MAX_DEPTH: usize = 100;

/// Notes the operations in a call of `gql`. The call itself stays a library's. A document that
/// is unknown, or too deep to be read to its end, gives an unknown request.
pub(super) fn note_document(page: &mut Page<'_>, call: &Invocation<'_>) -> Option<Value> {
    let given = page.force(call.arguments.positional.first()?);
    let text = page.text(&given);
    // An interpolated fragment has a name, and a text that grew past the limit has none.
    let is_unknown = matches!(given, Value::Text(_) | Value::Unknown)
        && matches!(text.parts().first(), Some(Part::Unknown(name)) if name.is_empty());
    // What a document interpolates is a fragment's definition.
    let document: String = text
        .parts()
        .iter()
        .map(|part| if let Part::Known(text) = part { text.as_str() } else { " " })
        .collect();
    let tree = Parser::new(&document).recursion_limit(MAX_DEPTH).parse();
    let sent = Sent { base: Base::None, is_link: false, site: call.site };
    for field in root_fields(&tree.document()) {
        let url = format!("{}{field}", UiRequest::GRAPHQL);
        requests::note(page, &url.as_str().into(), &Value::Unknown, &sent);
    }
    if is_unknown || tree.errors().any(apollo_parser::Error::is_limit) {
        page.host.requests.unread.insert(call.site);
    }
    None
}

fn root_fields(document: &Document) -> Vec<String> {
    let mut fields = Vec::new();
    for definition in document.definitions() {
        let Definition::OperationDefinition(operation) = definition else { continue };
        let root = match operation.operation_type() {
            Some(kind) if kind.mutation_token().is_some() => "Mutation",
            Some(kind) if kind.subscription_token().is_some() => "Subscription",
            _ => "Query",
        };
        let selections = operation.selection_set().into_iter().flat_map(|set| set.selections());
        let names = selections.filter_map(|selection| {
            if let Selection::Field(field) = selection { field.name() } else { None }
        });
        fields.extend(
            names
                .map(|name| format!("{root}.{}", name.text()))
                .filter(|field| !field.contains(".__")),
        );
    }
    fields
}
