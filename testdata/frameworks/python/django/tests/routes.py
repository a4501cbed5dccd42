import os
import re
import sys

sys.path.insert(0, ".")
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings.local"

import django

django.setup()

from django.test import Client, RequestFactory
from django.urls import get_resolver

from books.api.ninja import api

VERBS = ["get", "post", "put", "patch", "delete"]


def verbs(view):
    if hasattr(view, "view_class") or hasattr(view, "cls"):
        owner = getattr(view, "cls", None) or view.view_class
        options = getattr(view, "view_initkwargs", {})
        allowed = options.get("http_method_names", owner.http_method_names)
        handled = getattr(view, "actions", None) or [verb for verb in VERBS if hasattr(owner, verb)]
        return [verb for verb in handled if verb in allowed]
    # A function tells its verbs only by refusing the others.
    taken = [verb for verb in VERBS if view(getattr(RequestFactory(), verb)("/")).status_code != 405]
    return ["any"] if taken == VERBS else taken


def show(patterns, prefix):
    for pattern in patterns:
        path = prefix + re.sub(r"\(.*?\)", "{}", str(pattern.pattern)).strip("^$").replace("\\", "")
        if hasattr(pattern, "url_patterns"):
            if pattern.app_name != "ninja":
                show(pattern.url_patterns, path)
        else:
            for verb in verbs(pattern.callback):
                print(verb.upper(), path)


show(get_resolver().url_patterns, "/")
for path, operations in api.get_openapi_schema(path_prefix="/api/v2/")["paths"].items():
    for verb in operations:
        print(verb.upper(), path)

client = Client()
print("rule ignore_case", str(client.get("/BOOKS/new/").status_code == 200).lower())
print("rule get_refuses_head", str(client.head("/books/1/notes/a/").status_code == 405).lower())
print("rule trailing_slash", "redirected" if client.get("/books/a").status_code == 301 else "other")
print("rule precedence", "declared" if client.get("/books/new/").text == "by name" else "other")
