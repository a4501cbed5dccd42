import asyncio
import re
import sys

sys.path.insert(0, ".")

from tornado.httpclient import AsyncHTTPClient
from tornado.httpserver import HTTPServer
from tornado.testing import bind_unused_port
from tornado.web import RequestHandler

from server import Library


def show(router):
    for rule in router.rules:
        if hasattr(rule.target, "rules"):
            show(rule.target)
        elif rule.target.__module__ == "handlers":
            pattern = rule.matcher.regex.pattern.replace("(.*)", "{*rest}")
            path = re.sub(r"\(.*?\)", "{}", pattern).rstrip("?$").replace("\\", "")
            for verb in ["get", "post", "put", "patch", "delete"]:
                if getattr(rule.target, verb) is not getattr(RequestHandler, verb):
                    print(verb.upper(), path)


async def main():
    app = Library()
    show(app.default_router)
    socket, port = bind_unused_port()
    HTTPServer(app).add_socket(socket)

    async def status(method, path):
        url = f"http://127.0.0.1:{port}{path}"
        return (await AsyncHTTPClient().fetch(url, method=method, raise_error=False)).code

    print("rule ignore_case", str(await status("GET", "/API/books") == 200).lower())
    print("rule get_refuses_head", str(await status("HEAD", "/api/books") == 405).lower())
    print("rule trailing_slash", "refused" if await status("GET", "/api/books/") == 404 else "other")


asyncio.run(main())
