"""The real ddgs library, with every engine's host led to one loopback server."""

import sys
from urllib.parse import urlsplit

import pytest
from ddgs import DDGS
from ddgs.base import BaseSearchEngine
from ddgs.engines import ENGINES
from ddgs.http_client import HttpClient

from scraper import search
from scraper.errors import Inconclusive, SearchError
from scraper.search import SearchConfig, Searcher
from tests.support.web_server import DROP, NO_RESULTS, WebServer

MOON = "https://example.org/moon"
LAYOUTS = {
    "Brave": f'<div data-type="web"><a href="{MOON}"><div class="title">Moon</div></a></div>',
    "Mojeek": f'<ul class="results"><li><h2><a href="{MOON}">Moon</a></h2></li></ul>',
    "Startpage": f'<div class="result css-1"><a href="{MOON}"><h2>Moon</h2></a></div>',
    "Yahoo": f'<div class="relsrch"><div class="compTitle"><a href="{MOON}"><h3>Moon</h3></a></div></div>',
}
INSTALLED = [name for name in LAYOUTS if name.lower() in ENGINES["text"]]  # Releases switch engines off and on.
UNKNOWN_LAYOUTS = [
    "",
    " ",
    f'<main><article><a href="{MOON}">Moon</a></article></main>',
    '<div class="page-body"><h2>Settings</h2><a href="/settings">Change them</a></div>',
    '<div class="page-body">Blocked. <a href="https://example.org/policy">Our policy</a></div>',
    '<form><input name="q" value="class=&quot;result--no-result&quot;"></form><p>No results</p>',
]


@pytest.fixture(autouse=True)
def hosts(web, other_web, monkeypatch):
    """DuckDuckGo is `web`, and every other engine `other_web`. Returns the hosts that were asked."""
    asked, send = [], HttpClient.request

    def to_loopback(client, method, url, **request):
        asked.append(urlsplit(url).hostname)
        return send(client, method, web.duckduckgo_url if "duckduckgo" in url else other_web.url, **request)

    monkeypatch.setattr(HttpClient, "request", to_loopback)
    web.list("https://example.org/tides", "Tides", "The Moon causes the tides.")
    return asked


@pytest.fixture(params=["moved module", "new signature", "renamed client"])
def changed_internals(request, monkeypatch):
    DDGS()  # Loads the public call while it can still find its engines.
    if request.param == "moved module":
        monkeypatch.setitem(sys.modules, "ddgs.engines", None)
    elif request.param == "new signature":
        stock = BaseSearchEngine.search
        monkeypatch.setattr(BaseSearchEngine, "search", lambda self, query, *, page, **rest: stock(self, query, **rest))
    else:
        start = BaseSearchEngine.__init__

        def renaming(self, **options):
            start(self, **options)
            self.session = vars(self).pop("http_client")

        monkeypatch.setattr(BaseSearchEngine, "__init__", renaming)
        monkeypatch.setattr(BaseSearchEngine, "request", lambda self, *a, **k: self.session.request(*a, **k).text)


def ask(query="tides", notices=None, **options):
    return Searcher(SearchConfig(**options), ([] if notices is None else notices).append).search(query)


@pytest.mark.parametrize("page", UNKNOWN_LAYOUTS)
def test_an_unknown_layout_is_shown_and_falls_back(web, other_web, page):
    web.fail("duckduckgo", 200, body=page)
    other_web.fail("*", 200, body=LAYOUTS[INSTALLED[0]])
    notices = []
    assert [hit.url for hit in ask(notices=notices)] == [MOON]
    assert "DuckDuckGo sent a page in which ddgs finds no results. If it lasts, upgrade the ddgs" in notices[0]
    assert notices[1] == f"Searching with {INSTALLED[0]} instead."


def test_when_no_engine_yields_anything_each_is_shown_and_the_search_fails(web, other_web):
    for server in (web, other_web):
        server.fail("*", 200, body="<p>A new look</p>")
    notices = []
    with pytest.raises(Inconclusive):
        ask(notices=notices)
    assert [notice.split()[0] for notice in notices] == ["DuckDuckGo", *INSTALLED]
    assert "".join(notices).count("upgrade") == 1


def test_only_duckduckgo_s_own_page_means_no_results(web, hosts):
    web.fail("duckduckgo", 200, body=f'<input value="challenge-form">{NO_RESULTS}')
    assert ask("challenge-form") == []
    assert hosts == ["html.duckduckgo.com"]


