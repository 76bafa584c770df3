"""Whole runs with a real model: where reports lose gold facts, the peer, saying "not found", and second hops."""

import json
import re
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import requests

from benchmarks.harness import (
    Row,
    evidence_in,
    measure_each,
    model_flags,
    offline_web,
    parser,
    questions,
    scorer,
    show_means,
)
from benchmarks.meter import Meter
from researcher import Report, Run, Settings
from researcher.models.depth import DEPTHS
from researcher.store.folder import RunFolder
from scraper.urls import normalise_url

COPIED_RUN = 12


class Bench:
    def __init__(self, options: Namespace) -> None:
        self.options, self.recall, self.meter = (
            options,
            scorer(options.data),
            Meter(options.base_url, options.results / "replies.jsonl" if options.replay else None),
        )

    def start(self, question: Row, web: str) -> Run:
        settings = Settings(
            provider=self.options.provider,
            model=self.options.model,
            base_url=self.meter.url,
            depth=self.options.depth,
            search="searxng",
            searxng_url=web,
            allow_private=True,
            reports_dir=self.options.results / "runs",
        )
        return Run.start(question["question"], settings=settings)

    def ours(self, web: str, question: Row, rounds: int = 1) -> Row:
        started = time.monotonic()
        with self.start(question, web) as run:
            run.research(rounds=rounds)
            report = run.write_report()
        seconds = time.monotonic() - started
        if not any(call.reply for call in self.meter.calls):
            raise SystemExit(f"No reply came from {self.options.base_url}. Give a running server's root, without /v1.")
        written = _prose(report, ("answer", "theme"))
        with closing(RunFolder(report.folder)) as folder:
            ids = {source.number: folder.store.page_at(normalise_url(source.url)) for source in report.sources}
            titles = {source.number: source.title for source in report.sources}
            pages = {number: f"{titles[number]}\n{folder.store.text(page)}" for number, page in ids.items() if page}
            stored = " ".join(folder.store.text(page) for page in range(1, folder.store.page_count + 1))
        writing = [call for call in self.meter.calls if not call.is_structured]
        citations = [c for section in report.sections for sentence in section.sentences for c in sentence.citations]
        return {
            "in_store": self.recall(question, stored, whole=True),
            "in_prompt": self.recall(question, " ".join(evidence_in(call.prompt) for call in writing), whole=True),
            "in_draft": self.recall(question, " ".join(call.reply for call in writing), whole=True),
            "in_prose": self.recall(question, written),
            "with_quotes": self.recall(question, _prose(report)),
            "not_found": not any(section.kind == "answer" for section in report.sections),
            "no_findings": not report.sections,
            "all_verbatim": all(citation.quote in pages[citation.source] for citation in citations),
            "copied": copied_share(_prose(report), list(pages.values())),
            "words": len(_prose(report).split()),
            "dropped": report.dropped,
            "seconds": seconds,
            **self.meter.take(),
            "folder": report.folder.name,
        }

    def peer(self, web: str, question: Row) -> Row:
        script = Path(__file__).with_name("peer.py")
        command = [self.options.peer, "-P", script, question["question"], self.options.model, self.meter.url, web]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        result: Row = json.loads(output.splitlines()[-1])
        return {"recall": self.recall(question, result["text"]), **self.meter.take(), **result}

    def hidden(self, question: Row) -> Row:
        with offline_web(self.options.data, "web", hide=question["pages"]) as web:
            return self.ours(web, question, rounds=0)  # Other queries could find other pages with the facts.

    def unanswerable(self) -> Iterator[Row]:
        """The fact questions whose ten best hits, gold pages aside, hold none of their facts."""
        with offline_web(self.options.data, "web", latency=0) as web:
            for question in questions(self.options.data / "web", "fact"):
                query = {"query": question["question"], "max_results": 10 + len(question["pages"])}
                urls = [hit["url"] for hit in requests.post(f"{web}/search", json=query, timeout=60).json()["results"]]
                others = [url for url in urls if url.rpartition("/")[2] not in question["pages"]][:10]
                text = " ".join(re.sub("<[^>]*>", " ", requests.get(url, timeout=60).text) for url in others)
                if not self.recall(question, text, whole=True):
                    yield question

    def chain(self, web: str, question: Row) -> Row:
        held = {}
        with self.start(question, web) as run:
            for name, rounds in (("after_1", 1), ("after_3", 2)):
                run.research(rounds=rounds)
                findings = (run.folder / "findings.txt").read_text(encoding="utf-8")
                held[name] = sum(f"/page/{page}\n" in findings for page in question["pages"]) / len(question["pages"])
        return {**held, **self.meter.take(), "folder": run.folder.name}


def _prose(report: Report, kinds: tuple[str, ...] = ()) -> str:
    sections = [section for section in report.sections if not kinds or section.kind in kinds]
    return " ".join(sentence.text for section in sections for sentence in section.sentences)


def copied_share(text: str, pages: list[str]) -> float:
    """The share of the text's words that lie in a run of twelve or more taken from one of its sources."""
    words = re.findall(r"\w+", text.lower())
    sources = " | ".join(" ".join(re.findall(r"\w+", page.lower())) for page in pages)
    copied = set[int]()
    for start in range(len(words) - COPIED_RUN + 1):
        if " ".join(words[start : start + COPIED_RUN]) in sources:
            copied.update(range(start, start + COPIED_RUN))
    return len(copied) / (len(words) or 1)


def main() -> None:
    flags = parser(__doc__)
    model_flags(flags)
    flags.add_argument("--measure", choices=["fact", "survey", "hidden", "chain"], default="fact")
    flags.add_argument("--depth", choices=list(DEPTHS), default="brief", help="fixed, since auto follows the clock")
    flags.add_argument("--peer", metavar="PYTHON", help="also run local-deep-research, installed for this Python")
    flags.add_argument("--replay", action="store_true", help="save replies, and reuse those to the same prompt")
    options = flags.parse_args()
    bench, name = Bench(options), options.measure
    results = options.results / f"{name}-{re.sub(r'[^a-z0-9.]+', '-', options.model.lower())}.jsonl"
    if name == "hidden":
        show_means(name, measure_each(results, list(bench.unanswerable())[:: options.every], bench.hidden))
        return
    folder = "chains" if name == "chain" else "web"
    cases = questions(options.data / folder, name, options.every)
    with offline_web(options.data, folder) as web:
        show_means(name, measure_each(results, cases, partial(bench.chain if name == "chain" else bench.ours, web)))
        if options.peer:
            show_means("peer", measure_each(results.with_stem(f"peer-{results.stem}"), cases, partial(bench.peer, web)))


if __name__ == "__main__":
    main()
