//! Which folders are services, and how their files find each other.

use expect_test::expect;

use crate::tests::check;

#[test]
fn services_that_share_a_manifest_are_told_apart() {
    check(
        r#"
//- pyproject.toml
//- common/web.py
from fastapi import APIRouter
health = APIRouter()
@health.get("/health")
def up(): ...
//- services/orders/main.py
from fastapi import FastAPI
from common.web import health
FastAPI().include_router(health, prefix="/orders")
//- services/stock/main.py
from fastapi import FastAPI
from common.web import health
FastAPI().include_router(health)
"#,
        &expect![[r"
            orders GET /orders/health web.py:3
            stock GET /health web.py:3
        "]],
    );
}

#[test]
fn a_library_lends_its_factory_and_is_no_service() {
    check(
        r#"
//- kit/pyproject.toml
//- kit/src/kit/__init__.py
from flask import Flask
def new_service():
    app = Flask(__name__)
    app.add_url_rule("/ready", view_func=lambda: "")
    return app
//- shop/pyproject.toml
//- shop/main.py
from kit import *
app = new_service()
@app.post("/buy")
def buy(): ...
"#,
        &expect![[r"
            shop POST /buy main.py:3
            shop GET /ready __init__.py:4
        "]],
    );
}

#[test]
fn tests_and_examples_are_left_out_and_the_code_names_the_service() {
    check(
        r#"
//- shop/requirements.txt
//- shop/flask.py
from flask import Flask
from opentelemetry.sdk.resources import SERVICE_NAME, Resource
Resource.create({SERVICE_NAME: "store"})
Flask(__name__).get("/real")(lambda: "")
//- shop/tests/stub.py
from flask import Flask
Flask(__name__).get("/stub")(lambda: "")
//- shop/examples/demo.py
from flask import Flask
Flask(__name__).get("/demo")(lambda: "")
"#,
        &expect![[r"
            store GET /real flask.py:4
        "]],
    );
}

#[test]
fn a_file_from_windows_with_tabs_reads_as_a_clean_one() {
    let source = "\u{feff}from flask import Flask\r\ndef make():\r\n\tapp = Flask('caf\u{e9}')\r\n\
                  \t@app.get('/a' \\\r\n'/b')\r\n\tdef view():\r\n\t\tpass";
    check(
        &format!("//- shop/requirements.txt\n//- shop/app.py\n{source}"),
        &expect![[r"
            shop GET /a/b app.py:4
        "]],
    );
}

#[test]
fn code_that_is_nested_beyond_the_limit_is_unresolved() {
    let nested = format!("{}1{}", "[".repeat(5_000), "]".repeat(5_000));
    let source = format!("from flask import Flask\nFlask(1).get('/a')(print)\nx = {nested}\n");
    check(
        &format!("//- shop/requirements.txt\n//- shop/app.py\n{source}"),
        &expect![[r"
            shop GET /a app.py:2
            unresolved unsupported-routes app.py:3
        "]],
    );
}

#[test]
fn a_star_import_may_replace_a_submodule() {
    check(
        r#"
//- shop/requirements.txt
//- shop/views/__init__.py
from .cart import *
//- shop/views/cart.py
from flask import Blueprint
cart = Blueprint("cart", __name__)
@cart.get("/items")
def items(): ...
//- shop/app.py
from flask import Flask
import views
Flask(__name__).register_blueprint(views.cart, url_prefix="/cart")
"#,
        &expect![[r"
            shop GET /cart/items cart.py:3
        "]],
    );
}

#[test]
fn services_inside_a_django_project_have_only_their_own_routes() {
    check(
        r#"
//- photos/requirements.txt
//- photos/settings.py
ROOT_URLCONF = "urls"
//- photos/urls.py
from django.urls import path
urlpatterns = [path("albums", lambda request: None)]
//- photos/search/main.py
from flask import Flask
Flask(__name__).get("/similar")(lambda: None)
//- photos/service/exif/main.py
from flask import Flask
Flask(__name__).get("/exif")(lambda: None)
//- photos/service/faces/main.py
from flask import Flask
Flask(__name__).get("/faces")(lambda: None)
"#,
        &expect![[r"
            exif GET /exif main.py:2
            faces GET /faces main.py:2
            photos ANY /albums urls.py:2
            search GET /similar main.py:2
        "]],
    );
}

#[test]
fn installed_libraries_examples_and_plug_ins_are_no_services() {
    check(
        r#"
//- hub/requirements.txt
//- hub/app.py
from flask import Flask
from hub.plugins.chat import pages
app = Flask(__name__)
app.register_blueprint(pages)
//- hub/hub/__init__.py
//- hub/hub/plugins/__init__.py
//- hub/hub/plugins/chat/requirements.txt
//- hub/hub/plugins/chat/main.py
//- hub/hub/plugins/chat/__init__.py
from flask import Blueprint
pages = Blueprint("chat", __name__)
pages.get("/chat")(lambda: None)
//- hub/libs/relay-1.0.dist-info/METADATA
//- hub/libs/relay/manager.py
import kafka
kafka.KafkaConsumer("relay")
//- hub/examples/login/requirements.txt
//- hub/examples/login/app.py
from flask import Flask
Flask(__name__).get("/login")(lambda: None)
"#,
        &expect![[r"
            hub GET /chat __init__.py:3
        "]],
    );
}
