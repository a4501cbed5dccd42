from django.conf import settings
from django.urls import include, path

from books.api.ninja import api

urlpatterns = [path("books/", include("books.urls"))]
urlpatterns += [path(f"{settings.API_ROOT}v1/", include(("books.api.urls", "api")))]
urlpatterns.append(path("api/v2/", api.urls))
