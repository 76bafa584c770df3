import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from ddgs.engines import ENGINES

import scraper
from scraper import format_results, search, search_web
from scraper.engines import duckduckgo
from scraper.engines.duckduckgo import MIN_INTERVAL
from scraper.errors import SearchError
from scraper.fetch import Fetcher
from scraper.search import SearchConfig, Searcher
from tests.support.web_server import DROP

ALL = ["duckduckgo", "searxng", "tavily", "wikipedia"]
KEY = "tvly-secret"


@pytest.fixture
def notices():
    return []


@pytest.fixture
def searcher(web, notices):
    web.add("/tides", "Ocean tides", "The Moon causes the tides.")

    def make(*engines, tavily_api_key=KEY, **options):
        urls = {name: options.pop(f"{name}_url", getattr(web, f"{name}_url")) for name in ALL}
        return Searcher(SearchConfig(engines, urls=urls, keys={"tavily": tavily_api_key}, **options), notices.append)

    return make


@pytest.fixture
def fallback_web(web, other_web, monkeypatch):
    """DuckDuckGo's own address leads to `web`, and the only fallback engine to the server returned."""
    monkeypatch.setattr(ENGINES["text"]["duckduckgo"], "search_url", web.duckduckgo_url)
    monkeypatch.setattr(ENGINES["text"]["yahoo"], "search_url", other_web.url)
    monkeypatch.setattr(ENGINES["text"]["yahoo"], "build_payload", lambda *_, **__: {})  # It would reset the address.
    monkeypatch.setattr(search, "FALLBACKS", ("Yahoo",))
    page = (
        '<div class="relsrch"><div class="compTitle"><a href="https://example.org/moon"><h3>Moon</h3></a></div></div>'
    )
    other_web.fail("*", 200, body=page)
    return other_web


@pytest.mark.parametrize("engine", ALL)
def test_each_engine_gives_a_hit_that_can_be_fetched(searcher, engine):
    [hit] = searcher(engine).search("moon tides")
    assert (hit.title, hit.snippet) == ("Ocean tides", "The Moon causes the tides.")
    fetcher = Fetcher(allow_private=True)
    assert fetcher.fetch(hit.url).text == "The Moon causes the tides."
    fetcher.close()


@pytest.mark.parametrize("engine", ALL)
def test_no_results_is_an_empty_list(searcher, notices, engine):
    assert searcher(engine).search("zebra") == []
    assert notices == []


@pytest.mark.parametrize("engine", ALL)
@pytest.mark.parametrize("status", [429, 503, DROP])
def test_a_passing_failure_is_not_taken_for_no_results(web, searcher, engine, status):
    web.fail(engine, status)
    with pytest.raises(SearchError) as failure:
        searcher(engine).search("tides")
    assert failure.value.temporary


@pytest.mark.parametrize(("status", "body"), [(202, ""), (429, ""), (200, '<div class="anomaly-modal__body"></div>')])
def test_a_rate_limit_is_told_and_the_next_engine_used(web, searcher, notices, status, body):
    web.fail("duckduckgo", status, body=body)
    assert len(searcher("duckduckgo", "searxng").search("tides")) == 1
    assert "DuckDuckGo is limiting searches" in notices[0]
    assert notices[1] == "Searching with SearXNG instead."


def test_a_failed_engine_rests_for_as_long_as_it_asks(web, searcher, notices):
    web.fail("searxng", 429, headers={"Retry-After": "90"})
    chain = searcher("searxng", "tavily")
    chain.search("tides")
    chain.search("moon")
    assert [request.engine for request in web.requests] == ["searxng", "tavily", "tavily"]
    assert "90 s" in notices[0]