@pytest.mark.parametrize("engine", INSTALLED)
def test_each_fallback_engine_can_stand_in(web, other_web, hosts, monkeypatch, engine):
    monkeypatch.setattr(search, "FALLBACKS", (engine,))
    web.fail("duckduckgo", 202)
    other_web.fail("*", 200, body=LAYOUTS[engine])
    assert [(hit.url, hit.title) for hit in ask()] == [(MOON, "Moon")]
    assert engine.lower() in hosts[-1]
    assert "tides" in other_web.requests[-1].parameters.values()
    assert "abp" not in other_web.requests[-1].parameters


def test_a_fallback_that_ddgs_dropped_is_passed_over_in_silence(web, other_web, hosts, monkeypatch):
    monkeypatch.setattr(search, "FALLBACKS", ("Mojeek", "Yahoo"))
    monkeypatch.delitem(ENGINES["text"], "mojeek", raising=False)
    web.fail("duckduckgo", 202)
    other_web.fail("*", 200, body=LAYOUTS["Yahoo"])
    notices = []
    assert [hit.url for hit in ask(notices=notices)] == [MOON]
    assert notices[1:] == ["Searching with Yahoo instead."]
    assert hosts == ["html.duckduckgo.com", "search.yahoo.com"]


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_the_region_is_sent_and_redirects_are_unwrapped_whichever_method_ddgs_uses(web, monkeypatch, method):
    monkeypatch.setattr(ENGINES["text"]["duckduckgo"], "search_method", method)
    web.list("//duckduckgo.com/l/?uddg=https%3A%2F%2Fexample.org%2Fa%3Fb%3Dc%2526d&rut=1", "Wrapped", "limits")
    assert [hit.url for hit in ask("limits", fallback=False)] == ["https://example.org/a?b=c%26d"]
    assert web.requests[0].parameters["kl"] == "us-en"


def test_the_public_call_takes_over_and_asks_duckduckgo_alone(web, hosts, changed_internals):
    searcher = Searcher(SearchConfig(), print)
    for query in ("tides", "moon"):
        assert [hit.url for hit in searcher.search(query, time_range="week")] == ["https://example.org/tides"]
    assert hosts == ["html.duckduckgo.com"] * 2
    assert web.requests[0].parameters["df"] == "w"


def test_nothing_from_the_public_call_is_a_failure(web, changed_internals):
    web.fail("duckduckgo", 202)
    with pytest.raises(Inconclusive, match="hides whether it was blocked"):
        ask(fallback=False)


def test_the_public_call_names_a_network_failure(web, changed_internals):
    web.fail("duckduckgo", DROP)
    with pytest.raises(SearchError, match="the connection broke"):
        ask(fallback=False)


def test_the_public_call_never_replaces_the_user_s_address(web, hosts, changed_internals):
    with pytest.raises(SearchError, match="the `duckduckgo_url` setting"):
        ask(urls={"duckduckgo": web.duckduckgo_url})
    assert hosts == []


def test_an_engine_that_ddgs_dropped_is_not_replaced_by_its_own_choice(hosts, monkeypatch):
    monkeypatch.delitem(ENGINES["text"], "duckduckgo")
    with pytest.raises(SearchError, match="has no DuckDuckGo engine"):
        ask(fallback=False)
    assert hosts == []


def test_any_other_fault_in_ddgs_is_a_search_error(monkeypatch):
    monkeypatch.setattr(BaseSearchEngine, "extract_results", lambda self, page: [][0])
    with pytest.raises(SearchError, match=r"IndexError.*upgrade the ddgs"):
        ask(fallback=False)


def test_a_refused_connection_is_named(web):
    with WebServer() as gone:
        web.duckduckgo_url = gone.duckduckgo_url
    with pytest.raises(SearchError, match="the connection was refused"):
        ask(fallback=False)


def test_a_ddgs_that_fails_on_import_is_a_search_error_with_the_fallbacks_too(hosts, monkeypatch):
    class Broken:
        def __getattr__(self, name):
            raise OSError("a native library is missing")

    monkeypatch.setitem(sys.modules, "ddgs.engines", Broken())
    with pytest.raises(SearchError, match=r"OSError.*upgrade the ddgs"):
        ask()
    assert hosts == []
