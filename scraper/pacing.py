"""One request at a time to a server, with a rest after each."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from scraper.errors import Cancelled

_POLL_SECONDS = 0.05


class Pacer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._finished = float("-inf")

    @contextmanager
    def turn(self, gap: Callable[[], float], *cancels: threading.Event) -> Iterator[None]:
        """Wait until `gap()` seconds after the previous turn ended. Raises Cancelled once any event is set.

        The gap is asked for late, because the previous turn may have learnt it.
        """
        while not self._lock.acquire(timeout=_POLL_SECONDS):
            _check(cancels)
        try:
            _check(cancels)
            while (left := self._finished + gap() - time.monotonic()) > 0:
                time.sleep(min(left, _POLL_SECONDS))
                _check(cancels)
            try:
                yield
            finally:
                self._finished = time.monotonic()
        finally:
            self._lock.release()


def _check(cancels: tuple[threading.Event, ...]) -> None:
    if any(cancel.is_set() for cancel in cancels):
        raise Cancelled
