from django.http import HttpResponse
from django.views import View, generic
from django.views.decorators.http import require_GET, require_http_methods


def by_name(request, **values):
    return HttpResponse("by name")


@require_GET
def new_books(request):
    return HttpResponse("new")


@require_http_methods(["GET", "DELETE"])
def archive(request, *positions, **values):
    return HttpResponse()


class Notes(generic.ListView):
    def post(self, request, book):
        return HttpResponse()


class Note(View):
    def get(self, request, book, note):
        return HttpResponse()

    def put(self, request, book, note):
        return HttpResponse()
