"""The model as the rest of the program uses it: budgets, clean text, valid objects and bounded retries."""

import json
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from researcher.errors import Interrupted, ModelError
from researcher.models.base import (
    Backend,
    Finish,
    Piece,
    PromptTooLong,
    ReplyBroken,
    ReplyCut,
    ServerFault,
    ServerSilent,
    Speed,
    ThoughtsAsReply,
)
from researcher.models.filters import LoopFilter, StopFilter, ThoughtFilter, ends_in_loop, neutralise
from researcher.models.gpu import Placement
from researcher.models.meters import SpeedMeter, TokenCounter
from researcher.models.ollama_backend import OllamaBackend
from researcher.models.openai_backend import OpenAIBackend
from researcher.models.salvage import salvage
from researcher.models.transport import abortable
from researcher.prompts import Prompt
from researcher.settings import Settings
from researcher.steering import POLL_SECONDS

T = TypeVar("T", bound=BaseModel)
Text = Generator[str, None, None]

RETRY_WAITS: tuple[float, ...] = (1, 3, 8)
_TEMPLATE_TOKENS = 48
_THINKING_TOKENS = 2_048
_TOKENS_FOR_A_WORD = 16
_REST_AFTER_HANG = 60
_STALL_CHARACTERS = 30  # Of white space, which a grammar may allow without end.
_LOOP = "The model began to repeat itself."


class _ThoughtTooLong(Exception):
    """Thinking used up the reply's tokens, and the next attempt gets more."""


def connect(settings: Settings, *, notify: Callable[[str], None], on_call: Callable[[int, int], None]) -> "Model":
    """Checks the server and the model, and settles the context. Generates nothing."""
    backend = OllamaBackend if settings.provider == "ollama" else OpenAIBackend
    return Model(backend(settings, notify), settings, notify, on_call)


