from flask import Flask


class Config:
    API_PREFIX = "/api"


def create_app(config=Config):
    app = Flask(__name__)
    app.config.from_object(config)

    from shelf.api import restful, restx
    from shelf.books import blueprint

    app.register_blueprint(blueprint, url_prefix="/books/")
    app.register_blueprint(restx.blueprint, url_prefix=app.config["API_PREFIX"] + "/v2")
    restful.api.init_app(app)

    @app.route("/files/<path:rest>")
    def file(rest):
        return rest

    return app
