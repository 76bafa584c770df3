"""How well pages are read, and how quickly hostile ones are refused.

python -m benchmarks.extraction DATA_FOLDER [--only articles|encodings|pdf|hostile|endurance]
"""

import argparse
import gzip
import json
import re
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import fmean

import psutil
import trafilatura

from scraper import fetch, limits
from scraper.documents import DocumentReader
from scraper.errors import PageError
from scraper.extraction.content import extract

SENTENCE = b"The river rose by two metres in the spring, and the town moved its market uphill. "


def articles(data: Path) -> None:
    """Scored as Scrapinghub's benchmark does: four-word runs, precision and recall averaged over pages."""
    folder = data / "pages" / "articles"
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    pages = {name: gzip.decompress((folder / f"{name}.html.gz").read_bytes()) for name in gold}
    readers: dict[str, Callable[[bytes], str | None]] = {
        "this product": _text,
        "trafilatura, defaults": trafilatura.extract,
        "trafilatura, no comments": lambda page: trafilatura.extract(page, include_comments=False),
    }
    for label, read in readers.items():
        started = time.process_time()
        scores = [_overlap(read(page) or "", gold[name]["articleBody"]) for name, page in pages.items()]
        precision, recall = fmean(p for p, _ in scores), fmean(r for _, r in scores)
        milliseconds = 1000 * (time.process_time() - started) / len(pages)
        f1 = 2 * precision * recall / (precision + recall)
        print(f"{label:26} F1 {f1:.3f}  precision {precision:.3f}  recall {recall:.3f}  {milliseconds:.0f} ms a page")


def encodings(data: Path) -> None:
    folder = data / "pages" / "legacy-encodings"
    counts: Counter[str] = Counter()
    for name, gold in json.loads((folder / "gold.json").read_text(encoding="utf-8")).items():
        text = " ".join(_text(gzip.decompress((folder / name).read_bytes())).split())
        missing = [wanted for wanted in gold["with"] if " ".join(wanted.split()) not in text]
        counts.update(pages=1, read=bool(text), garbled="\ufffd" in text)
        counts.update(wanted=len(gold["with"]), wanted_kept=len(gold["with"]) - len(missing))
        counts.update(unwanted=len(gold["without"]), unwanted_kept=sum(part in text for part in gold["without"]))
        if missing or "\ufffd" in text:
            print(f"{name}: {text.count(chr(0xFFFD))} undecoded characters, lacks {missing}")
    print(dict(counts))


def pdf(data: Path) -> None:
    with closing(DocumentReader()) as reader:
        for path in sorted((data / "pages" / "pdf").glob("*.pdf")):
            try:
                text = reader.read(path).text
                print(f"{path.name:38} {text.count(chr(12)) + 1:3} pages {len(text):7} characters  {text[:50]!r}")
            except PageError as error:
                print(f"{path.name:38} skipped: {error.reason}")


def hostile(data: Path) -> None:
    """The caps are the product's own limits on time and on its worker's memory."""
    packer = zlib.compressobj(wbits=31)
    bomb = b"".join(packer.compress(bytes(1_000_000)) for _ in range(1000)) + packer.flush()
    html = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n"
    replies = {
        "/1-GB-gzip-bomb": b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + bomb,
        "/redirect-loop": b"HTTP/1.0 302 Found\r\nLocation: /redirect-loop\r\n\r\n",
        "/12-MB-of-HTML": html + b"<p>" + SENTENCE * 150_000,
        "/nested-100000-deep": html + b"<div>" * 100_000 + SENTENCE,
        "/nested-990-deep": html + b"<div>" * 990 + SENTENCE,
        "/a-million-elements": html + b"<p>a</p>" * 1_000_000,
        "/100000-paragraphs": html + b"<div>" + b"<p>%s</p>" % SENTENCE[:40] * 100_000,
        "/200000-attributes": html + b"<p " + b" ".join(b"a%d=1" % n for n in range(200_000)) + b">" + SENTENCE,
        "/huge-table-spans": html + b"<table>" + b"<tr><th colspan=99999 rowspan=99999>1<td>2" * 5000,
        "/broken-PDF": html + b"%PDF-1.7\n" + bytes(range(256)) * 4000,
        "/dripping-headers": b"HTTP/1.0 200 OK\r\nX-Slow: ",
        "/dripping-body": html,
    }
    with _serving(replies) as origin, closing(fetch.Fetcher(allow_private=True)) as fetcher:
        for path in replies:
            started = time.monotonic()
            with _peak_memory() as peak:
                try:
                    outcome = f"read {len(fetcher.fetch(origin + path).text)} characters"
                except PageError as error:
                    outcome = error.reason
            seconds = time.monotonic() - started
            print(f"{path[1:]:20} {seconds:5.1f} s  parent {peak[0]:4} MB  workers {peak[1]:4} MB  {outcome}")
    print(f"Caps: {limits.DOWNLOAD_SECONDS:g} s to download, {limits.READ_PAGE_SECONDS:g} s to read")


def endurance(data: Path) -> None:
    fetch.HOST_GAP_SECONDS = 0.0
    page = b"HTTP/1.0 200 OK\r\n\r\n<html><article>" + b"<p>%s</p>" % SENTENCE * 20
    me = psutil.Process()
    with _serving({"/page": page}) as origin, closing(fetch.Fetcher(allow_private=True)) as fetcher:
        for done in range(500, 3001, 500):
            with ThreadPoolExecutor(4) as threads:
                list(threads.map(fetcher.fetch, (f"{origin}/page?{done}-{number}" for number in range(500))))
            parent, workers = _memory()
            files = len(me.open_files()) + len(me.net_connections())
            print(f"{done} pages: {me.num_threads()} threads, {files} files, parent {parent} MB, workers {workers} MB")


def _text(page: bytes) -> str:
    try:
        return extract(page, "https://example.org/", "text/html").text
    except PageError as error:
        print(f"skipped: {error.reason}")
        return ""


def _overlap(found: str, gold: str) -> tuple[float, float]:
    ours, theirs = _runs(found), _runs(gold)
    shared = (ours & theirs).total()
    return shared / max(ours.total(), 1), shared / max(theirs.total(), 1)


def _runs(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(len(words) - 3))


@contextmanager
def _serving(replies: dict[str, bytes]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            with suppress(ConnectionError):
                self.wfile.write(replies.get(self.path.partition("?")[0], b"HTTP/1.0 404 Not Found\r\n\r\n"))
                while self.path.startswith("/dripping"):
                    self.wfile.write(b"a")
                    time.sleep(0.5)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def _memory() -> tuple[int, int]:
    me, workers = psutil.Process(), 0
    for child in me.children():
        with suppress(psutil.Error):
            workers += child.memory_info().rss
    return me.memory_info().rss // 10**6, workers // 10**6


@contextmanager
def _peak_memory() -> Iterator[list[int]]:
    peak, done = list(_memory()), threading.Event()

    def sample() -> None:
        while not done.wait(0.02):
            peak[:] = map(max, peak, _memory())

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def main() -> None:
    parts = {part.__name__: part for part in (hostile, endurance, articles, encodings, pdf)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    if not (options.data / "pages").is_dir():
        parser.error(f"{options.data} has no pages folder. Give the folder of evaluation data.")
    for name in options.only:
        print(f"\n{name}")
        parts[name](options.data)


if __name__ == "__main__":
    main()
