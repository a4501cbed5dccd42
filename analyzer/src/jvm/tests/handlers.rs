//! What the inventory says about the method behind an endpoint.

use std::fmt::Write;

use expect_test::{Expect, expect};

use super::{scan, write};

/// Shows each handler. A `?` marks a parameter that is not required.
fn check(fixture: &str, expected: &Expect) {
    let mut shown = String::new();
    for endpoint in scan(write(fixture).path(), &[""], &[]).endpoints {
        for handler in endpoint.handlers {
            let (slash, returns) =
                (if handler.trailing_slash { "/" } else { "" }, handler.returns.unwrap());
            let place = format!("{}:{}-{}", handler.file, handler.line, handler.end_line);
            writeln!(
                shown,
                "{}{slash} {returns} {}.{} {place}",
                endpoint.address.path(),
                handler.class,
                handler.method
            )
            .unwrap();
            for condition in handler.conditions {
                writeln!(shown, "  {condition}").unwrap();
            }
            for parameter in handler.parameters {
                let mark = if parameter.required { "" } else { "?" };
                let line = format!(
                    "  {:?} {}{mark} {} {}",
                    parameter.location,
                    parameter.name,
                    parameter.type_name,
                    parameter.values.join("|")
                );
                writeln!(shown, "{}", line.trim_end()).unwrap();
            }
        }
    }
    expected.assert_eq(&shown);
}

#[test]
fn parameters_come_with_their_place_and_type() {
    check(
        r#"
//- s/Size.java
enum Size { S, L; void fit() {} }
//- s/C.java
@RestController class C {
    @PostMapping("/{size}/")
    List<Car> add(@PathVariable("size") Size s, @RequestParam(defaultValue = "1") int page, String sort,
        @RequestHeader(name = "X-Key", required = false) String key, @RequestBody Car car, Principal who) {}
}
"#,
        &expect![[r"
            /{size}/ List<Car> C.add s/C.java:2-4
              Path size Size S|L
              Query page? int
              Query sort? String
              Header X-Key? String
              Body car Car
        "]],
    );
}

#[test]
fn handlers_that_share_an_endpoint_use_its_variable_names() {
    check(
        r#"
//- s/C.java
@RestController @RequestMapping(params = "v", produces = MediaType.APPLICATION_JSON_VALUE) class C {
    @GetMapping("/{a}/{b}") void json(@PathVariable long a) {}
    @GetMapping(path = "/{b}/{a}", params = "x", produces = "text/csv") void csv(@PathVariable long a) {}
}
"#,
        &expect![[r"
            /{a}/{b} void C.json s/C.java:2-2
              params=v
              produces=application/json
              Path a long
            /{a}/{b} void C.csv s/C.java:3-3
              params=v
              params=x
              produces=text/csv
              Path b long
        "]],
    );
}

#[test]
fn an_inherited_handler_has_its_type_arguments_and_annotations() {
    check(
        r#"
//- s/Api.java
interface Api<T, K> { @GetMapping("/{id}") List<T> find(@PathVariable("id") K key); }
//- s/Base.java
abstract class Base<E> implements Api<E, UUID> { public List<E> find(UUID other) {} }
//- s/Cars.java
@RestController class Cars extends Base<Car> {}
"#,
        &expect![[r"
            /{id} List<Car> Cars.find s/Base.java:1-1
              Path id UUID
        "]],
    );
}
