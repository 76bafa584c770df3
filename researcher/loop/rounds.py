"""The research loop: plan a round, search it, and plan again until a budget or the user ends it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass

from researcher.errors import Interrupted
from researcher.events import RoundPlanned
from researcher.evidence.folder import RunFolder
from researcher.loop.agenda import Agenda
from researcher.loop.gatherer import Gatherer
from researcher.loop.strategist import Strategist
from researcher.loop.worker import Worker
from researcher.progress import Progress
from researcher.steering import POLL_SECONDS, Steering, in_background, raise_if_set
from scraper.errors import SearchError

FIRST_REST, LONGEST_REST, LONGEST_REST_WITH_BUDGET = 5.0, 900.0, 20.0
STRAGGLERS = 2  # Slow pages that the next plan does not wait for.


@dataclass(frozen=True)
class Budget:
    rounds: int | None
    minutes: float | None
    network_wait: float

    @property
    def patience(self) -> float | None:
        """How long to wait for search to come back: for ever, in an open-ended run."""
        return None if self.rounds is None and self.minutes is None else self.network_wait


class Rounds:
    def __init__(
        self,
        folder: RunFolder,
        agenda: Agenda,
        strategist: Strategist,
        worker: Worker,
        gatherer: Gatherer,
        progress: Progress,
        checkpoint: Callable[[], None],
    ) -> None:
        self._folder, self._agenda, self._strategist = folder, agenda, strategist
        self._worker, self._gatherer, self._progress = worker, gatherer, progress
        self._checkpoint = checkpoint
        self._rest = 0.0

    def run(
        self,
        budget: Budget,
        steering: Steering,
        prepare: Callable[[threading.Event], None],
        assess: Callable[[threading.Event], None],
    ) -> str:
        """Returns the reason for stopping. A round that was left half done counts as the first."""
        done = self._agenda.round - self._agenda.round_is_open
        last = None if budget.rounds is None else done + budget.rounds
        timer = threading.Timer((budget.minutes or 0) * 60, steering.stop, ["time limit reached"])
        timer.daemon = True
        if budget.minutes is not None:
            timer.start()
        try:
            while not steering.stop_reason:
                steering.next_step()
                cancel = steering.cancel
                try:
                    if steering.paused:
                        assess(cancel)
                        steering.wait_out_pause()
                    else:
                        prepare(cancel)
                        self._research(last, budget, cancel)
                        return "round limit reached"
                except Interrupted:
                    self._gatherer.hold()
                except SearchError as error:
                    self._progress.notify(f"Research stops here. {error.message}")
                    self._gatherer.settle(cancel)
                    return "search unavailable"
            return steering.stop_reason
        finally:
            timer.cancel()
            steering.cancel.set()  # Ends a plan still being made.

    def _research(self, last: int | None, budget: Budget, cancel: threading.Event) -> None:
        agenda, store = self._agenda, self._folder.store
        while True:
            pages_before = store.page_count
            self._retry_pages()
            if not agenda.round_is_open and (last is None or agenda.round < last):
                self._plan(budget, cancel)
                self._retry_pages()
            self._worker.work(cancel, budget.patience)
            if last is not None and agenda.round >= last:
                self._gatherer.settle(cancel)
                if not agenda.queued:
                    return
                continue
            self._gatherer.settle(cancel, leaving=STRAGGLERS if store.page_count > pages_before else 0)
            self._slow_down_if(store.page_count == pages_before, budget, cancel)

    def _plan(self, budget: Budget, cancel: threading.Event) -> None:
        number = self._agenda.round + 1
        plan = in_background(lambda: self._strategist.plan(number, cancel), "plan")
        while not plan.done():  # The question's own search, and focuses that the user adds, need not wait.
            self._worker.work(cancel, budget.patience)
            raise_if_set(cancel)
            wait([plan], POLL_SECONDS)
        focuses = self._agenda.add(plan.result())
        self._agenda.round = number
        self._checkpoint()
        if focuses:
            self._progress.emit(RoundPlanned(round=number, focuses=focuses))

    def _retry_pages(self) -> None:
        self._gatherer.read(self._folder.journal.due_leads(self._agenda.round), self._agenda.round)

    def _slow_down_if(self, nothing_new: bool, budget: Budget, cancel: threading.Event) -> None:
        if not nothing_new:
            self._rest = 0
            return
        longest = LONGEST_REST if budget.rounds is None else LONGEST_REST_WITH_BUDGET
        self._rest = min(max(2 * self._rest, FIRST_REST), longest)
        self._progress.notify(
            f"Round {self._agenda.round} found nothing new. The next starts in {self._rest:.0f} s; "
            "q writes the report now."
        )
        until = time.monotonic() + self._rest
        with self._progress.waiting("the next round"):
            while time.monotonic() < until and not self._agenda.queued:
                raise_if_set(cancel, within=POLL_SECONDS)
