//! The user's files are neither replaced, opened to others, nor skipped in silence.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::sandbox::Sandbox;

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777
}

#[test]
fn no_output_replaces_an_input_however_it_is_spelled() {
    let sandbox = Sandbox::example();
    assert_eq!(sandbox.run("report -o c.json").status, 0);
    std::os::unix::fs::symlink("traces.json", sandbox.path("link.json")).unwrap();
    sandbox.write("folder/t.json", sandbox.read("traces.json"));
    sandbox.write("reports/t.csv", sandbox.read("tests.csv"));
    sandbox.write("services/Old.java", "class Old {}").write("services/old.py", "pass");
    for (line, input) in [
        ("report -o traces.json", "traces.json"),
        ("report -o link.json", "traces.json"),
        ("report -o new/../services/../traces.json", "traces.json"),
        ("report --traces tr*.json -o traces.json", "traces.json"),
        ("report --traces folder -o folder/t.json", "folder/t.json"),
        ("report --tests reports -o json=reports/t.csv", "reports/t.csv"),
        ("report -o json=spancov.toml", "spancov.toml"),
        ("report --base c.json --no-drop -o html=c.json", "c.json"),
        ("scan --inventory c.json -o c.json", "c.json"),
        ("scan -o json=services/Old.java", "services/Old.java"),
        ("scan -o json=services/old.py", "services/old.py"),
        ("render c.json -o html=c.json", "c.json"),
        ("merge c.json -o c.json", "c.json"),
        ("diff c.json c.json -o c.json", "c.json"),
        ("minimize c.json -o c.json", "c.json"),
        ("run --listen 127.0.0.1:0 --tests c.json -o c.json -- touch ran", "c.json"),
        ("run --listen 127.0.0.1:0 --out c.json -o ./c.json -- touch ran", "c.json"),
    ] {
        let (before, ran) = (sandbox.read(input), sandbox.run(line));
        assert!(ran.stderr.contains("error[output-is-input]"), "{line}: {}", ran.stderr);
        assert_eq!((ran.status, sandbox.read(input)), (2, before), "{line}");
    }
    assert!(!sandbox.path("ran").exists());
    for _ in 0..2 {
        assert_eq!(sandbox.run("report --traces folder -o folder/c.json").status, 0);
    }
    assert!(sandbox.run("report -o a.json -o html=./a.json").stderr.contains("two outputs"));
}

#[test]
fn a_rewritten_output_keeps_its_mode() {
    let sandbox = Sandbox::example();
    for wanted in [0o600, 0o664] {
        sandbox.write("c.json", "");
        fs::set_permissions(sandbox.path("c.json"), fs::Permissions::from_mode(wanted)).unwrap();
        assert_eq!(sandbox.run("report -o c.json").status, 0);
        assert_eq!(mode(&sandbox, "c.json"), wanted);
    }
}

#[test]
fn lost_input_in_a_folder_of_traces_is_a_warning() {
    let sandbox = Sandbox::example();
    sandbox.write("folder/t.json", sandbox.read("traces.json"));
    sandbox.write("folder/README.txt", "The nightly run.").write("folder/agent.log", "");
    assert_eq!(sandbox.json("report --traces folder")["warnings"], serde_json::json!([]));
    for (content, kind) in [
        ("PK\x03\x04\0\0", "an archive"),
        ("", "empty"),
        ("<html>502 Bad Gateway</html>", "a web page"),
    ] {
        let report = sandbox.write("folder/u.json", content).json("report --traces folder");
        let warning = &report["warnings"][0];
        let message = warning["message"].as_str().unwrap();
        assert!(message.starts_with(&format!("folder/u.json is {kind}")), "{message}");
        assert_eq!(warning["bias"], "low");
    }
}

#[test]
fn an_archive_is_named_as_one() {
    let sandbox = Sandbox::example();
    sandbox.write("stored", "PK\x03\x04\0\0{}").write("packed", b"PK\x03\x04\0\0\xff");
    for command in ["report --traces", "merge", "report --inventory"] {
        for file in ["stored", "packed"] {
            let ran = sandbox.run(&format!("{command} {file}"));
            assert!(ran.stderr.contains(&format!("{file} is an archive")), "{}", ran.stderr);
        }
    }
}

#[test]
fn the_config_is_found_from_a_subfolder_of_its_repository_alone() {
    let sandbox = Sandbox::example();
    let status = || {
        let mut command = sandbox.command("report");
        command.current_dir(sandbox.path("a/b")).output().unwrap().status.code()
    };
    fs::create_dir_all(sandbox.path("a/b")).unwrap();
    sandbox.write(".git/HEAD", "");
    assert_eq!(status(), Some(0));
    sandbox.write("a/.git", "gitdir: elsewhere");
    assert_eq!(status(), Some(2));
}
