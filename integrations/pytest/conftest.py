import os
from urllib.parse import quote

import pytest


@pytest.fixture
def user_agent(request: pytest.FixtureRequest) -> str:
    path, bracket, parameters = request.node.nodeid.partition("[")
    dotted = path.replace(".py::", ".").replace("::", ".").replace("/", ".")
    words = ["pytest", "test.id/" + quote(dotted + bracket + parameters)]
    if run := os.environ.get("SPANCOV_RUN_ID"):
        words.append("test.run/" + quote(run))
    return " ".join(words)
