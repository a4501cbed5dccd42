from django.urls import path
from rest_framework import routers

from .views import *  # noqa: F403

router = routers.SimpleRouter()
router.register(r"books", Books, basename="book")
router.register("authors", viewset=Authors, basename="author")
router.register("loans", Loans, basename="loan")
urlpatterns = router.urls + [
    path("stats", stats),
    path("shelves/<int:pk>", Shelf.as_view()),
    path("latest", Books.as_view({"get": "list"})),
]
