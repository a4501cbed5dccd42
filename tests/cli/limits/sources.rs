//! A file past a limit is named, and the scan goes on with the others.

use super::{DEEP, alias_bomb, entity_bomb, nested, run_after};
use crate::sandbox::Sandbox;

#[track_caller]
fn scan_says(files: &[(impl AsRef<str>, String)], words: &str) {
    let sandbox = Sandbox::empty();
    sandbox.write("shop/Main.java", "@SpringBootApplication class Main {}");
    sandbox
        .write("shop/C.java", r#"@RestController class C { @GetMapping("/sound") void a() {} }"#);
    for (name, text) in files {
        sandbox.write(&format!("shop/{}", name.as_ref()), text);
    }
    let (status, said) = run_after("exec", &sandbox, "scan shop");
    let is_sound = status == Some(0) && said.contains("/sound");
    assert!(is_sound && said.contains(words), "{status:?}\n{said:.2000}");
}

/// A line for each number from 1 on, in which `#` is that number and `%` the one before it.
fn steps(count: usize, line: &str) -> Vec<String> {
    let fill = |n: usize| line.replace('#', &n.to_string()).replace('%', &(n - 1).to_string());
    (1..=count).map(fill).collect()
}

#[test]
fn configuration_has_limits() {
    let yaml = |text, words| scan_says(&[("application.yml", text)], words);
    yaml(alias_bomb(), "application.yml: the aliases at line 8 expand to more than 128 MiB");
    yaml("- ".repeat(DEEP), "application.yml: line 1 is nested more than 128 deep");
    yaml("? ".repeat(DEEP), "application.yml: line 1 is nested more than 128 deep");
    let long_key = format!("? {}\n: [{}]", "k".repeat(100_000), "1,".repeat(DEEP));
    yaml(long_key, "application.yml: it expands to more than 32 MiB");

    let base_path = |rest: &str| format!("server.servlet.context-path: ${{a40}}\n{rest}");
    let endless = "refers to itself, or expands to more than 16 KiB";
    yaml(base_path("a40: ${b}\nb: ${a40}"), endless);
    yaml(base_path(&format!("a0: x\n{}", steps(40, "a#: ${a%}${a%}\n").concat())), endless);
    yaml(base_path(&format!("a40: {}", "x".repeat(17 << 10))), endless);

    let names = ["application.yml".to_owned()].into_iter().chain(steps(100, "a#.yml"));
    let chain: Vec<_> = names.zip(steps(100, "spring.config.import: a#.yml")).collect();
    scan_says(&chain, "a65.yml: it ends a chain of more than 64 imports");
}

#[test]
fn a_pom_has_limits() {
    scan_says(&[("pom.xml", entity_bomb("project"))], "pom.xml: the XML declares entities");
    let descriptor = ("src/main/webapp/WEB-INF/web.xml", entity_bomb("web-app"));
    scan_says(&[descriptor], "web.xml: the XML declares entities");

    let pom = "<project><artifactId>a%</artifactId><parent><artifactId>a#</artifactId>\
               <relativePath>p#.xml</relativePath></parent></project>";
    let names = ["pom.xml".to_owned()].into_iter().chain(steps(100, "p#.xml"));
    let mut chain: Vec<_> = names.zip(steps(100, pom)).collect();
    scan_says(&chain, "p64.xml: its parents form a cycle, or a chain of more than 64");
    chain[1].1 = chain[1].1.replace("a2", "a0").replace("p2.xml", "pom.xml");
    scan_says(&chain[..2], "p1.xml: its parents form a cycle");

    let properties = format!("<properties><a>{}</a></properties>", "x".repeat(100_000));
    let files = [
        ("pom.xml", format!("<project>{properties}</project>")),
        ("application.yml", "@a@".repeat(DEEP)),
    ];
    scan_says(&files, "application.yml: it expands to more than 32 MiB");
}

#[test]
fn what_is_odd_and_harmless_in_a_build_file_is_read() {
    let letter = r#"<!DOCTYPE project [<!ENTITY oslash "&#248;">]>"#;
    let deep = "<a>".repeat(90) + &"</a>".repeat(90);
    let pom = format!("{letter}<project><name>sm&oslash;r</name>{deep}</project>");
    let name = "spring.application.name: @project.name@".to_owned();
    scan_says(&[("pom.xml", pom), ("application.yml", name)], "smør");
    scan_says(&[("build.gradle", nested("{", "}"))], "1 endpoint in 1 service\n");
}

#[test]
fn a_constant_has_limits() {
    let mapped = |constants: String, words| {
        let class =
            format!("@RestController class D {{ @GetMapping(A14) void x() {{}} {constants} }}");
        scan_says(&[("D.java", class)], words);
    };
    mapped("String A14 = B, B = A14;".into(), "the constant `A14` is defined by itself");
    let doubling = steps(14, "String A# = A% + A%;").concat();
    mapped(format!(r#"String A0 = "{}"; {doubling}"#, "a".repeat(60_000)), "or is too long");
    mapped(
        format!("String A14 = {};", nested("(", ")").replace("()", "(1)")),
        "unresolved-constant",
    );
}

#[test]
fn a_huge_source_is_named() {
    let line = format!("class D {{ int[] a = {{{}}}; }}", "1,".repeat(17 << 20));
    scan_says(&[("D.java", line)], "D.java: it is larger than 32 MiB");
}
