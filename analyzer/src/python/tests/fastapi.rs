//! FastAPI and Starlette.

use expect_test::expect;

use crate::tests::check;

#[test]
fn prefixes_add_up_across_files_and_settings() {
    check(
        r#"
//- shop/requirements.txt
//- shop/app/config.py
from pydantic import Field
from pydantic_settings import BaseSettings
class Settings(BaseSettings):
    root: str = Field("/api")
    has_debug: bool = False
settings = Settings()
//- shop/app/orders/__init__.py
from .router import router
//- shop/app/orders/router.py
from fastapi_utils.inferring_router import InferringRouter
router = InferringRouter(prefix="/orders")
@router.get("/{id}")
def order(id: int): ...
//- shop/app/main.py
import fastapi
from app import orders
from .config import settings
app = fastapi.FastAPI()
app.include_router(orders.router, prefix=f"{settings.root}/v1")
if settings.has_debug:
    app.post("/reset")(lambda: None)
"#,
        &expect![[r"
            shop GET /api/v1/orders/{id} router.py:3
            shop POST /reset main.py:7
        "]],
    );
}

#[test]
fn a_deployment_replaces_a_setting() {
    check(
        r#"
//- compose.yaml
services:
  shop: {build: shop, environment: {SHOP_ROOT: /store}}
//- shop/requirements.txt
//- shop/main.py
from fastapi import FastAPI
from pydantic_settings import BaseSettings, SettingsConfigDict
class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="shop_")
    root: str = "/api"
app = FastAPI()
@app.get(Settings().root + "/items")
def items(): ...
"#,
        &expect![[r"
            shop GET /store/items main.py:7
        "]],
    );
}

#[test]
fn starlette_lists_its_routes() {
    check(
        r#"
//- shop/requirements.txt
//- shop/main.py
from starlette.applications import Starlette
from starlette.endpoints import HTTPEndpoint
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
async def home(request): ...
class Item(HTTPEndpoint):
    async def put(self, request): ...
app = Starlette(routes=[
    Route("/", home),
    Mount("/items", routes=[Route("/{id}", Item), Route("/", endpoint=home, methods=["POST"])]),
    Mount("/static", StaticFiles(directory="static")),
])
"#,
        &expect![[r"
            shop GET / main.py:9
            shop POST /items main.py:10
            shop PUT /items/{id} main.py:10
        "]],
    );
}

#[test]
fn modules_that_a_loader_finds_are_followed() {
    check(
        r#"
//- shop/requirements.txt
//- shop/routes/__init__.py
//- shop/routes/tea.py
from fastapi import APIRouter
router = APIRouter()
@router.get("/list")
def teas(): ...
//- shop/main.py
import importlib, os, pkgutil
from pathlib import Path
from fastapi import FastAPI
import routes
app = FastAPI()
for found in pkgutil.iter_modules(routes.__path__):
    module = importlib.import_module(f".{found.name}", routes.__name__)
    app.include_router(module.router, prefix="/a/" + found.name)
for name in os.listdir(os.path.join(os.path.dirname(__file__), "routes")):
    if name.endswith(".py") and not name.startswith("_"):
        app.include_router(importlib.import_module("routes." + name[:-3]).router, prefix="/b")
for path in (Path(__file__).parent / "routes").glob("[!_]*.py"):
    app.include_router(getattr(importlib.import_module(f"routes.{path.stem}"), "router"), prefix="/c")
"#,
        &expect![[r"
            shop GET /a/tea/list tea.py:3
            shop GET /b/list tea.py:3
            shop GET /c/list tea.py:3
        "]],
    );
}

#[test]
fn what_only_the_running_service_knows_is_unresolved() {
    check(
        r#"
//- shop/requirements.txt
//- shop/plugin.py
from fastapi import APIRouter
router = APIRouter()
@router.get("/unmounted")
def unmounted(): ...
//- shop/main.py
from fastapi import FastAPI
from fastcrud import crud_router
from registry import lookup
app = FastAPI()
@app.get("/known")
def known(): ...
@app.get(lookup("path"))
def computed(): ...
app.include_router(crud_router(path="/items"))
"#,
        &expect![[r"
            shop GET /known main.py:5
            unresolved unsupported-routes main.py:7
            unresolved unsupported-routes main.py:9
            unresolved unsupported-routes plugin.py:3
        "]],
    );
}

#[test]
fn an_imported_file_does_not_run_its_main_block() {
    check(
        r#"
//- shop/requirements.txt
//- shop/items.py
from fastapi import APIRouter, FastAPI
router = APIRouter()
@router.get("/items")
def items(): ...
if __name__ == "__main__":
    FastAPI().include_router(router)
//- shop/main.py
from fastapi import FastAPI
import items
if __name__ == "__main__":
    FastAPI().include_router(items.router, prefix="/api")
"#,
        &expect![[r"
            shop GET /api/items items.py:3
        "]],
    );
}

#[test]
fn the_routers_of_fastapi_users_bring_their_routes() {
    check(
        r#"
//- shop/requirements.txt
//- shop/users.py
from fastapi_users import FastAPIUsers
accounts = FastAPIUsers[User, int](manager, [backend])
//- shop/main.py
from fastapi import FastAPI
from users import accounts
app = FastAPI()
app.include_router(accounts.get_auth_router(backend), prefix="/auth/jwt")
"#,
        &expect![[r"
            shop POST /auth/jwt/login main.py:4
            shop POST /auth/jwt/logout main.py:4
        "]],
    );
}
