from flask import Blueprint
from flask.views import MethodView, View

from . import blueprint

notes = Blueprint("notes", __name__, url_prefix="/<int:book>/notes")


@blueprint.route("/", methods=("GET", "POST"))
@blueprint.route("/page/<int(min=1):page>")
def books(page=1):
    return "books"


@blueprint.get("/<name>")
def by_name(name):
    return "by name"


@blueprint.get("/new")
def new_books():
    return "new"


class Readable(MethodView):
    def get(self, book, note):
        return "note"


class Note(Readable):
    def delete(self, book, note):
        return "gone"


class Export(View):
    methods = ["POST"]

    def dispatch_request(self, book):
        return "exported"


def register(owner, rules, **options):
    for rule in rules:
        owner.add_url_rule(rule, **options)


register(notes, ["/<note>", "/by-id/<uuid:note>"], view_func=Note.as_view("note"))
notes.add_url_rule("/export", "export", Export.as_view("export"))
blueprint.register_blueprint(notes)
