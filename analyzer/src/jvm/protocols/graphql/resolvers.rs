//! The functions that resolve GraphQL fields, as each framework marks them.

use crate::{
    contracts::graphql::OPERATIONS,
    jvm::{
        Place,
        index::{Declaration, Hierarchy, Index, TypeId},
        protocols::{instances, service::Implementation},
        syntax::{Annotation, Expression, decapitalised, simple_name},
    },
};

/// A file with a resolver, or with a supertype of its class, holds one of these.
pub(super) const WORDS: [&str; 16] = [
    "QueryMapping",
    "MutationMapping",
    "SubscriptionMapping",
    "SchemaMapping",
    "GraphQlRepository",
    "DgsQuery",
    "DgsMutation",
    "DgsSubscription",
    "DgsData",
    "GraphQLApi",
    "GraphQLQuery",
    "GraphQLMutation",
    "GraphQLQueryResolver",
    "GraphQLMutationResolver",
    "GraphQLSubscriptionResolver",
    "expediagroup.graphql",
];

pub(super) struct Resolver<'i> {
    pub(super) framework: Framework,
    /// The type that has the field, unless it cannot be told.
    pub(super) parent: Option<String>,
    pub(super) field: String,
    /// Whether `field` is the very name. Otherwise it may differ in case, or be that of a getter.
    pub(super) is_exact: bool,
    pub(super) place: Place,
    pub(super) code: Implementation<'i>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framework {
    /// Spring for GraphQL, which ignores a resolver whose field is not in the schema.
    Spring,
    /// DGS and plain graphql-java, which tie each resolver to a field by name.
    Wired,
    /// graphql-java-tools, which looks for a method for each field of the schema.
    Kickstart,
    /// SmallRye, SPQR and graphql-kotlin, which make the schema from the code.
    CodeFirst,
}

pub(super) fn has_sign(index: &Index<'_>, id: TypeId) -> bool {
    is_repository(index, id) || !of(index, id).is_empty() || whole_class(index, id).is_some()
}

/// Whether Spring for GraphQL serves queries from this repository by itself.
pub(super) fn is_repository(index: &Index<'_>, id: TypeId) -> bool {
    named(&index.get(id).annotations, "GraphQlRepository").is_some()
}

pub(super) fn of<'i>(index: &'i Index<'i>, class: TypeId) -> Vec<Resolver<'i>> {
    let hierarchy = Hierarchy::of(index, class);
    let whole = whole_class(index, class);
    let mut resolvers = Vec::new();
    for method in hierarchy.methods() {
        let code = Implementation::of(index, class, &hierarchy.implementation(&method));
        let annotated = method.iter().flat_map(|declaration| {
            let each = declaration.function.annotations.iter().flat_map(|annotation| {
                // `@DgsData.List` holds several.
                let inner = annotation.argument("value").into_iter().flat_map(Expression::items);
                inner.filter_map(Expression::annotation).chain([annotation])
            });
            each.filter_map(move |annotation| {
                annotated(index, class, declaration, annotation, code)
            })
        });
        resolvers.extend(annotated);
        if let (Some((framework, operation)), Some((owner, function))) = (whole, code.function)
            && instances::is_public_method(index, owner, function)
            && named(&function.annotations, "GraphQLIgnore").is_none()
        {
            let renamed = named(&function.annotations, "GraphQLName")
                .and_then(|name| text(index, owner, name, &["value"]));
            resolvers.push(Resolver {
                framework,
                parent: Some(operation.to_owned()),
                field: renamed.map_or_else(|| function.name.clone(), |(name, _)| name),
                is_exact: framework == Framework::CodeFirst,
                place: code.place(index),
                code,
            });
        }
    }
    resolvers
}

/// The framework and the operation of a class whose public methods are all root fields.
fn whole_class(index: &Index<'_>, class: TypeId) -> Option<(Framework, &'static str)> {
    index.lineage(class).into_iter().find_map(|owner| {
        let is_kotlins = index.source(owner.file).text.contains("expediagroup.graphql");
        index.get(owner).supertypes.iter().find_map(|used| {
            OPERATIONS.into_iter().find_map(|operation| match simple_name(&used.name) {
                name if name == format!("GraphQL{operation}Resolver") => {
                    Some((Framework::Kickstart, operation))
                }
                name if name == operation && is_kotlins => Some((Framework::CodeFirst, operation)),
                _ => None,
            })
        })
    })
}

