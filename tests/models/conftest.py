import threading
from contextlib import ExitStack, closing

import pytest

from researcher.models import model as model_module
from researcher.prompts import Prompt
from researcher.settings import Settings
from tests.support.model_server import ScriptedModelServer

PROMPT = Prompt("Be brief.", "How many people are there?")


class Rig:
    """A scripted server, a model connected to it, and what the model announced."""

    def __init__(self, stack, provider):
        self._stack, self.provider = stack, provider
        self.notices, self.calls, self.pieces = [], [], []
        self.cancel = threading.Event()

    def serve(self, *replies, **options):
        self.server = self._stack.enter_context(ScriptedModelServer(replies, **options))
        return self

    def connect(self, **settings):
        defaults = {"provider": self.provider, "base_url": self.server.url, "model": self.server.model}
        self.model = model_module.connect(
            Settings(**defaults | settings), notify=self.notices.append, on_call=lambda *used: self.calls.append(used)
        )
        return self._stack.enter_context(closing(self.model))

    def stream(self, prompt=PROMPT, max_tokens=200):
        return self.model.stream(prompt, max_tokens=max_tokens, cancel=self.cancel)

    def ask(self, prompt=PROMPT, max_tokens=200):
        self.pieces.clear()
        for piece in self.stream(prompt, max_tokens):
            self.pieces.append(piece)
        return self.text

    def structured(self, schema, max_tokens=200):
        return self.model.structured(PROMPT, schema, max_tokens=max_tokens, cancel=self.cancel)

    @property
    def text(self):
        return "".join(self.pieces)


@pytest.fixture
def stack(monkeypatch):
    monkeypatch.setattr(model_module, "RETRY_WAITS", (0.01, 0.01, 0.01))
    with ExitStack() as stack:
        yield stack


@pytest.fixture(params=["ollama", "openai"])
def rig(request, stack):
    return Rig(stack, request.param)


@pytest.fixture
def ollama(stack):
    return Rig(stack, "ollama")


@pytest.fixture
def openai(stack):
    return Rig(stack, "openai")
