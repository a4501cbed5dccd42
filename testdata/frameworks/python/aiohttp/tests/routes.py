import asyncio
import sys

sys.path.insert(0, ".")

from aiohttp.test_utils import TestClient, TestServer

from server import create_app


async def main():
    app = create_app()
    for route in app.router.routes():
        verbs = [verb for verb in ["get", "post", "put"] if hasattr(route.handler, verb)]
        for method in verbs or [route.method.replace("*", "ANY")]:
            if method != "HEAD":
                print(method.upper(), route.resource.canonical)

    async with TestClient(TestServer(app)) as client:
        new = await (await client.get("/books/new")).text()
        print("rule precedence", "literal-first" if new == "new" else "declared")
        print("rule ignore_case", str((await client.get("/BOOKS/new")).ok).lower())
        print("rule get_refuses_head", str(not (await client.head("/books/new")).ok).lower())
        slash = await client.get("/books/new/")
        print("rule trailing_slash", "refused" if slash.status == 404 else "other")


asyncio.run(main())
