//! aiohttp, which has only a model file.

use expect_test::expect;

use crate::tests::check;

#[test]
fn tables_and_route_objects_take_the_prefix_of_their_application() {
    check(
        r#"
//- shop/requirements.txt
//- shop/views.py
from aiohttp import web
table = web.RouteTableDef()
@table.get("/items")
async def items(request): ...
//- shop/main.py
from aiohttp import web
from views import items, table
app, admin = web.Application(), web.Application()
app.add_routes(table)
admin.add_routes([web.post("/reset", items)])
app.add_subapp("/admin", admin)
"#,
        &expect![[r"
            shop POST /admin/reset main.py:5
            shop GET /items views.py:3
        "]],
    );
}
