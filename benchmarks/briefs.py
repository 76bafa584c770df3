"""Write the data set's briefs with a model that answers through files, so that any model at all can be tried.

Each prompt appears in RESULTS/relay as NAME.prompt. Put the reply beside it as NAME.reply, by renaming a finished file.
A reply is kept, and serves the same prompt again.
"""

import hashlib
import json
import re
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import Row, measure_each, offline_web, parser, show_means
from researcher import Run, Settings
from tests.support.model_server import ScriptedModelServer

_POLL_SECONDS = 0.2


def briefs(data: Path) -> Iterator[Row]:
    rows = [line.split(" | ") for line in (data / "briefs.md").read_text(encoding="utf-8").splitlines()]
    for number, (brief, wanted) in enumerate([row for row in rows if len(row) == 2][1:], 1):
        yield {"id": number, "question": brief.removeprefix("| "), "follow_ups": re.findall(r'"([^"]+\?)"', wanted)}


def relayed(folder: Path, request: Any) -> str:
    schema = f"\n\nSCHEMA: {json.dumps(request.schema)}" if request.schema else ""
    text = f"SYSTEM: {request.system}\n\nUSER: {request.user}{schema}\n"
    prompt = folder / f"{hashlib.sha256(text.encode()).hexdigest()[:10]}.prompt"
    prompt.write_text(text, encoding="utf-8")
    while not prompt.with_suffix(".reply").exists():
        time.sleep(_POLL_SECONDS)
    return prompt.with_suffix(".reply").read_text(encoding="utf-8")


def measure(settings: Settings, rounds: int, brief: Row) -> Row:
    with Run.start(brief["question"], settings=settings) as run:
        run.research(rounds=rounds)
        writings = [run.write_report(), *map(run.ask, brief["follow_ups"])]
    return {
        "published": sum(len(section.sentences) for writing in writings for section in writing.sections),
        "refused": sum(writing.dropped for writing in writings),
        "left_out": sum(len(writing.left_out) for writing in writings),
        "folder": run.folder.name,
    }


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--rounds", type=int, default=2)
    flags.add_argument("--only", type=int, nargs="*", metavar="N", help="the briefs' numbers")
    options = flags.parse_args()
    (relay := options.results / "relay").mkdir(parents=True, exist_ok=True)
    with (
        offline_web(options.data, "web", latency=0) as web,
        ScriptedModelServer(partial(relayed, relay), model="relayed", context=32768) as server,
    ):
        settings = Settings(
            model=server.model,
            base_url=server.url,
            model_timeout=86_400,
            depth="deep",
            search="searxng",
            searxng_url=web,
            allow_private=True,
            reports_dir=options.results / "briefs",
        )
        cases = [brief for brief in briefs(options.data) if not options.only or brief["id"] in options.only]
        measured = partial(measure, settings, options.rounds)
        show_means("briefs", measure_each(options.results / "briefs.jsonl", cases[:: options.every], measured))


if __name__ == "__main__":
    main()
