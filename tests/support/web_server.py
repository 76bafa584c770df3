"""A small web on loopback: the pages you give it, and a word-match search over them.

    with WebServer() as web:
        url = web.add("/tides", "Tides", "The Moon causes the tides.")
        web.duckduckgo_url, web.searxng_url, web.tavily_url, web.wikipedia_url    # for the settings
        web.fail("duckduckgo", 202, times=1)    # an engine's name, a path, or "*" for everything
        web.fail("*", DROP)                     # close every connection unanswered
        web.recover()
        web.queries, web.fetched, web.requests  # what was asked for

A fetcher waits between requests to one host. `WebServer(hosts=8)` spreads the pages over eight ports, which
count as different hosts, so that a test with many pages stays quick.
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

DROP = 0
HTML = "text/html; charset=utf-8"
NO_RESULTS = (
    '<div class="result web-result result--no-result"><div class="links_main result__body">'
    "<span class='no-results'><h1>No results found</h1></span></div></div>"
)
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]{3,}")


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    content_type: str = HTML
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    engine: str | None
    query: str | None
    parameters: dict
    headers: dict


@dataclass
class Listing:
    url: str
    title: str
    text: str


def html_page(title, text):
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines() if line.strip())
    return f"<!doctype html><html><head><title>{escape(title)}</title></head><body>{paragraphs}</body></html>"


class WebServer:
    def __init__(self, hosts=1, tls=None):
        """`tls` is a server's SSLContext."""
        self.requests = []
        self.closing = threading.Event()
        self._routes = {}
        self._listings = []
        self._failures = {}
        self._lock = threading.Lock()
        self._servers = [ThreadingHTTPServer(("127.0.0.1", 0), _Handler) for _ in range(hosts)]
        for server in self._servers:
            server.web = self
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self._origins = [f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}" for server in self._servers]
        self.url = self.searxng_url = self.tavily_url = self.wikipedia_url = self._origins[0]
        self.duckduckgo_url = f"{self.url}/html/"

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        self.closing.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def add(self, path, title, text, *, listed=True):
        """Serve an HTML page with a paragraph for each line of the text, and return its URL."""
        url = self._origins[len(self._listings) % len(self._origins)] + path
        self.serve(path, html_page(title, text))
        self._routes.setdefault("/wiki/" + title.replace(" ", "_"), self._routes[unquote(path)])
        if listed:
            self.list(url, title, text)
        return url

    def serve(self, path, body=b"", *, status=200, content_type=HTML, headers=None):
        """Serve anything, unknown to the search. A function as the body gets the handler and writes the reply."""
        self._routes[unquote(path)] = body if callable(body) else Reply(body, status, content_type, headers or {})
        return self.url + path

    def list(self, url, title, text):
        """Let the search find a URL by this title and text, whatever it serves."""
        self._listings.append(Listing(url, title, text))

    def fail(self, target, status=503, *, times=None, body="", headers=None):
        self._failures[target] = (Reply(body, status, headers=headers or {}), times)

    def recover(self):
        self._failures.clear()

    @property
    def queries(self):
        return [request.query for request in self.requests if request.engine]

    @property
    def fetched(self):
        """The path of each request for a page, in order."""
        return [request.path for request in self.requests if not request.engine and request.path != "/robots.txt"]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            for target in (request.engine or request.path, "*"):
                reply, times = self._failures.get(target, (None, 0))
                if times != 0:
                    self._failures[target] = (reply, times and times - 1)
                    return reply
        if request.engine:
            return self.results(request)
        return self._routes.get(unquote(request.path), Reply("Not found", 404))

    def results(self, request):
        return _results(request, self._search(request.query))

    def _search(self, query):
        wanted = set(_WORD.findall(query.lower()))
        scored = [(len(wanted & set(_WORD.findall(f"{p.title} {p.text}".lower()))), p) for p in self._listings]
        return [page for score, page in sorted(scored, key=lambda pair: -pair[0]) if score][:10]


def _results(request, pages):
    if request.engine == "duckduckgo":
        rows = "".join(
            f'<div class="result__body"><h2>{escape(p.title)}</h2>'
            f'<a href="{escape(p.url)}">{escape(p.text[:200])}</a></div>'
            for p in pages
        )
        return Reply(f'<html><body><div id="links" class="results">{rows or NO_RESULTS}</div></body></html>')
    if request.engine == "wikipedia":
        found = {"query": {"search": [{"title": p.title, "snippet": escape(p.text[:200])} for p in pages]}}
    else:
        results = [{"url": p.url, "title": p.title, "content": p.text[:200]} for p in pages]
        found = {"results": results[: request.parameters.get("max_results")], "unresponsive_engines": []}
    return Reply(json.dumps(found), content_type="application/json")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        engines = {"/search": "searxng", "/w/api.php": "wikipedia", "/html/": "duckduckgo"}
        self._respond(engines.get(address.path), dict(parse_qsl(address.query)))

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if urlsplit(self.path).path == "/search":
            self._respond("tavily", json.loads(self.body))
        elif self.path in self.server.web._routes:
            self._respond(None, {})
        else:
            self._respond("duckduckgo", dict(parse_qsl(self.body)))

    def do_CONNECT(self):
        """As a proxy, it opens no tunnel: `fail` gives the status."""
        self._respond(None, {})

    def _respond(self, engine, parameters):
        query = parameters.get("q") or parameters.get("query") or parameters.get("srsearch") or ""
        request = Request(self.path, engine, query if engine else None, parameters, dict(self.headers))
        reply = self.server.web.answer(request)
        with suppress(ConnectionError):  # Clients hang up on purpose.
            if callable(reply):
                reply(self)
            elif reply.status != DROP:
                self._send(reply)

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
