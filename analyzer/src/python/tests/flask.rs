//! Flask and its extensions.

use expect_test::expect;

use crate::tests::check;

#[test]
fn a_factory_registers_blueprints_that_import_their_own_views() {
    check(
        r#"
//- shop/requirements.txt
//- shop/store/__init__.py
from flask import Flask
def create_app():
    app = Flask(__name__)
    app.config.from_object("store.config.Live")
    from store.cart import bp
    app.register_blueprint(bp, url_prefix=app.config.get("CART", "/unused"))
    return app
//- shop/store/config.py
class Base:
    CART = "/cart/"
class Live(Base): pass
//- shop/store/cart/__init__.py
from flask import Blueprint
bp = Blueprint("cart", __name__, url_prefix="/replaced")
from store.cart import views
//- shop/store/cart/views.py
from . import bp
@bp.route("/<item>", methods=["PUT", "DELETE"])
@bp.route("/")
def cart(item=None): ...
"#,
        &expect![[r"
            shop GET /cart views.py:3
            shop DELETE /cart/{item} views.py:2
            shop PUT /cart/{item} views.py:2
        "]],
    );
}

#[test]
fn a_resource_has_each_of_its_methods_at_each_of_its_urls() {
    check(
        r#"
//- shop/requirements.txt
//- shop/app.py
from flask import Blueprint, Flask
from flask_restful import Api, Resource
from flask_restx import Namespace
class Readable(Resource):
    def get(self): ...
class Items(Readable):
    def post(self): ...
v1 = Blueprint("v1", __name__, url_prefix="/v1")
Api(v1, "/api").add_resource(Items, "/items", "/goods")
Flask(__name__).register_blueprint(v1)
"#,
        &expect![[r"
            shop GET /v1/api/goods app.py:9
            shop POST /v1/api/goods app.py:9
            shop GET /v1/api/items app.py:9
            shop POST /v1/api/items app.py:9
        "]],
    );
}

#[test]
fn a_dispatcher_puts_an_application_below_a_prefix() {
    check(
        r#"
//- shop/requirements.txt
//- shop/app.py
from flask import Flask
from werkzeug.middleware.dispatcher import DispatcherMiddleware
app, admin = Flask("app"), Flask("admin")
@admin.post("/reset")
def reset(): ...
app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {"/admin": admin})
"#,
        &expect![[r"
            shop POST /admin/reset app.py:4
        "]],
    );
}

#[test]
fn an_unknown_base_path_is_empty_with_a_notice() {
    check(
        r#"
//- shop/requirements.txt
//- shop/app.py
import os
from dynaconf import Dynaconf
from flask import Flask
app, settings = Flask(__name__), Dynaconf()
def root():
    path = os.getenv("ROOT", "")
    if len(path) == 0:
        return ""
    return "/mounted/" + path
@app.get(settings.general.base_url.rstrip("/") + "/films")
def films(): ...
@app.get(root() + "/shows")
def shows(): ...
@app.get(settings.general.section + "/songs")
def songs(): ...
"#,
        &expect![[r"
            shop GET /films app.py:10
            shop GET /shows app.py:12
            unresolved unsupported-routes app.py:14
            notice base-path-assumed
        "]],
    );
}

#[test]
fn a_plug_in_gets_the_application_and_an_untraced_decorator_is_unresolved() {
    check(
        r#"
//- shop/requirements.txt
//- shop/app.py
import pluggy
from flask import Flask
app = Flask(__name__)
pluggy.PluginManager("shop").hook.load_views(app=app)
//- shop/forum.py
import flask
def load_views(app):
    app.add_url_rule("/forum", view_func=lambda: "")
def forgotten(site, path):
    @site.route(path)
    def page(): ...
"#,
        &expect![[r"
            shop GET /forum forum.py:3
            unresolved unsupported-routes forum.py:5
        "]],
    );
}
