//! Annotations, constants and inheritance.

use expect_test::expect;

use super::check;

#[test]
fn class_and_method_mappings_multiply() {
    check(
        r#"
//- shop/Cart.java
@RestController @RequestMapping({"a/", "/b/*"})
class Cart {
    @DeleteMapping(name = "/label") void clear() {}
    @RequestMapping(path = "x", method = {RequestMethod.PUT, PATCH}) void sync() {}
    @Controller @RequestMapping(method = POST) static class Inner { @GetMapping("/in") void both() {} }
    @Controller static class Root { @RequestMapping void any() {} }
}
"#,
        &expect![[r"
            shop ANY / Cart.java:6
            shop DELETE /a Cart.java:3
            shop PATCH /a/x Cart.java:4
            shop PUT /a/x Cart.java:4
            shop DELETE /b/* Cart.java:3
            shop PATCH /b/x Cart.java:4
            shop PUT /b/x Cart.java:4
            shop GET /in Cart.java:5
            shop POST /in Cart.java:5
        "]],
    );
}

#[test]
fn constants_are_found_by_the_rules_of_scope() {
    check(
        r#"
//- shop/src/lib/Urls.java
package lib;
public class Urls implements Base { static final String V = "/v" + (1 + 1); interface Cart { String ALL = V + ROOT; } }
interface Base { String ROOT = "/cart"; char SLASH = '/'; }
//- shop/src/web/Cart.java
package web;
import static lib.Urls.V;
import static lib.Urls.Cart.*;
import lib.*; import org.springframework.web.bind.annotation.*;
@RestController class Carts {
    static final String LOOP = AGAIN, AGAIN = LOOP;
    @GetMapping(ALL) void all() {}
    @GetMapping(V + Urls.SLASH + "{id:\\d+}") void one() {}
    @PutMapping(lib.Urls.Cart.ALL) void put() {}
    @GetMapping("""
        /block""") void block() {}
    @GetMapping(LOOP) void cycle() {}
    @GetMapping({Vendor.PATH, "/known"}) void absent() {}
}
"#,
        &expect![[r"
            shop GET /block Cart.java:10
            shop GET /known Cart.java:13
            shop GET /v2/cart Cart.java:7
            shop PUT /v2/cart Cart.java:9
            shop GET /v2/{id:\d+} Cart.java:8
            unresolved unresolved-constant Cart.java:12
            unresolved unresolved-constant Cart.java:13
        "]],
    );
}

#[test]
fn the_nearest_inherited_mapping_wins() {
    check(
        r#"
//- shop/Crud.java
@RequestMapping("/base") abstract class Crud<T, K> {
    @PostMapping void add(T item) {}
    @GetMapping("/{id}") void one(K id) {}
    @DeleteMapping("/old") void drop(K id) {}
}
//- shop/Middle.java
abstract class Middle<T> extends Crud<T, Long> implements Counted {}
//- shop/Counted.java
interface Counted { @GetMapping("/count") int count(); }
//- shop/Cars.java
@RestController @RequestMapping("/cars") class Cars extends Middle<Car> {
    @DeleteMapping("/new") void drop(Long id) {}
    @GetMapping("/named") void one(String name) {}
    public int count() { return 0; }
}
"#,
        &expect![[r"
            shop POST /cars Crud.java:2
            shop GET /cars/count Counted.java:1
            shop GET /cars/named Cars.java:3
            shop DELETE /cars/new Cars.java:2
            shop GET /cars/{id} Crud.java:3
        "]],
    );
}

#[test]
fn composed_annotations_are_followed_over_several_rounds() {
    check(
        r#"
//- shop/Api.java
@RestController @RequestMapping("/api") @interface Api {}
//- shop/Read.java
@RequestMapping(method = GET) @interface Read {
    @AliasFor(annotation = RequestMapping.class, attribute = "path") String[] value() default {};
}
//- shop/Fetch.java
@Read @interface Fetch { @AliasFor(annotation = Read.class, attribute = "value") String at() default "/any"; }
//- shop/Admin.java
@Api @interface Admin {}
//- shop/Cars.java
@Admin class Cars {
    @Read("/a") void a() {}
    @Fetch(at = "/b") void b() {}
    @Fetch void c() {}
}
"#,
        &expect![[r"
            shop GET /api/a Cars.java:2
            shop GET /api/any Cars.java:4
            shop GET /api/b Cars.java:3
        "]],
    );
}

#[test]
fn a_bean_is_a_controller_through_its_supertype_but_a_client_is_none() {
    check(
        r#"
//- shop/Api.java
@RestController interface Api { @GetMapping("/a") void a(); }
//- shop/Impl.java
@Service class Impl implements Api { public void a() {} }
//- shop/Stock.java
@FeignClient("stock") @RequestMapping("/s") interface Stock { @GetMapping("/b") void b(); }
@Component class Fallback implements Stock { public void b() {} }
"#,
        &expect![[r"
            shop GET /a Api.java:1
        "]],
    );
}

#[test]
fn imports_decide_what_an_annotation_is() {
    check(
        r#"
//- shop/A.java
import com.vendor.GetMapping;
@org.springframework.stereotype.Controller class A { @GetMapping("/no") void a() {} @PutMapping("/yes") void b() {} }
//- shop/B.java
import io.micronaut.http.annotation.*;
@Controller class B { @GetMapping("/no") void a() {} }
"#,
        &expect![[r"
            shop PUT /yes A.java:2
        "]],
    );
}

#[test]
fn mappings_out_of_sight_are_listed() {
    check(
        r#"
//- shop/A.java
@RestController class A implements GeneratedApi { @Override public void list() {} }
@RestController class B extends VendorBase { @GetMapping("/b") void b() {} }
@VendorController class C { @GetMapping("/c") void c() {} }
class D { @GetMapping("/d") void d() {} }
//- shop/Routes.java
class Routes extends RequestMappingHandlerMapping {}
//- shop/K.kt
@RestController class K
"#,
        &expect![[r"
            shop GET /b A.java:2
            unresolved missing-supertype A.java:1
            unresolved not-a-controller A.java:3
            unresolved unsupported-routes Routes.java:1
            notice missing-supertype
            notice not-a-controller
        "]],
    );
}

#[test]
fn an_http_interface_is_served_only_where_a_controller_implements_it() {
    check(
        r#"
//- shop/A.java
@HttpExchange(url = "/stock") interface Stock {
    @GetExchange("/{sku}") void one();
    @HttpExchange(method = "POST") void add();
}
@RestController class Served implements Stock { public void one() {} public void add() {} }
@HttpExchange("/remote") interface Remote { @GetExchange void get(); }
"#,
        &expect![[r"
            shop POST /stock A.java:3
            shop GET /stock/{sku} A.java:2
        "]],
    );
}

#[test]
fn a_bean_method_or_an_import_makes_a_controller_of_a_subclass() {
    check(
        r#"
//- shop/Base.java
@Controller abstract class Base { @GetMapping void get() {} }
@RequestMapping("/made") class Made extends Base {}
@RequestMapping("/imported") class Imported extends Base {}
@RequestMapping("/unused") class Unused extends Base {}
//- shop/Beans.java
@Configuration @Import(Imported.class) class Beans { @Bean Made made() { return new Made(); } }
"#,
        &expect![[r"
            shop GET /imported Base.java:1
            shop GET /made Base.java:1
        "]],
    );
}

#[test]
fn a_missing_supertype_of_a_project_under_springs_name_is_reported() {
    check(
        r#"
//- shop/Owners.java
package org.springframework.samples.shop;
import org.springframework.samples.shop.api.OwnersApi;
import org.springframework.beans.factory.InitializingBean;
@RestController class Owners implements OwnersApi { @Override public void list() {} }
@RestController class Pets implements InitializingBean {
    @Override public void afterPropertiesSet() {}
    @GetMapping("/pets") void list() {}
}
"#,
        &expect![[r"
            shop GET /pets Owners.java:7
            unresolved missing-supertype Owners.java:4
        "]],
    );
}

#[test]
fn a_namesake_of_a_parameter_type_makes_an_overload() {
    check(
        r#"
//- shop/v1/Order.java
package v1; public class Order {}
//- shop/v2/Order.java
package v2; public class Order {}
//- shop/Base.java
import v1.Order; class Base { @PostMapping("/v1") void add(Order order) {}
  @GetMapping("/int") void one(int id) {} }
//- shop/Orders.java
import v2.Order; @RestController class Orders extends Base { @PostMapping("/v2") void add(Order order) {}
  // :) extends nothing else;
  @GetMapping("/boxed") void one(Integer id) {} }
"#,
        &expect![[r"
            shop GET /boxed Orders.java:3
            shop GET /int Base.java:2
            shop POST /v1 Base.java:1
            shop POST /v2 Orders.java:1
        "]],
    );
}

#[test]
fn a_controller_may_be_declared_inside_its_bean_method() {
    check(
        r#"
//- shop/Wiring.java
class Release { @GetMapping("/release") public String name() {} }
@Configuration class Wiring {
    @Bean Release release() {
        @RestController class Served extends Release {}
        return new Served();
    }
}
//- shop/More.kt
@Configuration
class More {
    @Bean fun build(): Any {
        @RestController
        class Build {
            @GetMapping("/build") fun id() = ""
        }
        return Build()
    }
}
"#,
        &expect![[r"
            shop GET /build More.kt:6
            shop GET /release Wiring.java:1
        "]],
    );
}

#[test]
fn query_is_a_method() {
    check(
        r#"
//- shop/A.java
@RestController class A { @RequestMapping(path = "/cards", method = {RequestMethod.POST, RequestMethod.QUERY}) void a() {} }
"#,
        &expect![[r"
            shop POST /cards A.java:1
            shop QUERY /cards A.java:1
        "]],
    );
}

#[test]
fn yaml_may_be_indented_as_loosely_as_spring_allows() {
    check(
        "
//- shop/application.yml
cors:
  origins: [
    \"https://one.example\",
  ]# é
  color: '#fff'#white
  note: \"ask the team
  before adding one\"
  map: {
  a: 1
}
root:\t/v2\t# after tabs
//- shop/A.java
@RestController class A { @GetMapping(\"${root}\") void a() {} }
",
        &expect!["shop GET /v2 A.java:1\n"],
    );
}