def test_rests_double_and_the_engine_comes_back(web, searcher, notices, monkeypatch):
    now = [time.monotonic()]
    monkeypatch.setattr(search, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    monkeypatch.setattr(search, "FIRST_REST_SECONDS", 5)
    web.fail("searxng", 503, times=2)
    chain = searcher("searxng")
    for wait in (6, 11):
        with pytest.raises(SearchError):
            chain.search("tides")
        now[0] += wait
    assert chain.search("tides")
    assert [notice.split(". ")[-1] for notice in notices] == [
        "Backing off for 5 s.",
        "Backing off for 10 s.",
        "SearXNG is answering again.",
    ]


def test_a_rate_limit_falls_back_to_another_ddgs_engine(web, searcher, fallback_web):
    web.fail("duckduckgo", 202)
    assert [hit.url for hit in searcher("duckduckgo", duckduckgo_url=None).search("tides")] == [
        "https://example.org/moon"
    ]


@pytest.mark.parametrize("options", [{"duckduckgo_url": None, "fallback": False}, {}])
def test_no_fallback_when_forbidden_or_pointed_elsewhere(web, searcher, fallback_web, options):
    web.fail("duckduckgo", 202)
    with pytest.raises(SearchError):
        searcher("duckduckgo", **options).search("tides")
    assert fallback_web.requests == []


def test_no_fallback_for_a_true_no_results(searcher, fallback_web):
    assert searcher("duckduckgo", duckduckgo_url=None).search("zebra") == []
    assert fallback_web.requests == []


def test_ddgs_still_has_a_fallback_engine():
    assert {name.lower() for name in duckduckgo.FALLBACKS} & set(ENGINES["text"])


def test_duckduckgo_keeps_its_minimum_gap_across_searchers(searcher, monkeypatch):
    assert MIN_INTERVAL == 3
    monkeypatch.setattr(duckduckgo, "MIN_INTERVAL", 0.2)
    searcher("duckduckgo", interval=0).search("tides")
    first_ended = time.monotonic()
    searcher("duckduckgo", interval=0).search("moon")
    assert time.monotonic() - first_ended >= 0.15


def test_cancel_ends_the_wait_between_queries(web, searcher):
    chain, cancel = searcher("searxng", interval=600), threading.Event()
    chain.search("tides")
    threading.Timer(0.05, cancel.set).start()
    assert chain.search("moon", cancel=cancel) == []
    assert web.queries == ["tides"]


def test_duckduckgo_urls_and_snippets_arrive_undamaged(web, searcher):
    web.list("https://example.org/x%20y?q=a%26b", "Limits", "limits: x < 5 and y > 2")
    web.list("//duckduckgo.com/l/?uddg=https%3A%2F%2Fexample.org%2Fa%2520b&rut=1", "Wrapped", "limits")
    web.list("https://duckduckgo.com/y.js?ad=1", "Advertisement", "limits")
    web.list("javascript:alert(1)", "Script", "limits")
    hits = searcher("duckduckgo").search("limits")
    assert [hit.url for hit in hits] == ["https://example.org/x%20y?q=a%26b", "https://example.org/a%20b"]
    assert hits[0].snippet == "limits: x < 5 and y > 2"


@pytest.mark.parametrize("engine", ALL)
def test_queries_stay_words(web, searcher, engine):
    searcher(engine).search("!!g :fr <3 \\tides w! -moon\n\x1b[31m" + " long" * 200)
    assert web.queries[0].startswith("g fr 3 tides w moon long")
    assert len(web.queries[0]) < 300


@pytest.mark.parametrize("engine", ["duckduckgo", "searxng", "tavily"])
def test_site_filters_apply_to_the_query_and_the_results(web, searcher, engine):
    for host in ("www.nasa.gov", "blogs.nasa.gov", "notnasa.gov"):
        web.list(f"https://{host}/", "Tides", "tides")
    hits = searcher(engine, sites=("https://nasa.gov/",), exclude_sites=("blogs.nasa.gov",)).search("tides")
    assert [hit.url for hit in hits] == ["https://www.nasa.gov/"]
    sent = web.requests[0].parameters
    assert sent.get("q") == "tides site:nasa.gov -site:blogs.nasa.gov" or sent["include_domains"] == ["nasa.gov"]


def test_time_range_and_language_reach_the_engine(web, searcher):
    searcher("duckduckgo", "searxng").search("zebra", time_range="week", language="de-AT")
    first, second = (request.parameters for request in web.requests)
    assert (first["df"], first["kl"], second["time_range"], second["language"]) == ("w", "de-de", "week", "de")


@pytest.mark.parametrize(
    ("engine", "status", "remedy"),
    [("tavily", 401, "TAVILY_API_KEY"), ("tavily", 432, "credits"), ("searxng", 403, "search.formats")],
)
def test_a_lasting_failure_names_its_remedy(web, searcher, notices, engine, status, remedy):
    web.fail(engine, status, body=KEY)
    with pytest.raises(SearchError, match=remedy) as failure:
        searcher(engine).search("tides")
    assert not failure.value.temporary
    assert KEY not in failure.value.message + "".join(notices)


def test_tavily_is_not_asked_without_a_key(web, searcher):
    with pytest.raises(SearchError, match="TAVILY_API_KEY"):
        searcher("tavily", tavily_api_key=None).search("tides")
    assert web.requests == []


def test_the_key_goes_to_tavily_alone(web, other_web, searcher):
    web.fail("tavily", 307, headers={"Location": other_web.url + "/search"})
    searcher("tavily", "searxng").search("tides")
    assert [request.headers.get("Authorization") for request in web.requests] == [f"Bearer {KEY}", None]
    assert other_web.requests == []


@pytest.mark.parametrize(
    "body", ['{"results": [], "unresponsive_engines": [["bing", "timeout"]]}', "<html>Sign in</html>", "[]", "{}"]
)
def test_a_reply_without_real_results_is_a_failure(web, searcher, body):
    web.fail("searxng", 200, body=body)
    with pytest.raises(SearchError):
        searcher("searxng").search("tides")


@pytest.mark.parametrize("engine", ALL)
def test_an_engine_on_this_machine_bypasses_the_proxy(other_web, searcher, monkeypatch, engine):
    monkeypatch.setenv("HTTP_PROXY", other_web.url)
    assert searcher(engine).search("tides")
    assert other_web.requests == []


def test_search_web_fills_missing_fields_and_cuts_snippets():
    found = [{"title": "A", "url": "u", "content": "x" * 900}, {"content": None}, {"title": "one too many"}]
    assert search_web("q", 2, lambda query, max_results: found) == [
        {"title": "A", "url": "u", "snippet": "x" * 500},
        {"title": "", "url": "", "snippet": ""},
    ]


@pytest.mark.parametrize(("key", "engine"), [("", "duckduckgo"), (KEY, "tavily")])
def test_search_web_uses_tavily_when_its_key_is_set(web, monkeypatch, key, engine):
    url = web.add("/tides", "Tides", "The Moon.")
    monkeypatch.setenv("TAVILY_API_KEY", key)
    monkeypatch.setenv("RESEARCH_TAVILY_URL", web.tavily_url)
    monkeypatch.setenv("RESEARCH_DUCKDUCKGO_URL", web.duckduckgo_url)
    assert format_results(search_web("tides")) == f"[1] Tides\n{url}\nThe Moon."
    assert web.requests[0].engine == engine


def test_format_results_says_when_there_are_none():
    assert format_results([]) == "No results found."


def test_importing_the_package_loads_no_heavy_library():
    code = "import scraper, sys; sys.exit(bool({'requests', 'ddgs', 'lxml'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(scraper.__file__).parents[1]).returncode == 0
