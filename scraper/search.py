"""Ask search engines in order, resting those that fail."""

import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import zip_longest

from scraper.engines import ENGINES
from scraper.engines.base import Access, Engine, Query, RateLimited, as_words
from scraper.engines.ddgs_calls import is_dropped
from scraper.engines.duckduckgo import FALLBACKS, DdgsEngine
from scraper.engines.function import FunctionEngine
from scraper.errors import Cancelled, Inconclusive, SearchError
from scraper.records import Hit
from scraper.results import SearchFunction
from scraper.text import one_line, visible
from scraper.urls import SiteFilter, is_web_url, normalise_url

FIRST_REST_SECONDS = 0.5
MAX_REST_SECONDS = 120.0
LONG_REST_SECONDS = 600.0  # After a failure that only the user can mend, and the most that Retry-After gets.
_TIME_RANGES = ("day", "week", "month", "year")


@dataclass(frozen=True)
class SearchConfig:
    engines: tuple[str, ...] = ("duckduckgo",)  # Tried in order.
    beside: tuple[str, ...] = ()  # Each is asked as well.
    function: SearchFunction | None = None  # Tried before the engines.
    fallback: bool = True
    urls: Mapping[str, str | None] = field(default_factory=dict)  # By engine, where it is not the service's own.
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    contact: str | None = None
    sites: tuple[str, ...] = ()
    exclude_sites: tuple[str, ...] = ()
    interval: float | None = None
    max_results: int = 10


class _RestingEngine:
    """An engine that is left alone after a failure, for twice as long each time."""

    def __init__(self, engine: Engine, notify: Callable[[str], None]) -> None:
        self.engine = engine
        self.failure: SearchError | None = None
        self._notify = notify
        self._rest = 0.0
        self._rested_at = 0.0

    def search(self, query: Query) -> list[Hit]:
        return next(filter(None, map(self._ask, self.engine.wordings(query))), [])

    def _ask(self, query: Query) -> list[Hit]:
        self._refuse_while_resting()
        with self.engine.pacer.turn(lambda: self.engine.interval, *query.cancels):
            self._refuse_while_resting()  # The search ahead of this one may have failed.
            try:
                hits = self.engine.search(query)
            except SearchError as error:
                if any(cancel.is_set() for cancel in query.cancels):
                    raise Cancelled from None
                self._begin_rest(error)
                raise
            if self.failure:
                self._notify(f"{self.engine.name} is answering again.")
            self.failure, self._rest = None, 0.0
        return hits

    def _refuse_while_resting(self) -> None:
        if (failure := self.failure) and time.monotonic() < self._rested_at:
            raise SearchError(failure.message, failure.temporary)

    def _begin_rest(self, error: SearchError) -> None:
        if error.temporary:
            doubled = min(max(2 * self._rest, 2 * self.engine.interval, FIRST_REST_SECONDS), MAX_REST_SECONDS)
            asked = min(error.retry_after, LONG_REST_SECONDS) if isinstance(error, RateLimited) else 0.0
            self._rest = max(doubled, asked)
            self._notify(f"{error.message} Backing off for {max(self._rest, 1):.0f} s.")
        else:
            self._rest = LONG_REST_SECONDS
            if not self.failure or self.failure.message != error.message:
                self._notify(error.message)
        self.failure, self._rested_at = error, time.monotonic() + self._rest


