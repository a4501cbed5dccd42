//! `demo`, `init`, and the help in its three forms.

use expect_test::expect;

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
        ran.stdout.contains("6 endpoints in 4 services") && ran.stdout.contains("-- mvn verify"),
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
    // The sample table is the catalog's, which has 2 of the 6 endpoints and 1 of the covered 4.
    sandbox.edit("services/spancov.toml", |config| config.replace("# deployed", "deployed"));
    let accepting = format!("{report} --allow deployed-after-all");
    assert_eq!(ratio(&sandbox.json(&accepting)["suite"]), "3/4");
}

#[test]
fn init_leads_a_skywalking_user_to_the_store_that_is_there() {
    let sandbox = Sandbox::example();
    let steps = |compose: &str| {
        sandbox.write("services/deploy/compose.yml", compose).run("init services --force").stdout
    };
    let server = "services:\n  oap:\n    image: apache/skywalking-oap-server:9.6.0\n";
    assert!(steps(server).contains("spancov run --traces http://localhost:12800 -o"));
    assert!(sandbox.read("services/spancov.toml").contains("http://localhost:12800"));
    let storage = "    environment:\n      SW_STORAGE_ES_CLUSTER_NODES: search:9200\n";
    assert!(steps(&[server, storage].concat()).contains("--traces http://localhost:9200"));
    assert!(steps("# image: apache/skywalking-oap-server").contains("opentelemetry-javaagent"));
}

#[test]
fn init_takes_the_document_of_a_service_that_cannot_be_read() {
    let document = |path: &str| {
        format!(
            "openapi: 3.0.3\ninfo: {{title: t}}\npaths:\n  {path}:\n    get: {{responses: {{}}}}\n"
        )
    };
    let sandbox = Sandbox::example();
    sandbox.write("services/news/Gemfile", "gem 'sinatra'\n");
    sandbox.write("services/news/app.rb", "require 'sinatra'\nget '/news' do\nend\n");
    sandbox.write("services/news/api/spec.yaml", document("/news"));
    sandbox.write("services/docs/partner.yaml", document("/theirs"));
    let said = sandbox.run("init services").stdout;
    assert!(said.contains("news/api/spec.yaml supplies the endpoints of news"), "{said}");
    assert!(sandbox.read("services/spancov.toml").contains("# \"docs/partner.yaml\""));
    let scan = sandbox.run("scan --config services/spancov.toml -o json").stdout;
    assert!(scan.contains("\"/news\"") && !scan.contains("/theirs") && !scan.contains("app.rb"));
}

#[test]
fn init_points_out_stubs_with_the_rule_that_excludes_them() {
    let sandbox = Sandbox::empty();
    for name in ["a", "b", "c", "d"] {
        let routes = format!(
            "@RestController class Api {{ @GetMapping(\"/{name}/welcome\") void greet() {{}}\n\
             @GetMapping(\"/{{id}}/items\") void items() {{}} }}"
        );
        sandbox.write(
            &format!("{name}/pom.xml"),
            format!("<project><artifactId>{name}</artifactId></project>"),
        );
        sandbox.write(&format!("{name}/src/main/java/Api.java"), routes);
    }
    let said = sandbox.run("init").stdout;
    assert!(
        said.contains("4 routes GET /**/welcome in 4 services") && !said.contains("items"),
        "{said}"
    );
    assert!(said.contains("a, b, c and 1 more: start it with -javaagent"), "{said}");
    let rule = "# [[exclude]]\n# method = \"GET\"\n# path = \"/**/welcome\"\n";
    assert!(sandbox.read("spancov.toml").contains(rule));
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let sandbox = Sandbox::empty();
    sandbox.run("man pages");
    let completions = sandbox.run("completions bash").stdout;
    let helps = sandbox.helps();
    assert!(helps.iter().any(|(name, _)| name == "spancov faults proxy"));
    for (name, help) in helps {
        let (_, examples) = help.split_once("\nExample").expect(&name);
        assert!(examples.contains(&format!("  {name}")), "{name}");
        let page = sandbox.read(&format!("pages/{}.1", name.replace(' ', "-")));
        assert!(page.contains(".SH SYNOPSIS") && page.contains("Example"), "{name}");
        assert!(completions.contains(name.rsplit(' ').next().unwrap()), "{name}");
    }
}

#[test]
fn a_flag_that_a_command_would_ignore_is_refused() {
    let sandbox = Sandbox::example();
    sandbox.run("report -o c.json");
    sandbox.refuses(
        "impact c.json --base main --inventory c.json",
        expect![[r"
        error[bad-usage]: `spancov impact` has no use for --inventory
        help: leave it out; `spancov impact --help` lists the options
    "]],
    );
    for (line, flag) in [
        ("scan", "--trace-url=http://a/{trace}"),
        ("report", "--jacoco-reset"),
        ("report", "--baseline=30s"),
        ("merge c.json", "--count=success"),
        ("diff c.json c.json", "--source-root=a"),
        ("explain loans", "--fail-under=99"),
        ("explain loans --coverage c.json", "--tagged-only"),
        ("minimize c.json --order", "--time-limit=2s"),
        ("faults proxy", "--fault=down"),
    ] {
        let ran = sandbox.run(&format!("{line} {flag}"));
        let named = ran.stderr.contains(flag.split('=').next().unwrap());
        assert!(ran.status == 2 && named, "{line} {flag}: {}", ran.stderr);
    }
}
