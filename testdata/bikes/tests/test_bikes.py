import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

API = f"http://127.0.0.1:{os.environ['STOREFRONT_PORT']}/api"


@pytest.fixture
def status(user_agent, request):
    headers = {"User-Agent": user_agent, "X-Logged-Test": request.node.name}
    return lambda method, path: requests.request(method, API + path, headers=headers).status_code


def test_browsing(status):
    paths = ["/bikes", "/BIKES/", "/bikes/7", "/bikes/8"]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(status, ["GET"] * 4, paths)) == [200] * 4


def test_the_fleet_takes_a_literal_route_first(status):
    assert status("GET", "/bikes/broken") == 200


def test_an_unknown_bike(status):
    assert status("GET", "/bikes/0") == 404


@pytest.mark.parametrize("bike", [7, 8])
def test_renting(status, bike):
    assert status("POST", f"/rentals/{bike}") == 201
    assert status("DELETE", f"/rentals/{bike}") == 200


def test_a_bike_needs_a_number(status):
    assert status("POST", "/rentals/tandem") == 422


def test_takings_are_for_the_staff(status):
    assert status("GET", "/staff/takings") == 401