class Model:
    def __init__(
        self, backend: Backend, settings: Settings, notify: Callable[[str], None], on_call: Callable[[int, int], None]
    ) -> None:
        self.name = backend.name
        self.context = backend.context
        self.billions = backend.billions
        self.speed: Speed | None = None
        self._backend = backend
        self._settings = settings
        self._notify = notify
        self._on_call = on_call
        self._tokens = TokenCounter()
        self._meter = SpeedMeter()
        self._measuring = threading.Lock()  # Sections may be written together.
        self._closed = False
        self._gone: ServerFault | None = None
        self._rest_until = 0.0
        self._thinking_tokens = 0
        self._starts_in_thought = False
        self._sends_schema, self._describes_schema = True, False
        self._placed = threading.Lock()  # Taken for good by the first reply.

    def count_tokens(self, text: str) -> int:
        """A cautious estimate, calibrated on the server's counts."""
        return self._tokens.count(text)

    def room(self, prompt: Prompt, max_tokens: int) -> int:
        """The tokens left in the context after this prompt and its reply."""
        return self._free(prompt) - max_tokens - self._thinking_tokens

    def stream(self, prompt: Prompt, *, max_tokens: int, cancel: threading.Event) -> Text:
        """The reply as it comes. ReplyCut or ReplyBroken follows the last piece of an unfinished one."""
        stops, loops = StopFilter(self._settings.stop), LoopFilter()
        with closing(self._with_retries(prompt, max_tokens, None, cancel)) as pieces:
            for piece in pieces:
                if text := loops.feed(stops.feed(piece)):
                    yield text
                if loops.looping:
                    raise ReplyCut(_LOOP)
                if stops.stopped:
                    break
        if text := loops.feed(stops.flush()) + loops.flush():
            yield text
        if stops.stopped:
            raise ReplyCut("The model wrote one of the texts in the `stop` setting.")

    def structured(self, prompt: Prompt, schema: type[T], *, max_tokens: int, cancel: threading.Event) -> T | None:
        """None if the reply is still unusable at the second attempt."""
        shape = schema.model_json_schema()
        reminded = self._reminded(prompt, shape, max_tokens)
        prompt = reminded if self._describes_schema else prompt
        reply, broken = self._whole_reply(prompt, max_tokens, shape, cancel)
        if self._sends_schema and _has_stalled(reply):
            self._notify("The server's JSON mode stalled, so the form is now asked for in words. Asking again.")
            self._sends_schema, self._describes_schema, prompt = False, True, reminded
        elif broken:
            self._notify(f"{broken} Asking again.")
        elif (found := salvage(reply, schema)) is not None:
            return found
        else:
            self._notify("The model's reply was not in the form asked for. Asking again.")
            # Only a server that ignores the schema lets a reply begin otherwise.
            self._describes_schema |= reply[:1] not in ("", "{")
            prompt = reminded
        found = salvage(self._whole_reply(prompt, max_tokens, shape, cancel)[0], schema)
        return salvage(reply, schema) if found is None else found

    def placement(self) -> Placement | None:
        return self._backend.placement()

    def close(self) -> None:
        self._closed = True
        self._backend.close()

    def _free(self, prompt: Prompt) -> int:
        return self.context - _TEMPLATE_TOKENS - self.count_tokens(prompt.system) - self.count_tokens(prompt.user)

    def _reminded(self, prompt: Prompt, shape: dict[str, Any], max_tokens: int) -> Prompt:
        """Adds to the end, so that the server reads only the addition."""
        described = json.dumps(shape, ensure_ascii=False, separators=(",", ":"))
        for reminder in (f"Reply briefly, with only JSON that fits this schema: {described}", "Reply with only JSON."):
            longer = replace(prompt, user=f"{prompt.user}\n\n{reminder}")
            if self.room(longer, max_tokens) >= 0:
                return longer
        return prompt

    def _whole_reply(
        self, prompt: Prompt, max_tokens: int, shape: dict[str, Any], cancel: threading.Event
    ) -> tuple[str, ReplyBroken | None]:
        reply = ""
        try:
            with closing(self._with_retries(prompt, max_tokens, shape, cancel)) as pieces:
                for piece in pieces:
                    reply += piece
                    if reply[-_STALL_CHARACTERS:].isspace() or ends_in_loop(reply, longest_unit=20):
                        break
        except ReplyCut:
            pass  # Its finished items can be salvaged.
        except ReplyBroken as error:
            return reply, error
        return reply, None

    def _with_retries(
        self, prompt: Prompt, max_tokens: int, shape: dict[str, Any] | None, cancel: threading.Event
    ) -> Text:
        def stopped() -> bool:
            return cancel.is_set() or self._closed

        if stopped():
            raise Interrupted
        if self._gone and time.monotonic() < self._rest_until:
            raise ModelError(str(self._gone))
        prompt = Prompt(neutralise(prompt.system), neutralise(prompt.user))
        waits = [] if self._gone else list(RETRY_WAITS)
        while True:
            begun = False
            try:
                with closing(self._attempt(prompt, max_tokens, shape, stopped)) as pieces:
                    for piece in pieces:
                        if piece := piece if begun else piece.lstrip():
                            begun = True
                            yield piece
                return
            except _ThoughtTooLong:
                self._notify("The model thinks before it answers, so it is given more tokens.")
            except ServerFault as fault:
                if begun:
                    raise ReplyBroken(f"{fault.cause}.") from None
                self._wait_to_retry(fault, waits, stopped)

    def _wait_to_retry(self, fault: ServerFault, waits: list[float], stopped: Callable[[], bool]) -> None:
        hung = isinstance(fault, ServerSilent)
        if not waits:
            self._gone = fault
            self._rest_until = time.monotonic() + (min(_REST_AFTER_HANG, self._settings.model_timeout) if hung else 0)
            raise ModelError(str(fault)) from None
        wait = waits.pop(0)
        if hung:  # Each such try costs a whole timeout.
            waits.clear()
        self._notify(f"{fault.cause}. Trying again in {wait:g} s{'' if waits else ', for the last time'}.")
        until = time.monotonic() + wait
        while time.monotonic() < until and not stopped():
            time.sleep(min(POLL_SECONDS, wait))
        if stopped():
            raise Interrupted from None

    def _attempt(
        self, prompt: Prompt, max_tokens: int, shape: dict[str, Any] | None, stopped: Callable[[], bool]
    ) -> Text:
        """One request's text, without thoughts."""
        allowance = self._thinking_tokens
        limit = max(max_tokens, min(max_tokens + allowance, self._free(prompt)))
        thoughts = ThoughtFilter(self._starts_in_thought)
        answered, cut, thought = False, False, ""
        with closing(self._request(prompt, limit, shape, stopped)) as parts:
            for part in parts:
                if isinstance(part, Finish):
                    cut = part.cut or part.output_tokens >= limit  # ik_llama.cpp says "stop" at the limit too.
                elif part.thinking:
                    thought += part.text
                else:
                    text = thoughts.feed(part.text)
                    if thoughts.saw_unopened_thought and answered and not self._starts_in_thought:
                        self._starts_in_thought = True
                        raise ThoughtsAsReply("The model's thoughts came as its reply.")
                    answered = answered or bool(text.strip())
                    yield text
        if not cut:
            # LM Studio may hold the model's thinking to the schema, and then end the reply.
            yield thoughts.flush() or (thought if shape and not answered else "")
            return
        thought_unseen = not answered and limit >= _TOKENS_FOR_A_WORD  # Some servers send no thoughts.
        if not allowance and (thought or thoughts.saw_thought or thought_unseen):
            self._thinking_tokens = min(_THINKING_TOKENS, self.context // 4)
            if not answered:
                raise _ThoughtTooLong
        raise ReplyCut("The reply reached its token limit.")

    def _request(
        self, prompt: Prompt, limit: int, shape: dict[str, Any] | None, stopped: Callable[[], bool]
    ) -> Generator[Piece | Finish, None, None]:
        """One request, counted however it ends."""
        free = self._free(prompt)
        if free <= 0:  # Not every server would refuse it.
            raise PromptTooLong
        text = f"{prompt.system}\n{prompt.user}"
        cached_share = self._meter.cached_share(text)
        sent, pieces = time.perf_counter(), list[Piece]()
        finish: Finish | None = None
        reached = True
        schema = shape if self._sends_schema else None
        parts = abortable(lambda: self._backend.generate(prompt, limit, schema), stopped, self._settings.model_timeout)
        try:
            for part in parts:
                self._gone = None
                self._warn_once_of_the_cpu()
                if isinstance(part, Finish):
                    finish = part
                    with self._measuring:
                        self._tokens.calibrate(text, finish.prompt_tokens)
                        self.speed = self._meter.measure(_timed(finish, sent, pieces), cached_share) or self.speed
                    yield part
                    return
                pieces.append(part)
                yield part
            raise ServerFault("The model stopped in the middle of its reply")
        except ModelError as error:
            reached = bool(pieces) or isinstance(error, ServerSilent)
            if isinstance(error, PromptTooLong):
                with self._measuring:
                    self._tokens.raise_by(min(max(1.2, self.context / (self.context - free)), 2))
            raise
        finally:
            parts.close()
            if reached:
                counted = finish or Finish(cut=True)
                prompt_tokens = counted.prompt_tokens or self.count_tokens(text)
                self._on_call(prompt_tokens, counted.output_tokens or len(pieces))

    def _warn_once_of_the_cpu(self) -> None:
        """The server knows where the model runs only once it is loaded."""
        if not self._placed.acquire(blocking=False):
            return
        with suppress(ModelError):  # The reply matters more.
            if (placement := self.placement()) and placement.remedy:
                self._notify(f"{placement.description} {placement.remedy}")


def _has_stalled(reply: str) -> bool:
    """Whether it ran into white space before its JSON was whole."""
    with suppress(ValueError):
        json.loads(reply)
        return False
    return reply[-_STALL_CHARACTERS:].isspace()


def _timed(finish: Finish, sent: float, pieces: list[Piece]) -> Finish:
    """Falls back on the clock where the server reports no times."""
    if finish.write_seconds or not pieces:
        return finish
    return replace(finish, read_seconds=pieces[0].arrived - sent, write_seconds=pieces[-1].arrived - pieces[0].arrived)
