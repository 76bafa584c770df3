import threading
from contextlib import closing

import pytest
from pydantic import BaseModel

from researcher.models.base import PromptTooLong
from researcher.models.model import connect
from researcher.prompts import Prompt
from researcher.settings import Settings
from tests.support.real_ollama import real_ollama

pytestmark = pytest.mark.real_model


class Verdict(BaseModel):
    enough: bool


def test_a_real_server_enforces_schemas_and_refuses_a_long_prompt():
    cancel = threading.Event()
    question = Prompt("Reply in JSON.", "Is one page enough?")
    with real_ollama() as ollama:
        for provider in ("openai", "ollama"):
            settings = Settings(provider=provider, base_url=ollama.base_url, model=ollama.model, context=2048)
            with closing(connect(settings, notify=print, on_call=print)) as model:
                assert isinstance(model.structured(question, Verdict, max_tokens=40, cancel=cancel), Verdict)
        with closing(connect(settings, notify=print, on_call=print)) as model:
            underestimated = Prompt("", "q z " * 1500)
            assert model.room(underestimated, 10) > 0
            with pytest.raises(PromptTooLong):
                list(model.stream(underestimated, max_tokens=10, cancel=cancel))
