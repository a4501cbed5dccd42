from ninja import NinjaAPI, Router

api = NinjaAPI(docs_url=None, openapi_url=None)
prizes = Router()


@prizes.get("/{int:prize}")
def prize(request, prize: int): ...


@prizes.api_operation(["POST", "PUT"], "/")
def award(request): ...


api.add_router("/prizes/", prizes)
