"""Two ways to ask one engine of the ddgs library, which is imported late because that is slow.

Its public call reports a rate limit as "no results", percent-decodes URLs, and deletes whatever stands between "<"
and ">" in a snippet. Its engines' classes need do none of that, but any release may change them.
"""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import getproxies

from scraper.addresses import is_loopback
from scraper.certificates import own_authorities
from scraper.download import download
from scraper.engines.base import MAX_REPLY_BYTES, SEARCH_SECONDS, RateLimited
from scraper.errors import SearchError
from scraper.records import Hit
from scraper.urls import host_of

# What a release with other modules, attributes, signatures or engines raises.
CHANGED_INTERNALS = (ImportError, AttributeError, TypeError, KeyError)


@dataclass
class _UntouchedResult:
    title: str = ""
    href: str = ""
    body: str = ""


class DirectCall:
    """The engine's own class, with the status and the page in our sight."""

    def __init__(self, name: str, url: str | None) -> None:
        from ddgs.engines import ENGINES

        self._name = name
        self.last_page = ""
        stock: Any = ENGINES["text"][name.lower()]
        overrides = {"result_type": _UntouchedResult, "request": self._request, "search_url": url or stock.search_url}
        if name == "DuckDuckGo":  # ddgs cuts the address out of a redirect, but leaves it encoded.
            overrides["post_extract_results"] = staticmethod(list)
        self._engine = type(stock.__name__, (stock,), overrides)(**_client_options())

    def search(self, words: str, **options: str | None) -> list[Hit]:
        from lxml.etree import ParserError

        self.last_page = ""
        try:
            results = self._engine.search(words, **options) or []
        except ParserError:
            return []
        return [Hit(result.href, result.title, result.body) for result in results]

    def _request(self, method: str, url: str, **request: Any) -> str:
        for place in ("data", "params"):  # Releases differ in whether they POST or GET.
            if form := request.get(place):
                request[place] = _corrected(self._name, form)
        if is_loopback(host_of(url)) and getproxies():
            # The library's client would send even this to the proxy.
            deadline = time.monotonic() + SEARCH_SECONDS
            reply = download(
                url, method=method, deadline=deadline, max_bytes=MAX_REPLY_BYTES, allow_private=True, **request
            )
            status, self.last_page = reply.status, reply.body.decode(errors="replace")
        else:
            response = self._engine.http_client.request(method, url, **request)
            status, self.last_page = response.status_code, response.text
        if status in (202, 403, 418, 429):
            raise RateLimited(f"{self._name} is limiting searches (HTTP {status}, a rate limit).")
        if status != 200:
            raise SearchError(f"{self._name} failed (HTTP {status}).", temporary=True)
        return self.last_page


class PublicCall:
    last_page = ""  # It never shows one.

    def __init__(self, name: str, url: str | None) -> None:
        from ddgs import DDGS

        if url:
            raise SearchError(
                "This release of ddgs can't be pointed at another address. "
                "Unset the `duckduckgo_url` setting, or install ddgs 9.16.3."
            )
        self._backend = name.lower()
        if is_dropped(name):  # Given a name that it lacks, ddgs sends the query to engines of its own choice.
            raise SearchError(
                f"This release of ddgs has no {name} engine. "
                "Install another release, or name another engine in the `search` setting."
            )
        self._client = DDGS(**_client_options())

    def search(self, words: str, **options: str | None) -> list[Hit]:
        from ddgs.exceptions import DDGSException

        try:
            results = self._client.text(words, backend=self._backend, **options)
        except DDGSException as error:
            if "no results" not in str(error).lower():
                raise
            return []
        return [Hit(result["href"], result["title"], result["body"]) for result in results]


def is_dropped(name: str) -> bool:
    """Whether the installed release is known to lack this engine."""
    with suppress(Exception):  # Whatever is wrong with ddgs, the search itself will meet it and explain it.
        from ddgs.engines import ENGINES

        return name.lower() not in ENGINES["text"]
    return False


def _client_options() -> dict[str, Any]:
    """Its client trusts the system's authorities by itself, and takes ours only as a file."""
    authorities = own_authorities()
    verify = authorities if authorities and Path(authorities).is_file() else True
    return {"proxy": os.environ.get("DDGS_PROXY"), "timeout": SEARCH_SECONDS, "verify": verify}


def _corrected(engine: str, form: dict[str, str]) -> dict[str, str]:
    match engine:
        case "DuckDuckGo":  # Its form takes the region as "kl".
            return {"kl" if field == "l" else field: value for field, value in form.items()}
        case "Startpage":  # "abp" brings a CAPTCHA.
            return {field: value for field, value in form.items() if field != "abp"}
    return form
