//! The root fields of a GraphQL server: from its schema's text, from the decorators of Nest and
//! TypeGraphQL, or from the objects of graphql-js and Pothos.

use std::sync::LazyLock;

use model::{Address, Endpoint, Slug, Unresolved};
use regex::Regex;

use super::{
    decorators::{all_methods, classes_where, marks},
    layout,
    values::{argument, field, library_name},
};
use crate::{
    code::Site,
    contracts::graphql::{Schema, is_schema_file},
    eval::{Arguments, Invocation, Value},
    models::Reader,
    pattern::regex,
    workspace::Workspace,
};

/// The texts by which a file shows that it serves a schema. A client holds schemas too.
pub(super) const SERVERS: [&str; 12] = [
    "apollo-server",
    "@apollo/server",
    "@apollo/subgraph",
    "graphql-yoga",
    "express-graphql",
    "graphql-http/lib/use",
    "koa-graphql",
    "mercurius",
    "@nestjs/graphql",
    "type-graphql",
    "@pothos/core",
    "graphql-helix",
];
const OPERATIONS: [&str; 3] = ["Query", "Mutation", "Subscription"];

/// Some fields of an operation's root type, as an object or a function that gives one.
pub(super) struct RootType {
    operation: &'static str,
    fields: Value,
    site: Site,
}

/// The root types that a call gives to a schema.
pub(super) fn root_types(reader: &mut Reader<'_>, call: &Invocation<'_>) -> Vec<RootType> {
    let name = library_name(reader, &call.callee);
    if name != "graphql.GraphQLSchema" && !name.starts_with("@pothos/core.") {
        return Vec::new();
    }
    let first = argument(reader, &call.arguments, 0);
    let types = OPERATIONS.into_iter().filter_map(|operation| {
        let key = operation.to_ascii_lowercase();
        let fields = match call.name.strip_prefix(&key) {
            Some("Fields") => first.clone(),
            Some("Type") => field(reader, &first, "fields"),
            Some("Field") => {
                let name = reader.known_text(&first)?;
                reader.new_object([(name, Value::Unknown)])
            }
            _ => {
                let root = field(reader, &first, &key);
                let options = reader.symbol(&root)?.arguments.clone()?;
                field(reader, options.positional.first()?, "fields")
            }
        };
        Some(RootType { operation, fields, site: call.site })
    });
    types.collect()
}

/// Runs the files that build a schema in code, so that [`root_types`] sees their calls.
pub(super) fn run_builders(reader: &mut Reader<'_>) {
    static BUILDER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"GraphQLSchema\(|\.(query|mutation|subscription)(Fields?|Type)\("));
    for file in &reader.host.project.files {
        if BUILDER.is_match(reader.sources.text(*file)) {
            reader.run_file(*file);
        }
    }
}

pub(super) fn declare(reader: &mut Reader<'_>, workspace: &Workspace, root_types: Vec<RootType>) {
    let sources = reader.sources;
    let is_server = |file: &&usize| SERVERS.iter().any(|word| sources.text(**file).contains(word));
    let Some(&server) = reader.host.project.files.iter().find(is_server) else { return };
    let mut count = declare_decorated(reader);
    for RootType { operation, mut fields, site } in root_types {
        if reader.function(&fields).is_some() {
            fields = reader.call(&fields, Arguments::partial([]), site);
        }
        for (name, definition) in reader.entries(&fields).unwrap_or_default() {
            let resolver = field(reader, &definition, "resolve");
            reader.declare(Address::graphql(operation, &name), &resolver, site);
            count += 1;
        }
    }
    if count + declare_written(reader, workspace) == 0 {
        let reason =
            "this GraphQL server's schema could not be worked out; give it as an inventory";
        let item = reader.item(Site { file: server, line: 1 }, Slug::UnreadGraphql, reason);
        reader.host.inventory.unresolved.push(item);
    }
}

fn declare_decorated(reader: &mut Reader<'_>) -> usize {
    let mut count = 0;
    for class in classes_where(reader, |text| {
        text.contains("@nestjs/graphql") || text.contains("type-graphql")
    }) {
        for (name, method) in all_methods(reader, &class) {
            for mark in marks(reader, &method) {
                if !mark.package.contains("graphql") || !OPERATIONS.contains(&mark.name.as_str()) {
                    continue;
                }
                // The field's name is the first argument, an option, or else the method's.
                let names =
                    mark.arguments.positional.iter().map(|given| match reader.force(given) {
                        options @ Value::Object(_) => field(reader, &options, "name"),
                        name @ Value::Text(_) => name,
                        _ => Value::Null,
                    });
                let given = { names }.find(|name| *name != Value::Null);
                if let Some(name) =
                    given.map_or(Some(name.clone()), |name| reader.known_text(&name))
                {
                    reader.declare(Address::graphql(&mark.name, &name), &method, mark.site);
                    count += 1;
                } else {
                    let item = reader.item(mark.site, Slug::UnreadGraphql, "this field's name is worked out at run time; give the schema as an inventory");
                    reader.host.inventory.unresolved.push(item);
                }
            }
        }
    }
    count
}

/// Reads the project's schema files, and the template strings in its code that declare a root type.
fn declare_written(reader: &mut Reader<'_>, workspace: &Workspace) -> usize {
    static TEMPLATE: LazyLock<Regex> = LazyLock::new(|| regex(r"`(?:[^`\\]|\\.)*`"));
    static ROOT: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"\btype\s+\w*(Query|Mutation|Subscription)\w*[^{=\n]*\{|\bschema\s*\{")
    });
    static INSERTION: LazyLock<Regex> = LazyLock::new(|| regex(r"\$\{[^}\n]*\}|\\?`"));
    let (project, sources) = (reader.host.project, reader.sources);
    let mut texts = Vec::new();
    for file in workspace.files.iter().filter(|file| is_schema_file(&file.name)) {
        if file
            .path
            .strip_prefix(&project.folder)
            .is_ok_and(|inside| !layout::is_aside(inside) && !layout::is_for_browser(inside))
        {
            texts.push((&file.name, 1, workspace.read(&file.path).unwrap_or_default()));
        }
    }
    for (file, text) in project
        .files
        .iter()
        .map(|file| (sources.file(*file), sources.text(*file)))
        .filter(|(_, text)| ROOT.is_match(text))
    {
        let (mut breaks, mut counted) = (0, 0);
        for template in TEMPLATE.find_iter(text).filter(|template| ROOT.is_match(template.as_str()))
        {
            breaks += text[counted..template.start()].matches('\n').count();
            counted = template.start();
            let line = u32::try_from(breaks + 1).unwrap_or(u32::MAX);
            texts.push((
                &file.name,
                line,
                INSERTION.replace_all(template.as_str(), "").into_owned(),
            ));
        }
    }
    let mut schema = Schema::default();
    for (file, line, text) in texts {
        if let Err(error) = schema.add(file, line, &text) {
            let reason = format!(
                "this schema cannot be read ({error}); fix it, or give the served schema as an inventory"
            );
            reader.host.inventory.unresolved.push(Unresolved::new(
                file,
                line,
                Slug::UnreadGraphql,
                reason,
            ));
        }
    }
    let fields = schema.root_fields();
    // A schema that is written in parts needs a first field to extend, which is never asked for.
    let fields = fields.iter().filter(|field| !field.name.starts_with('_'));
    let endpoints: Vec<_> = fields
        .map(|field| Endpoint {
            file: Some(field.file.clone()),
            line: Some(field.line),
            ..Endpoint::at("", field.address())
        })
        .collect();
    let count = endpoints.len();
    reader.host.inventory.endpoints.extend(endpoints);
    count
}
