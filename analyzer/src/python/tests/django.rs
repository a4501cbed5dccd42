//! Django, its REST framework and Django Ninja.

use expect_test::expect;

use crate::tests::check;

#[test]
fn patterns_are_followed_from_the_settings() {
    check(
        r#"
//- shop/manage.py
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.live")
execute_from_command_line()
//- shop/config/base.py
import environ
env = environ.Env(ROOT=(str, "store/"))
ROOT_URLCONF = env.str("URLS", default="config.urls")
ROOT = env("ROOT")
//- shop/config/live.py
from .base import *
//- shop/config/urls.py
from django.conf import settings
from django.contrib import admin
from django.urls import include, path
urlpatterns = [path("admin/", admin.site.urls), path("accounts/", include("allauth.urls"))]
urlpatterns += [path(settings.ROOT, include(("cart.urls", "cart")))]
//- shop/cart/urls.py
from django.contrib.auth.decorators import login_required
from django.urls import path, re_path
from django.views.decorators.http import require_http_methods, require_POST
from django.views.generic import UpdateView
def own_decorator(view):
    def wrapper(request): return view(request)
    return wrapper
def show(request): ...
@require_POST
def pay(request): ...
class UpdateView(UpdateView): pass
urlpatterns = [
    path("", show),
    path("pay/", login_required(pay)),
    re_path(r"^edit/(?P<id>\w+)/$", own_decorator(UpdateView.as_view())),
    path("drop/", require_http_methods(["DELETE"])(show)),
]
"#,
        &expect![[r"
            shop ANY /store urls.py:13
            shop DELETE /store/drop urls.py:16
            shop GET /store/edit/{id:\w+} urls.py:15
            shop POST /store/edit/{id:\w+} urls.py:15
            shop POST /store/pay urls.py:14
        "]],
    );
}

#[test]
fn routers_make_routes_from_actions() {
    check(
        r#"
//- shop/requirements.txt
//- shop/settings.py
ROOT_URLCONF = "urls"
//- shop/urls.py
from django.urls import include, path
from rest_framework import decorators, mixins, routers, viewsets
from rest_framework_nested.routers import NestedSimpleRouter
class Orders(viewsets.ReadOnlyModelViewSet):
    lookup_field = "code"
    @decorators.action(["post"], detail=True, url_path="pay-now")
    def pay(self, request, code): ...
class Lines(mixins.CreateModelMixin, viewsets.GenericViewSet): pass
class Router(routers.DefaultRouter):
    def get_urls(self):
        return super().get_urls() + [path("new", Lines.as_view({"put": "create"}))]
router = Router()
router.register("orders", Orders)
lines = NestedSimpleRouter(router, "orders", lookup="order")
lines.register("lines", Lines)
urlpatterns = [path("api/", include(router.urls + lines.urls))]
"#,
        &expect![[r"
            shop GET /api urls.py:12
            shop PUT /api/new urls.py:11
            shop GET /api/orders urls.py:13
            shop GET /api/orders/{code} urls.py:13
            shop POST /api/orders/{code}/pay-now urls.py:13
            shop POST /api/orders/{order_pk}/lines urls.py:15
        "]],
    );
}

#[test]
fn a_prefix_that_a_deployment_may_add_is_left_out_and_an_unknown_list_is_unresolved() {
    check(
        r#"
//- shop/requirements.txt
//- shop/settings.py
ROOT_URLCONF = "urls"
//- shop/urls.py
from django.urls import include, path
from hosting import plugin_name, subfolder
prefix = ""
if subfolder():
    prefix = f"{subfolder()}/"
urlpatterns = [
    path(prefix + "home", lambda request: None),
    path("plugin/", include(plugin_name() + ".urls")),
]
"#,
        &expect![[r"
            shop ANY /home urls.py:7
            unresolved unsupported-routes urls.py:8
        "]],
    );
}

#[test]
fn ninja_takes_a_router_by_its_name() {
    check(
        r#"
//- shop/requirements.txt
//- shop/settings.py
ROOT_URLCONF = "urls"
//- shop/items.py
from ninja import Router
router = Router()
@router.delete("/{id}")
def drop(request, id: int): ...
//- shop/urls.py
from django.urls import path
from ninja import NinjaAPI
api = NinjaAPI()
api.add_router("items", "items.router")
urlpatterns = [path("api/", api.urls)]
"#,
        &expect![[r"
            shop DELETE /api/items/{id} items.py:3
        "]],
    );
}

#[test]
fn a_resolver_of_languages_adds_a_prefix_and_a_librarys_view_set_is_unresolved() {
    check(
        r#"
//- help/requirements.txt
//- help/settings.py
ROOT_URLCONF = "urls"
//- help/urls.py
from django.urls import LocalePrefixPattern, URLResolver, path
from djoser.views import UserViewSet
from rest_framework.routers import SimpleRouter
class Locale(LocalePrefixPattern): ...
class Users(UserViewSet):
    def list(self, request): ...
router = SimpleRouter()
router.register("users", Users)
urlpatterns = [URLResolver(Locale(), [path("kb", lambda request: None)])] + router.urls
"#,
        &expect![[r"
            help GET /users urls.py:8
            help ANY /{language:[a-z]{2}|[a-z]{2,3}-[a-z]+}/kb urls.py:9
            unresolved unsupported-routes urls.py:8
        "]],
    );
}
