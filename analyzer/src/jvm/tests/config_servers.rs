//! Configuration that a config server hands out.

use expect_test::expect;

use super::check;

const SYSTEM: &str = r#"
//- config/pom.xml
POM(config)
//- config/src/main/java/Main.java
APP
//- shop/pom.xml
POM(shop, spring-cloud-starter-config)
//- shop/src/main/resources/bootstrap.yml
{spring.application.name: shop, spring.profiles.active: live, a: local, b: local, c: local, d: local}
//- shop/src/main/java/C.java
@SpringBootApplication @RestController class C { @GetMapping("/${a}/${b}/${c}/${d}") void get() {} }
//- alone/pom.xml
POM(alone)
//- alone/src/main/java/C.java
@SpringBootApplication @RestController class C { @GetMapping("/${b:default}") void get() {} }
//- config/src/main/resources/application.yml
"#;

fn served_from(folder: &str) -> String {
    format!(
        "
//- {folder}/application.yml
{{b: shared, c: shared, d: shared}}
//- {folder}/shop.yml
{{c: own, d: own}}
---
{{spring.config.activate.on-profile: other, c: other}}
//- {folder}/shop-live.properties
d=live
"
    )
}

#[test]
fn a_client_takes_the_shared_file_then_its_own_then_its_profiles() {
    for (backend, folder) in [
        ("native.search-locations: classpath:/shared", "config/src/main/resources/shared"),
        ("native.searchLocations: file:${PWD}/settings", "settings"),
        ("native.search-locations: ['file:///srv/settings/']", "settings"),
        ("git.uri: https://example.com/acme/settings.git", "settings"),
        ("git: {uri: 'https://example.com/all', search-paths: 'etc/{application}'}", "etc/shop"),
    ] {
        check(
            &format!("{SYSTEM}spring.cloud.config.server.{backend}{}", served_from(folder)),
            &expect![[r"
                alone GET /default C.java:1
                shop GET /local/shared/own/live C.java:1
            "]],
        );
    }
}

#[test]
fn a_store_that_is_out_of_sight_is_named() {
    check(
        &format!("{SYSTEM}spring.cloud.config.server.git.uri: https://example.com/elsewhere.git"),
        &expect![[r"
            alone GET /default C.java:1
            shop GET /local/local/local/local C.java:1
            notice remote-configuration
        "]],
    );
}
