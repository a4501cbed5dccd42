//! Every message of the catalogue is provoked by some test. Those that belong to no larger test are
//! provoked here, each by a few shell commands in a copy of the worked example.

use std::{fs, net::TcpListener, path::Path, process::Stdio};

use model::Slug;

use crate::{manual::root, sandbox::Sandbox};

/// What the scripts share. `$TAKEN` is a loopback port that is in use and never answers.
const PRELUDE: &str = r#"
    spancov() { "$SPANCOV" "$@"; }
    save() { spancov report "$@" >/dev/null 2>&1; }
    commit() { git init -q && git add . && git -c user.name=a -c user.email=a@a commit -qm sources; }
    run() { spancov run --listen 127.0.0.1:0 --settle 0 "$@"; }
    faults() { spancov faults run saved.json --listen 127.0.0.1:0 --settle 0 --fault down "$@"; }
    paths() { echo '{"openapi": "3.0.0", "info": {"title": "x"}, '"$1"'}' > api.json; }
    event() {
        printf '{"kind":"Event","auditID":"%s","verb":"get","user":{"username":"%s"},' "$1" "$2"
        printf '"objectRef":{"resource":"pods"},"requestReceivedTimestamp":"2026-05-11T09:00:01Z"}\n'
    }
"#;

/// Each slug, and a script that must print it.
const CASES: &[(&str, &str)] = &[
    ("config-exists", "spancov init"),
    ("no-sources", "rm spancov.toml; spancov report"),
    ("no-traces", "rm spancov.toml; spancov report --source services"),
    ("bad-glob", "spancov report --traces 'absent*.json'"),
    ("bad-range", "spancov report --since 2026-05-12T00:00:00Z --until 2026-05-11T00:00:00Z"),
    ("unwritable-file", "mkdir out.json; spancov report -o out.json"),
    ("no-such-service", "spancov report --jacoco-xml absent=report.xml"),
    ("unreadable-source", "ln -s loop loop; spancov scan loop"),
    ("unknown-inventory-format", "echo '<html></html>' > api; spancov scan --inventory api"),
    ("bad-inventory-name", "spancov scan -o scan.json; spancov scan --inventory a=scan.json"),
    ("empty-api-document", r#"paths '"paths": {}'; spancov scan --inventory api.json"#),
    ("invalid-path", r#"paths '"paths": {"/{a": {"get": {}}}'; spancov scan --inventory api.json -o json"#),
    (
        "unknown-method",
        r#"paths '"paths": {"/a": {"additionalOperations": {"LINK": {}}}}'
           spancov scan --inventory api.json -o json"#,
    ),
    (
        "several-base-paths",
        r#"paths '"servers": [{"url": "/a"}, {"url": "/b"}], "paths": {"/c": {"get": {}}}'
           spancov scan --inventory api.json"#,
    ),
    (
        "generic-mapping",
        r#"class=org.springframework.data.rest.webmvc.RepositoryEntityController
           mapping='{"predicate": "{GET [/{repository}]}", "details": {"handlerMethod": {"className": "'$class'"}}}'
           echo '{"contexts": {"x": {"mappings": {"dispatcherServlets": {"a": ['"$mapping"']}}}}}' > api.json
           spancov scan --inventory api.json -o json"#,
    ),
    ("lost-test-report", "mkdir all; mv tests.csv all; : > all/TEST-a.xml; spancov report --tests all"),
    ("unknown-trace-format", "echo hello > traces.json; spancov report"),
    ("lost-trace-file", "mkdir all; mv traces.json all; : > all/b.json; spancov report --traces all"),
    ("no-spans", r#"echo '{"data": []}' > traces.json; spancov report"#),
    ("empty-baseline", r#"echo '{"data": []}' > idle.json; spancov report --baseline idle.json"#),
    ("bad-store-ca", "spancov report --traces https://127.0.0.1:$TAKEN --store-ca tests.csv"),
    ("cannot-listen", "ports='otlp-http otlp-grpc zipkin skywalking-grpc skywalking-http'
         spancov collect --out new.jsonl $(printf -- '--port %s=off ' $ports)"),
    ("bad-forward", "run --forward nonsense -- true"),
    ("command-failed", "run -- false"),
    ("agent-settings", "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:$TAKEN run -- true"),
    ("no-jvm-agent", "mkdir -p jdk/bin; touch pom.xml jdk/bin/javac; JAVA_HOME=$PWD/jdk run -- true"),
    ("torn-line-removed", r#"printf '{"resourceSpans":[]}\n{"resourceSpans":[{' > old.jsonl; run --out old.jsonl -- true"#),
    (
        "recording-without-sources",
        "rm -r services; spancov collect --out new.jsonl --listen 127.0.0.1:$TAKEN",
    ),
    ("strict", "echo '[services.absent]' >> spancov.toml; spancov report --strict"),
    ("tiny-goal", "spancov report --fail-under 0.5"),
    ("bad-known-gaps", "echo nonsense > gaps.txt; spancov report --known-gaps gaps.txt"),
    (
        "stale-known-gaps",
        "save --known-gaps gaps.txt --update-known-gaps; echo 'loans GET /gone' >> gaps.txt
         spancov report --known-gaps gaps.txt",
    ),
    (
        "one-run-several-inventories",
        "for name in a b; do echo \"$name GET /x\" > $name.txt; save --inventory $name.txt -o $name.json; done
         spancov merge a.json b.json --union",
    ),
    (
        "doubtful-input",
        "save -o new.json; echo '[services.absent]' >> spancov.toml; save -o old.json
         spancov diff old.json new.json",
    ),
    (
        "no-test-coverage",
        "rm spancov.toml; save --source services --traces traces.json -o saved.json
         spancov minimize saved.json",
    ),
    (
        "no-durations",
        "save -o saved.json; sed s/duration_ms/other/ saved.json > untimed.json
         spancov minimize untimed.json --by time",
    ),
    (
        "set-up-only",
        "sed 's/^BorrowTest[^,]*/(setup)/' tests.csv > other.csv; save --tests other.csv -o saved.json
         spancov minimize saved.json",
    ),
    ("no-repository", "save -o saved.json; spancov impact saved.json --base main"),
    ("git-failed", "commit; save -o saved.json; spancov impact saved.json --base HEAD --ignore ../../x"),
    ("unknown-suite", "commit; save -o saved.json; spancov impact saved.json --base HEAD --suite ui"),
    ("unknown-revision", "save -o saved.json; commit; spancov impact saved.json --base HEAD"),
    ("chosen-tests-did-not-run", "save -o saved.json; spancov minimize saved.json -- true '{maven}'"),
    ("bad-jacoco-report", "spancov report --jacoco-xml loans=tests.csv"),
    ("unreadable-log", "spancov report --audit-log absent.log"),
    ("empty-log", "event 1 system:apiserver > audit.log; spancov report --audit-log audit.log"),
    ("cluster-components", "event 1 system:apiserver > audit.log; spancov report --audit-log audit.log"),
    (
        "cut-off-log",
        r#"(event 1 loans; printf '{"kind":') > audit.log; spancov report --audit-log audit.log"#,
    ),
    ("gateway-calls", "echo 'services.gateway.gateway = true' > gateway.toml
         cat spancov.toml >> gateway.toml; save --config gateway.toml -o saved.json; spancov faults saved.json"),
    ("no-fault-fired", "save -o saved.json; faults --upstream catalog=0=http://127.0.0.1:$TAKEN -- true"),
    ("cannot-proxy", "save -o saved.json; faults --upstream catalog=$TAKEN=http://127.0.0.1:0 -- true"),
    (
        "cannot-name-test",
        "sed s/^Borrow/-Borrow/ tests.csv > other.csv; save --tests other.csv -o saved.json
         faults --upstream catalog=0=http://127.0.0.1:$TAKEN -- true '{test}'",
    ),
];

#[test]
fn each_script_provokes_its_message() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut failed = Vec::new();
    for (slug, script) in CASES {
        let sandbox = Sandbox::example();
        let mut shell = sandbox.shell(&format!("{PRELUDE}\n({script}) 2>&1"));
        shell.env("TAKEN", taken.local_addr().unwrap().port().to_string()).stdin(Stdio::null());
        let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
        if !printed.contains(&format!("[{slug}]")) && !printed.contains(&format!("\"{slug}\"")) {
            failed.push(format!("{slug}: {script}\n{printed}"));
        }
    }
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

/// A message that no test names may have become impossible, or wrong, without anyone noticing.
#[test]
fn some_test_names_every_message() {
    let mut tests = String::new();
    gather_tests(root(), false, &mut tests);
    let words: Vec<_> = tests.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').collect();
    let is_named =
        |slug: &&Slug| words.contains(&slug.as_str()) || tests.contains(&format!("Slug::{slug:?}"));
    let unnamed: Vec<_> = Slug::ALL.iter().filter(|slug| !is_named(slug)).collect();
    assert!(unnamed.is_empty(), "no test provokes {unnamed:?}");
}

/// Adds the text of every test under `path`, the end-to-end parts and inline test modules included.
fn gather_tests(path: &Path, mut is_test: bool, tests: &mut String) {
    let name = path.file_stem().unwrap_or_default();
    is_test |= path != root() && (name == "tests" || name == "e2e");
    if path.is_dir()
        && (path == root() || !["target", "testdata", "web"].iter().any(|skipped| name == *skipped))
    {
        for entry in fs::read_dir(path).unwrap().map(Result::unwrap) {
            if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                gather_tests(&entry.path(), is_test, tests);
            }
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let text = fs::read_to_string(path).unwrap();
        let inline = text.split_once("#[cfg(test)]\nmod tests {").map_or("", |(_, tests)| tests);
        tests.push_str(if is_test { &text } else { inline });
    }
}

#[test]
fn explain_prints_the_entry_of_a_message_without_any_input() {
    let sandbox = Sandbox::empty();
    for question in ["base-path", "warning[base-path]:"] {
        let answer = sandbox.run(&format!("explain {question}")).stdout;
        assert!(
            answer.starts_with("base-path (warning: the figure may be too low)\n\nA service's"),
            "{answer}"
        );
    }
    assert!(sandbox.run("explain turned-away").stdout.contains("before its handler"));
}
