//! What a service's set-up says of its login, its method filter, its API versions and its sampling.

use expect_test::{Expect, expect};
use model::Service;

use super::{scan, write};

/// Shows one fact of each service. Every folder that `fixture` names first gets a main class.
fn check(fixture: &str, show: fn(&Service) -> String, expected: &Expect) {
    let names = fixture.split("//- ").filter_map(|file| file.lines().next()?.split_once('/'));
    let mains = names.filter(|(folder, _)| *folder != "deploy");
    let mains: Vec<_> = mains.map(|(folder, _)| format!("//- {folder}/Main.java\nAPP\n")).collect();
    let inventory = scan(write(&(mains.concat() + fixture)).path(), &[""], &[]);
    let lines =
        inventory.services.iter().map(|service| format!("{} {}\n", service.name, show(service)));
    expected.assert_eq(&lines.collect::<Vec<_>>().concat());
}

#[test]
fn a_login_is_listed_where_it_redirects() {
    check(
        r#"
//- a-boot/pom.xml
POM(a-boot, spring-boot-starter-security)
//- b-page/Security.java
class Security { static final String PAGE = "/signin"; SecurityFilterChain chain(HttpSecurity http) { return http.formLogin(form -> form.loginPage(PAGE)).build(); } }
//- c-kotlin/Security.kt
class Security {
    fun chain(http: ServerHttpSecurity): SecurityWebFilterChain = http { formLogin { loginPage = "/enter" } }
}
//- d-disabled/pom.xml
POM(d-disabled, spring-boot-starter-security)
//- d-disabled/Security.java
class Security { SecurityFilterChain chain(HttpSecurity http) { http.formLogin().disable().oauth2Login(AbstractHttpConfigurer::disable); } }
//- e-oauth/application.properties
spring.security.oauth2.client.registration.okta.client-id=shop
//- e-oauth/Security.java
class Security { SecurityFilterChain chain(HttpSecurity http) { http.csrf().disable().oauth2Login(withDefaults()); } }
//- f-entry/Security.java
class Security { Object entry() { return new LoginUrlAuthenticationEntryPoint("https://id.example/auth?key=1"); } }
//- g-shiro/application.properties
login.page=/toLogin
//- g-shiro/Shiro.java
class Shiro { @Value("${login.page}") String page; void filter() { bean.setLoginUrl(page); } }
//- h-own/Guard.java
class Guard implements HandlerInterceptor { boolean preHandle() { out.sendRedirect(in.getContextPath() + "/user/login?next=" + uri); out.sendRedirect("/closed"); } }
//- i-status/Security.java
class Security { SecurityFilterChain chain(HttpSecurity http) { http.formLogin(withDefaults()).exceptionHandling(it -> it.authenticationEntryPoint(new HttpStatusEntryPoint(UNAUTHORIZED))); } }
"#,
        |service| format!("{:?}", service.login_paths),
        &expect![[r#"
            a-boot ["/login"]
            b-page ["/signin"]
            c-kotlin ["/enter"]
            d-disabled []
            e-oauth ["/oauth2/authorization/okta"]
            f-entry ["/auth"]
            g-shiro ["/toLogin"]
            h-own ["/user/login"]
            i-status []
        "#]],
    );
}

#[test]
fn the_method_filter_comes_from_a_key_a_bean_or_an_old_default() {
    check(
        r#"
//- bean/Web.java
class Web { @Bean Filter filter() { var filter = new HiddenHttpMethodFilter(); filter.setMethodParam("verb"); return filter; } }
//- key/application.properties
spring.mvc.hiddenmethod.filter.enabled=true
//- new/pom.xml
<project><parent><artifactId>spring-boot-starter-parent</artifactId><version>2.2.0.RELEASE</version></parent></project>
//- old/pom.xml
<project><parent><artifactId>spring-boot-starter-parent</artifactId><version>2.1.9.RELEASE</version></parent></project>
"#,
        |service| format!("{:?}", service.method_parameter),
        &expect![[r#"
            bean Some("verb")
            key Some("_method")
            new None
            old Some("_method")
        "#]],
    );
}

#[test]
fn api_versions_come_from_keys_or_a_configurer() {
    check(
        r#"
//- client/Web.java
class Web { Object inserter() { return ApiVersionInserter.builder().usePathSegment(0).build(); } }
//- code/Web.java
class Web { void configureApiVersioning(ApiVersionConfigurer it) { it.usePathSegment(1).useQueryParam("v"); } }
//- keys/application.properties
spring.mvc.apiversion.use.header=API-Version
spring.mvc.apiversion.default=1
"#,
        |service| serde_json::to_string(&service.api_versioning).unwrap(),
        &expect![[r#"
            client null
            code {"query_parameter":"v","path_segment":1}
            keys {"header":"API-Version","default":"1"}
        "#]],
    );
}

#[test]
fn sampling_is_found_in_the_configuration_and_in_deployments() {
    check(
        r#"
//- all/pom.xml
POM(all, micrometer-tracing-bridge-otel)
//- all/application.properties
management.tracing.sampling.probability=1.0
//- bridge/pom.xml
POM(bridge, micrometer-tracing-bridge-brave)
//- cart/application.yml
management.tracing.sampling.probability: ${RATE:0.25}
//- image/Dockerfile
# ENV SW_AGENT_SAMPLE=9
ENV JAVA_OPTS=-Dskywalking.agent.sample_n_per_3_secs=3
//- lifted/application.properties
spring.sleuth.sampler.probability=0.1
//- pod/application.properties
//- remote/pom.xml
POM(remote, micrometer-tracing-bridge-otel, spring-cloud-starter-config)
//- ratio/application.properties
//- deploy/compose.yaml
x-tracing: &tracing {OTEL_TRACES_SAMPLER: parentbased_traceidratio, OTEL_TRACES_SAMPLER_ARG: "${SHARE:-0.5}"}
services:
  web: {build: ../ratio/, environment: {<<: *tracing}}
  lifted: {environment: [SPRING_SLEUTH_SAMPLER_PROBABILITY=1]}
//- deploy/compose.prod.yaml
services: {all: {environment: [OTEL_TRACES_SAMPLER=always_off]}}
//- deploy/cluster.yaml
kind: ConfigMap
metadata: {name: agent}
data: {SW_AGENT_SAMPLE: "5"}
---
spec: {template: {spec: {containers: [{image: "registry/team/pod:1", envFrom: [{configMapRef: {name: agent}}]}]}}}
"#,
        |service| service.sampling.clone().unwrap_or("-".to_owned()),
        &expect![[r"
            all -
            bridge management.tracing.sampling.probability is not set for bridge, and its default is 0.1
            cart management.tracing.sampling.probability is 0.25 in cart/application.yml
            image skywalking.agent.sample_n_per_3_secs is 3 in image/Dockerfile
            lifted -
            pod SW_AGENT_SAMPLE is 5 in deploy/cluster.yaml
            ratio OTEL_TRACES_SAMPLER_ARG is 0.5 in deploy/compose.yaml
            remote -
        "]],
    );
}
