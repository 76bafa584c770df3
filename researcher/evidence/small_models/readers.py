"""What each small model is asked."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from researcher.evidence.small_models.networks import Bert, Deberta, Floats, gelu, softmax

_MOST_THREADS = 4
_ARITHMETIC = threading.Lock()
_blas = cache(ThreadpoolController)


def _tokenizer(folder: Path, most_tokens: int) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(most_tokens)
    tokenizer.encode_special_tokens = True  # A "[SEP]" in a page stays text.
    return tokenizer


@contextmanager
def _single_threaded() -> Iterator[None]:
    """BLAS's own threads spin while they wait, and crawl when a model server is using the same cores."""
    with _ARITHMETIC, _blas().limit(limits=1):
        yield


class Reranker:
    """English only."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer, self._network = _tokenizer(folder, 256), Bert(folder)
        self._remembered = lru_cache(maxsize=2000)(self._relevance)

    def relevances(self, question: str, texts: Sequence[str]) -> list[float]:
        with _single_threaded(), ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), "rerank") as pool:
            return list(pool.map(partial(self._remembered, question), texts))

    def _relevance(self, question: str, text: str) -> float:
        """A logit: above zero, the text probably bears on the question."""
        pair = self._tokenizer.encode(question, text)
        pooled = np.tanh(self._network.linear("pooler.dense", self._network.encode(pair.ids, pair.type_ids)[0]))
        return float(self._network.linear("classifier", pooled)[0])


class Judgement(NamedTuple):
    contradicts: float
    entails: float
    neutral: float


class Entailment:
    """English only."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer, self._network = _tokenizer(folder, 384), Deberta(folder)

    @_single_threaded()
    def judge(self, premise: str, claim: str) -> Judgement:
        states = self._network.encode(self._tokenizer.encode(premise, claim).ids)
        logits = self._network.linear("classifier", gelu(self._network.linear("pooler.dense", states[0])))
        return Judgement(*map(float, softmax(logits)))


class Embedder:
    """Knows some fifty languages."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer, self._network = _tokenizer(folder, 192), Bert(folder)
        self._vectors: dict[str, Floats] = {}

    @_single_threaded()
    def similarity(self, first: str, second: str) -> float:
        return float(self._vector(first) @ self._vector(second))

    def _vector(self, text: str) -> Floats:
        if text not in self._vectors:
            tokens = self._tokenizer.encode(text).ids
            mean = self._network.encode(tokens, [0] * len(tokens)).mean(0)
            self._vectors[text] = mean / np.linalg.norm(mean)
        return self._vectors[text]
