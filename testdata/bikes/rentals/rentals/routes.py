import os
from typing import Annotated

import requests
from fastapi import APIRouter, Header

FLEET = f"http://127.0.0.1:{os.environ['FLEET_PORT']}"
Test = Annotated[str, Header(alias="X-Logged-Test")]

router = APIRouter(prefix="/rentals")


def log(endpoint: str, test: str):
    with open(os.environ["HANDLER_LOG"], "a") as file:
        file.write(f"rentals {endpoint}\t{test}\n")


@router.get("/overdue")
def overdue(test: Test):
    log("GET /v1/rentals/overdue", test)
    return []


@router.post("/{bike}", status_code=201)
def rent(bike: int, test: Test):
    log("POST /v1/rentals/{bike}", test)
    requests.put(f"{FLEET}/bikes/{bike}/lock", headers={"X-Logged-Test": test})


@router.delete("/{bike}")
def give_back(bike: int, test: Test):
    log("DELETE /v1/rentals/{bike}", test)
    requests.delete(f"{FLEET}/bikes/{bike}/lock", headers={"X-Logged-Test": test})
