//! Names, placeholders, profiles and base paths.

use expect_test::expect;

use super::{check, scan, write};

#[test]
fn placeholders_nest_and_what_is_unknown_is_listed() {
    check(
        r#"
//- backend/bootstrap.yml
spring: {application: {name: "${NAME:shop}"}}
api: {root: /weak, loop: "${api.loop}"}
//- backend/application.properties
api.root=/v${api.version:1}
spring.config.import=optional:classpath:more.yml,configserver:
//- backend/more.yml
offersPath: /deals
//- backend/C.java
@RestController @RequestMapping("${api.root}") class C {
    @GetMapping("${offers-path:/offers}") void a() {}
    @GetMapping("${a:${b:/gifts/{id}}}") void b() {}
    @GetMapping("${absent}") void c() {}
    @GetMapping("${api.loop}") void d() {}
    @GetMapping("/#{bean.path}") void e() {}
}
"#,
        &expect![[r#"
            shop GET /v1/deals C.java:2
            shop GET /v1/gifts/{id} C.java:3
            unresolved unresolved-placeholder C.java:4
            unresolved unresolved-placeholder C.java:5
            unresolved unresolved-expression C.java:6
            notice remote-configuration
        "#]],
    );
}

#[test]
fn maven_tokens_are_filled_in_through_the_parent() {
    check(
        r#"
//- pom.xml
<project><artifactId>all</artifactId><properties><id>x-${project.artifactId}</id></properties></project>
//- a/pom.xml
<project><parent><artifactId>all</artifactId></parent><artifactId>shop</artifactId></project>
//- a/src/main/resources/application.yml
info: @unknown@
spring.application.name: @id@
//- a/src/main/java/C.java
@RestController class C { @GetMapping("/a") void get() {} }
//- b/pom.xml
POM(b)
//- b/application.yml
spring.application.name: @unknown@
server.servlet.context-path: ${CONTEXT}
//- b/C.java
@RestController class C { @GetMapping("/b") void get() {} }
"#,
        &expect![[r"
            b GET /b C.java:1
            x-shop GET /a C.java:1
            warning unresolved-base-path
            notice unresolved-service-name
        "]],
    );
}

#[test]
fn profiles_choose_documents_and_files() {
    let folder = write(
        r#"
//- shop/Main.java
APP
//- shop/application.yml
spring.profiles: {active: dev, group: {live: [prod, eu]}}
server.servlet.context-path: /plain
---
spring.config.activate.on-profile: "prod & !(eu | us)"
server.servlet.context-path: /prod
---
spring.profiles: old, older
server.servlet.context-path: /old
//- shop/application-dev.properties
server.servlet.contextPath=/dev
//- shop/application-eu.yaml
server.servlet.context_path: /eu/
"#,
    );
    for (profiles, expected) in [
        (&[][..], "/dev"),
        (&["other"], "/plain"),
        (&["prod"], "/prod"),
        (&["prod", "us"], "/plain"),
        (&["older"], "/old"),
        (&["live"], "/eu"),
        (&["eu", "dev"], "/dev"),
    ] {
        assert_eq!(
            scan(folder.path(), &[""], profiles).services[0].base_path,
            expected,
            "{profiles:?}"
        );
    }
}

fn service(artifact: &str, properties: &str) -> model::Service {
    let fixture = format!(
        "//- s/pom.xml\nPOM(s, {artifact})\n//- s/Main.java\nAPP\n//- s/application.properties\n{properties}"
    );
    scan(write(&fixture).path(), &[""], &[]).services.remove(0)
}

#[test]
fn the_web_stack_decides_which_base_path_holds() {
    let all =
        "server.servlet.context-path=/a\nspring.mvc.servlet.path=/b/\nspring.webflux.base-path=c";
    assert_eq!(service("spring-boot-starter-web", all).base_path, "/a/b");
    assert_eq!(service("spring-boot-starter-webflux", all).base_path, "/c");
    assert_eq!(service("other", "server.context-path=/").base_path, "");
}

#[test]
fn a_moved_actuator_is_recorded() {
    let path = |value| {
        service("other", &format!("management.endpoints.web.base-path={value}")).actuator_path
    };
    assert_eq!(path("/manage/").as_deref(), Some("/manage"));
    assert_eq!(path("/actuator"), None);
}

#[test]
fn a_gateway_is_known_by_its_starter_or_its_routes() {
    for (artifact, properties, expected) in [
        ("spring-cloud-starter-gateway", "", true),
        ("spring-cloud-starter-gateway", "spring.cloud.gateway.enabled=false", false),
        ("other", "spring.cloud.gateway.server.webflux.routes[0].id=a", true),
        ("other", "zuul.routes.a=/a/**", true),
        ("other", "", false),
    ] {
        assert_eq!(service(artifact, properties).gateway, expected, "{artifact} {properties}");
    }
}

#[test]
fn a_property_source_is_weaker_than_the_application_file() {
    check(
        r#"
//- shop/src/main/resources/paths.properties
a=/from-source
b=/from-source
//- shop/src/main/resources/application.properties
b=/from-application
//- shop/src/main/java/A.java
@PropertySource("classpath:paths.properties") class Paths {}
@RestController class A { @GetMapping({"${a}", "${b}"}) void get() {} }
"#,
        &expect![[r"
            shop GET /from-application A.java:2
            shop GET /from-source A.java:2
        "]],
    );
}

#[test]
fn a_controller_gets_the_first_prefix_that_accepts_it() {
    check(
        r#"
//- shop/src/main/java/Web.java
class Web implements WebMvcConfigurer {
    @Value("${shop.api:api}") String api;
    public void configurePathMatch(PathMatchConfigurer paths) {
        paths.addPathPrefix("/admin", HandlerTypePredicate.forBasePackage("shop.admin"))
            .addPathPrefix(api, HandlerTypePredicate.forAnnotation(RestController.class)
                .and(HandlerTypePredicate.forAssignableType(Raw.class).negate()));
        paths.addPathPrefix("/pages", type -> type.getSimpleName().endsWith("Page"));
        paths.addPathPrefix("/unknown", this::decide);
    }
}
@RestController class Orders { @GetMapping("/orders") void get() {} }
@RestController class Raw { @GetMapping("/raw") void get() {} }
@Controller class HomePage { @GetMapping void get() {} }
//- shop/src/main/java/shop/admin/Users.java
package shop.admin;
@RestController class Users { @GetMapping("/users") void get() {} }
"#,
        &expect![[r"
            shop GET /admin/users Users.java:2
            shop GET /api/orders Web.java:11
            shop GET /pages Web.java:13
            shop GET /raw Web.java:12
            unresolved unresolved-prefix Web.java:8
        "]],
    );
}

#[test]
fn a_placeholder_that_is_escaped_for_the_build_is_springs() {
    check(
        r#"
//- shop/src/main/resources/application.yml
root: /api
orders: "\${root}/orders"
//- shop/src/main/java/A.java
@RestController class A { @GetMapping("${orders}") void get() {} }
"#,
        &expect![[r"
            shop GET /api/orders A.java:1
        "]],
    );
}

#[test]
fn a_document_under_a_profile_imports_only_when_it_applies() {
    let folder = write(
        r#"
//- shop/src/main/resources/application.yml
root: /plain
---
spring.config: { activate.on-profile: cloud, import: "classpath:cloud.yml" }
//- shop/src/main/resources/cloud.yml
root: /cloud
//- shop/src/main/java/A.java
@SpringBootApplication @RestController class A { @GetMapping("${root}") void a() {} }
"#,
    );
    let path =
        |profiles| scan(folder.path(), &[""], profiles).endpoints[0].address.path().to_string();
    assert_eq!([path(&[]), path(&["cloud"])], ["/plain", "/cloud"]);
}
