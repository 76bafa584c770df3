"""Have the model draft sections ahead of the check, so that neither waits for the other."""

import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from itertools import accumulate
from queue import SimpleQueue

from researcher import prompts
from researcher.check import Case, Hearing, Quote, Referee
from researcher.errors import Interrupted, ModelError
from researcher.evidence.briefing import shortened, with_evidence, within
from researcher.models.base import PromptTooLong, ReplyBroken, ReplyCut
from researcher.models.depth import Depth
from researcher.models.model import Model
from researcher.progress import Progress
from researcher.prompts import Prompt
from researcher.text.language import NAMES
from researcher.text.passages import Passage
from researcher.text.terms import key_terms
from researcher.writing.drafts import Draft, DraftReader
from researcher.writing.tasks import Task

_TOKENS_A_WORD = 2.2  # With room for labels, a table's bars, and languages that cost more than English.
_SAID_TOKENS = 400
_RETOLD = 0.5  # Of a sentence's terms, in one passage, for a writer who reads that passage to be likely to repeat it.
_DETAILS = ("section", "others", "request", "notes", "survey", "conversation", "unknown", "so_far")


@dataclass(frozen=True)
class Attempt:
    """A reply begins, and replaces any earlier one for this section."""

    shown: Sequence[Passage]


@dataclass
class Drafting:
    """One section's reply, on its way from the thread that receives it."""

    task: Task
    drafter: "Drafter"
    steps: SimpleQueue[Attempt | Draft | BaseException | None] = field(default_factory=SimpleQueue)
    written: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Attempt | Draft]:
        while (step := self.steps.get()) is not None:
            if isinstance(step, BaseException):
                raise step
            yield step


