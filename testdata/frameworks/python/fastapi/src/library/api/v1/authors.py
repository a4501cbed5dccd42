from enum import Enum

from fastapi.routing import APIRouter as Router

router = Router()


class Paths(str, Enum):
    PORTRAIT = "/{name}/portraits/{file:path}"


@router.get(Paths.PORTRAIT.value)
def portrait(name: str, file: str): ...
