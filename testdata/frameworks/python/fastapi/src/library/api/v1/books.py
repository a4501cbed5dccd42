from fastapi import APIRouter


class TaggedRouter(APIRouter):
    def __init__(self, tag: str, **options):
        super().__init__(prefix="/%s" % tag, tags=[tag], **options)


router = TaggedRouter("books")
notes = APIRouter(prefix="/{book_id}/notes")


@router.get("")
@router.get("/all")
async def every_book(): ...


@router.get("/{book_id}")
async def book(book_id: str):
    return "by id"


@router.get("/new")
async def new_books():
    return "new"


@router.api_route(path="/{book_id}", methods=["PUT", "patch"])
async def change(book_id: int): ...


@notes.post("/")
async def add_note(book_id: int): ...


router.include_router(notes)
