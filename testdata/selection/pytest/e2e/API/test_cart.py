import pytest


def test_adds() -> None:
    pass


def test_adds_twice() -> None:
    pass


class TestFull:
    @pytest.mark.parametrize("item", ["a b", "c.d"])
    def test_refuses(self, item: str) -> None:
        pass
