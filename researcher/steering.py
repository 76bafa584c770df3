"""Carry the user's stop and pause to the threads at work, and let those threads wait interruptibly."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Literal, TypeVar

from researcher.errors import Interrupted

T = TypeVar("T")
POLL_SECONDS = 0.05
StopReason = Literal[
    "stopped by the user",
    "round limit reached",
    "time limit reached",
    "documents read",
    "search unavailable",
    "interrupted",
]


class Steering:
    """`cancel` belongs to the step in flight. Once set it stays set, and the next step gets a new one."""

    def __init__(self) -> None:
        self.cancel = threading.Event()
        self.stop_reason: StopReason | None = None
        self.paused = False
        self.closing = threading.Event()
        self._lock = threading.RLock()

    def stop(self, reason: StopReason) -> None:
        with self._lock:
            self.stop_reason = self.stop_reason or reason
            self.cancel.set()

    def pause(self) -> None:
        with self._lock:
            if not self.paused:
                self.paused = True
                self.cancel.set()

    def go_on(self) -> None:
        with self._lock:
            if self.paused:
                self.paused = False
                self.cancel.set()

    def close(self) -> None:
        self.closing.set()
        self.stop("interrupted")

    def next_step(self) -> threading.Event:
        with self._lock:
            if not self.stop_reason:
                self.cancel = threading.Event()
            return self.cancel

    def reset(self) -> None:
        with self._lock:
            if not self.closing.is_set():
                self.stop_reason, self.paused = None, False
                self.next_step()


def in_background(work: Callable[[], T], name: str) -> Future[T]:
    """On a daemon thread, so that a call that can't be cancelled never holds up an exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001 - Raised again by whoever takes the result.
            future.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return future


def result_of(future: Future[T], cancel: threading.Event) -> T:
    while not (cancel.is_set() or future.done()):
        wait([future], POLL_SECONDS)
    raise_if_set(cancel)
    return future.result()


def raise_if_set(cancel: threading.Event, within: float = 0) -> None:
    if cancel.wait(within):
        raise Interrupted
