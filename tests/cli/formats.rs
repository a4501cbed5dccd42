//! What each format version wrote still opens, whole.

use std::fs;

use serde_json::Value;

use crate::sandbox::{Sandbox, ratio};

fn with_version(version: u32, name: &str) -> Sandbox {
    let sandbox = Sandbox::example();
    sandbox.write(
        name,
        fs::read(format!("{}/testdata/formats/{version}/{name}", env!("CARGO_MANIFEST_DIR")))
            .unwrap(),
    );
    sandbox
}

/// Later versions may add fields, and must keep those that there were.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => {
            old.iter().all(|(key, old)| holds(&new[key], old))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_saved_scan_and_coverage_lose_nothing() {
    for (version, name) in [1, 2]
        .into_iter()
        .flat_map(|version| ["inventory.json", "coverage.json"].map(|name| (version, name)))
    {
        let sandbox = with_version(version, name);
        let saved = serde_json::from_str(&sandbox.read(name)).unwrap();
        assert!(holds(&sandbox.json(&format!("render {name}")), &saved), "{name}");
    }
}

#[test]
fn every_config_key_is_known() {
    let sandbox = with_version(1, "spancov.toml");
    sandbox.write("none.json", r#"{"schema": 1, "endpoints": []}"#);
    assert_eq!(sandbox.json("render none.json")["endpoints"], serde_json::json!([]));
}

#[test]
fn every_span_of_a_recording_is_read() {
    let sandbox = with_version(1, "recording.jsonl");
    let coverage =
        sandbox.write("spancov.toml", "").json("report --source services --traces recording.jsonl");
    assert_eq!(
        coverage["spans"]["read"],
        sandbox.read("recording.jsonl").matches("\"spanId\"").count()
    );
}

#[test]
fn kinds_that_a_base_of_version_1_could_not_see_are_no_drop() {
    let sandbox = Sandbox::example();
    sandbox.run("report -o base.json");
    sandbox.edit("base.json", |text| text.replacen("\"schema\": 2", "\"schema\": 1", 1));
    sandbox.write("listener.txt", "loans KAFKA loans.due").write("route.txt", "loans GET /due");
    let gate = |more: &str| {
        sandbox
            .run(&format!("report --inventory {more} --base base.json --no-drop --no-new-gaps"))
            .status
    };
    assert_eq!((gate("listener.txt"), gate("route.txt")), (0, 1));

    sandbox.run("report --inventory listener.txt -o new.json");
    let diff = sandbox.json("diff base.json new.json");
    assert_eq!((ratio(&diff["old"]), ratio(&diff["new"])), ("4/6".into(), "4/6".into()));
    assert_eq!(diff["notices"][0]["code"], "not-compared");
    // A base of today's version could see the listener, so there it is a new gap.
    sandbox.run("report -o base.json");
    assert_eq!(gate("listener.txt"), 1);
}
