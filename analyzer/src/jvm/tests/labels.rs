//! Labels, annotations and declared statuses.

use expect_test::{Expect, expect};
use model::Endpoint;

use super::{scan, write};

fn check(fixture: &str, profiles: &[&str], show: fn(&Endpoint) -> String, expected: &Expect) {
    let inventory = scan(write(fixture).path(), &[""], profiles);
    let endpoints = inventory
        .endpoints
        .iter()
        .map(|endpoint| format!("{} {}\n", endpoint.address.path(), show(endpoint)));
    let notices = inventory.notices.iter().map(|notice| format!("notice {}\n", notice.code));
    expected.assert_eq(&endpoints.chain(notices).collect::<String>());
}

const LABELLED: &str = r#"
//- shop/A.java
@Profile({"dev", "test"}) @Hidden @interface Debugging {}
@RestController @Debugging class Debug { @GetMapping("/debug") void a() {} }
@RestController @ConditionalOnProperty("x") @Profile("!dev") class Beta { @GetMapping("/beta") void a() {} }
@RestController class Plain {
    @GetMapping({"/health/ready", "/ping", "/pets/{id}/health"}) void a() {}
    @Deprecated @GetMapping({"/old", "/both"}) void b() {}
    @GetMapping(path = "/both", params = "v2") void c() {}
    @Operation(deprecated = true) @GetMapping("/older") void d() {}
}
"#;

#[test]
fn an_endpoint_has_what_holds_for_all_its_handlers() {
    check(
        LABELLED,
        &[],
        |endpoint| format!("{:?} {:?}", endpoint.labels, endpoint.annotations),
        &expect![[r#"
        /beta ["conditional", "profile:!dev"] ["ConditionalOnProperty", "Profile", "RestController"]
        /both [] ["RestController"]
        /debug ["profile:dev | test"] ["Debugging", "Hidden", "Profile", "RestController"]
        /health/ready ["health"] ["RestController"]
        /old ["deprecated"] ["Deprecated", "RestController"]
        /older ["deprecated"] ["Operation", "RestController"]
        /pets/{id}/health [] ["RestController"]
        /ping ["health"] ["RestController"]
    "#]],
    );
}

#[test]
fn chosen_profiles_leave_out_what_they_turn_off() {
    check(
        LABELLED,
        &["prod"],
        |endpoint| endpoint.address.method().to_string(),
        &expect![[r"
        /beta GET
        /both GET
        /health/ready GET
        /old GET
        /older GET
        /pets/{id}/health GET
        /ping GET
        notice inactive-profile
    "]],
    );
}

#[test]
fn statuses_come_from_annotations_replies_and_exceptions() {
    check(
        r#"
//- shop/A.java
@ResponseStatus(code = HttpStatus.GONE) class GoneException extends RuntimeException {}
class TakenException extends ResponseStatusException { TakenException() { super(HttpStatus.CONFLICT); } }
@RestController class A {
    @GetMapping("/plain") String a() { if (reply.status() == HttpStatus.FORBIDDEN) log(); return ""; }
    @GetMapping("/annotated") @ResponseStatus(HttpStatus.CREATED) void b() throws GoneException {}
    @GetMapping("/entity") ResponseEntity<X> c() { return find().map(ResponseEntity::ok).orElse(missing()); }
    @GetMapping("/built") ResponseEntity<X> d() {
        if (x) return ResponseEntity.status(418).build();
        return new ResponseEntity<>(x, y ? HttpStatus.ACCEPTED : HttpStatus.BAD_GATEWAY);
    }
    @GetMapping("/thrown") X e() {
        if (x) throw new ResponseStatusException(BAD_REQUEST, "no");
        return find().orElseThrow(TakenException::new);
    }
    @GetMapping("/passed-on") ResponseEntity<X> f() { return other.get(); }
    @GetMapping("/text") String g() { return "redirect:/x"; }
    ResponseEntity<X> missing() { return ResponseEntity.notFound().build(); }
}
//- shop/K.kt
@RestController
class K {
    @GetMapping("/kotlin") fun a() = ResponseEntity.noContent().build<Unit>()
    @GetMapping("/locked") fun b(): String = throw LockedException()
}
class LockedException : ResponseStatusException(HttpStatus.LOCKED)
//- shop/R.java
import jakarta.ws.rs.*;
@Path("/jax-rs") class R { @DELETE void a() { if (x) throw new NotFoundException(); } }
"#,
        &[],
        |endpoint| format!("{:?}", endpoint.handlers[0].statuses),
        &expect![[r"
            /annotated [201, 410]
            /built [202, 418, 502]
            /entity [200, 404]
            /jax-rs [204, 404]
            /kotlin [204]
            /locked [423]
            /passed-on []
            /plain [200]
            /text [200]
            /thrown [200, 400, 409]
        "]],
    );
}
