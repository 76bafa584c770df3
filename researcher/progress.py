"""What a run is doing and has spent, kept in memory so that any thread can read it at once."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from researcher.events import Event, Listener, Notice
from researcher.records import Usage, Wait


class Progress:
    def __init__(self, listener: Listener | None, spent: dict[str, float]) -> None:
        self._listener = listener
        self._emitting = threading.RLock()
        self._lock = threading.Lock()
        self._counts = Counter({name: int(value) for name, value in spent.items()})
        self._seconds = spent.get("seconds", 0.0)
        self._busy_since: float | None = None
        self._waits: dict[object, tuple[str, float]] = {}

    def emit(self, event: Event) -> None:
        with self._emitting:
            if self._listener:
                self._listener(event)

    def notify(self, text: str) -> None:
        self.emit(Notice(text=text))

    def count(self, **amounts: int) -> None:
        with self._lock:
            self._counts.update(amounts)

    def usage(self, pages: int) -> Usage:
        with self._lock:
            running = time.monotonic() - self._busy_since if self._busy_since else 0
            return Usage(
                model_calls=self._counts["model_calls"],
                prompt_tokens=self._counts["prompt_tokens"],
                output_tokens=self._counts["output_tokens"],
                searches=self._counts["searches"],
                pages=pages,
                seconds=round(self._seconds + running, 1),
            )

    @contextmanager
    def busy(self) -> Iterator[None]:
        self._busy_since = started = time.monotonic()
        try:
            yield
        finally:
            with self._lock:
                self._seconds += time.monotonic() - started
                self._busy_since = None

    @contextmanager
    def waiting(self, what: str) -> Iterator[None]:
        ticket = object()
        with self._lock:
            self._waits[ticket] = what, time.monotonic()
        try:
            yield
        finally:
            with self._lock:
                del self._waits[ticket]

    def waits(self) -> tuple[Wait, ...]:
        with self._lock:
            return tuple(Wait(what=what, seconds=time.monotonic() - since) for what, since in self._waits.values())
