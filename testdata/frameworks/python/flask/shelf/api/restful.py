from flask_restful import Api, Resource


class VersionedApi(Api):
    def add_versioned(self, resource, *urls, **options):
        self.add_resource(resource, *["/v1" + url for url in urls], **options)


class Loans(Resource):
    def get(self, loan=None):
        return []

    def post(self, loan=None):
        return []


api = VersionedApi(prefix="/api")
api.add_versioned(Loans, "/loans", "/loans/<int:loan>", endpoint="loans")
