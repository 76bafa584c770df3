"""Token counts and speed, learnt from the replies that a run needs anyway."""

import math
import re
from collections import deque

from researcher.models.base import Finish, Speed

_LETTERS = re.compile(r"[A-Za-z]")
_SINGLE_TOKENS = re.compile(r"[\t\n!-@\[-`{-~]")  # Digits and punctuation.
_MARGIN = 1.05
_MIN_TEMPLATE_TOKENS = 10
_MIN_SAMPLE_TOKENS = 32
# A model that writes this slowly is on a CPU, where reading is at most this many times faster.
_CPU_WRITE_SPEED = 20
_CPU_READ_RATIO = 8


class TokenCounter:
    """Estimates tokens. ASCII and other scripts are calibrated apart: tokenizers differ fourfold on the latter."""

    def __init__(self) -> None:
        self._ascii_scales: deque[float] = deque(maxlen=8)
        self._other_scales: deque[float] = deque(maxlen=8)
        self._ascii_scale = self._other_scale = 1.0

    def count(self, text: str) -> int:
        ascii_part, other_part = _weigh(text)
        return math.ceil(_MARGIN * (ascii_part * self._ascii_scale + other_part * self._other_scale))

    def calibrate(self, text: str, prompt_tokens: int) -> None:
        ascii_part, other_part = _weigh(text)
        counted = prompt_tokens - _MIN_TEMPLATE_TOKENS
        if counted <= 0 or ascii_part + other_part < 150:  # The template would outweigh the text.
            return
        if other_part < ascii_part / 4:
            self._ascii_scales.append(min(max((counted - other_part * self._other_scale) / ascii_part, 0.8), 3))
        else:
            self._other_scales.append(min(max((counted - ascii_part * 0.8) / other_part, 0.35), 3))
        self._update()

    def raise_by(self, factor: float) -> None:
        self._ascii_scales.append(self._ascii_scale * factor)
        self._other_scales.append(self._other_scale * factor)
        self._update()

    def _update(self) -> None:
        self._ascii_scale = max(self._ascii_scales, default=1)
        self._other_scale = max(self._other_scales, default=1)


def _weigh(text: str) -> tuple[float, int]:
    ascii_part = len(_LETTERS.findall(text)) / 3.8 + len(_SINGLE_TOKENS.findall(text))
    # One for a Cyrillic letter, two for a Chinese character.
    return ascii_part, len(text.encode(errors="replace")) - len(text)


class SpeedMeter:
    """Divides recent tokens by recent seconds, so a long call counts for more than a short one."""

    def __init__(self) -> None:
        self._reads: deque[tuple[float, float]] = deque(maxlen=8)
        self._writes: deque[tuple[float, float]] = deque(maxlen=8)
        self._previous = ""

    def cached_share(self, text: str) -> float | None:
        """Notes a prompt being sent. None for the first: an earlier run may have left it in the server's cache."""
        previous, self._previous = self._previous, text
        return _shared_start(previous, text) / len(text) if previous else None

    def measure(self, finish: Finish, cached_share: float | None) -> Speed | None:
        if finish.output_tokens >= 4 and finish.write_seconds > 0:
            self._writes.append((finish.output_tokens, finish.write_seconds))
        if not self._writes:
            return None
        write = _rate(self._writes)
        # Servers count the cached prefix among the prompt's tokens, but spend no time on it.
        cached = finish.prompt_tokens * (cached_share or 0) if finish.cached_tokens is None else finish.cached_tokens
        fresh, seconds = finish.prompt_tokens - cached, finish.read_seconds
        if cached_share is None and finish.cached_tokens is None and write < _CPU_WRITE_SPEED:
            seconds = max(seconds, fresh / (write * _CPU_READ_RATIO))
        if fresh >= max(_MIN_SAMPLE_TOKENS, cached / 4) and seconds > 0:
            self._reads.append((fresh, seconds))
        return Speed(_rate(self._reads), write) if self._reads else None


def _rate(samples: deque[tuple[float, float]]) -> float:
    return sum(tokens for tokens, _ in samples) / sum(seconds for _, seconds in samples)


def _shared_start(first: str, second: str) -> int:
    differences = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
