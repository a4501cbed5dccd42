import os

import pytest
import requests

API = os.environ.get("SHOP_URL", "http://127.0.0.1:8080") + "/api"


@pytest.fixture
def http(user_agent):
    with requests.Session() as session:
        session.headers["User-Agent"] = user_agent
        yield session


@pytest.mark.parametrize(
    ("sku", "text"), [("kettle", "In stock"), ("sencha", "Sold out")]
)
def test_availability(http, sku, text):
    reply = http.get(f"{API}/catalog/products/{sku}/availability")
    assert reply.json() == {"text": text}


class TestPayments:
    def test_methods(self, http):
        assert "Visa" in http.get(f"{API}/payments/methods").json()
