"""The process that reads pages. A request is a JSON line and then the page's bytes; an answer is a JSON line."""

import faulthandler
import json
import os
import queue
import sys
import threading
from dataclasses import asdict
from types import TracebackType
from typing import Any

from scraper import limits
from scraper.errors import PageError
from scraper.extraction.content import extract
from scraper.text import one_line


def main() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's stray output must not pass for an answer.

    def send(answer: dict[str, Any]) -> None:
        answers.write(json.dumps(answer).encode() + b"\n")
        answers.flush()

    def report_crash(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        cause = one_line(f"crashed the text extractor ({kind.__name__}: {error})")[:200]
        send({"error": "needs too much memory to read" if kind is MemoryError else cause, "exiting": True})
        os._exit(1)

    sys.excepthook = report_crash
    sys.setrecursionlimit(5 * limits.MAX_NESTING)
    _limit_memory()
    requests: queue.SimpleQueue[tuple[dict[str, Any], bytes]] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(requests,), daemon=True).start()
    send({"ready": True})
    while True:
        request, data = requests.get()
        # Ends a parser stuck in C code, where no Python thread could notice that the parent has died.
        faulthandler.dump_traceback_later(request["seconds"] + 1, exit=True)
        try:
            send(asdict(extract(data, request["url"], request["content_type"])))
        except PageError as error:
            send({"error": error.reason})
        faulthandler.cancel_dump_traceback_later()


def _receive(requests: "queue.SimpleQueue[tuple[dict[str, Any], bytes]]") -> None:
    """The pipe closes when the parent dies, however it dies."""
    try:
        for line in sys.stdin.buffer:
            request = json.loads(line)
            requests.put((request, sys.stdin.buffer.read(request["size"])))
    finally:
        os._exit(0)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        current, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if current == resource.RLIM_INFINITY or current > limits.READ_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.READ_MEMORY_BYTES, hard))


if __name__ == "__main__":
    main()
