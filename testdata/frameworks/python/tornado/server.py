import tornado.web
from tornado.web import url

import handlers

ID = r"(?P<id>\d+)"


class Library(tornado.web.Application):
    def __init__(self, prefix="/api"):
        routes = [(prefix + pattern, handler) for pattern, handler in handlers.ROUTES]
        routes.append(url(rf"{prefix}/books/{ID}/?", handlers.Book, name="book"))
        routes += [(r"/static/(.*)", tornado.web.StaticFileHandler, {"path": "."})]
        super().__init__(routes)
        self.add_handlers(r".*", [(r"/files/(.*)", handlers.Readable)])


def main():
    Library().listen(8888, address="127.0.0.1")
