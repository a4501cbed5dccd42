from tornado import web


class Readable(web.RequestHandler):
    def get(self, *values, **named):
        self.write(type(self).__name__)


class Books(Readable):
    async def post(self): ...


class Book(Readable):
    def delete(self, id): ...


ROUTES = [("/books", Books), (r"/shelves/([^/]+)/books\.csv", Readable)]
