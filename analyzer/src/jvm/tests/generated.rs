//! Controllers whose interfaces the build generates.

use expect_test::expect;

use super::check;

const DOCUMENT: &str = "
//- shop/api.yml
openapi: 3.0.0
servers: [{url: /v1}]
paths:
  /books: {get: {operationId: list-books, tags: [book shelf]}, post: {tags: [book shelf]}}
  /loans: {get: {operationId: listLoans, tags: [loans]}}
";

#[test]
fn operations_go_to_the_controller_of_their_tag() {
    let fixture = r#"
//- shop/pom.xml
<project><properties><api>api.yml</api></properties>
<inputSpec>${project.basedir}/${api}</inputSpec><useTags>true</useTags></project>
//- shop/src/main/java/Books.java
@RestController @RequestMapping("api")
class Books implements BookShelfApi {
  @Override public void listBooks() {}
}
"#;
    check(
        &format!("{fixture}{DOCUMENT}"),
        &expect![[r"
            shop GET /api/books Books.java:3
            shop POST /api/books Books.java:2
        "]],
    );
}

#[test]
fn a_delegate_is_served_under_the_base_path() {
    let fixture = r#"
//- shop/build.gradle
openApiGenerate { inputSpec.set("$rootDir/api.yml") }
//- shop/src/main/java/Loans.java
@Service class Loans implements LoansApiDelegate { @Override public void listLoans() {} }
"#;
    check(&format!("{fixture}{DOCUMENT}"), &expect!["shop GET /v1/loans Loans.java:1\n"]);
}

#[test]
fn the_document_may_lie_in_a_folder_that_a_variable_names() {
    let fixture = r#"
//- shop/build.gradle
def specs = layout.projectDirectory.dir("src/main/resources/specs")
openApiGenerate { inputSpec = specs.file("api.yml").asFile.absolutePath }
//- shop/src/main/java/Loans.java
@RestController class Loans implements LoansApi { @Override public void listLoans() {} }
"#;
    let document = DOCUMENT.replace("shop/", "shop/src/main/resources/specs/");
    check(&format!("{fixture}{document}"), &expect!["shop GET /loans Loans.java:1\n"]);
}
