from importlib import import_module

from fastapi import APIRouter

from .v1 import books
from .v1.loans import Loans

router = APIRouter()
router.include_router(books.router)
router.include_router(Loans("/loans").router)
for name in ("authors",):
    router.include_router(import_module(f"library.api.v1.{name}").router, prefix="/" + name)
