//! The root fields of a gqlgen server, from the schema files that its code was generated from.

use std::path::Path;

use model::Slug;

use crate::{
    contracts::graphql::{Schema, is_schema_file},
    eval::{Arguments, Invocation},
    go::packages::{Packages, joined},
    models::Reader,
    nodes::Node,
    workspace::{File, Workspace, name_of},
};

/// Declares the fields for a call of the generated `NewExecutableSchema(Config{Resolvers: …})`.
pub(super) fn declare_fields(
    reader: &mut Reader<'_>,
    workspace: &Workspace,
    packages: &Packages<'_>,
    call: &Invocation<'_>,
) {
    let generated = reader.code_of(&call.callee).map_or(call.site.file, |(_, file)| file);
    let generated = reader.sources.file(generated);
    let files = schema_files(workspace, generated, &packages.containing(generated).module_folder);
    let mut schema = Schema::default();
    for file in files {
        let text = workspace.read(&file.path).unwrap_or_default();
        if let Err(error) = schema.add(&file.name, 1, &text) {
            let reason = format!("the schema {} cannot be parsed, at {error}; fix it", file.name);
            let item = reader.item(call.site, Slug::UnreadGraphql, reason);
            reader.host.inventory.unresolved.push(item);
        }
    }
    let fields = schema.root_fields();
    if fields.is_empty() {
        let reason = "no schema file of this GraphQL server was found; give it with --inventory";
        let item = reader.item(call.site, Slug::UnreadGraphql, reason);
        reader.host.inventory.unresolved.push(item);
    }
    let resolvers = reader.option_of(&call.arguments, "Resolvers").unwrap_or_default();
    for field in fields {
        let resolver =
            reader.call_method(&resolvers, &field.type_name, Arguments::default(), call.site);
        let handler = reader.member(&resolver, &exported(&field.name));
        reader.declare(field.address(), &handler, call.site);
    }
}

/// The files that the nearest `gqlgen.yml` names, or else those in the nearest folder that has any.
fn schema_files<'w>(workspace: &'w Workspace, generated: &File, module: &Path) -> Vec<&'w File> {
    let schemas = || workspace.files.iter().filter(|file| is_schema_file(&file.name));
    let folders = || generated.folder().ancestors().take_while(|folder| folder.starts_with(module));
    let configured = folders().find_map(|folder| {
        let is_config =
            |file: &&File| file.folder() == folder && name_of(&file.path).starts_with("gqlgen.y");
        let config =
            Node::parse(&workspace.read(&workspace.files.iter().find(is_config)?.path)?).ok()?;
        let listed = config.get("schema")?;
        let globs = listed.items().iter().chain([listed]).filter_map(Node::text);
        let escaped = glob::Pattern::escape(&folder.to_string_lossy());
        let globs: Vec<_> = globs
            .filter_map(|glob| {
                glob::Pattern::new(&joined(Path::new(&escaped), glob).to_string_lossy()).ok()
            })
            .collect();
        let options =
            glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        let is_listed =
            |file: &&File| globs.iter().any(|glob| glob.matches_path_with(&file.path, options));
        Some(schemas().filter(is_listed).collect::<Vec<_>>())
    });
    let nearby =
        folders().map(|folder| schemas().filter(|file| file.path.starts_with(folder)).collect());
    configured.into_iter().chain(nearby).find(|files| !files.is_empty()).unwrap_or_default()
}

/// The name of a field's resolver: `userById` and `user_by_id` both give `UserByID`.
fn exported(field: &str) -> String {
    let capitalised = |word: &str| {
        word.split_at_checked(1)
            .map_or_else(String::new, |(first, rest)| first.to_uppercase() + rest)
    };
    let name: String = field.split('_').map(capitalised).collect();
    name.strip_suffix("Id").map_or_else(|| name.clone(), |start| format!("{start}ID"))
}
