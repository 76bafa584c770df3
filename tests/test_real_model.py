import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.real_ollama import real_ollama
from tests.support.world import PAGES, QUESTION

ENTRY = Path(__file__).parents[1] / "research.py"


@pytest.mark.real_model
def test_a_whole_run_on_a_real_ollama(world):
    with real_ollama() as server:
        environment = world.environment(
            base_url=server.base_url,
            model=server.model,
            search="duckduckgo",
            duckduckgo_url=world.web.duckduckgo_url,
            small_models=True,
            depth="brief",
        )
        command = [sys.executable, ENTRY, f"@{QUESTION}", "--rounds", "1", "--json"]
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert len({focus["text"] for focus in result["focuses"] if focus["round"] == 1}) == 5
    assert result["usage"]["model_calls"] >= 2
    sentences = [sentence for section in result["sections"] for sentence in section["sentences"]]
    assert any("412" in sentence["text"] for sentence in sentences)
    pages = {world.urls[path]: text for path, (_, text) in PAGES.items()}
    for sentence in sentences:
        assert sentence["citations"]
        assert all(c["quote"] in pages[result["sources"][c["source"] - 1]["url"]] for c in sentence["citations"])
    assert (Path(result["folder"]) / "report.md").is_file()
