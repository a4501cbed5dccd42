//! The root fields of schemas that Strawberry and Graphene build from classes.

use std::collections::BTreeMap;

use model::{Address, Slug};

use super::library::{LibraryCall, last_name};
use crate::{
    code::{Code, Site},
    eval::{Arguments, Value},
    models::Reader,
};

const OPERATIONS: [(&str, &str); 3] =
    [("query", "Query"), ("mutation", "Mutation"), ("subscription", "Subscription")];

/// A field of a root type.
struct RootField {
    /// The name that the code chose in place of the attribute's.
    explicit_name: Option<String>,
    resolver: Value,
    site: Site,
}

pub(super) fn call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    let is_made = reader.symbol(call.callee)?.arguments.is_some();
    if !matches!(call.name(), "Schema" | "build_schema") || is_made {
        return None;
    }
    let keeps_names = keeps_names(reader, call.arguments);
    for (position, (parameter, operation)) in OPERATIONS.into_iter().enumerate() {
        let root = reader.force(&call.argument(position, parameter));
        let mut fields = BTreeMap::new();
        let mut is_whole = true;
        for class in root_classes(reader, &root) {
            is_whole &= add_fields(reader, &class, &mut fields).is_some();
        }
        for (attribute, RootField { explicit_name, resolver, site }) in fields {
            let name = explicit_name
                .unwrap_or_else(|| if keeps_names { attribute } else { camel_case(&attribute) });
            reader.declare(Address::graphql(operation, &name), &resolver, site);
        }
        if !is_whole {
            let reason = format!(
                "some fields of {operation} are made at run time; give the schema to --inventory"
            );
            let item = reader.item(call.site, Slug::UnreadGraphql, reason);
            reader.host.inventory.unresolved.push(item);
        }
    }
    Some(Value::Unknown)
}

/// Whether the schema turns off the change of names to camel case.
fn keeps_names(reader: &mut Reader<'_>, arguments: &Arguments) -> bool {
    let config = arguments.named("config").cloned();
    let flag =
        config.and_then(|config| reader.option_of(&Arguments::of([config]), "auto_camel_case"));
    flag.as_ref()
        .or(arguments.named("auto_camelcase"))
        .is_some_and(|flag| reader.force(flag) == Value::Bool(false))
}

/// The classes whose fields a root type has, base classes first.
fn root_classes(reader: &mut Reader<'_>, root: &Value) -> Vec<Value> {
    let parts = match reader.symbol(root).cloned() {
        Some(merged) if last_name(&merged.name) == "merge_types" => {
            let types = merged.arguments.and_then(|given| given.get(1, "types").cloned());
            reader.flatten(&types.unwrap_or_default())
        }
        Some(_) => vec![Value::Unknown],
        None if *root == Value::Null => Vec::new(),
        None => vec![root.clone()],
    };
    let mut classes: Vec<_> = parts.iter().flat_map(|part| reader.ancestors(part)).collect();
    classes.retain(|class| !matches!(class, Value::Library(_)));
    classes.reverse();
    classes
}

/// Adds the fields in a class's own body, by their attributes, unless it is no known class.
fn add_fields(
    reader: &mut Reader<'_>,
    class: &Value,
    fields: &mut BTreeMap<String, RootField>,
) -> Option<()> {
    let (code, file) = reader.class(class).map(|class| (class.code, class.file))?;
    let site = Site { file, line: code.line };
    for field in code.fields.iter().filter(|field| !field.name.starts_with('_')) {
        let value = reader.find_member(class, &field.name).unwrap_or_default();
        let made = reader
            .symbol(&value)
            .and_then(|symbol| Some((symbol.arguments.clone()?, symbol.site?)));
        let is_annotated =
            field.declared.as_ref().is_some_and(|declared| declared.simple_name() != "Private");
        let is_call = matches!(field.value, Some(Code::Call(_)));
        if is_annotated || is_call || made.is_some() {
            let (options, site) = made.unwrap_or((Arguments::default(), site));
            let resolver = options
                .named("resolver")
                .cloned()
                .or_else(|| reader.find_member(class, &format!("resolve_{}", field.name)));
            let explicit_name = options.named("name").and_then(|name| reader.known_text(name));
            let resolver = resolver.or(options.positional.first().cloned()).unwrap_or_default();
            fields.insert(field.name.clone(), RootField { explicit_name, resolver, site });
        }
    }
    for (resolver, method) in reader.methods(class).into_iter().zip(&code.methods) {
        let mut decorators = reader.decorators(&resolver).into_iter();
        let is_field = |name: &str| {
            name.ends_with("field")
                || name.ends_with("mutation")
                || matches!(name, "subscription" | "connection")
        };
        if let Some(applied) = decorators.find(|applied| is_field(&applied.name)) {
            let explicit_name =
                applied.arguments.named("name").and_then(|name| reader.known_text(name));
            fields.insert(
                method.name.clone(),
                RootField { explicit_name, resolver, site: applied.site },
            );
        }
    }
    Some(())
}

fn camel_case(attribute: &str) -> String {
    let mut words = attribute.split('_');
    let mut name = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        name.extend(letters.next().unwrap_or('_').to_uppercase());
        name += &letters.as_str().to_lowercase();
    }
    name
}
