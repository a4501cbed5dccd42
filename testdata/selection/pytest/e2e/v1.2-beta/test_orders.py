def test_lists() -> None:
    pass


def test_cancels() -> None:
    pass
