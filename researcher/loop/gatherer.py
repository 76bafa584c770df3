"""Search, choose the hits worth reading, and store their pages as they arrive. Calls no model."""

import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from researcher.errors import UsageError
from researcher.events import PageSkipped, PageStored, Searched
from researcher.evidence.folder import RunFolder, is_run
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
        self._abandoned = threading.Event()
        self._unreadable: set[str] = set()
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
        self._collect()
        for lead in leads:
            if lead.key not in self._reading:
                with suppress(RuntimeError):  # The run is closing, and the lead is saved for the next time.
                    self._reading[lead.key] = self._pool.submit(self._read, lead, round_, self._abandoned)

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

    def read_documents(self, folder: Path, cancel: threading.Event) -> None:
        """Stores the files that are new or have changed."""
        try:
            paths = documents_in(folder)
        except UsageError:
            self._progress.notify(f"{folder} no longer holds documents. Those already read are still used.")
            return
        current = set(self._folder.store.documents(-1))
        with closing(DocumentReader()) as reader:
            for key, path in {_version_of(path): path for path in paths}.items():
                if key in self._unreadable or self._folder.store.page_at(key) in current:
                    continue
                try:
                    with self._progress.waiting(f"file: {path.name}"):
                        page = result_of(in_background(partial(reader.read, path), "file"), cancel)
                except PageError as error:
                    self._unreadable.add(key)
                    self._skip(path.absolute().as_uri(), error.reason)
                else:
                    self._store(page, Lead(key, page.url, None, 0), {key})

    def close(self) -> None:
        self._fetcher.close()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _collect(self) -> None:
        for key in [key for key, future in self._reading.items() if future.done()]:
            if not (future := self._reading.pop(key)).cancelled():
                future.result()

    def _read(self, lead: Lead, round_: int, abandoned: threading.Event) -> None:
        if self._folder.store.page_at(lead.key) is not None:  # Perhaps only since it was queued, by a redirect.
            return
        try:
            with self._progress.waiting(f"page: {host_of(lead.url)}"):
                outcome: Page | PageError = self._fetcher.fetch(lead.url)
        except PageError as error:
            outcome = error
        with self._storing:
            if abandoned.is_set():
                return
            if isinstance(outcome, PageError):
                self._note_failure(lead, outcome, round_)
            elif (stored := self._folder.store.page_at(final_key := normalise_url(outcome.url))) is None:
                self._store(outcome, lead, {lead.key, final_key})
            else:
                self._folder.journal.settle(lead.key, stored)
                self._progress.emit(PageSkipped(url=lead.url, reason="leads to a page already stored"))

    def _note_failure(self, lead: Lead, error: PageError, round_: int) -> None:
        if error.temporary and lead.tries + 1 < MOST_TRIES:
            self._folder.journal.postpone(lead, round_ + 2**lead.tries)
            self._skip(lead.url, f"{error.reason}; will be tried again")
        else:
            self._folder.journal.settle(lead.key)
            self._skip(lead.url, error.reason)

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
    # With --docs . the reports folder is inside, and the program's own writing must not become evidence.
    paths = [path for path in list_documents(folder) if path.parent == folder or not is_run(path.parent)]
    if not paths:
        raise UsageError(f"{folder} holds no txt, md, html, pdf or docx files. Give --docs another folder.")
    return paths


def _version_of(path: Path) -> str:
    """A key that changes when the file does."""
    try:
        status = path.stat()
    except OSError:  # The reader names the cause.
        return path.absolute().as_uri()
    return f"{path.resolve().as_uri()}#{status.st_size}-{status.st_mtime_ns}"
