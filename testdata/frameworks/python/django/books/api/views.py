from rest_framework import generics, mixins, viewsets
from rest_framework.decorators import action, api_view


class Exportable:
    @action(detail=False, methods=["post"], url_path=r"export/(?P<kind>\w+)")
    def export(self, request, kind): ...


class Books(Exportable, viewsets.ModelViewSet):
    http_method_names = ["get", "post", "patch", "delete"]

    @action(detail=True)
    def cover_image(self, request, pk): ...

    @cover_image.mapping.delete
    def remove_cover(self, request, pk): ...


class Authors(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet):
    lookup_field = "name"
    lookup_value_regex = "[a-z]+"


class Loans(viewsets.ViewSet):
    def destroy(self, request, pk): ...


class Shelf(generics.RetrieveUpdateAPIView): ...


@api_view(["GET", "POST"])
def stats(request): ...
