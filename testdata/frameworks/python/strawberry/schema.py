from collections.abc import AsyncGenerator

import strawberry
from strawberry.tools import merge_types

from books import Books, Lending


@strawberry.type
class Authors:
    @strawberry.field
    def top_3_authors(self) -> list[str]: ...


@strawberry.type
class Changes(Lending):
    @strawberry.mutation(description="Takes a book back")
    async def return_book(self, id: int) -> bool: ...


@strawberry.type
class Events:
    @strawberry.subscription
    async def new_books(self) -> AsyncGenerator[str, None]:
        yield ""


schema = strawberry.Schema(merge_types("Root", (Books, Authors)), Changes, subscription=Events)
