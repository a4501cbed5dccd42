import strawberry


def all_books() -> list[str]:
    return []


@strawberry.type
class Books:
    all_books: list[str] = strawberry.field(resolver=all_books)
    shelf_count: int
    secret: strawberry.Private[str]

    @strawberry.field(name="book")
    def book_by_id(self, id: int) -> str: ...

    def helper(self): ...


@strawberry.type
class Lending:
    @strawberry.mutation
    def lend_book(self, id: int) -> bool: ...
