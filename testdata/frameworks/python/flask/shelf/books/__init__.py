from flask import Blueprint

blueprint = Blueprint("books", __name__, url_prefix="/replaced")

from . import views  # noqa: E402, F401
