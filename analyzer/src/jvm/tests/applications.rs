//! Main classes, their configuration files and their component scans.

use expect_test::expect;

use super::{check, scan, write};

#[test]
fn a_main_class_may_be_assembled_from_parts_and_name_its_configuration() {
    check(
        r#"
//- app/pom.xml
POM(app, web)
//- app/src/main/resources/store.yml
spring.application.name: shop
//- app/src/main/java/Main.java
package shop;
@SpringBootConfiguration @ComponentScan("shop") class Main {
    static final String ARGUMENT = "--spring.config.name" + "=" + "store";
    public static void main(String[] arguments) {}
}
//- web/pom.xml
POM(web)
//- web/src/main/java/Info.java
package shop.web; @RestController class Info { @GetMapping("/info") void get() {} }
"#,
        &expect![[r"
            shop GET /info Info.java:1
        "]],
    );
}

#[test]
fn scanned_packages_may_be_placeholders_lists_and_patterns() {
    check(
        r#"
//- all/pom.xml
POM(all, stock)
//- all/src/main/resources/application.yml
root: com.shop
//- all/src/main/java/Main.java
package all; @SpringBootApplication(scanBasePackages = "${root}.levels, com.*.items") class Main {}
//- stock/pom.xml
POM(stock)
//- stock/src/main/java/Levels.java
package com.shop.levels; APP
@RestController class Levels { @GetMapping("/levels") void get() {} }
//- stock/src/main/java/Items.java
package com.shop.items.web; @RestController class Items { @GetMapping("/items") void get() {} }
//- stock/src/main/java/Own.java
package com.shop.levelset; @RestController class Own { @GetMapping("/own") void get() {} }
"#,
        &expect![[r"
            all GET /items Items.java:1
            all GET /levels Levels.java:2
            stock GET /items Items.java:1
            stock GET /levels Levels.java:2
            stock GET /own Own.java:1
        "]],
    );
}

#[test]
fn a_library_serves_only_the_applications_that_scan_or_register_its_controllers() {
    check(
        r#"
//- wide/pom.xml
POM(wide, web)
//- wide/src/main/java/Main.java
package shop; APP
//- narrow/pom.xml
POM(narrow, web)
//- narrow/src/main/java/Main.java
package shop.narrow; @Import(shop.web.Imported.class) APP
//- web/pom.xml
POM(web)
//- web/src/main/resources/META-INF/spring.factories
org.springframework.boot.autoconfigure.EnableAutoConfiguration=shop.web.Listed
//- web/src/main/java/Web.java
package shop.web;
@RestController class Imported { @GetMapping("/imported") void get() {} }
@RestController class Listed { @GetMapping("/listed") void get() {} }
@RestController class Scanned { @GetMapping("/scanned") void get() {} }
//- web/src/main/java/Starter.java
package shop.starter; @ComponentScan class Starter {}
@RestController class Started { @GetMapping("/started") void get() {} }
"#,
        &expect![[r"
            narrow GET /imported Web.java:2
            narrow GET /listed Web.java:3
            narrow GET /started Starter.java:2
            wide GET /imported Web.java:2
            wide GET /listed Web.java:3
            wide GET /scanned Web.java:4
            wide GET /started Starter.java:2
            notice outside-component-scan
        "]],
    );
}

#[test]
fn a_name_that_only_services_without_endpoints_share_is_no_warning() {
    check(
        r#"
//- shop/C.java
@RestController class C { @GetMapping("/a") void get() {} }
//- kafka/application.properties
spring.application.name=sink
//- kafka/Main.java
APP
//- rabbit/application.properties
spring.application.name=sink
//- rabbit/Main.java
APP
"#,
        &expect![[r"
            shop GET /a C.java:1
            notice duplicate-service-name
            notice no-application
        "]],
    );
}

const LIBRARY: &str = r#"
//- web/pom.xml
POM(web)
//- web/src/main/java/Web.java
@RestController class Web { @GetMapping("/web") void get() {} }
//- app/pom.xml
POM(app, web)
"#;

#[test]
fn an_application_may_start_without_spring_boots_own_annotation() {
    for main in [
        "ShopApplication.java\n@AcmeApplication class ShopApplication { static void main() {} }",
        "ShopInitializer.java\nclass ShopInitializer extends AbstractDispatcherServletInitializer {}",
    ] {
        let fixture = format!("{LIBRARY}//- app/src/main/java/{main}");
        check(&fixture, &expect!["app GET /web Web.java:1\n"]);
    }
}

#[test]
fn controllers_in_groovy_are_listed_as_unread() {
    let groovy = "//- app/src/main/groovy/Main.groovy\n@SpringBootApplication class Main {}
//- app/src/main/groovy/Orders.groovy\n// @Controller\n@RestController\nclass Orders {}";
    check(
        &format!("{LIBRARY}{groovy}"),
        &expect![[r"
            app GET /web Web.java:1
            unresolved unsupported-routes Orders.groovy:2
        "]],
    );
}

#[test]
fn a_web_archive_serves_under_the_paths_of_its_servlets() {
    let descriptor = |class: &str| {
        format!(
            "//- app/src/main/webapp/WEB-INF/web.xml\n<web-app xmlns='urn:ee'>
            <servlet><servlet-name>s</servlet-name><servlet-class>{class}</servlet-class></servlet>
            <servlet-mapping><servlet-name>other</servlet-name><url-pattern>/</url-pattern></servlet-mapping>
            <servlet-mapping><servlet-name>s</servlet-name><url-pattern>/api/*</url-pattern></servlet-mapping>
            </web-app>\n"
        )
    };
    let mvc =
        format!("{LIBRARY}{}", descriptor("org.springframework.web.servlet.DispatcherServlet"));
    let found = scan(write(&mvc).path(), &[""], &[]);
    let services: Vec<_> =
        found.services.iter().map(|service| (&*service.name, &*service.base_path)).collect();
    assert_eq!(services, [("app", "/api")]);

    let resource = r#"//- app/src/main/java/R.java
import jakarta.ws.rs.*; @Path("r") class R { @GET String get() {} }"#;
    let jersey = descriptor("org.glassfish.jersey.servlet.ServletContainer") + resource;
    check(&jersey, &expect!["app GET /api/r R.java:1\n"]);
}

#[test]
fn filters_leave_controllers_out_of_a_scan() {
    let controllers = r#"
//- app/pom.xml
POM(app)
//- app/src/main/java/Web.java
package shop;
@RestController class Kept { @GetMapping("/kept") void get() {} }
@RestController class OldOrders { @GetMapping("/old") void get() {} }
@RestController @Beta class Trial { @GetMapping("/trial") void get() {} }
@RestController class Tool implements Internal { @GetMapping("/tool") void get() {} }
@RestController @Beta class Imported { @GetMapping("/imported") void get() {} }
interface Internal {}
//- app/src/main/java/Admin.java
package shop.admin.web; @RestController class Admin { @GetMapping("/admin") void get() {} }
"#;
    let java = r#"Main.java
package shop; @SpringBootApplication @Import(Imported.class) @ComponentScan(excludeFilters = {
  @Filter(Beta.class), @Filter(type = FilterType.ASSIGNABLE_TYPE, classes = {Internal.class}),
  @ComponentScan.Filter(type = FilterType.REGEX, pattern = "shop\\.Old.*"),
  @Filter(type = ASPECTJ, pattern = "shop.admin..*"),
  @Filter(type = FilterType.CUSTOM, classes = {TypeExcludeFilter.class, Ours.class})}) class Main {}"#;
    let kotlin = r#"Main.kt
package shop
@SpringBootApplication @Import(Imported::class) @ComponentScan(excludeFilters = [
  Filter(Beta::class), Filter(type = FilterType.ASSIGNABLE_TYPE, classes = [Internal::class]),
  ComponentScan.Filter(type = FilterType.REGEX, pattern = ["shop\\.Old.*", ".*\\.admin\\..*"]),
  Filter(type = FilterType.CUSTOM, classes = [Ours::class])])
class Main
"#;
    for main in [java, kotlin] {
        check(
            &format!("{controllers}//- app/src/main/java/{main}"),
            &expect![[r"
                app GET /imported Web.java:6
                app GET /kept Web.java:2
                notice unknown-scan-filter
            "]],
        );
    }
}
