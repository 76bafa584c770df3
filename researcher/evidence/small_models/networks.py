"""BERT and DeBERTa encoders in NumPy.

The three small models are published as safetensors. Running them here costs a page of arithmetic
and saves every user an install of PyTorch.
"""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Network:
    """Reads one token sequence at a time, so nothing is spent on padding."""

    def __init__(self, folder: Path, prefix: str) -> None:
        self._prefix = prefix
        self._config = json.loads((folder / "config.json").read_bytes())
        # Mapped, not loaded: most of each file is a vocabulary table of which few rows are ever read.
        self._file = np.memmap(folder / "model.safetensors", mode="r").view(np.ndarray)
        self._start = 8 + int.from_bytes(self._file[:8].tobytes(), "little")
        self._tensors = json.loads(self._file[8 : self._start].tobytes())

    def weight(self, name: str) -> Floats:
        tensor = self._tensors.get(self._prefix + name) or self._tensors[name]
        begin, end = (self._start + offset for offset in tensor["data_offsets"])
        return self._file[begin:end].view(np.float32).reshape(tensor["shape"])

    def linear(self, name: str, states: Floats) -> Floats:
        result: Floats = states @ self.weight(f"{name}.weight").T
        result += self.weight(f"{name}.bias")
        return result

    def _normalised(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(-1, keepdims=True)
        centred /= np.sqrt(np.square(centred).mean(-1, keepdims=True) + self._config["layer_norm_eps"])
        result: Floats = centred * self.weight(f"{name}.LayerNorm.weight") + self.weight(f"{name}.LayerNorm.bias")
        return result

    def _heads(self, name: str, states: Floats) -> Floats:
        return self.linear(name, states).reshape(len(states), self._config["num_attention_heads"], -1).swapaxes(0, 1)

    def _attend(self, layer: str, states: Floats, scores: Floats, values: Floats) -> Floats:
        attended = (softmax(scores) @ values).swapaxes(0, 1).reshape(states.shape)
        output = f"{layer}.attention.output"
        states = self._normalised(output, states + self.linear(f"{output}.dense", attended))
        expanded = gelu(self.linear(f"{layer}.intermediate.dense", states))
        return self._normalised(f"{layer}.output", states + self.linear(f"{layer}.output.dense", expanded))

    def _layers(self) -> list[str]:
        return [f"encoder.layer.{number}" for number in range(self._config["num_hidden_layers"])]


class Bert(Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "bert.")

    def encode(self, tokens: list[int], segments: list[int]) -> Floats:
        states = self._normalised(
            "embeddings",
            self.weight("embeddings.word_embeddings.weight")[tokens]
            + self.weight("embeddings.token_type_embeddings.weight")[segments]
            + self.weight("embeddings.position_embeddings.weight")[: len(tokens)],
        )
        for layer in self._layers():
            query, key, value = (self._heads(f"{layer}.attention.self.{p}", states) for p in ("query", "key", "value"))
            states = self._attend(layer, states, query * query.shape[-1] ** -0.5 @ key.swapaxes(1, 2), value)
        return states


class Deberta(Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, "deberta.")

    def encode(self, tokens: list[int]) -> Floats:
        states = self._normalised("embeddings", self.weight("embeddings.word_embeddings.weight")[tokens])
        used, buckets = np.unique(self._distance_buckets(len(tokens)), return_inverse=True)
        buckets = buckets.reshape(len(tokens), len(tokens))
        distances = self._normalised("encoder", self.weight("encoder.rel_embeddings.weight")[used])
        rows = np.arange(len(tokens))
        for layer in self._layers():
            to_query, to_key, to_value = (f"{layer}.attention.self.{p}_proj" for p in ("query", "key", "value"))
            query, key = self._heads(to_query, states), self._heads(to_key, states)
            scores = query @ key.swapaxes(1, 2)
            scores += (query @ self._heads(to_key, distances).swapaxes(1, 2))[:, rows[:, None], buckets]
            scores += (key @ self._heads(to_query, distances).swapaxes(1, 2))[:, rows[None, :], buckets]
            scores *= (3 * query.shape[-1]) ** -0.5
            states = self._attend(layer, states, scores, self._heads(to_value, states))
        return states

    def _distance_buckets(self, length: int) -> NDArray[np.int64]:
        """Near distances have a bucket each; far ones share buckets on a log scale."""
        span: int = self._config["position_buckets"]
        near = span // 2
        distance = np.arange(length)[:, None] - np.arange(length)[None, :]
        scale = (near - 1) / np.log((self._config["max_position_embeddings"] - 1) / near)
        far = np.ceil(np.log(np.maximum(np.abs(distance), near) / near) * scale) + near
        buckets: NDArray[np.int64] = np.where(np.abs(distance) <= near, distance, far * np.sign(distance)).astype(int)
        return buckets + span


def gelu(values: Floats) -> Floats:
    result: Floats = values * values
    result *= 0.0356774
    result += 0.7978846
    result *= values
    np.tanh(result, out=result)
    result += 1
    result *= values
    result *= 0.5
    return result


def softmax(values: Floats) -> Floats:
    # Denormal results are slow to compute with, so the far tail is cut off.
    result: Floats = np.exp(np.maximum(values - values.max(-1, keepdims=True), -30))
    result /= result.sum(-1, keepdims=True)
    return result
