//! GraphQL root fields. The schema gives them, and the code says which service serves that schema
//! and which function resolves each field. Where the framework makes the schema from the code, or
//! the schema is out of sight, the resolvers give the fields.

mod resolvers;
mod wiring;

use std::collections::BTreeSet;

use model::{Address, Kind, Slug, Warning};

use self::resolvers::{Framework, Resolver};
use super::{resources, service::Service};
use crate::{
    contracts::{
        graphql::{self, RootField, Schema},
        protobuf::folded,
    },
    jvm::{
        build::read_text,
        index::{Index, TypeId},
        syntax::{Code, TypeKind},
    },
};

/// The classes that show that their application serves GraphQL.
pub(super) fn classes(index: &Index<'_>) -> Vec<TypeId> {
    let types = index.types_mentioning(&[&resolvers::WORDS[..], &wiring::WORDS].concat());
    let has_sign = |id: &TypeId| resolvers::has_sign(index, *id);
    let mut classes: BTreeSet<_> =
        types.iter().copied().filter(has_sign).flat_map(|id| index.subtypes(id)).collect();
    classes.retain(|id| {
        index.get(*id).kind == TypeKind::Class || resolvers::is_repository(index, *id)
    });
    classes.extend(types.into_iter().filter(|id| wiring::is_in(index, *id)));
    classes.into_iter().collect()
}

pub(super) fn read(service: &mut Service<'_>, classes: &[TypeId]) {
    let index = service.index;
    let resolvers = classes
        .iter()
        .flat_map(|id| resolvers::of(index, *id).into_iter().chain(wiring::of(index, *id)));
    let resolvers: Vec<_> = resolvers.collect();
    let is_code_first = !resolvers.is_empty()
        && resolvers.iter().all(|resolver| resolver.framework == Framework::CodeFirst);
    let schema = if is_code_first || classes.is_empty() {
        Schema::default()
    } else {
        schema(service, classes, &resolvers)
    };
    let fields = schema.root_fields();

    let mut resolved = BTreeSet::new();
    // The files with a resolver that may be a root field's, and whose field is unknown.
    let mut unclear = BTreeSet::new();
    for resolver in &resolvers {
        let location = service.location(resolver.place);
        let Some(parent) = &resolver.parent else {
            unclear.insert(resolver.place.file);
            continue;
        };
        let operation = graphql::OPERATIONS
            .into_iter()
            .find(|own| own == parent)
            .or_else(|| schema.operation_of(parent));
        let Some(operation) = operation else { continue };
        let address = match (field_of(&fields, operation, resolver), resolver.framework) {
            (Some(field), _) => field.address(),
            (None, Framework::Spring) if !fields.is_empty() => {
                service.notice(Warning::new(
                    Slug::NotInSchema,
                    format!("{}:{}: the schema has no field {operation}.{}, so its resolver is left out", location.0, location.1, resolver.field),
                    "if the field is in a part of the schema that was not scanned, give that part with --inventory",
                ));
                continue;
            }
            (None, Framework::Spring | Framework::CodeFirst | Framework::Wired)
                if resolver.is_exact =>
            {
                Address::graphql(operation, &resolver.field)
            }
            (None, _) => {
                unclear.insert(resolver.place.file);
                continue;
            }
        };
        resolved.insert(address.clone());
        service.add(address, location, Some(resolver.code), |_| {});
    }
    // A field that has no resolver of its own may be served by a repository or a root object.
    for field in fields.iter().filter(|field| !resolved.contains(&field.address())) {
        service.add(field.address(), (field.file.clone(), field.line), None, |handler| {
            handler.method.clone_from(&field.name);
        });
    }
    for id in classes.iter().flat_map(|class| index.lineage(*class)) {
        let has_resolvers = || resolvers.iter().any(|resolver| resolver.place.file == id.file);
        if !fields.is_empty() || (has_resolvers() && !unclear.contains(&id.file)) {
            service.explain_file(Kind::GraphQl, id.file);
        }
    }
}

