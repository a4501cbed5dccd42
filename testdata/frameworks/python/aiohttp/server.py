from aiohttp import web

table = web.RouteTableDef()


@table.get("/books/{id}")
async def book(request):
    return web.Response(text="by id")


@table.get("/books/new")
async def new_books(request):
    return web.Response(text="new")


@table.view("/shelves")
class Shelves(web.View):
    async def get(self): ...

    async def post(self): ...


def create_app():
    app, admin = web.Application(), web.Application()
    app.add_routes(table)
    app.router.add_route("*", "/echo", book)
    app.router.add_resource(r"/loans/{id:\d+}").add_route("DELETE", book)
    admin.add_routes([web.post("/reset", book), web.route("PUT", "/limits", book)])
    admin.router.add_patch("/motd", book)
    app.add_subapp("/admin", admin)
    return app
