"""A real Ollama with a real, tiny model, set up by the product's own first-run code.

    with real_ollama() as ollama:
        settings = Settings(base_url=ollama.base_url, model=ollama.model)

The first use downloads Ollama (unless it is installed) and SmolLM2-135M into the user's cache folder.
"""

import os
import socket
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple
from unittest import mock

import huggingface_hub
import platformdirs
from filelock import FileLock

from researcher.models import ollama_server
from researcher.models.setup import prepared
from researcher.settings import Settings

MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"  # So that a push to the model cannot change the tests.
# Read on import, before a test points the user's folders at a temporary one.
CACHE = platformdirs.user_cache_path("local-web-researcher-tests", appauthor=False)
_NETWORK = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}


class RealOllama(NamedTuple):
    base_url: str
    model: str


class Agreeable:
    """A user who accepts every offer."""

    def say(self, text):
        print(text)

    def confirm(self, question):
        print(question)
        return True

    def choose(self, question, options):
        return 0

    def progress(self, label, done, total):
        pass


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def real_ollama():
    settings = Settings(provider="ollama", base_url=f"127.0.0.1:{free_port()}", model=MODEL)
    CACHE.mkdir(parents=True, exist_ok=True)
    environment = _NETWORK | {"OLLAMA_MODELS": str(CACHE / "models"), "OLLAMA_NOPRUNE": "1"}
    pinned = partial(huggingface_hub.snapshot_download, revision=REVISION)
    with ExitStack() as stack:
        with (
            FileLock(CACHE / "set-up.lock"),
            mock.patch.dict(os.environ, environment),
            mock.patch.object(ollama_server, "data_folder", lambda: CACHE),
            mock.patch.object(huggingface_hub, "snapshot_download", pinned),
        ):
            stack.enter_context(prepared(settings, Agreeable()))
        yield RealOllama(settings.base_url, MODEL)
