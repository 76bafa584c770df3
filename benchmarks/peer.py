"""Answer one question with local-deep-research. Run by `benchmarks.reports` with the peer's own Python."""

import importlib
import json
import os
import sys
import tempfile
import time


def main() -> None:
    question, model, model_url, search_url = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(LDR_SEARCH_ALLOW_PRIVATE_ENGINE_URLS="true", LDR_DATA_DIR=folder)
        api = importlib.import_module("local_deep_research.api")
        settings = {
            "llm.provider": "ollama",
            "llm.model": model,
            "llm.ollama.url": model_url,
            "llm.ollama.enable_thinking": False,
            "llm.local_context_window_size": 8192,
            "search.tool": "searxng",
            "search.iterations": 1,
            "search.engine.web.searxng.default_params.instance_url": search_url,
            "search.engine.web.searxng.default_params.result_format": "json",
        }
        started = time.monotonic()
        result = api.quick_summary(
            question, settings_override=settings, search_tool="searxng", search_strategy="source-based", iterations=1
        )
        seconds = time.monotonic() - started
    print(json.dumps({"text": result["summary"], "sources": len(result["sources"]), "seconds": seconds}))


if __name__ == "__main__":
    main()
