//! Files as people save them, and files that are broken.

use std::fs;

use expect_test::expect;
use model::Diagnostic;

use super::{check, scan, show, write};
use crate::ScanOptions;

#[test]
fn a_broken_file_is_listed_and_the_scan_goes_on() {
    check(
        r#"
//- shop/Good.java
@RestController class Good { @GetMapping("/good") void get() {} }
//- shop/Cut.java
@RestController class Cut {
    @GetMapping("/cut"
//- shop/Helper.java
class Helper { int size() {
//- shop/Modern.java
@RestController class Modern {
    @GetMapping("/new") void get() { if (o instanceof Outer.A(int x)) { } }
    void odd(int a b) {}
}
//- shop/application.yml
a: [
"#,
        &expect![[r"
            shop GET /good Good.java:1
            shop GET /new Modern.java:2
            unresolved syntax-error Cut.java:1
            unresolved syntax-error Cut.java:2
            unresolved syntax-error Helper.java:1
            warning unreadable-file
            notice syntax-error
        "]],
    );
}

#[test]
fn cycles_of_types_and_annotations_end() {
    check(
        r#"
//- shop/C.java
@A @interface B {} @B @interface A {}
class D extends C {}
@RestController @A class C extends D { @B @GetMapping("/a") void get() {} @GetMapping(NONE) void no() {} }
"#,
        &expect![[r"
            shop GET /a C.java:3
            unresolved unresolved-constant C.java:3
        "]],
    );
}

#[test]
fn byte_order_marks_line_ends_and_foreign_comments_change_nothing() {
    let folder = write("//- backend/Main.java\nAPP\n");
    let java = b"// \xd6\xd0\xce\xc4 caf\xe9\r\n@RestController class C {\r@GetMapping(\"/a\") void a() {} }";
    let yaml = b"spring:\r\n  application.name: shop\r\n# caf\xe9\r\n";
    for mark in [&b""[..], b"\xef\xbb\xbf"] {
        fs::write(folder.path().join("backend/C.java"), [mark, java].concat()).unwrap();
        fs::write(folder.path().join("backend/application.yml"), [mark, yaml].concat()).unwrap();
        assert_eq!(show(&scan(folder.path(), &[""], &[])), "shop GET /a C.java:3\n");
    }
}

#[test]
fn a_mapping_in_types_that_are_nested_past_the_limit_is_listed() {
    let nested = |levels: usize| {
        let (open, close) = ("static class Outer {".repeat(levels - 1), "}".repeat(levels - 1));
        let controller = r#"@RestController static class C { @GetMapping("/deep") void a() {} }"#;
        format!("//- shop/C.java\n{open}{controller}{close}")
    };
    check(&nested(64), &expect!["shop GET /deep C.java:1\n"]);
    check(&nested(65), &expect!["unresolved syntax-error C.java:1\nwarning no-endpoints\n"]);
}

#[test]
fn very_deep_expressions_do_not_exhaust_the_stack() {
    let (sum, open, close) = (r#" + """#.repeat(20_000), "(".repeat(20_000), ")".repeat(20_000));
    check(
        &format!(
            r#"//- shop/C.java
@RestController class C {{
    @GetMapping("/long"{sum}) void a() {{}}
    @GetMapping({open}"/deep"{close}) void b() {{}}
}}"#
        ),
        &expect![[r"
            shop GET /long C.java:2
            unresolved unresolved-constant C.java:3
        "]],
    );
}

#[cfg(unix)]
#[test]
fn links_are_followed_once() {
    let folder = write("//- shop/C.java\n@RestController class C { @GetMapping void a() {} }");
    for (link, target) in
        [("shop/loop", "."), ("shop/up", "../.."), ("alias", "shop"), ("self", "self")]
    {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    assert_eq!(show(&scan(folder.path(), &[""], &[])), "shop GET / C.java:1\n");
}

#[test]
fn a_root_must_be_a_folder() {
    let folder = write("//- pom.xml\n");
    let code = |root| {
        crate::scan(&[folder.path().join(root)], &ScanOptions::default()).unwrap_err().code()
    };
    assert_eq!(code("absent"), model::Slug::MissingSource);
    assert_eq!(code("pom.xml"), model::Slug::SourceNotAFolder);
}

#[test]
fn an_empty_scan_says_why() {
    for (fixture, cause) in [("", "no source in Java"), ("//- A.java\nclass A {}", "no controller")]
    {
        let warnings = scan(write(fixture).path(), &[""], &[]).warnings;
        assert_eq!(warnings[0].code, "no-endpoints");
        assert!(warnings[0].message.contains(cause), "{warnings:?}");
    }
}

#[test]
fn lombok_and_the_newest_java_lose_no_mapping() {
    let fixture = r#"
//- shop/A.java
import module java.base;
@UtilityClass class Paths { public final String ROOT = "/a"; }
@Slf4j @RequiredArgsConstructor(onConstructor_ = @Autowired) @RestController
class A extends Base {
    A(int n) { if (n < 0) throw new Error(); super(n); }
    @GetMapping(Paths.ROOT) @SneakyThrows Object get(Object shape) {
        val text = switch (shape) { case Shape.Circle(var _) when true -> 1; default -> 2; };
        return text;
    }
    @PostMapping(Paths.ROOT) void post() {}
}
class Base {}
"#;
    let inventory = scan(write(fixture).path(), &[""], &[]);
    let found: Vec<_> = inventory
        .endpoints
        .iter()
        .map(|endpoint| format!("{} {}", endpoint.address.method(), endpoint.address.path()))
        .collect();
    assert_eq!(found, ["GET /a", "POST /a"]);
    assert_eq!(inventory.unresolved, []);
}
