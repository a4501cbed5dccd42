//! Holds the JSON Schemas in `docs/schemas` equal to the types. `UPDATE_EXPECT=1 cargo test` writes them.

use expect_test::expect_file;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::json;

fn check<T: JsonSchema>(name: &str, settings: SchemaSettings) {
    let schema = settings.into_generator().into_root_schema_for::<T>();
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    expect_file![format!("{}/docs/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"))]
        .assert_eq(&text);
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
    check::<model::Inventory>("inventory", SchemaSettings::draft07());
    check::<model::Coverage>("coverage", SchemaSettings::draft07());
    check::<crate::config::Config>(
        "config",
        SchemaSettings::draft07().with_transform(RecursiveTransform(loosen)),
    );
}