class Searcher:
    """Safe to call from many threads."""

    def __init__(self, config: SearchConfig, notify: Callable[[str], None]) -> None:
        self._config = config
        self._notify = notify
        self._sites = SiteFilter(config.sites, config.exclude_sites)
        self._named = [_RestingEngine(_engine(name, config), notify) for name in dict.fromkeys(config.engines)]
        if config.function:
            self._named.insert(0, _RestingEngine(FunctionEngine(config.function, config.interval), notify))
        self._beside = [_RestingEngine(_engine(name, config), notify) for name in config.beside]
        falls_back = config.fallback and "duckduckgo" in config.engines and not config.urls.get("duckduckgo")
        self._fallbacks = [
            _RestingEngine(DdgsEngine(name, config.interval), notify) for name in FALLBACKS if falls_back
        ]
        self._stand_in: _RestingEngine | None = None
        self._closed = threading.Event()

    def search(
        self,
        query: str,
        *,
        time_range: str | None = None,
        language: str = "en",
        function_words: frozenset[str] = frozenset(),
        cancel: threading.Event | None = None,
    ) -> list[Hit]:
        """The hits of the first engine that has any, and of those beside it.

        Empty for "no results" or a cancel; otherwise SearchError.
        """
        code = re.match(r"[a-z]{2,3}(?![a-z])", language.lower())
        request = Query(
            text=as_words(query),
            time_range=time_range if time_range in _TIME_RANGES else None,
            language=code[0] if code else "en",
            sites=self._sites,
            max_results=self._config.max_results,
            cancels=(self._closed, cancel) if cancel else (self._closed,),
            function_words=function_words,
        )
        if not request.text:
            return []
        try:
            return self._ask_side_by_side(request) if self._beside else self._ask_in_order(self._named, request)
        except Cancelled:
            return []

    def close(self) -> None:
        self._closed.set()

    def _ask_in_order(self, engines: list[_RestingEngine], query: Query) -> list[Hit]:
        failures: dict[str, SearchError] = {}
        named = [candidate for candidate in engines if candidate.engine.covers(query)]
        for candidate in named + self._fallbacks:
            if candidate in self._fallbacks and "DuckDuckGo" not in failures:
                break
            if candidate in self._fallbacks and is_dropped(candidate.engine.name):
                continue
            try:
                hits = self._usable(candidate.search(query))
            except SearchError as error:
                failures[candidate.engine.name] = error
                continue
            if hits:
                if failures and candidate is not self._stand_in:
                    self._notify(f"Searching with {candidate.engine.name} instead.")
                if engines is self._named:
                    self._stand_in = candidate if failures else None
                return hits
        # Only a named engine can say "no results".
        errors = [failures[candidate.engine.name] for candidate in named if candidate.engine.name in failures]
        if len(errors) < len(named) or (engines and not named):
            return []
        raise _together(errors)

    def _ask_side_by_side(self, query: Query) -> list[Hit]:
        """Whichever answers is used. With no hit at all, it is for the engines tried in order to say why."""
        with ThreadPoolExecutor(len(self._beside), "search") as pool:
            asked = [pool.submit(self._answer, [engine], query) for engine in self._beside]
            answers = [self._answer(self._named, query)] if self._named else []
            answers += (future.result() for future in asked)
        found = [answer for answer in answers if isinstance(answer, list)]
        hits = [hit for same_rank in zip_longest(*found) for hit in same_rank if hit]
        deciding = answers[:1] if self._named else answers
        if hits or any(isinstance(answer, list) for answer in deciding):
            return hits
        raise _together([answer for answer in deciding if isinstance(answer, SearchError)])

    def _answer(self, engines: list[_RestingEngine], query: Query) -> list[Hit] | SearchError:
        try:
            return self._ask_in_order(engines, query)
        except SearchError as error:
            return error

    def _usable(self, hits: list[Hit]) -> list[Hit]:
        distinct: dict[str, Hit] = {}
        for hit in hits:
            url, paper = self._allowed(hit.url), hit.paper
            if paper:
                copies = tuple(replace(copy, url=tidy) for copy in paper.copies if (tidy := self._allowed(copy.url)))
                url = url or (copies[0].url if copies else "")
                paper = replace(paper, url=url, copies=copies)
            if url:
                distinct.setdefault(normalise_url(url), Hit(url, one_line(hit.title), one_line(hit.snippet), paper))
        return list(distinct.values())

    def _allowed(self, url: str) -> str:
        """The address tidied, or nothing."""
        url = "%20".join(visible(url).split())
        return url if is_web_url(url) and self._sites.allows(url) else ""


def _engine(name: str, config: SearchConfig) -> Engine:
    if name not in ENGINES:
        raise SearchError(f"There is no search engine named {name!r}. Choose from {', '.join(ENGINES)}.")
    make: Callable[[Access], Engine] = getattr(import_module(f"scraper.engines.{name}"), ENGINES[name].class_name)
    return make(Access(config.urls.get(name), config.keys.get(name), config.contact, config.interval))


def _together(errors: list[SearchError]) -> SearchError:
    message = " ".join(error.message for error in errors) or "No search engine is named in the `search` setting."
    if any(isinstance(error, Inconclusive) for error in errors):
        return Inconclusive(message)
    return SearchError(message, temporary=any(error.temporary for error in errors))
