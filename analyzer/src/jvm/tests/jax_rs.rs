//! JAX-RS resources, under Quarkus and under Spring Boot.

use expect_test::expect;

use super::{check, scan, write};

#[test]
fn resources_inherit_and_locate_but_clients_serve_nothing() {
    check(
        r#"
//- shop/Api.java
import jakarta.ws.rs.*;
@ApplicationPath("api/") class Rest extends Application {}
@Path("/books") interface Api { @GET @Path("{id: \\d+}/") String one(); @DELETE void gone(); }
@Path("/remote") @RegisterRestClient interface Client { @GET String get(); }
@HttpMethod("PATCH") @interface Change {}
class Pages {
    @GET String all() {}
    @Change @Path("{rest: .+}") void change() {}
    @Path("again") Pages again() {}
}
@Path("") class Root {
    @Path("pages") Object pages() { return new Pages(); }
    @Path("any") Object any() { return lookUp(); }
}
//- shop/Books.java
class Books implements Api { public String one() {} public void gone() {} }
//- shop/Retrofit.java
import retrofit2.http.*;
@Path("/no") class Retrofit { @GET void get() {} }
"#,
        &expect![[r"
            shop DELETE /api/books Api.java:3
            shop GET /api/books/{id: \d+} Api.java:3
            shop GET /api/pages Api.java:7
            shop PATCH /api/pages/{rest: .+} Api.java:8
            unresolved unresolved-locator Api.java:9
            unresolved unresolved-locator Api.java:13
        "]],
    );
}

#[test]
fn quarkus_has_its_own_keys_for_names_and_roots() {
    let folder = write(
        r#"
//- app/pom.xml
POM(app, quarkus-rest-jackson, lib)
//- app/src/main/resources/application.properties
quarkus.application.name=heroes
quarkus.http.root-path=/root
quarkus.rest.path=/dev
%prod.quarkus.rest.path=/rest
//- lib/pom.xml
POM(lib, quarkus-rest)
//- lib/src/main/kotlin/Heroes.kt
import jakarta.ws.rs.GET
import jakarta.ws.rs.Path
@Path("/heroes")
class Heroes {
    @GET @Path("/{id}") fun one(@RestPath id: Long) = ""
}
"#,
    );
    let inventory = scan(folder.path(), &[""], &[]);
    let ([service], [endpoint]) = (&inventory.services[..], &inventory.endpoints[..]) else {
        panic!("{inventory:?}")
    };
    assert_eq!((service.name.as_str(), service.base_path.as_str()), ("heroes", "/root"));
    assert_eq!(endpoint.address.path(), "/rest/heroes/{id}");
    assert_eq!(endpoint.handlers[0].parameters[0].type_name, "Long");
}

#[test]
fn a_resource_whose_interface_is_generated_is_listed() {
    check(
        r"
//- app/pom.xml
POM(app, quarkus-rest)
//- app/src/main/java/Heroes.java
import app.generated.HeroesResource;
class Heroes implements HeroesResource { @Override public String all() {} }
class Task implements Runnable { @Override public void run() {} }
",
        &expect![[r"
            unresolved missing-supertype Heroes.java:2
            warning no-endpoints
        "]],
    );
}
