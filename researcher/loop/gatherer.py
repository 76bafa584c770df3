"""Search, choose the hits worth reading, and store their pages as they arrive. Calls no model."""

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path

from researcher.errors import UsageError
from researcher.events import PageSkipped, PageStored, Searched
from researcher.evidence.folder import RunFolder
from researcher.evidence.journal import Lead
from researcher.evidence.terms import key_terms, terms
from researcher.language import language_of
from researcher.progress import Progress
from researcher.settings import Settings
from researcher.steering import POLL_SECONDS, in_background, raise_if_set, result_of
from scraper.documents import DocumentReader, list_documents
from scraper.errors import PageError
from scraper.fetch import Fetcher
from scraper.records import Hit, Page
from scraper.search import Searcher
from scraper.urls import host_of, normalise_url

FETCHES_AT_ONCE = 8
MOST_TRIES = 6


class Gatherer:
    def __init__(self, folder: RunFolder, settings: Settings, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._fetcher = Fetcher(
            allow_private=settings.allow_private,
            contact=settings.contact,
            sites=settings.sites,
            exclude_sites=settings.exclude_sites,
        )
        self._pool = ThreadPoolExecutor(FETCHES_AT_ONCE, "fetch")
        self._storing = threading.Lock()
        self._reading: dict[str, Future[None]] = {}
        self.last_skip: str | None = None

    def search(self, searcher: Searcher, query: str, time_range: str | None, cancel: threading.Event) -> list[Hit]:
        """Raises SearchError when no engine answers."""

        def ask() -> list[Hit]:
            return searcher.search(query, time_range=time_range, language=language_of(query), cancel=cancel)

        with self._progress.waiting(f"search: {query}"):
            hits = result_of(in_background(ask, "search"), cancel)
        self._progress.count(searches=1)
        self._progress.emit(Searched(query=query, hits=len(hits)))
        return hits

    def choose(self, hits: Sequence[Hit], query: str, most: int, *, focus: int | None, first_rank: int) -> list[Lead]:
        """The new hits that promise most, by the engine's rank and by how much of the query their snippets hold."""
        wanted = set(key_terms(query))
        promise = {}
        for rank, hit in enumerate(hits):
            lead = Lead(normalise_url(hit.url), hit.url, focus, first_rank + rank)
            if not self._folder.journal.knows(lead.key):
                held = len(wanted.intersection(terms(f"{hit.title} {hit.snippet}"))) / (len(wanted) or 1)
                promise[lead] = held + 1 / (1 + rank / 3)
        return sorted(promise, key=lambda lead: -promise[lead])[:most]

    def read(self, leads: Iterable[Lead], round_: int) -> None:
        """Starts fetching, and returns at once."""
        for lead in leads:
            if lead.key not in self._reading and self._folder.store.page_at(lead.key) is None:
                with suppress(RuntimeError):  # The run is closing, and the lead is saved for the next time.
                    self._reading[lead.key] = self._pool.submit(self._read, lead, round_)

    def settle(self, cancel: threading.Event, *, leaving: int = 0) -> None:
        """Waits until at most `leaving` pages are still being read, and raises what went wrong in storing any."""
        while True:
            for key in [key for key, future in self._reading.items() if future.done()]:
                if not (future := self._reading.pop(key)).cancelled():
                    future.result()
            if len(self._reading) <= leaving:
                return
            raise_if_set(cancel)
            wait(self._reading.values(), POLL_SECONDS)

    def hold(self) -> None:
        """Starts no more fetches. Those not begun stay pending in the journal."""
        self._reading = {key: future for key, future in self._reading.items() if not future.cancel()}

    def read_documents(self, folder: Path, cancel: threading.Event) -> None:
        """Stores the files that are new or have changed."""
        with closing(DocumentReader()) as reader:
            for path in documents_in(folder):
                url = key = path.absolute().as_uri()
                with suppress(OSError):  # The reader names the cause.
                    key = f"{url}#{path.stat().st_size}-{path.stat().st_mtime_ns}"
                if self._folder.store.page_at(key) is not None:
                    continue
                try:
                    with self._progress.waiting(f"file: {path.name}"):
                        page = result_of(in_background(lambda: reader.read(path), "file"), cancel)  # noqa: B023
                except PageError as error:
                    self._skip(url, error.reason)
                else:
                    self._store(page, Lead(key, url, None, 0), {key})

    def close(self) -> None:
        self._fetcher.close()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _read(self, lead: Lead, round_: int) -> None:
        journal = self._folder.journal
        try:
            with self._progress.waiting(f"page: {host_of(lead.url)}"):
                page = self._fetcher.fetch(lead.url)
        except PageError as error:
            if error.temporary and lead.tries + 1 < MOST_TRIES:
                journal.postpone(lead, round_ + 2**lead.tries)
                self._skip(lead.url, f"{error.reason}; will be tried again")
            else:
                journal.settle(lead.key)
                self._skip(lead.url, error.reason)
            return
        with self._storing:
            final_key = normalise_url(page.url)
            if (stored := self._folder.store.page_at(final_key)) is None:
                self._store(page, lead, {lead.key, final_key})
            else:
                journal.settle(lead.key, stored)
                self._progress.emit(PageSkipped(url=lead.url, reason="leads to a page already stored"))

    def _store(self, page: Page, lead: Lead, keys: set[str]) -> None:
        self._folder.store.add(page, keys, focus=lead.focus, search_rank=lead.search_rank)
        self._folder.findings.catch_up()
        self._progress.emit(PageStored(url=page.url, title=page.title, characters=len(page.text)))

    def _skip(self, url: str, reason: str) -> None:
        self.last_skip = reason
        self._progress.emit(PageSkipped(url=url, reason=reason))


def documents_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder. Give --docs the folder that holds your files.")
    if not (paths := list_documents(folder)):
        raise UsageError(f"{folder} holds no txt, md, html, pdf or docx files. Give --docs another folder.")
    return paths