fn field_of<'f>(
    fields: &'f [RootField],
    operation: &str,
    resolver: &Resolver<'_>,
) -> Option<&'f RootField> {
    let own = || fields.iter().filter(|field| field.operation == operation);
    let name = folded(&resolver.field);
    let is_alike = |field: &&RootField| {
        ["", "get", "is"]
            .iter()
            .any(|prefix| name.strip_prefix(prefix) == Some(&folded(&field.name)))
    };
    own()
        .find(|field| field.name == resolver.field)
        .or_else(|| own().find(is_alike).filter(|_| !resolver.is_exact))
}

/// The schema files among the resources, and the definitions that the classes hold in strings.
fn schema(service: &mut Service<'_>, classes: &[TypeId], resolvers: &[Resolver<'_>]) -> Schema {
    let index = service.index;
    let modules = service.classpath().iter().map(|module| &index.project.modules[*module]);
    let mut files: Vec<_> =
        modules.flat_map(|module| resources::of(module, graphql::is_schema_file)).collect();
    // The schemas of the services that it calls lie outside the folders that its framework searches.
    let folders = searched_folders(service, resolvers);
    let is_searched = |name: &str| folders.iter().any(|folder| name.contains(folder.as_str()));
    if files.iter().any(|(name, _)| is_searched(name)) {
        files.retain(|(name, _)| is_searched(name));
    }
    let mut schema = Schema::default();
    for (name, path) in files {
        let added = read_text(&path).map_err(|error| (1, error.to_string())).and_then(|text| {
            schema.add(&name, 1, &text).map_err(|error| (error.line, error.to_string()))
        });
        if let Err((line, cause)) = added {
            let reason =
                format!("this schema cannot be read in full, so fields may be missing: {cause}");
            service.report(Kind::GraphQl, (name, line), None, reason);
        }
    }
    for &id in classes.iter().filter(|id| index.source(id.file).text.contains("type ")) {
        let bodies = index
            .get(id)
            .functions
            .iter()
            .filter_map(|function| Some((function.line, function.code()?)));
        let values = index
            .members(id)
            .fields
            .iter()
            .filter_map(|field| Some((index.get(id).line, field.value.as_ref()?)));
        for (line, code) in bodies.chain(values) {
            for text in code
                .walk()
                .filter_map(joined_text)
                .filter(|text| text.contains("type ") && text.contains('{'))
            {
                // Any string may hold these words, so one that does not parse is no finding.
                let mut part = Schema::default();
                if part.add(&index.source(id.file).name, line, &text).is_ok() {
                    schema.merge(part);
                }
            }
        }
    }
    schema
}

fn searched_folders(service: &Service<'_>, resolvers: &[Resolver<'_>]) -> Vec<String> {
    let keys = [
        "spring.graphql.schema.locations",
        "spring.graphql.schema.locations[0]",
        "spring.graphql.schema.locations[1]",
        "dgs.graphql.schema-locations",
    ];
    let configured: Vec<_> = keys.iter().filter_map(|key| service.setting(key)?.ok()).collect();
    let mut folders: Vec<_> = (configured.iter().flat_map(|list| list.split(',')))
        .filter_map(|location| location.rsplit(':').next()?.split('*').next())
        .map(|folder| folder.trim().trim_start_matches('/'))
        .collect();
    if folders.is_empty()
        && resolvers.iter().any(|resolver| resolver.framework != Framework::Kickstart)
    {
        folders = vec!["graphql/", "schema/"];
    }
    folders.into_iter().map(|folder| format!("resources/{folder}")).collect()
}

/// A literal, or a sum of literals.
fn joined_text(code: &Code) -> Option<String> {
    match code {
        Code::Text(text) => Some(text.clone()),
        Code::Sum(terms) => terms.iter().map(joined_text).collect(),
        _ => None,
    }
}
