//! Tornado.

use expect_test::expect;

use crate::tests::check;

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
