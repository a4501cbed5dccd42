//! Tornado.

use expect_test::expect;

use crate::tests::check;

#[test]
fn a_loader_takes_the_handlers_of_the_modules_that_have_some() {
    check(
        r#"
//- shop/requirements.txt
//- shop/pages/__init__.py
//- shop/pages/base.py
//- shop/pages/tea.py
class Tea:
    def get(self): ...
handlers = [("/tea", Tea)]
//- shop/main.py
import pages, pkgutil, tornado.web
handlers = []
for _, name, _ in pkgutil.iter_modules(pages.__path__, "pages."):
    module = __import__(name, fromlist=["handlers"])
    if hasattr(module, "handlers"):
        handlers += module.handlers
tornado.web.Application(handlers)
"#,
        &expect![[r"
            shop GET /tea main.py:7
        "]],
    );
}

#[test]
fn an_application_that_nothing_is_seen_to_make_is_read() {
    check(
        r#"
//- shop/requirements.txt
//- shop/site.py
from tornado import web, websocket
class Base(web.RequestHandler):
    def options(self): ...
class Item(Base):
    def put(self, id): ...
class Feed(websocket.WebSocketHandler): pass
RULES = [(r"/items/(?P<id>\w+)", Item), ("/static/(.*)", web.StaticFileHandler)]
class Site(web.Application):
    def __init__(self):
        web.Application.__init__(self, handlers=RULES + [web.url("/feed", Feed)])
"#,
        &expect![[r"
            shop GET /feed site.py:10
            shop PUT /items/{id:\w+} site.py:10
        "]],
    );
}

#[test]
fn lists_of_rules_may_nest_and_hold_themselves() {
    check(
        r#"
//- shop/requirements.txt
//- shop/main.py
import tornado.web
class Tea:
    def get(self): ...
rules = [(".*", [(".*", [(".*", [(".*", [(".*", [(".*", [("/tea", Tea)])])])])])])]
rules.append((".*", rules))
tornado.web.Application([(".*", rules)])
"#,
        &expect!["shop GET /tea main.py:6\n"],
    );
}
