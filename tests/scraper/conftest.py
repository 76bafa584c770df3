import pytest

from scraper import fetch
from scraper.engines import duckduckgo
from tests.support.web_server import WebServer


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(fetch, "HOST_GAP_SECONDS", 0.0)
    monkeypatch.setattr(duckduckgo, "MIN_INTERVAL", 0.0)


@pytest.fixture
def web():
    with WebServer() as server:
        yield server


@pytest.fixture
def other_web():
    with WebServer() as server:
        yield server
