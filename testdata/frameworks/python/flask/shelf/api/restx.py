from flask import Blueprint
from flask_restx import Api, Namespace, Resource

blueprint = Blueprint("v2", __name__)
api = Api(blueprint)
authors = api.namespace("authors")
shelves = Namespace("unused", path="/racks")
prizes = Namespace("prizes")


@authors.route("/", "/<int:author>")
class Authors(Resource):
    def get(self, author=None):
        return []


@shelves.route("/<shelf>")
class Shelf(Resource):
    def put(self, shelf):
        return []


@prizes.route("")
class Prizes(Resource):
    def get(self):
        return []


api.add_namespace(shelves)
api.add_namespace(prizes, path="/awards")
