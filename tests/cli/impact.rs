//! `impact`, on a real repository. `shop` calls `stock`, both use `lib`, and `e2e` tests them.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const ITEMS: &str = "stock/src/main/java/Items.java";
const SOURCES: [(&str, &str); 9] = [
    (
        ITEMS,
        r#"@RestController class Items {
             Prices prices;
             @GetMapping("/items") String all() { return "all"; }
             @GetMapping("/items/{sku}") String one() { return prices.of(); }
             @DeleteMapping("/items/{sku}") String remove() { return "gone"; }
           }"#,
    ),
    ("stock/src/main/java/Prices.java", "interface Prices { String of(); }"),
    (
        "stock/src/main/java/Listed.java",
        "@Service class Listed implements Prices { int cents = 1; }",
    ),
    (
        "shop/src/main/java/Front.java",
        r#"@RestController class Front {
             RestTemplate rest;
             @GetMapping("/cart") void cart() { rest.getForObject("http://stock/items/1", Money.class); }
             @GetMapping("/about") void about() {}
           }"#,
    ),
    ("lib/src/main/java/Money.java", "class Money { int cents = 1; }"),
    ("shop/src/test/java/FrontTest.java", "class FrontTest {}"),
    ("e2e/src/test/java/e2e/StockTest.java", "class StockTest {}"),
    ("e2e/src/test/java/e2e/ShopTest.java", "class ShopTest {}"),
    ("e2e/src/test/java/e2e/Pages.java", "class Pages {}"),
];
/// Each test, and its one request. The cart was empty, so `shop` did not call `stock`.
const TESTS: [(&str, &str, &str); 4] = [
    ("e2e.ShopTest.about", "shop", "/about"),
    ("e2e.ShopTest.cart[1]", "shop", "/cart"),
    ("e2e.StockTest.lists", "stock", "/items"),
    ("e2e.StockTest.shows", "stock", "/items/7"),
];
const IMPACT: &str = "impact coverage.json --base main";