class Drafter:
    def __init__(
        self, model: Model, depth: Depth, parallel: int, referee: Referee, progress: Progress, cancel: threading.Event
    ) -> None:
        self._model, self._depth, self._progress, self._cancel = model, depth, progress, cancel
        self._referee = referee
        self._slots, self._next_in_line = threading.Semaphore(parallel), threading.Lock()
        self._pool = ThreadPoolExecutor(parallel, "draft")
        self._started: list[Drafting] = []
        self._unfinished: set[int] = set()

    def start(self, task: Task) -> Drafting:
        drafting = Drafting(task, self)
        self._unfinished.add(id(drafting))
        self._pool.submit(self._draft, drafting, list(self._started))
        self._started.append(drafting)
        return drafting

    def at_once(self, task: Task) -> Drafting:
        """Takes the model between two sections, and returns when the reply is whole."""
        self._draft(drafting := Drafting(task, self), [])
        return drafting

    def close(self) -> None:
        """Ends the replies that nobody will read."""
        self._pool.shutdown(wait=False, cancel_futures=True)
        if self._unfinished:
            self._cancel.set()

    @property
    def hears_appeals(self) -> bool:
        return self._depth.capable and self._referee.is_fit is not False and not self._cancel.is_set()

    @contextmanager
    def hearing(self) -> Iterator[Hearing]:
        """Takes the model between two sections. If it fails, the verdicts stand."""

        def ask(case: Case) -> list[Quote] | None:
            with suppress(ModelError, Interrupted):
                return self._referee.support_for(case, self._model, self._cancel)
            return None

        with self._turn(), self._progress.waiting("model: reading doubtful sentences again"):
            yield ask

    def trimmed(self, case: Case, fault: str) -> str:
        """Empty if the model gives nothing, or fails."""
        with self._turn(), self._progress.waiting("model: trimming a refused sentence"):
            with suppress(ModelError, Interrupted):
                return self._referee.trimmed(case, fault, self._model, self._cancel)
            return ""

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """First come, first served, so that an appeal does not wait for every section to be written."""
        with self._next_in_line:
            self._slots.acquire()
        try:
            yield
        finally:
            self._slots.release()

    def _draft(self, drafting: Drafting, earlier: list[Drafting]) -> None:
        ending: BaseException | None = None
        try:
            with self._turn(), self._progress.waiting(f"model: writing {drafting.task.heading}"):
                try:
                    self._attempt(drafting, earlier)
                except ReplyBroken as error:
                    self._progress.notify(f"{error} Asking again.")
                    self._attempt(drafting, earlier)
                except PromptTooLong:
                    if not drafting.task.restates:  # Evidence has been cut down already.
                        raise
                    self._attempt(drafting, earlier)  # The refusal has raised the count of tokens.
        except BaseException as error:  # noqa: BLE001 - Raised again by whoever reads the drafts.
            ending = error
        self._unfinished.discard(id(drafting))
        drafting.steps.put(ending)

    def _attempt(self, drafting: Drafting, earlier: list[Drafting]) -> None:
        task, model = drafting.task, self._model
        reply = min(max(self._depth.reply, int(_TOKENS_A_WORD * task.words)), model.context // 4)
        fit = partial(shortened, count=model.count_tokens)
        said = " ".join(_likely_repeats(task, earlier, model)) if self._depth.capable and not task.restates else ""
        details = dict.fromkeys(_DETAILS) | {**task.details}
        build = partial(
            prompts.render,
            "summary" if task.restates else "write",
            **{
                name: fit(value, model.context // 10) if isinstance(value, str) else value
                for name, value in details.items()
            },
            question=fit(task.question, model.context // 8),
            said=said,
            sums=[finding.text for finding in task.sums],
            form=task.form,
            words=task.words,
            capable=self._depth.capable,
            language="" if task.language == "en" else NAMES.get(task.language, "the language of the question"),
            today=date.today(),
        )
        receive = partial(self._receive, drafting, reply)
        if task.restates:
            room = min(task.evidence_tokens, model.room(build(evidence=" "), reply))
            receive(build(evidence=self._as_notes(task, room)), task.passages)
        else:
            fitted = partial(with_evidence, budget=task.evidence_tokens, reply=reply, labelled=self._depth.capable)
            fitted(model, lambda text: build(evidence=text), task.passages, receive)

    def _as_notes(self, task: Task, room: int) -> str:
        """The findings in their order. If there are too many, they are thinned evenly."""
        lines = [f"- {finding.text}" for finding in task.rests_on]
        kept = len(lines)
        while True:
            notes = "\n".join(lines[place * len(lines) // kept] for place in range(kept))
            if kept == 1 or self._model.count_tokens(notes) <= room:
                return notes
            kept = kept * 9 // 10

    def _receive(self, drafting: Drafting, reply: int, prompt: Prompt, shown: Sequence[Passage]) -> None:
        if not shown:
            raise PromptTooLong
        drafting.steps.put(Attempt(shown))
        drafting.written = []
        try:
            with closing(drafts_of(self._model, prompt, reply, drafting.task.language, self._cancel)) as drafts:
                for draft in drafts:
                    drafting.steps.put(draft)
                    if draft.kind != "subheading":
                        drafting.written.append(draft.text)
        except ReplyCut as cut:
            if drafting.written:
                raise
            raise ReplyBroken(str(cut)) from None
        if not drafting.written:  # Silence must not pass for "not found".
            raise ReplyBroken("The model's reply held no sentence.")


def _likely_repeats(task: Task, earlier: Sequence[Drafting], model: Model) -> list[str]:
    """What earlier sections said that this one's passages say too: the likeliest, as far as there is room.

    They stand under their headings, since "It said that it would appeal" may be news in another case.
    """
    passages = within(task.passages, task.evidence_tokens, model.count_tokens)

    def share(sentence: str) -> float:
        own = set(key_terms(sentence))
        return max((len(own & passage.terms) for passage in passages), default=0) / (len(own) or 1)

    shares = {sentence: share(sentence) for other in earlier for sentence in other.written}
    likely = sorted((sentence for sentence in shares if shares[sentence] >= _RETOLD), key=lambda s: -shares[s])
    room = min(_SAID_TOKENS, model.context // 16)
    kept = {s for s, used in zip(likely, accumulate(map(model.count_tokens, likely)), strict=True) if used <= room}
    told = ((other.task.heading, [s for s in other.written if s in kept]) for other in earlier)
    return [f"({heading}) {' '.join(sentences)}" for heading, sentences in told if sentences]


def drafts_of(
    model: Model, prompt: Prompt, max_tokens: int, language: str, cancel: threading.Event
) -> Generator[Draft, None, None]:
    """A reply that is cut off or stopped raises, after its last whole sentence."""
    reader = DraftReader(language)
    try:
        with closing(model.stream(prompt, max_tokens=max_tokens, cancel=cancel)) as pieces:
            for piece in pieces:
                yield from reader.feed(piece)
    except (ReplyCut, Interrupted):
        yield from reader.finish(cut=True)
        raise
    yield from reader.finish()
