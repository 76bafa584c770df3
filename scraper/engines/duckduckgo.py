"""DuckDuckGo, and the other engines of the ddgs library as its fallback.

The engines' classes are used directly. `DDGS().text()` reports a rate limit as "no results", percent-decodes
URLs, and deletes whatever stands between "<" and ">" in a snippet.
"""

import os
import re
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlsplit
from urllib.request import getproxies

from scraper.addresses import is_loopback
from scraper.download import download
from scraper.engines.base import MAX_REPLY_BYTES, SEARCH_SECONDS, Engine, Query, RateLimited
from scraper.errors import PageError, SearchError
from scraper.pacing import Pacer
from scraper.records import Hit
from scraper.urls import host_of

MIN_INTERVAL = 3.0
FALLBACKS = ("Brave", "Mojeek", "Startpage", "Yahoo")

# The limit is on the user's address, so every search in the process shares these.
_PACERS = {name: Pacer() for name in ("DuckDuckGo", *FALLBACKS)}
_CHALLENGE = re.compile(r"anomaly-modal|anomaly\.js|challenge-form|bots use DuckDuckGo", re.IGNORECASE)
_REGIONS = {
    "en": "us-en", "zh": "cn-zh", "ja": "jp-jp", "ko": "kr-kr", "vi": "vn-vi", "uk": "ua-uk", "sv": "se-sv",
    "da": "dk-da", "cs": "cz-cs", "el": "gr-el", "he": "il-he", "ar": "xa-ar", "pt": "br-pt",
    **{code: f"{code}-{code}" for code in ("de", "es", "fi", "fr", "hu", "it", "nl", "no", "pl", "ro", "ru", "tr")},
}  # fmt: skip


@dataclass
class _UntouchedResult:
    title: str = ""
    href: str = ""
    body: str = ""


class DdgsEngine(Engine):
    def __init__(self, name: str, interval: float | None, url: str | None = None) -> None:
        self.name = name
        self.interval = max(MIN_INTERVAL, interval or 0.0)
        self.pacer = _PACERS[name]
        self._url = url
        self._client: Any = None
        self._last_page = ""

    def search(self, query: Query) -> list[Hit]:
        from ddgs.exceptions import DDGSException, TimeoutException  # Slow to import, and not every run uses it.
        from lxml.etree import ParserError

        try:
            self._client = self._client or self._new_client()
            results = self._client.search(
                query.with_site_operators(),
                region=_REGIONS.get(query.language, "wt-wt"),
                timelimit=query.time_range and query.time_range[0],
            )
        except TimeoutException:
            raise SearchError(f"{self.name} did not answer in time.", temporary=True) from None
        except (DDGSException, PageError):
            raise SearchError(f"{self.name} could not be reached. Check the network.", temporary=True) from None
        except (ParserError, ValueError):
            results = None
        if results is None:
            raise SearchError(f"{self.name} sent a page that could not be read.", temporary=True)
        hits = [Hit(url, result.title, result.body) for result in results if (url := _destination(result.href))]
        if not hits and _CHALLENGE.search(self._last_page):
            raise RateLimited(f"{self.name} is limiting searches (it asks for a bot check).")
        return hits

    def _new_client(self) -> Any:
        from ddgs.engines import ENGINES

        stock: Any = ENGINES["text"][self.name.lower()]
        overrides = {
            "result_type": _UntouchedResult,
            "request": self._request,
            "search_url": self._url or stock.search_url,
        }
        return type(stock.__name__, (stock,), overrides)(proxy=os.environ.get("DDGS_PROXY"), timeout=SEARCH_SECONDS)

    def _request(self, method: str, url: str, **request: Any) -> str:
        if is_loopback(host_of(url)) and getproxies():
            # The library's client would send even this to the proxy.
            deadline = time.monotonic() + SEARCH_SECONDS
            reply = download(
                url, method=method, deadline=deadline, max_bytes=MAX_REPLY_BYTES, allow_private=True, **request
            )
            status, self._last_page = reply.status, reply.body.decode(errors="replace")
        else:
            response = self._client.http_client.request(method, url, **request)
            status, self._last_page = response.status_code, response.text
        if status in (202, 403, 418, 429):
            raise RateLimited(f"{self.name} is limiting searches (HTTP {status}, a rate limit).")
        if status != 200:
            raise SearchError(f"{self.name} failed (HTTP {status}).", temporary=True)
        return self._last_page


def _destination(link: str) -> str:
    """Where a result leads: DuckDuckGo's redirect is unwrapped, and its advertisements give nothing."""
    if link.startswith("/l/?") or host_of(link) == "duckduckgo.com":
        link = parse_qs(urlsplit(link).query).get("uddg", [""])[0]
    return "" if host_of(link) == "duckduckgo.com" else link
