def test_opens() -> None:
    pass


def test_closes() -> None:
    pass
