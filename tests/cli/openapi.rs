//! OpenAPI as an inventory, and as an output.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn signatures(inventory: &Value) -> Vec<String> {
    let endpoints = inventory["endpoints"].as_array().unwrap().iter();
    endpoints
        .map(|endpoint| {
            format!("{} {} {}", endpoint["service"], endpoint["method"], endpoint["path"])
        })
        .collect()
}

#[test]
fn written_documents_read_back_as_the_same_endpoints() {
    let sandbox = Sandbox::example();
    let scanned = signatures(&sandbox.json("scan"));
    assert_eq!(sandbox.run("scan -o openapi=api").status, 0);
    let beside_sources = sandbox.json("scan --inventory api/*.json");
    assert_eq!(signatures(&beside_sources), scanned);
    sandbox.write("spancov.toml", "");
    assert_eq!(signatures(&sandbox.json("scan --inventory api/*.json")), scanned);
    let renamed = sandbox.json("scan --inventory books=api/catalog.json");
    assert_eq!(renamed["services"][0]["name"], "books");
}

#[test]
fn what_openapi_cannot_say_is_merged_and_kept() {
    let endpoint = |method, path| json!({"service": "../a", "method": method, "path": path});
    let endpoints =
        [endpoint("GET", r"/x/{id:\d+}"), endpoint("GET", "/x/{name}"), endpoint("ANY", "/y/**")];
    let sandbox = Sandbox::example();
    sandbox.write("spancov.toml", "");
    sandbox.write("in.json", json!({"schema": 1, "endpoints": endpoints}).to_string());
    assert_eq!(sandbox.run("scan --inventory in.json -o openapi=api").status, 0);
    let document: Value = serde_json::from_str(&sandbox.read("api/___a.json")).unwrap();
    assert_eq!(
        document["paths"]["/x/{id}"]["get"]["parameters"][0]["schema"],
        json!({"anyOf": [{"type": "string", "pattern": r"^(?:\d+)$"}, {"type": "string"}]})
    );
    assert_eq!(document["paths"]["/y/{rest}"].as_object().unwrap().len(), 5);
    assert_eq!(
        signatures(&sandbox.json("scan --inventory ../a=api/___a.json")),
        signatures(&sandbox.json("scan --inventory in.json"))
    );
}

#[test]
fn standard_output_takes_one_service() {
    let ran = Sandbox::example().run("scan -o openapi");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    assert!(ran.stderr.contains("-o openapi=DIR"), "{}", ran.stderr);
}
