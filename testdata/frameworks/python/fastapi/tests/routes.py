import sys

sys.path.insert(0, "src")

from fastapi.testclient import TestClient
from starlette.routing import Mount

from library.main import create_app


def show(app, prefix):
    for path, operations in app.openapi()["paths"].items():
        for method in operations:
            # OpenAPI does not say which variable takes the rest of the path.
            print(method.upper(), prefix + path.replace("{file}", "{file:path}"))
    for route in app.routes:
        if isinstance(route, Mount):
            show(route.app, prefix + route.path)


app = create_app()
show(app, "")
client = TestClient(app, follow_redirects=False)
assert client.get("/api/v1/authors/ann/portraits/a/b.png").status_code == 200
print("rule ignore_case", str(client.get("/ADMIN/stats").is_success).lower())
print("rule get_refuses_head", str(client.head("/admin/stats").status_code == 405).lower())
print("rule trailing_slash", "redirected" if client.get("/admin/stats/").is_redirect else "other")
print("rule precedence", "declared" if client.get("/api/v1/books/new").json() == "by id" else "other")
