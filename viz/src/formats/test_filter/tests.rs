//! The end-to-end part `selection` gives these filters to the real runners.

use model::{MavenPlugin, TestCoverage};

use super::*;

fn filter(runner: Format, selectors: &[Selector]) -> Option<Vec<String>> {
    let test = |selector: &Selector| TestCoverage {
        selector: Some(selector.clone()),
        ..TestCoverage::default()
    };
    let tests: Vec<_> = selectors.iter().map(test).collect();
    filter_arguments(&TestFilter::new(&tests, &tests), runner)
}

fn jvm(class: &str, method: Option<&str>, plugin: MavenPlugin) -> Selector {
    Selector::Jvm { class: class.into(), method: method.map(Into::into), rows: false, plugin }
}

fn node(node: &str) -> Selector {
    Selector::Pytest { node: node.into() }
}

#[test]
fn each_plugin_of_maven_gets_its_own_tests() {
    let selectors = [
        jvm("a.Cart$Empty", Some("adds"), MavenPlugin::Surefire),
        jvm("a.Cart$Empty", Some("pays"), MavenPlugin::Surefire),
        jvm("a.E2ETest", None, MavenPlugin::Failsafe),
        jvm("a.OrderIT", Some("ships"), MavenPlugin::Unknown),
        jvm("a.OtherTest", Some("m"), MavenPlugin::Unknown),
    ];
    let arguments = filter(Format::Maven, &selectors).unwrap();
    assert_eq!(arguments[0], "-Dtest=a.Cart$Empty#adds+pays,a.OtherTest#m");
    assert_eq!(arguments[1], "-Dit.test=a.E2ETest,a.E2ETest$*,a.OrderIT#ships,a.OtherTest#m");
    assert_eq!(filter(Format::Maven, &[]).unwrap()[0], "-Dtest=NoTestIsAffected");
}

#[test]
fn scenarios_are_named_only_where_that_can_drop_no_chosen_test() {
    let scenario = Selector::scenario("Reads <page> (fast)", None);
    let method = jvm("a.Cart", Some("adds"), MavenPlugin::Surefire);
    assert_eq!(
        filter(Format::Maven, &[scenario.clone(), method]).unwrap(),
        ["-Dcucumber.filter.name=^(Reads..*..fast.)$"]
    );
    let runner = jvm("a.RunTest", None, MavenPlugin::Surefire);
    assert_eq!(filter(Format::Maven, &[scenario.clone(), runner]), None);
    assert_eq!(filter(Format::Gradle, &[scenario]), None);
}

#[test]
fn a_filter_holds_a_runners_own_share_or_is_empty() {
    let (python, java) = (node("t/test_a.py::test_x"), Selector::method("a.Cart", "adds"));
    let both = [python.clone(), java];
    assert_eq!(filter(Format::Pytest, &both).unwrap(), ["t/test_a.py::test_x"]);
    assert_eq!(filter(Format::Gradle, &both).unwrap(), ["--tests=a.Cart.adds"]);
    assert_eq!(filter(Format::Playwright, &both), None);
    assert_eq!(filter(Format::Pytest, &[python, Selector::Unknown]), None);
    assert_eq!(filter(Format::Maven, &[Selector::method("a.B,!a.C", "m")]), None);
}

#[test]
fn a_long_filter_names_classes_and_then_nothing() {
    let methods = |classes: usize| -> Vec<_> {
        let test =
            |n| jvm(&format!("a.C{}", n % classes), Some(&format!("m{n}")), MavenPlugin::Surefire);
        (0..20_000).map(test).collect()
    };
    assert_eq!(filter(Format::Maven, &methods(2)).unwrap()[0], "-Dtest=a.C0,a.C0$*,a.C1,a.C1$*");
    assert_eq!(filter(Format::Maven, &methods(20_000)), None);
}

#[test]
fn pytest_gets_keywords_where_a_path_has_a_space() {
    let nodes = [node("my tests/test_a.py::TestA::test_x"), node("test_b.py")];
    assert_eq!(
        filter(Format::Pytest, &nodes).unwrap(),
        ["-k=((test_a)and(TestA)and(test_x))or((test_b))"]
    );
}
