//! Layouts, builds, and which modules are services.

use expect_test::expect;

use super::{check, scan, show, write};

#[test]
fn maven_libraries_lend_their_controllers() {
    check(
        r#"
//- shop/pom.xml
POM(shop, middle, stock, tools:test)
//- shop/src/main/java/shop/Main.java
package shop; APP
//- stock/pom.xml
POM(stock, web)
//- stock/src/main/java/stock/Main.java
package stock; APP
@RestController class C { @GetMapping("/levels") void get() {} }
//- middle/pom.xml
POM(middle, web)
//- web/pom.xml
POM(web)
//- web/src/main/java/Info.java
@RestController class Info { @GetMapping("/info") void get() {} }
//- tools/pom.xml
POM(tools)
//- tools/src/main/java/Debug.java
@RestController class Debug { @GetMapping("/debug") void get() {} }
"#,
        &expect![[r"
            shop GET /info Info.java:1
            stock GET /info Info.java:1
            stock GET /levels Main.java:2
            tools GET /debug Debug.java:1
            notice no-application
        "]],
    );
}

#[test]
fn gradle_dependencies_are_read_in_both_dsls() {
    check(
        r#"
//- settings.gradle
include 'a', 'b', 'c', 'libs:shop-web', 'moved'
project(':moved').projectDir = file("$rootDir/elsewhere")
//- build.gradle
group = 'shop'
project(':c') { dependencies { implementation project(path: ':moved') } }
//- a/build.gradle
dependencies {
    implementation project(':libs:shop-web')
    implementation 'com.vendor:elsewhere:1.0'
    // implementation project(':moved')
    testImplementation project(':moved')
}
//- b/build.gradle.kts
dependencies { api(projects.libs.shopWeb); implementation(project(":moved")) }
//- a/src/main/java/Main.java
APP
//- b/src/main/java/Main.java
APP
//- c/src/main/java/Main.java
APP
//- libs/shop-web/src/main/java/Web.java
@RestController class Web { @GetMapping("/web") void get() {} }
//- elsewhere/src/main/java/Moved.java
@RestController class Moved { @GetMapping("/moved") void get() {} }
"#,
        &expect![[r"
            a GET /web Web.java:1
            b GET /moved Moved.java:1
            b GET /web Web.java:1
            c GET /moved Moved.java:1
        "]],
    );
}

#[test]
fn tests_and_output_are_skipped_but_packages_of_those_names_are_not() {
    check(
        r#"
//- shop/pom.xml
POM(shop)
//- shop/src/main/java/build/test/target/C.java
package build.test.target; @RestController class C { @GetMapping("/kept") void get() {} }
//- shop/src/test/java/C.java
@RestController class C { @GetMapping("/test") void get() {} }
//- shop/src/integrationTest/java/C.java
@RestController class C { @GetMapping("/integration") void get() {} }
//- shop/target/generated-sources/src/main/java/C.java
@RestController class C { @GetMapping("/output") void get() {} }
//- plain/src/test/C.java
package test; @RestController class C { @GetMapping("/kept") void get() {} }
//- plain/test/C.java
@RestController class C { @GetMapping("/test") void get() {} }
"#,
        &expect![[r"
            plain GET /kept C.java:1
            shop GET /kept C.java:1
        "]],
    );
}

#[test]
fn modules_of_one_name_stay_apart_and_use_their_own_constants() {
    check(
        r#"
//- one/application.properties
spring.application.name=shop
//- one/C.java
interface U { String P = "/one"; }
//- one/D.java
@RestController class D { @GetMapping(U.P) void get() {} }
//- two/application.properties
spring.application.name=shop
//- two/C.java
interface U { String P = "/two"; }
//- two/D.java
@RestController class D { @GetMapping(U.P) void get() {} }
"#,
        &expect![[r"
            one GET /one D.java:1
            two GET /two D.java:1
            warning duplicate-service-name
        "]],
    );
}

#[test]
fn a_root_may_be_a_module_or_any_folder_of_its_sources() {
    let folder = write(
        r#"
//- backend/pom.xml
POM(backend)
//- backend/src/main/resources/application.yml
spring.application.name: shop
//- backend/src/main/java/com/shop/C.java
package com.shop; @RestController class C { @GetMapping("/a") void get() {} }
"#,
    );
    for root in
        ["backend", "backend/src", "backend/src/main/java", "backend/src/main/java/com/shop"]
    {
        assert_eq!(show(&scan(folder.path(), &[root], &[])), "shop GET /a C.java:1\n", "{root}");
    }
}

#[test]
fn roots_depend_on_each_other_and_may_overlap() {
    let folder = write(
        r#"
//- shop/pom.xml
POM(shop, web)
//- shop/src/main/java/Main.java
APP
//- web/pom.xml
POM(web)
//- web/src/main/java/C.java
@RestController class C { @GetMapping("/a") void get() {} }
"#,
    );
    let inventory = scan(folder.path(), &["shop", "web", "web/src", "shop"], &[]);
    assert_eq!(show(&inventory), "shop GET /a C.java:1\n");
    assert_eq!(inventory.endpoints[0].file.as_deref(), Some("src/main/java/C.java"));
}

#[test]
fn gradle_projects_may_be_renamed_and_get_dependencies_from_other_scripts() {
    check(
        r#"
//- settings.gradle
include 'app', 'web', 'admin', 'audit', 'unused'
rootProject.children.each { it.name = "shop-${it.name}" }
//- app/build.gradle
plugins { id 'shop.audited' }
jar { exclude '**/*.md' }
apply from: 'dependencies.gradle'
// apply from: "$rootDir/gradle/unused.gradle"
//- app/dependencies.gradle
apply from: 'build.gradle'
apply from: "${rootProject.projectDir}/gradle/admin.gradle"
dependencies { implementation(project(path: ':shop-web')) }
//- gradle/admin.gradle
dependencies { runtimeOnly project(':shop-admin') }
//- gradle/unused.gradle
dependencies { implementation project(':shop-unused') }
//- buildSrc/src/main/kotlin/shop.audited.gradle.kts
dependencies { implementation(project(":shop-audit")) }
//- app/src/main/java/Main.java
APP
//- web/src/main/java/Web.java
@RestController class Web { @GetMapping("/web") void get() {} }
//- admin/src/main/java/Admin.java
@RestController class Admin { @GetMapping("/admin") void get() {} }
//- audit/src/main/java/Audit.java
@RestController class Audit { @GetMapping("/audit") void get() {} }
//- unused/src/main/java/Unused.java
@RestController class Unused { @GetMapping("/unused") void get() {} }
"#,
        &expect![[r"
            app GET /admin Admin.java:1
            app GET /audit Audit.java:1
            app GET /web Web.java:1
            unused GET /unused Unused.java:1
            notice no-application
        "]],
    );
}

#[test]
fn what_maven_excludes_or_keeps_optional_is_not_handed_on() {
    let mut fixture = r"
//- all/pom.xml
POM(all, core, demo, tools)
//- all/src/main/java/Main.java
APP
//- slim/pom.xml
<project><artifactId>slim</artifactId><dependencies><dependency><artifactId>core</artifactId>
<exclusions><exclusion><artifactId>demo</artifactId></exclusion></exclusions></dependency></dependencies></project>
//- slim/src/main/java/Main.java
APP
//- core/pom.xml
<project><artifactId>core</artifactId><dependencies><dependency><artifactId>web</artifactId></dependency>
<dependency><artifactId>tools</artifactId><optional>true</optional></dependency></dependencies></project>
"
    .to_owned();
    for (name, pom) in [("web", "web, demo"), ("demo", "demo"), ("tools", "tools")] {
        let class =
            format!(r#"@RestController class C {{ @GetMapping("/{name}") void get() {{}} }}"#);
        let files = format!(
            "//- {name}/pom.xml\nPOM({pom})\n//- {name}/src/main/java/C.java\npackage {name}; {class}\n"
        );
        fixture.push_str(&files);
    }
    check(
        &fixture,
        &expect![[r"
            all GET /demo C.java:1
            all GET /tools C.java:1
            all GET /web C.java:1
            slim GET /web C.java:1
        "]],
    );
}

#[test]
fn a_pom_may_use_the_entities_of_html() {
    check(
        r#"
//- a/pom.xml
<project><artifactId>shop</artifactId><name>&copy; S&oslash;ren &amp; Co</name></project>
//- a/src/main/java/A.java
@SpringBootApplication @RestController class A { @GetMapping("/a") void a() {} }
"#,
        &expect![[r"
            a GET /a A.java:1
        "]],
    );
}
