import os

import pytest


@pytest.fixture(autouse=True)
def note(request: pytest.FixtureRequest) -> None:
    with open(os.environ["RAN"], "a", encoding="utf-8") as ran:
        ran.write(request.node.name + "\n")
