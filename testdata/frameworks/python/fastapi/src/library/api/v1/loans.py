import fastapi


class Loans:
    def __init__(self, prefix):
        self.router = fastapi.APIRouter(prefix=prefix)
        self.router.add_api_route("/{loan_id}", self.end, methods=["DELETE"])
        self.router.post("/{loan_id}:renew")(self.renew)

    def end(self, loan_id: int): ...

    def renew(self, loan_id: int): ...
