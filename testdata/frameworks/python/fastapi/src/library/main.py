from fastapi import FastAPI

from library import api
from library.core.config import get_settings


def create_app() -> FastAPI:
    app = FastAPI()
    app.include_router(api.router, prefix=get_settings().prefix)
    admin = FastAPI()

    @admin.get("/stats")
    def stats(): ...

    app.mount("/admin", admin)
    return app
