//! `demo`, `init`, and the help in its three forms.

use crate::sandbox::{Sandbox, ratio};

#[test]
fn the_demo_gives_the_report_of_the_shop_s_sources() {
    let sandbox = Sandbox::example();
    let shop = format!("{}/testdata/shop/spancov.toml", env!("CARGO_MANIFEST_DIR"));
    let from_sources = sandbox.command("report --config").arg(shop).output().unwrap().stdout;
    // If the shop has changed, scan it into recording/inventory.json and run `cargo xtask lint --fix`.
    assert_eq!(sandbox.run("demo").stdout, String::from_utf8(from_sources).unwrap());
}

#[test]
fn init_writes_a_config_that_works_as_it_is_and_uncommented() {
    let sandbox = Sandbox::example();
    let ran = sandbox.run("init services");
    assert!(
        ran.stdout.contains("Endpoints: 6.") && ran.stdout.contains("-- mvn verify"),
        "{}",
        ran.stdout
    );
    let report =
        "report --config services/spancov.toml --traces traces.json --tests tests.csv --strict";
    assert_eq!(ratio(&sandbox.json(report)["suite"]), "4/6");
    assert_eq!(sandbox.run("init services").status, 2);

    sandbox.edit("services/spancov.toml", |config| {
        let keys = [
            "[services",
            "aliases",
            "base_path",
            "[[exclude",
            "label",
            "reason",
            "fail_under",
            "profiles",
        ];
        keys.iter().fold(config, |config, key| config.replace(&format!("# {key}"), key))
    });
    assert_eq!(ratio(&sandbox.json(report)["suite"]), "4/6");
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let sandbox = Sandbox::example();
    sandbox.run("man pages");
    let (help, completions) =
        (sandbox.run("--help").stdout, sandbox.run("completions bash").stdout);
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|&name| name != "help").collect();
    assert!(names.contains(&"report"));
    for name in names {
        assert!(
            sandbox.run(&format!("{name} --help")).stdout.contains(&format!("  spancov {name}")),
            "{name}"
        );
        assert!(
            sandbox.read(&format!("pages/spancov-{name}.1")).contains(".SH SYNOPSIS"),
            "{name}"
        );
        assert!(completions.contains(name), "{name}");
    }
}
