//! `spancov scan`, and what it saves.

use expect_test::expect;

use crate::sandbox::{Sandbox, ratio};

#[test]
fn a_saved_scan_gives_the_same_coverage_as_the_sources() {
    let sandbox = Sandbox::example();
    let from_sources = sandbox.json("report");
    assert_eq!(sandbox.run("scan services -o inventory.json").status, 0);
    sandbox.write("spancov.toml", "");
    let saved = "report --inventory inventory.json --traces traces.json --tests tests.csv";
    assert_eq!(sandbox.json(saved), from_sources);
}

#[test]
fn a_bare_inventory_in_utf_16_combines_with_sources() {
    let sandbox = Sandbox::example();
    let bare = r#"{"schema": 1, "later": true, "endpoints": [
        {"service": "news", "method": "get", "path": "today"},
        {"service": "loans", "method": "GET", "path": "/loans/{renamed}"}]}"#;
    let utf_16: Vec<_> =
        format!("\u{feff}{bare}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("bare.json", utf_16);
    assert_eq!(ratio(&sandbox.json("report --inventory bare.json")["suite"]), "4/7");
}

#[test]
fn a_newer_schema_is_refused() {
    Sandbox::example().write("new.json", r#"{"schema": 3}"#).refuses(
        "scan --inventory new.json",
        expect![[r"
            error[newer-schema]: new.json has schema 3, and this spancov reads up to 2
            help: upgrade spancov
        "]],
    );
}

#[test]
fn a_broken_java_file_is_listed_and_fails_only_a_strict_scan() {
    let sandbox = Sandbox::example();
    let broken = "import org.springframework.web.bind.annotation.*;\n@RestController class {{ @GetMapping(\"/x\"";
    sandbox.write("services/loans/src/main/java/library/Broken.java", broken);
    let inventory = sandbox.json("scan");
    assert_eq!(inventory["endpoints"].as_array().unwrap().len(), 6);
    assert_eq!(inventory["unresolved"][0]["file"], "loans/src/main/java/library/Broken.java");
    assert_eq!(sandbox.run("scan --strict").status, 2);
    assert_eq!(sandbox.run("report --strict").status, 2);
}

#[test]
fn labels_are_shown_and_exclusions_can_name_them() {
    let sandbox = Sandbox::example();
    let source = r#"@RestController class Extra {
        @Deprecated @GetMapping("/old") void old() {}
        @Hidden @GetMapping("/internal") void internal() {} }"#;
    sandbox.write("services/loans/src/main/java/library/Extra.java", source);
    let scan = sandbox.run("scan").stdout;
    assert!(scan.lines().any(|row| row.contains("/old") && row.contains("deprecated")), "{scan}");
    assert_eq!(ratio(&sandbox.json("report")["suite"]), "4/8");
    let rules = "[[exclude]]\nlabel = 'deprecated'\n[[exclude]]\nannotation = 'Hidden'\n";
    sandbox.edit("spancov.toml", |config| config + rules);
    assert_eq!(ratio(&sandbox.json("report")["suite"]), "4/6");
}

#[test]
fn kind_and_language_narrow_a_scan_and_a_report() {
    let sandbox = Sandbox::example();
    sandbox.write("more.txt", "loans KAFKA loans.due");
    sandbox.write("services/news/requirements.txt", "flask").write(
        "services/news/app.py",
        "from flask import Flask\napp = Flask(__name__)\n@app.get('/news')\ndef news(): pass\n",
    );
    // The example has six routes in Java, and the listener belongs to a service in Java.
    for (options, total) in
        [("", 8), ("--kind http", 7), ("--language java", 7), ("--kind HTTP --language java", 6)]
    {
        let options = format!("--inventory more.txt {options}");
        let scan = sandbox.json(&format!("scan {options}"));
        assert_eq!(scan["endpoints"].as_array().unwrap().len(), total, "{options}");
        assert_eq!(
            sandbox.json(&format!("report {options}"))["suite"]["total"],
            total,
            "{options}"
        );
    }
}
