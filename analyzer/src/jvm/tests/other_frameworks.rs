//! Micronaut, servlets, and JAX-RS under Dropwizard or from a generator.

use expect_test::expect;

use super::{check, scan, write};

const MICRONAUT: &str = r#"
//- tickets/src/main/java/Main.java
import io.micronaut.runtime.Micronaut;
class Main { static void main(String[] args) { Micronaut.run(Main.class); } }
//- tickets/src/main/resources/application.yml
micronaut: {application: {name: box-office}, server: {context-path: /box}}
desk.root: /seats
//- tickets/src/main/java/Booking.java
import io.micronaut.http.annotation.*;
interface Booking { @Post("/{row}/hold{?minutes,note}") void hold(int row); }
@Client("/remote") interface Remote extends Booking {}
//- tickets/src/main/java/Seats.java
import io.micronaut.http.annotation.*;
@Controller("${desk.root}") class Seats implements Booking {
    public void hold(int row) {}
    @Get(uris = {"/", "/free{.format}"}) String all() {}
    @Get("/{row:[0-9]+}/{seat:2}") String one() {}
    @Delete(uri = "plans/{+path}") void drop() {}
    @Put("/price{/day}") void price() {}
    @CustomHttpMethod(method = "LOCK", value = "/all") void lock() {}
}
"#;

#[test]
fn micronaut_controllers_inherit_mappings_and_use_uri_templates() {
    check(
        MICRONAUT,
        &expect![[r"
            box-office GET /seats Seats.java:4
            box-office GET /seats/free Seats.java:4
            box-office DELETE /seats/plans/{*path} Seats.java:6
            box-office PUT /seats/price/{day?} Seats.java:7
            box-office GET /seats/{row:[0-9]+}/{seat} Seats.java:5
            box-office POST /seats/{row}/hold Booking.java:2
            unresolved unsupported-routes Seats.java:8
        "]],
    );
    assert_eq!(scan(write(MICRONAUT).path(), &[""], &[]).services[0].base_path, "/box");
}

#[test]
fn servlets_serve_the_methods_that_they_and_their_superclasses_handle() {
    check(
        r#"
//- site/src/main/java/Pages.java
package site;
abstract class Page extends HttpServlet { void doGet() {} void doWork() {} }
@WebServlet({"/order", "/files/*"}) class Order extends Page { void doPost() {} }
@WebServlet(name = "home", urlPatterns = "") class Home extends Page {}
class Feed extends HttpServlet { void service() {} }
//- site/src/main/webapp/WEB-INF/web.xml
<web-app><servlet><servlet-name>f</servlet-name><servlet-class>site.Feed</servlet-class></servlet>
<servlet-mapping><servlet-name>f</servlet-name><url-pattern>*.rss</url-pattern></servlet-mapping></web-app>
"#,
        &expect![[r"
            site GET / Pages.java:4
            site ANY /**/*.rss Pages.java:5
            site GET /files/{*path} Pages.java:3
            site POST /files/{*path} Pages.java:3
            site GET /order Pages.java:3
            site POST /order Pages.java:3
        "]],
    );
}

#[test]
fn spring_boot_serves_an_annotated_servlet_only_when_it_scans_for_them() {
    let servlet = "//- shop/Print.java\n@WebServlet(\"/print\") class Print extends HttpServlet { void doGet() {} }\n";
    let main = "//- shop/Main.java\n@SpringBootApplication class Main {}";
    let scanning = main.replace('@', "@ServletComponentScan @");
    check(&format!("{servlet}{scanning}"), &expect!["shop GET /print Print.java:1\n"]);
    assert!(scan(write(&format!("{servlet}{main}")).path(), &[""], &[]).endpoints.is_empty());
}

#[test]
fn a_patch_annotation_from_before_jax_rs_had_one_is_a_method() {
    check(
        r#"
//- shop/Notes.java
import io.dropwizard.jersey.PATCH;
import javax.ws.rs.Path;
@Path("/notes") class Notes { @PATCH void all() {}
    @PATCH @Path("{id}") Response one() {} }
"#,
        &expect![[r"
            shop PATCH /notes Notes.java:3
            shop PATCH /notes/{id} Notes.java:4
        "]],
    );
}

#[test]
fn generated_resources_come_from_the_document_that_the_build_names() {
    check(
        r#"
//- shop/pom.xml
<project><artifactId>shop</artifactId><inputSpec>${basedir}/api.yaml</inputSpec></project>
//- shop/api.yaml
openapi: 3.0.3
paths:
  /bins: {get: {operationId: listBins}}
  /vans/{id}: {put: {operationId: parkVan}}
//- shop/src/main/java/Bins.java
import jakarta.ws.rs.core.Response;
class Bins extends BinsApiService { @Override public Response listBins() {} }
class Vans implements VansApi { @Override public Response parkVan() {} }
class Remote extends WeatherApiService {}
"#,
        &expect![[r"
            shop GET /bins Bins.java:2
            shop PUT /vans/{id} Bins.java:3
        "]],
    );
}

#[test]
fn a_dropwizard_application_serves_the_resources_of_its_libraries() {
    check(
        r#"
//- web/pom.xml
POM(web, bundle)
//- web/src/main/java/Maps.java
import io.dropwizard.core.Application;
class Maps extends Application<Settings> {}
//- bundle/pom.xml
POM(bundle)
//- bundle/src/main/java/Routes.java
import jakarta.ws.rs.*;
@Path("/route") class Routes { @GET String find() { return ""; } }
"#,
        &expect![[r"
            web GET /route Routes.java:2
        "]],
    );
}

#[test]
fn a_descriptor_may_lie_where_an_ide_puts_it() {
    check(
        r#"
//- books/pom.xml
POM(books)
//- books/WebContent/WEB-INF/web.xml
<web-app>
  <servlet><servlet-name>cart</servlet-name><servlet-class>Cart</servlet-class></servlet>
  <servlet-mapping><servlet-name>cart</servlet-name><url-pattern>/cart</url-pattern></servlet-mapping>
</web-app>
//- books/src/main/java/Cart.java
class Cart extends HttpServlet { void doPost(HttpServletRequest request, HttpServletResponse response) {} }
"#,
        &expect![[r"
            books POST /cart Cart.java:1
        "]],
    );
}