fn git(repository: &Sandbox, line: &str) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"]);
    let output = git.args(line.split(' ')).current_dir(repository.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn junit<'t>(tests: impl IntoIterator<Item = &'t str>) -> String {
    let case = |test: &str| {
        let (class, name) = test.rsplit_once('.').unwrap();
        format!(r#"<testcase classname="{class}" name="{}"/>"#, name.replace('[', "(int)["))
    };
    format!("<testsuite>{}</testsuite>", tests.into_iter().map(case).collect::<String>())
}

/// A repository on a new branch, with the coverage of `main` and of `more` requests.
fn measured(more: &[(&str, &str, &str)]) -> Sandbox {
    let repository = Sandbox::empty();
    for module in ["shop", "stock", "lib"] {
        let uses = if module == "lib" {
            ""
        } else {
            "<dependency><artifactId>lib</artifactId></dependency>"
        };
        let pom = format!(
            "<project><artifactId>{module}</artifactId><dependencies>{uses}</dependencies></project>"
        );
        repository.write(&format!("{module}/pom.xml"), pom);
    }
    for service in ["shop", "stock"] {
        repository.write(
            &format!("{service}/src/main/java/Main.java"),
            "@SpringBootApplication class Main {}",
        );
    }
    for (name, text) in SOURCES {
        repository.write(name, text);
    }
    for line in ["init -b main", "add .", "commit -m base", "checkout -b change"] {
        git(&repository, line);
    }
    let spans = TESTS.iter().chain(more).enumerate().map(|(n, (test, service, path))| {
        json!({ "traceId": format!("{:016x}", n + 1), "id": "0000000000000001", "kind": "SERVER",
            "timestamp": 1_700_000_000_000_000_u64, "localEndpoint": { "serviceName": service },
            "tags": { "http.method": "GET", "http.path": path, "test.id": test } })
    });
    repository.write("traces.json", spans.collect::<Value>().to_string());
    repository.write("TEST-e2e.xml", junit(TESTS.map(|(test, ..)| test)));
    let ran = repository
        .run("report --source . --traces traces.json --tests TEST-e2e.xml -o coverage.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    for input in ["traces.json", "TEST-e2e.xml"] {
        fs::remove_file(repository.path(input)).unwrap();
    }
    repository
}

/// The methods of the chosen tests.
fn chosen(repository: &Sandbox, line: &str) -> String {
    let impact = repository.json(line);
    let ids = impact["tests"].as_array().unwrap().iter().map(|test| test["id"].as_str().unwrap());
    ids.map(|id| id.rsplit('.').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_change_reaches_as_far_as_its_code_is_used() {
    let repository = measured(&[]);
    let all = "about cart[1] lists shows";
    for (file, old, new, expected) in [
        (ITEMS, r#"return "all""#, r#"return "some""#, "lists"),
        (ITEMS, "prices.of()", "null", "cart[1] shows"),
        (ITEMS, "@RestController", r#"@RestController @Secured("A")"#, "cart[1] lists shows"),
        (ITEMS, r#"GetMapping("/items")"#, r#"GetMapping("/goods")"#, "lists"),
        (
            ITEMS,
            "Prices prices;",
            "Prices prices;\n@GetMapping(\"/items/7\") void seven() {}",
            "cart[1] shows",
        ),
        (ITEMS, "Prices prices;", "// A remark.\nPrices prices;", ""),
        ("stock/src/main/java/Listed.java", "= 1", "= 2", "cart[1] shows"),
        ("stock/src/main/java/Listed.java", "@Service", "@Aspect", "cart[1] lists shows"),
        ("shop/pom.xml", "<project>", "<project> ", "about cart[1]"),
        ("lib/src/main/java/Money.java", "= 1", "= 2", "cart[1]"),
        ("shop/src/test/java/FrontTest.java", "{}", "{ }", ""),
        ("e2e/src/test/java/e2e/StockTest.java", "{}", "{ }", "lists shows"),
        ("e2e/src/test/java/e2e/Pages.java", "{}", "{ }", all),
    ] {
        let before = repository.read(file);
        assert!(before.contains(old));
        repository.write(file, before.replace(old, new));
        assert_eq!(chosen(&repository, IMPACT), expected, "{file}: {new}");
        repository.write(file, before);
    }
}

#[test]
fn untracked_moved_and_deleted_files_count() {
    let repository = measured(&[]);
    repository.write("README.md", "words").write("compose.yml", "services:");
    assert_eq!(repository.json(IMPACT)["everything"], true);
    assert_eq!(chosen(&repository, &format!("{IMPACT} --ignore *.yml")), "");
    fs::remove_file(repository.path("compose.yml")).unwrap();
    git(&repository, "mv shop/src/main/java/Front.java shop/src/main/java/Door.java");
    git(&repository, "commit -m move");
    assert_eq!(chosen(&repository, IMPACT), "about cart[1]");
    assert_eq!(
        chosen(&repository, &format!("{IMPACT} --source shop --source stock")),
        "about cart[1]"
    );
    git(&repository, "rm e2e/src/test/java/e2e/ShopTest.java");
    assert_eq!(chosen(&repository, IMPACT), "");
}

#[test]
fn a_changed_endpoint_without_a_test_is_a_gap() {
    let repository = measured(&[]);
    repository.edit(ITEMS, |text| text.replace("gone", "kept"));
    let impact = repository.json(IMPACT);
    assert_eq!(
        impact["gap"],
        json!([{ "service": "stock", "kind": "http", "method": "DELETE", "path": "/items/{sku}" }])
    );
    assert_eq!(impact["tests"], json!([]));
}

#[test]
fn any_test_may_depend_on_what_set_up_reaches() {
    let repository = measured(&[("(setup)", "stock", "/items")]);
    repository.edit(ITEMS, |text| text.replace(r#""all""#, r#""some""#));
    assert_eq!(chosen(&repository, IMPACT), "about cart[1] lists shows");
}

#[test]
fn what_changed_since_the_measurement_counts_too() {
    let repository = measured(&[]);
    repository.edit(ITEMS, |text| text.replace(r#""all""#, r#""some""#).replace("gone", "kept"));
    git(&repository, "commit -am earlier");
    repository
        .edit("shop/src/main/java/Front.java", |text| text.replace("about() {}", "about() { }"));
    let line = "impact coverage.json --base HEAD";
    assert_eq!(chosen(&repository, line), "about lists");
    let impact = repository.json(line);
    assert_eq!(
        (&impact["notices"][0]["code"], &impact["gap"]),
        (&json!("coverage-of-another-commit"), &json!([]))
    );
}

#[test]
fn a_runner_gets_only_its_arguments() {
    let repository = measured(&[]);
    let gradle = || repository.run(&format!("{IMPACT} -o gradle"));
    assert_eq!(gradle().stdout, "--dry-run\n");
    repository.edit(ITEMS, |text| text.replace("prices.of()", "null"));
    repository.write("e2e/src/test/java/e2e/NewTest.java", "class NewTest {}");
    let filter = gradle().stdout;
    let (tests, script) = filter.trim_end().split_once(" --init-script=").unwrap();
    let expected = "--tests=NewTest --tests=NewTest$* --tests=e2e.ShopTest.cart \
                    --tests=e2e.StockTest.shows";
    assert_eq!(tests, expected);
    assert!(fs::read_to_string(repository.path(script)).unwrap().contains("failOnNoMatchingTests"));
    assert_eq!(gradle().stdout, filter, "the script is no change");
    let unfit = repository.run(&format!("{IMPACT} -o playwright"));
    assert!(unfit.stdout.is_empty() && unfit.stderr.contains("unfit-test-ids"));
    repository.write("compose.yml", "services:");
    assert!(
        gradle().stdout.is_empty() && gradle().stderr.contains("compose.yml selects every test")
    );
}

#[test]
fn a_test_that_only_a_tag_names_makes_everything_run() {
    let repository = measured(&[("e2e.OtherTest.lists", "stock", "/items")]);
    repository.edit(ITEMS, |text| text.replace(r#""all""#, r#""some""#));
    let ran = repository.run(&format!("{IMPACT} -o maven"));
    assert!(ran.stdout.is_empty() && ran.stderr.contains("unfit-test-ids"), "{}", ran.stderr);
}

#[test]
fn a_test_that_was_only_turned_away_is_chosen() {
    let repository = measured(&[]);
    let mut coverage: Value = serde_json::from_str(&repository.read("coverage.json")).unwrap();
    let mut endpoints = coverage["endpoints"].as_array_mut().unwrap().iter_mut();
    endpoints.find(|endpoint| endpoint["method"] == "DELETE").unwrap()["turned_away"] =
        json!({"requests": 1, "statuses": {"403": 1}, "tests": [0]});
    repository.write("coverage.json", coverage.to_string());
    repository.edit(ITEMS, |text| text.replace("gone", "kept"));
    assert_eq!(chosen(&repository, IMPACT), "about");
}

#[test]
fn a_deleted_class_takes_along_only_its_own_tests() {
    let repository = measured(&[]);
    repository.write("e2e/src/test/java/old/StockTest.java", "class StockTest {}");
    for line in ["add e2e", "commit -m namesake", "rm e2e/src/test/java/old/StockTest.java"] {
        git(&repository, line);
    }
    repository.edit(ITEMS, |text| text.replace(r#""all""#, r#""some""#));
    assert!(chosen(&repository, "impact coverage.json --base HEAD").contains("lists"));
}

#[test]
fn a_command_fails_unless_each_chosen_test_ran() {
    let repository = measured(&[]);
    repository.edit(ITEMS, |text| text.replace("prices.of()", "null"));
    repository.write(".git/info/exclude", "*.sh\n*.xml\narguments\n");
    let status = |line: &str, report: &str, last: &str| {
        let script = format!("echo \"$1\" >arguments; echo '{report}' >junit.xml; {last}");
        let ran =
            repository.write("suite.sh", script).run(&format!("{line} -- sh suite.sh {{maven}}"));
        (ran.status, ran.stderr)
    };
    let both = junit(["e2e.ShopTest.cart[1]", "e2e.StockTest.shows"]);
    assert_eq!(status(IMPACT, &both, "true").0, 0);
    assert_eq!(repository.read("arguments"), "-Dtest=e2e.ShopTest#cart,e2e.StockTest#shows\n");
    assert_eq!(status(IMPACT, &both, "false").0, 3);
    assert_eq!(status(IMPACT, &both, "rm junit.xml").0, 1);

    let skipped = both.replace(r#""shows"/>"#, r#""shows"><skipped/></testcase>"#);
    for report in [junit(["e2e.ShopTest.cart[1]"]), skipped] {
        let (status, said) = status(IMPACT, &report, "true");
        assert!(status == 1 && said.contains("was to run: e2e.StockTest.shows"), "{said}");
    }
    let (status, said) = status("minimize coverage.json", &both, "true");
    assert!(status == 1 && said.contains("e2e.ShopTest.about, e2e.StockTest.lists"), "{said}");
}

#[test]
fn a_smoke_suite_takes_a_failed_test_only_for_what_no_other_covers() {
    let wide = [("shop", "/about"), ("shop", "/cart"), ("stock", "/items"), ("stock", "/items/7")];
    let repository = measured(&wide.map(|(service, path)| ("e2e.ShopTest.about", service, path)));
    assert_eq!(repository.run("minimize coverage.json").stdout, "e2e.ShopTest.about\n");
    repository.edit("coverage.json", |text| text.replacen(r#""passed""#, r#""failed""#, 1));
    let ran = repository.run("minimize coverage.json");
    assert_eq!(ran.stdout.lines().count(), TESTS.len());
    assert!(ran.stderr.contains("failed-tests-chosen"), "{}", ran.stderr);
}

#[test]
fn an_unknown_base_is_refused() {
    let ran = measured(&[]).run("impact coverage.json --base=--output=x");
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.starts_with("error[unknown-base]"), "{}", ran.stderr);
}
