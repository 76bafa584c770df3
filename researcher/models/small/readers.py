"""What each small model is asked."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from researcher.models.small.networks import Bert, Deberta, gelu
from researcher.models.small.unigram import Unigram
from researcher.models.small.weights import Floats

K = TypeVar("K")
V = TypeVar("V")
_MOST_THREADS = 4
_BATCH = 4
_REMEMBERED = 2000
_RANKED_TOKENS, _JUDGED_TOKENS, _EMBEDDED_TOKENS = 224, 384, 128
_ARITHMETIC = threading.Lock()
_blas = cache(ThreadpoolController)


@contextmanager
def _single_threaded() -> Iterator[None]:
    """BLAS's own threads spin while they wait, and crawl when a model server is using the same cores."""
    with _ARITHMETIC, _blas().limit(limits=1):
        yield


def _word_pieces(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_RANKED_TOKENS)
    tokenizer.encode_special_tokens = True  # A "[SEP]" in a page stays text.
    return tokenizer


def _in_batches(work: Callable[[list[str]], dict[K, V]], texts: list[str]) -> dict[K, V]:
    batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), "small-model") as pool:
        return {key: value for results in pool.map(work, batches) for key, value in results.items()}


class Reranker:
    """English only."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer, self._network = _word_pieces(folder), Bert(folder)
        self._known: dict[tuple[str, str], float] = {}

    @_single_threaded()
    def relevances(self, question: str, texts: Sequence[str]) -> list[float]:
        """Logits: above zero, the text probably bears on the question."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        new = [text for text in dict.fromkeys(texts) if (question, text) not in self._known]
        self._known |= _in_batches(partial(self._scored, question), new)
        return [self._known[question, text] for text in texts]

    def _scored(self, question: str, texts: list[str]) -> dict[tuple[str, str], float]:
        pairs = [self._tokenizer.encode(question, text) for text in texts]
        states = self._network.encode([(pair.ids, pair.type_ids) for pair in pairs], firsts_only=True)
        logits = self._network.linear("classifier", np.tanh(self._network.linear("pooler.dense", states)))
        return {(question, text): float(logit) for text, (logit,) in zip(texts, logits, strict=True)}


class Judgement(NamedTuple):
    """Log-odds that a claim follows from a premise, and that the premise contradicts it."""

    entailment: float
    contradiction: float


class Judge:
    """An entailment model."""

    def __init__(self, folder: Path) -> None:
        self._pieces, self._network = Unigram(folder / "tokenizer.json"), Deberta(folder)
        self._known: dict[tuple[str, str], Judgement] = {}

    @_single_threaded()
    def judgements(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Takes pairs of a premise and a claim."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._known]
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            self._known |= zip(batch, self._odds(batch), strict=True)
        return [self._known[pair] for pair in pairs]

    def _odds(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        network = self._network
        states = network.encode([self._tokens(*pair) for pair in pairs])
        logits = network.linear("classifier", gelu(network.linear("pooler.dense", states)))
        labels = [network.config["label2id"][label] for label in Judgement._fields]
        return [Judgement(*(float(row[n] - np.logaddexp.reduce(np.delete(row, n))) for n in labels)) for row in logits]

    def _tokens(self, premise: str, claim: str) -> list[int]:
        start, end = self._pieces.special["[CLS]"], self._pieces.special["[SEP]"]
        claimed = self._pieces.encode(claim)[:_JUDGED_TOKENS]
        return [start, *self._pieces.encode(premise)[: _JUDGED_TOKENS - len(claimed) // 2], end, *claimed, end]


class _Encoder(ABC):
    """Makes a vector of each text, and remembers it."""

    def __init__(self, folder: Path) -> None:
        self._network = Bert(folder)
        self._known: dict[str, Floats] = {}

    @_single_threaded()
    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        """Cosines."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        new = [one for one in dict.fromkeys([text, *others]) if one not in self._known]
        self._known |= _in_batches(self._vectors, new)
        return [float(self._known[text] @ self._known[other]) for other in others]

    @abstractmethod
    def _tokens(self, text: str) -> list[int]: ...

    def _vectors(self, texts: list[str]) -> dict[str, Floats]:
        rows = [self._tokens(text) for text in texts]
        states = self._network.encode([(tokens, [0] * len(tokens)) for tokens in rows])
        means = [own.mean(0) for own in np.split(states, np.cumsum([len(tokens) for tokens in rows])[:-1])]
        return {text: mean / np.linalg.norm(mean) for text, mean in zip(texts, means, strict=True)}


class Embedder(_Encoder):
    """Knows some fifty languages."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._pieces = Unigram(folder / "tokenizer.json")

    def _tokens(self, text: str) -> list[int]:
        special = self._pieces.special
        return [special["<s>"], *self._pieces.encode(text)[: _EMBEDDED_TOKENS - 2], special["</s>"]]


class Retriever(_Encoder):
    """Finds an answer that has other words than its question. English only."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._tokenizer = _word_pieces(folder)

    def nearness(self, question: str, texts: Sequence[str]) -> list[float]:
        """Cosines. The model was trained with these prefixes."""
        return self.similarities(f"query: {question}", [f"passage: {text}" for text in texts])

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)