fn annotated<'i>(
    index: &'i Index<'i>,
    class: TypeId,
    declaration: &Declaration<'_>,
    annotation: &Annotation,
    code: Implementation<'i>,
) -> Option<Resolver<'i>> {
    let (owner, function) = (declaration.owner, declaration.function);
    let name = simple_name(&annotation.name);
    let attribute = |keys: &[&str]| text(index, owner, annotation, keys);
    let on_class = |name| named(&index.get(class).annotations, name);
    let operation =
        OPERATIONS.into_iter().find(|operation| name.contains(operation)).map(str::to_owned);
    let (framework, parent, field) = match name {
        "QueryMapping" | "MutationMapping" | "SubscriptionMapping" => {
            (Framework::Spring, operation, attribute(&["name", "value"]))
        }
        "SchemaMapping" => {
            // With no type named, the field is one of the type of the first parameter.
            let parent = attribute(&["typeName"])
                .or_else(|| text(index, class, on_class("SchemaMapping")?, &["typeName"]))?;
            (Framework::Spring, Some(type_name(parent)), attribute(&["field", "value"]))
        }
        "DgsQuery" | "DgsMutation" | "DgsSubscription" => {
            (Framework::Wired, operation, attribute(&["field"]))
        }
        "DgsData" => {
            (Framework::Wired, attribute(&["parentType"]).map(type_name), attribute(&["field"]))
        }
        "GraphQLQuery" | "GraphQLMutation" | "GraphQLSubscription" => {
            let mut parameters = function.parameters.iter().flatten();
            let is_nested = parameters
                .any(|parameter| named(&parameter.annotations, "GraphQLContext").is_some());
            // The same annotation renames the getters of data classes, which are no beans.
            let is_root = ["GraphQLApi", "Service", "Component", "Controller"]
                .into_iter()
                .any(|name| on_class(name).is_some());
            (is_root && !is_nested).then_some(())?;
            (Framework::CodeFirst, operation, attribute(&["name"]))
        }
        "Query" | "Mutation" | "Subscription" if on_class("GraphQLApi").is_some() => {
            let value = |scope, annotation: Option<&Annotation>| {
                text(index, scope, annotation?, &["value"])
            };
            // A name on the class puts all its operations under one root field.
            let field = value(class, on_class("Namespace").or(on_class("Name")))
                .or_else(|| attribute(&["value"]))
                .or_else(|| value(owner, named(&function.annotations, "Name")))
                .unwrap_or_else(|| (property(&function.name, name), true));
            (Framework::CodeFirst, operation, Some(field))
        }
        _ => return None,
    };
    let (field, is_exact) = field.unwrap_or_else(|| (function.name.clone(), true));
    Some(Resolver {
        framework,
        parent,
        field,
        is_exact,
        place: Place { file: owner.file, line: annotation.line },
        code,
    })
}

fn named<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| simple_name(&annotation.name) == name)
}

/// The value of the first of these attributes, and whether it is exact. DGS generates its constants
/// at build time, so their names must stand in for them: `DgsConstants.QUERY.Shows` gives `Shows`.
fn text(
    index: &Index<'_>,
    scope: TypeId,
    annotation: &Annotation,
    keys: &[&str],
) -> Option<(String, bool)> {
    let value = keys.iter().find_map(|key| annotation.argument(key))?.items().first()?;
    match (index.evaluate(scope, value), value) {
        (Ok(text), _) => (!text.is_empty()).then_some((text, true)),
        (Err(_), Expression::Name(name)) => {
            Some((simple_name(name.trim_end_matches(".TYPE_NAME")).to_owned(), false))
        }
        (Err(_), _) => Some((String::new(), false)),
    }
}

/// The name of a type, for which `QUERY` or `QUERY_TYPE` may stand.
fn type_name((written, is_exact): (String, bool)) -> String {
    let stem = written.trim_end_matches("_TYPE");
    let operation =
        OPERATIONS.into_iter().find(|operation| !is_exact && operation.eq_ignore_ascii_case(stem));
    operation.map_or(written, str::to_owned)
}

/// MicroProfile drops `get` and `is` from the name of a query, and `set` from that of a mutation.
fn property(method: &str, operation: &str) -> String {
    let prefixes: &[&str] = if operation == "Mutation" { &["set"] } else { &["get", "is"] };
    let mut rests = prefixes.iter().filter_map(|prefix| method.strip_prefix(prefix));
    rests
        .find(|rest| rest.starts_with(char::is_uppercase))
        .map_or_else(|| method.to_owned(), decapitalised)
}
