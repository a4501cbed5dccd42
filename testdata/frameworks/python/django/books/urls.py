from django.urls import include, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from . import views

notes = [
    path("", views.Notes.as_view()),
    path("<slug:note>/", csrf_exempt(views.Note.as_view(http_method_names=["get", "head"]))),
]
urlpatterns = [
    path("<str:name>/", views.by_name),
    path("new/", views.new_books),
    path("<int:book>/notes/", include(notes)),
    re_path(r"^archive/(?P<year>[0-9]{4})/(\d+)\.json$", views.archive),
    path("covers/<path:file>", require_POST(views.by_name)),
    *[path(f"export/{kind}", views.archive) for kind in ("csv", "pdf")],
]
