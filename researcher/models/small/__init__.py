"""Small models that read text without spending a token of the main model. Each is optional."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from researcher.errors import ModelError
from researcher.models.small.hub import HubFiles, require_whole_weights
from researcher.models.small.readers import Embedder, Judge, Reranker, Retriever
from researcher.steering import in_background
from scraper.text import one_line

T = TypeVar("T")
RETRY_SECONDS = 1800.0  # After a failed download, so that a short outage does not cost the night.


@dataclass(frozen=True)
class Listing:
    repository: str
    revision: str  # Pinned, since the check's thresholds were set for these weights.
    licence: str
    purpose: str
    megabytes: int
    without: str


RERANKER = Listing(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "Apache-2.0",
    "re-ranker",
    91,
    "passages are ranked by keywords alone",
)
RETRIEVER = Listing(
    "intfloat/e5-small-v2",
    "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "MIT",
    "passage finder",
    134,
    "an answer in other words than the question's is more often missed",
)
ENTAILMENT = Listing(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "MIT",
    "sentence checker",
    378,
    "the citation check compares words and figures, but not meaning",
)
MULTILINGUAL_ENTAILMENT = Listing(
    "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
    "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
    "MIT",
    "sentence checker for other languages",
    574,
    "the citation check compares words and figures, and translated sentences fail it",
)
EMBEDDER = Listing(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "Apache-2.0",
    "translation matcher",
    480,
    "sentences translated from their sources fail the citation check",
)
LISTINGS = (RERANKER, RETRIEVER, ENTAILMENT, MULTILINGUAL_ENTAILMENT, EMBEDDER)


@dataclass(frozen=True)
class Download:
    listing: Listing
    files: HubFiles
    folder: Future[Path]

    @property
    def megabytes_done(self) -> int:
        return min(self.files.bytes_done() // 10**6, self.listing.megabytes)


class OnDemand(Generic[T]):
    """A model that is downloaded in the background, and loaded when first used.

    Notices are sent from the caller's thread, where a listener's exception has somewhere to go.
    """

    def __init__(self, listing: Listing, load: Callable[[Path], T], notify: Callable[[str], None]) -> None:
        self.listing, self._load, self._notify = listing, load, notify
        self._files = HubFiles(listing.repository, listing.revision)
        self._lock = threading.RLock()
        self._download: Download | None = None
        self._folder: Path | None = None
        self._model: T | None = None
        self._next_try = 0.0
        self.was_missing = False

    def fetch(self) -> Download | None:
        """Starts the download if one is due, and returns any that is under way."""
        with self._lock:
            self._collect()
            if time.monotonic() >= self._next_try:
                self._next_try, self._folder = math.inf, self._files.cached()
                if self._folder is None:
                    listing = self.listing
                    self._download = Download(listing, self._files, in_background(self._files.download, "download"))
                    self._notify(f"Downloading the {listing.purpose} from Hugging Face, once ({listing.megabytes} MB).")
            return self._download

    def get(self, wait: Callable[[Download], None]) -> T | None:
        if download := self.fetch():
            wait(download)
        with self._lock:
            self._collect()
            if self._model is None and (folder := self._folder):
                try:
                    self._model = self._loaded(folder)
                except ModelError as damage:
                    self._folder = None
                    self._notify(str(damage))
            self.was_missing |= self._model is None
            return self._model

    def is_downloaded(self) -> bool:
        """Fetches nothing. Raises ModelError if it is there but damaged."""
        folder = self._files.cached()
        return folder is not None and self._loaded(folder) is not None

    def unload(self) -> None:
        self._model, self.was_missing = None, False

    def _loaded(self, folder: Path) -> T:
        try:
            require_whole_weights(folder)
            return self._load(folder)
        except Exception:  # noqa: BLE001 - The tokenizers library raises nothing narrower.
            listing = self.listing
            raise ModelError(
                f"The {listing.purpose} is damaged, so {listing.without}. Delete {folder.parents[1]} to get it anew."
            ) from None

    def _collect(self) -> None:
        if not (self._download and self._download.folder.done()):
            return
        outcome, self._download = self._download.folder, None
        if error := outcome.exception():
            self._next_try = time.monotonic() + RETRY_SECONDS
            cause = one_line(str(error))[:80]
            self._notify(f"The {self.listing.purpose} could not be downloaded ({cause}), so {self.listing.without}.")
        else:
            self._folder = outcome.result()


def _until_done(download: Download) -> None:
    download.folder.exception()


class SmallModels:
    def __init__(
        self,
        enabled: bool,
        notify: Callable[[str], None] = lambda text: None,
        wait: Callable[[Download], None] = _until_done,
    ) -> None:
        self._enabled, self._wait = enabled, wait
        self._reranker = OnDemand(RERANKER, Reranker, notify)
        self._retriever = OnDemand(RETRIEVER, Retriever, notify)
        self._english_judge = OnDemand(ENTAILMENT, Judge, notify)
        self._multilingual_judge = OnDemand(MULTILINGUAL_ENTAILMENT, Judge, notify)
        self._embedder = OnDemand(EMBEDDER, Embedder, notify)

    def prefetch(self, language: str) -> None:
        """Start the downloads that a question in this language will need."""
        if self._enabled:
            needed: list[OnDemand[Any]] = [self._reranker, self._retriever, *self._checkers(language)]
            for model in needed:
                model.fetch()

    def each(self) -> list[OnDemand[Any]]:
        return [self._reranker, self._retriever, self._english_judge, self._multilingual_judge, self._embedder]

    def reranker(self) -> Reranker | None:
        return self._reranker.get(self._wait) if self._enabled else None

    def retriever(self) -> Retriever | None:
        return self._retriever.get(self._wait) if self._enabled else None

    def judge(self, language: str) -> Judge | None:
        """The English judge reads only English. The other reads any two languages together."""
        model = self._english_judge if language == "en" else self._multilingual_judge
        return model.get(self._wait) if self._enabled else None

    def embedder(self) -> Embedder | None:
        return self._embedder.get(self._wait) if self._enabled else None

    def lacks_checkers(self, language: str) -> bool:
        """Whether the check's models for this language are off, or were missed since last unloaded. Fetches nothing."""
        return not self._enabled or any(model.was_missing for model in self._checkers(language))

    def unload_checkers(self) -> None:
        """Their vocabularies take up to 60 MB each, and searching needs none of them."""
        for model in (self._english_judge, self._multilingual_judge, self._embedder):
            model.unload()

    def _checkers(self, language: str) -> list[OnDemand[Any]]:
        return [self._english_judge] if language == "en" else [self._multilingual_judge, self._embedder]
