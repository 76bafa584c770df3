"""How much context to ask Ollama for when the user has not said."""

from typing import Any

_LARGER_SIZES = (32_768, 16_384)
_SMALLEST = 8_192
# A larger cache pushes a model that fits a common graphics card onto the CPU.
_MAX_CACHE_BYTES = 2.5 * 2**30
_TYPICAL_BYTES_PER_TOKEN = 2**16


def trained_context(model_info: dict[str, Any]) -> int | None:
    return _number(model_info, "context_length") or None


def default_context(model_info: dict[str, Any], model_bytes: int, memory: int | None, loaded: dict[str, Any]) -> int:
    """`memory` is None for another machine; `loaded` is the model's entry in /api/ps."""
    room = _MAX_CACHE_BYTES if memory is None else min(_MAX_CACHE_BYTES, memory / 2 - model_bytes)
    size = next((size for size in _LARGER_SIZES if size * _bytes_per_token(model_info) <= room), _SMALLEST)
    # A context that is loaded is known to fit, and keeping it spares a reload.
    return size if spills_to_cpu(loaded) else max(size, int(loaded.get("context_length") or 0))


def spills_to_cpu(loaded: dict[str, Any]) -> bool:
    return bool(0 < loaded.get("size_vram", 0) < loaded.get("size", 0))


def _bytes_per_token(model_info: dict[str, Any]) -> int:
    """A 16-bit key and value for each head of each layer. Hybrid and sliding-window models need less."""
    heads = _number(model_info, "attention.head_count")
    width = _number(model_info, "attention.key_length") or _number(model_info, "embedding_length") // max(heads, 1)
    cached_heads = _number(model_info, "attention.head_count_kv") or min(heads, 8)
    return 4 * _number(model_info, "block_count") * cached_heads * width or _TYPICAL_BYTES_PER_TOKEN


def _number(model_info: dict[str, Any], key: str) -> int:
    value = model_info.get(f"{model_info.get('general.architecture')}.{key}")
    return value if isinstance(value, int) else 0
