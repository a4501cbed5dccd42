//! Redirects, forwards, error handlers, and the statuses that a handler can give.

use expect_test::{Expect, expect};

use super::{scan, write};

fn check(fixture: &str, expected: &Expect) {
    let mut lines = Vec::new();
    for endpoint in scan(write(fixture).path(), &[""], &[]).endpoints {
        let handler = &endpoint.handlers[0];
        let mut words = vec![format!("{} {:?}", endpoint.address.path(), handler.statuses)];
        words.extend(handler.redirects.then(|| "redirects".to_owned()));
        words.extend(handler.forwards_to.iter().map(|path| format!("forwards to {path}")));
        words.extend(handler.handles_errors.then(|| "handles errors".to_owned()));
        lines.push(words.join(" ") + "\n");
    }
    expected.assert_eq(&lines.concat());
}

#[test]
fn redirects_are_found_through_constants_and_helpers() {
    check(
        r#"
//- shop/Views.java
class Views { static final String HOME = "redirect:" + "/"; static String to(String path) { return String.format("redirect:%s", path); } }
interface Sso { void start(HttpServletResponse response); }
class RemoteSso implements Sso { public void start(HttpServletResponse out) { out.sendRedirect(url); } }
class Base { String back() { return UrlBasedViewResolver.REDIRECT_URL_PREFIX + referer; } }
//- shop/Pages.java
@Controller class Pages extends Base {
    Sso sso;
    @GetMapping("/constant") String a() { return Views.HOME; }
    @GetMapping("/form") String b() { if (bad) return "form"; return "redirect:/done/" + id; }
    @GetMapping("/helper") String c() { return Views.to("/x"); }
    @GetMapping("/inherited") String d() { return back(); }
    @GetMapping("/model") ModelAndView e() { var view = new ModelAndView(); view.setViewName("redirect:/"); return view; }
    @GetMapping("/page") String f() { model.put("redirect", "/x"); return "page"; }
    @GetMapping("/service") void g(HttpServletResponse response) { sso.start(response); }
    @GetMapping("/servlet") void h(HttpServletResponse response) { response.sendRedirect("/"); }
    @GetMapping("/text") @ResponseBody String i() { return "redirect:/x"; }
    @GetMapping("/moved") @ResponseStatus(HttpStatus.MOVED_PERMANENTLY) String j() { return "redirect:/"; }
}
//- shop/Api.kt
@RestController
class Api {
    @GetMapping("/api/entity") fun a() = ResponseEntity.status(HttpStatus.SEE_OTHER).build<Unit>()
    @GetMapping("/api/view") fun b() = RedirectView("/")
    @GetMapping("/api/cached") fun c() = ResponseEntity.status(304).build<Unit>()
}
"#,
        &expect![[r"
            /api/cached [304]
            /api/entity [303] redirects
            /api/view [302] redirects
            /constant [302] redirects
            /form [200, 302] redirects
            /helper [302] redirects
            /inherited [302] redirects
            /model [200, 302] redirects
            /moved [301] redirects
            /page [200]
            /service [200, 302] redirects
            /servlet [302] redirects
            /text [200]
        "]],
    );
}

#[test]
fn a_view_of_webflux_redirects_with_see_other() {
    check(
        r#"
//- shop/pom.xml
POM(shop, spring-boot-starter-webflux)
//- shop/Pages.java
@Controller class Pages { @PostMapping("/save") Mono<String> a() { return save().thenReturn("redirect:/"); } }
"#,
        &expect!["/save [303] redirects\n"],
    );
}

#[test]
fn a_forward_counts_only_if_every_request_takes_it() {
    check(
        r#"
//- shop/Pages.java
@Controller class Pages {
    static final String HOME = "/home";
    @GetMapping("/always") String a() { if (x) return "forward:/home"; return "forward:" + HOME; }
    @GetMapping("/computed") String b() { return "forward:/items/" + id; }
    @GetMapping("/dispatcher") void c(HttpServletRequest in) { in.getRequestDispatcher("/home?a=1").forward(in, out); }
    @GetMapping("/either") String d() { return x ? "forward:/home" : "forward:/away"; }
    @GetMapping("/model") ModelAndView e() { return new ModelAndView("forward:/home", model); }
    @GetMapping("/sometimes") String f() { if (x) return "page"; return "forward:/home"; }
    @GetMapping("/text") @ResponseBody String g() { return "forward:/home"; }
}
"#,
        &expect![[r"
            /always [200] forwards to /home
            /computed [200]
            /dispatcher [200] forwards to /home
            /either [200]
            /model [200] forwards to /home
            /sometimes [200]
            /text [200]
        "]],
    );
}

#[test]
fn errors_go_to_the_error_controllers_mapping_at_the_error_path() {
    check(
        r#"
//- shop/application.properties
server.error.path=/oops
//- shop/Errors.java
abstract class Base implements ErrorController {}
@RestController class Errors extends Base {
    @RequestMapping("${server.error.path:/error}") String error() { return ""; }
    @GetMapping("/errors/recent") String recent() { return ""; }
}
"#,
        &expect![[r"
            /errors/recent [200]
            /oops [200] handles errors
        "]],
    );
}

#[test]
fn a_handler_declares_only_the_statuses_that_it_can_give() {
    check(
        r#"
//- shop/Api.java
@RestController class Api {
    @GetMapping("/bare") HttpEntity<X> a() { return new HttpEntity<>(x); }
    @GetMapping("/created") HttpEntity<?> b() { call(new HttpEntity<>(x)); return new ResponseEntity<>(x, HttpStatus.CREATED); }
    @GetMapping("/domain") X c() { order.setStatus(OrderStatus.CREATED); envelope.setStatusCode(404); return x; }
    @GetMapping("/object") Object d() { return ResponseEntity.accepted().build(); }
    @GetMapping("/overridden") @ResponseStatus(HttpStatus.CREATED) ResponseEntity<X> e() { return ResponseEntity.ok(x); }
    @GetMapping("/set") void f(HttpServletResponse response) { response.setStatus(204); }
    @GetMapping("/set-sometimes") void g(HttpServletResponse response) { if (x) return; response.sendError(404); }
}
"#,
        &expect![[r"
            /bare [200]
            /created [201]
            /domain [200]
            /object [202]
            /overridden [200]
            /set [204]
            /set-sometimes [200, 404]
        "]],
    );
}
