"""Search, choose the hits worth reading, and store their pages as they arrive. Calls no model."""

import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial

from researcher.events import PageSkipped, PageStored, Searched
from researcher.loop.browser import browser_of
from researcher.loop.common_cause import CommonCause
from researcher.loop.hits import by_promise
from researcher.loop.paper_reading import Outcome, identified, next_address, read_paper
from researcher.loop.retractions import RETRACTED, Retractions
from researcher.loop.unrendered import Unrendered
from researcher.progress import Progress
from researcher.settings import Settings
from researcher.steering import POLL_SECONDS, in_background, raise_if_set, result_of
from researcher.store.folder import RunFolder
from researcher.store.journal import Candidate
from researcher.store.papers import Reading
from researcher.text.language import UNKNOWN, language_of
from researcher.text.terms import function_words
from scraper.errors import PageError
from scraper.fetch import Fetcher
from scraper.papers.records import Copy, Paper
from scraper.records import Hit, Page
from scraper.search import Searcher
from scraper.urls import host_of, normalise_url

FETCHES_AT_ONCE = 8
MOST_TRIES = 6


class Gatherer:
    def __init__(self, folder: RunFolder, settings: Settings, progress: Progress) -> None:
        self._folder, self._papers, self._progress = folder, folder.store.papers, progress
        self.retractions, self.unrendered = Retractions(folder), Unrendered(folder.journal)
        self._fetcher = Fetcher(
            allow_private=settings.allow_private,
            contact=settings.contact,
            sites=settings.sites,
            exclude_sites=settings.exclude_sites,
            browser=browser_of(settings),
        )
        self._pool = ThreadPoolExecutor(FETCHES_AT_ONCE, "fetch")
        self._storing = threading.Lock()
        self._reading: dict[str, Future[None]] = {}
        self._abandoned = threading.Event()
        self._common_cause = CommonCause()
        self.last_skip: str | None = None

    def search(self, searcher: Searcher, query: str, time_range: str | None, cancel: threading.Event) -> list[Hit]:
        """Raises SearchError when no engine answers."""

        language = language_of(query).replace(UNKNOWN, "en")
        ask = partial(
            searcher.search,
            query,
            time_range=time_range,
            language=language,
            function_words=function_words(language),
            cancel=cancel,
        )
        with self._progress.waiting(f"search: {query}"):
            hits = result_of(in_background(ask, "search"), cancel)
        self._progress.count(searches=1)
        self._progress.emit(Searched(query=query, hits=len(hits)))
        return hits

    def choose(
        self, hits: Sequence[Hit], query: str, most: int, *, focus: int | None, first_rank: int
    ) -> list[Candidate]:
        """The most promising new hits: so many from the web, and so many from scholarly engines."""
        chosen: dict[int | str, Candidate] = {}  # By paper, or by address.
        with self._storing:
            # All of them first, since any listing may hold a paper's full text, or word of its retraction.
            for paper in filter(None, (hit.paper for hit in hits)):
                self._papers.note(paper)
            for group in ([hit for hit in hits if not hit.paper], [hit for hit in hits if hit.paper]):
                room = len(chosen) + most
                for rank, hit in by_promise(group, query, self._folder.question, first_rank):
                    known = self._papers.at(hit.url)
                    if (url := self._address_if_new(hit, known)) and len(chosen) < room:
                        candidate = Candidate(normalise_url(url), url, focus, rank)
                        chosen.setdefault(known[0] if known else candidate.key, candidate)
        return list(chosen.values())

    def _address_if_new(self, hit: Hit, known: tuple[int, Paper] | None) -> str | None:
        if not known:
            return None if self._folder.journal.knows(normalise_url(hit.url)) else hit.url
        if not known[1].retracted:
            return next_address(self._folder, *known, found_at=hit.url)
        if self.retractions.meet(known[1]):
            self.skip(hit.url, RETRACTED)
        return None

    def read(self, candidates: Iterable[Candidate], round_: int) -> None:
        """Starts fetching, and returns at once."""
        self._collect()
        for candidate in candidates:
            if candidate.key not in self._reading:
                with suppress(RuntimeError):  # The run is closing, and the candidate is saved for the next time.
                    self._reading[candidate.key] = self._pool.submit(self._read, candidate, round_, self._abandoned)

    def settle(self, cancel: threading.Event, *, leaving: int = 0, grace: float = 0) -> None:
        """Waits for the pages being read, and raises what went wrong in storing any.

        The last `leaving` of them are waited for only until `grace` seconds have passed.
        """
        until = time.monotonic() + grace
        while True:
            self._collect()
            raise_if_set(cancel)
            if len(self._reading) <= (leaving if time.monotonic() >= until else 0):
                return
            wait(self._reading.values(), POLL_SECONDS, FIRST_COMPLETED)

    def hold(self) -> None:
        """Starts no more fetches. Those not begun stay pending in the journal."""
        self._reading = {key: future for key, future in self._reading.items() if not future.cancel()}

    def abandon(self) -> None:
        """Pages still on their way stay pending, so that none arrives in the middle of a report."""
        self.hold()
        with self._storing:
            self._abandoned.set()
        self._abandoned, self._reading = threading.Event(), {}

    def close(self) -> None:
        self._fetcher.close()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _collect(self) -> None:
        for key in [key for key, future in self._reading.items() if future.done()]:
            if not (future := self._reading.pop(key)).cancelled():
                future.result()
        if news := self._common_cause.news(still_reading=bool(self._reading)):
            self._progress.notify(news)

    def _read(self, candidate: Candidate, round_: int, abandoned: threading.Event) -> None:
        if self._folder.store.page_at(candidate.key) is not None:  # Perhaps only since it was queued, by a redirect.
            return
        fetch = partial(self._fetch, is_retry=bool(candidate.tries))
        if known := self._papers.at(candidate.url):
            outcome = read_paper(self._folder, candidate, *known, fetch)
        else:
            try:
                page = fetch(Copy(url=candidate.url))
                outcome = Outcome(page, keys={candidate.key, normalise_url(page.url)})
            except PageError as error:
                outcome = Outcome(failures=[(candidate, error)])
        with self._storing:
            if not abandoned.is_set():
                self._keep(candidate, outcome)
                for failed, failure in outcome.failures:
                    self._note_failure(failed, failure, round_)

    def _fetch(self, copy: Copy, *, is_retry: bool) -> Page:
        read_before = self._common_cause.pages_read
        try:
            with self._progress.waiting(f"page: {host_of(copy.url)}"):
                fetcher = self._fetcher
                page = fetcher.fetch_article(copy.xml_url, copy.url) if copy.xml_url else fetcher.fetch(copy.url)
        except PageError as error:
            if not is_retry:  # Those tried again are the ones likely to fail.
                self._common_cause.note_failure(copy.url, error, read_before)
            raise
        self._common_cause.note_page()
        return page

    def _keep(self, candidate: Candidate, outcome: Outcome) -> None:
        """Stores the page, unless it is there already, or its paper is retracted or is there in as good a copy."""
        number, reading = identified(self._papers, candidate, outcome)
        page, stored, reason = outcome.page, None, "leads to a page already stored"
        if number is None:
            stored = self._folder.store.page_at(normalise_url(page.url)) if page else None
        elif (paper := self._papers.numbered(number)).retracted:
            self.retractions.meet(paper)
            page, reason = None, RETRACTED
        elif (in_use := self._papers.in_use(number)) and not (reading and reading.worth > in_use[1].worth):
            stored, reason = in_use[0], "a paper already stored"
        if page and stored is None:
            self.store(page, candidate, outcome.keys, reading)
            return
        for key in outcome.keys:
            self._folder.journal.settle(key, stored)
        if reason == RETRACTED or not outcome.failures:
            self.skip(candidate.url, reason)

    def _note_failure(self, candidate: Candidate, error: PageError, round_: int) -> None:
        if error.temporary and candidate.tries + 1 < MOST_TRIES:
            self._folder.journal.postpone(candidate, round_ + 2**candidate.tries)
            self.skip(candidate.url, f"{error.reason}; will be tried again")
        else:
            self._folder.journal.settle(candidate.key)
            self.skip(candidate.url, error.reason)
            if error.needs_browser and self._folder.store.page_at(candidate.key) is None:
                self.unrendered.add(candidate)
        if error.remedy:  # A report with no page says this, even if too few failed to show a common cause.
            self.last_skip = f"{error.reason}. {error.remedy.removesuffix('.')}"

    def store(self, page: Page, candidate: Candidate, keys: set[str], reading: Reading | None = None) -> None:
        self._folder.store.add(page, keys, focus=candidate.focus, search_rank=candidate.search_rank, reading=reading)
        self._folder.findings.catch_up()
        self._progress.emit(PageStored(url=page.url, title=page.title, characters=len(page.text)))

    def skip(self, url: str, reason: str) -> None:
        self.last_skip = reason
        self._progress.emit(PageSkipped(url=url, reason=reason))
