//! Holds the generated parts of the manual equal to the code: the JSON Schemas and the references of
//! commands and of messages. `UPDATE_EXPECT=1 cargo test --bin spancov` writes them.

use std::{fmt::Write, fs};

use clap::{Command, CommandFactory};
use expect_test::expect_file;
use model::{Reason, Slug};
use schemars::{
    JsonSchema, Schema,
    generate::SchemaSettings,
    transform::{RecursiveTransform, RemoveRefSiblings, Transform},
};
use serde_json::{Value, json};

fn check_page(name: &str, text: &str) {
    expect_file![format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"))].assert_eq(text);
}

fn check_schema(name: &str, schema: &Schema) {
    let text = serde_json::to_string_pretty(schema).unwrap() + "\n";
    check_page(&format!("schemas/{name}.schema.json"), &text);
}

/// A stored type's fields come from the code, and their descriptions from the published schema,
/// where they are written for users.
fn check_stored<T: JsonSchema>(name: &str) {
    let file = format!("{}/docs/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
    let published = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let mut schema =
        SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value();
    copy_descriptions(&published, &mut schema);
    let mut schema = Schema::try_from(schema).unwrap();
    RemoveRefSiblings::default().transform(&mut schema);
    check_schema(name, &schema);

    let definitions = schema.as_value()["definitions"].as_object().unwrap().values();
    for object in definitions.chain([schema.as_value()]) {
        for (field, schema) in object["properties"].as_object().into_iter().flatten() {
            assert!(schema["description"].is_string(), "describe `{field}` in {file}");
        }
    }
}

fn copy_descriptions(published: &Value, generated: &mut Value) {
    // The variants of an enum are told apart by their word, or by that of their `kind`.
    let word = |variant: &Value| json!([variant["const"], variant["properties"]["kind"]["const"]]);
    match generated {
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(key, field)| copy_descriptions(&published[key], field));
            let own = fields.get("description");
            let is_placeholder = own.is_none() || own == fields.get("const");
            if is_placeholder && published["description"].is_string() {
                fields.insert("description".into(), published["description"].clone());
            }
        }
        Value::Array(variants) => {
            for variant in variants {
                let mut candidates = published.as_array().into_iter().flatten();
                if let Some(twin) = candidates.find(|twin| word(twin) == word(variant)) {
                    copy_descriptions(twin, variant);
                }
            }
        }
        _ => {}
    }
}

/// In the config, a list of one may go without brackets, and a number may stand for its text.
fn loosen(schema: &mut Schema) {
    match schema.get("type") {
        Some(kind)
            if kind == "array"
                && schema.get("items").is_some_and(|items| items["type"] == "string") =>
        {
            schema.insert("type".into(), json!(["array", "string"]));
        }
        Some(kind) if *kind == json!(["string", "null"]) => {
            schema.insert("type".into(), json!(["string", "number"]));
        }
        _ => {}
    }
    // TOML has no null.
    if schema.get("default").is_some_and(serde_json::Value::is_null) {
        schema.remove("default");
    }
}

#[test]
fn the_published_schemas_are_current() {
    check_stored::<model::Inventory>("inventory");
    check_stored::<model::Coverage>("coverage");
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(loosen));
    check_schema(
        "config",
        &settings.into_generator().into_root_schema_for::<crate::config::Config>(),
    );
}

#[test]
fn the_reference_of_messages_is_current() {
    let mut page = String::from(
        "# Messages

Every message starts with a slug, as in `warning[base-path]`. `spancov explain SLUG` prints its entry from this page,
which is generated from the program's catalogue.

An **error** stops the command with exit status 2. A **warning** says that the figure may be wrong, and in which
direction; no [gate](gates.md) passes while it may be too high. An **unresolved item** is a way into a service that
could not be read, and is missing from the total. A **notice** says what was assumed, and leaves the figure in no doubt.
",
    );
    for topic in Slug::ALL.chunk_by(|a, b| a.entry().topic == b.entry().topic) {
        let heading = topic[0].entry().topic;
        writeln!(page, "\n## {heading}\n\n| Slug | Level | Meaning |\n| --- | --- | --- |")
            .unwrap();
        let mut entries: Vec<_> = topic.iter().map(|slug| slug.entry()).collect();
        entries.sort_by_key(|entry| entry.slug);
        for entry in entries {
            writeln!(page, "| `{}` | {} | {} |", entry.slug, entry.severity, entry.explanation)
                .unwrap();
        }
    }
    page.push_str("\n## Why a span is not counted\n\n");
    page.push_str(
        "Every span that is read either gives a hit or is set aside for one of these reasons.\n\n",
    );
    page.push_str("| Reason | The span |\n| --- | --- |\n");
    for (_, slug, meaning) in Reason::TABLE {
        writeln!(page, "| `{slug}` | {meaning} |").unwrap();
    }
    check_page("messages.md", &page);
}

#[test]
fn the_reference_of_commands_is_current() {
    let mut page = String::from(
        "# Commands

This page is generated from the program's own help. `spancov COMMAND --help` says more about each option, and nearly
every option can also be set in [`spancov.toml`](config.md). Groups of options that several commands share are listed
under the first command that has them.
",
    );
    let mut top = crate::cli::Cli::command().disable_help_subcommand(true);
    top.build();
    let mut listed = Vec::new();
    for command in top.get_subcommands() {
        describe(command, &mut listed, &mut page);
    }
    check_page("commands.md", &page);
}

/// Adds a command and its subcommands to the page. `listed` holds the rows that are there already.
fn describe(command: &Command, listed: &mut Vec<String>, page: &mut String) {
    let usage = command.clone().render_usage().to_string();
    let usage = usage.trim_start_matches("Usage: ").replace("\n       ", "\n");
    let (name, about) = (command.get_bin_name().unwrap(), command.get_about().unwrap());
    writeln!(page, "\n## {name}\n\n{about}.\n\n```text\n{usage}\n```").unwrap();
    let (mut rows, mut shared) = (String::new(), Vec::new());
    for option in command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help")
    {
        let help = option.get_help().map(ToString::to_string).unwrap_or_default();
        let [spelling, help] = [option.to_string(), help].map(|cell| cell.replace('|', "\\|"));
        let row = format!("| `{spelling}` | {help} |\n");
        if option.get_help_heading().is_some() && listed.contains(&row) {
            shared.extend(option.get_long().map(|long| format!("`--{long}`")));
        } else {
            rows.push_str(&row);
            listed.push(row);
        }
    }
    if !rows.is_empty() {
        write!(page, "\n| Option | Meaning |\n| --- | --- |\n{rows}").unwrap();
    }
    if !shared.is_empty() {
        writeln!(page, "\nOptions described above: {}.", shared.join(", ")).unwrap();
    }
    for subcommand in command.get_subcommands() {
        describe(subcommand, listed, page);
    }
}
