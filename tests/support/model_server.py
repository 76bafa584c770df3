"""A scripted model server on loopback that speaks Ollama's API and OpenAI's.

    with ScriptedModelServer(["Some prose.", {"a": "JSON reply"}, Fail(500, "crash")]) as server:
        settings = Settings(base_url=server.url, model=server.model)      # or provider="openai"
        ...
        assert "question" in server.requests[0].user

Give the replies as a list (`server.queue(...)` adds more), or as a function of the Request (`server.script`).
A reply is text, a dict or list (sent as JSON), or one of the classes below. Leaving the `with` block raises if
the script ran out or raised. `stop()` and `start()` play a restart on the same port.

As on a real server, a reply is cut at the token limit and a prompt beyond the context is refused.
Speeds appear in the counters only: nothing waits, unless `delay` (seconds a piece) is set.
"""

import json
import re
import select
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, cycle, takewhile


@dataclass
class Request:
    system: str
    user: str
    schema: dict | None
    max_tokens: int | None
    prompt_tokens: int
    path: str
    body: dict
    headers: dict
    dropped: threading.Event = field(default_factory=threading.Event)  # The client hung up before the end.


@dataclass
class Fail:
    """An HTTP error before any text."""

    status: int = 500
    message: str = "model runner has unexpectedly stopped"


@dataclass
class Hang:
    """Sends `after`, then nothing until the client hangs up."""

    after: str = ""


@dataclass
class Drop:
    """Sends `after`, then breaks the connection."""

    after: str = ""


@dataclass
class Abort:
    """Sends `after`, then ends without `done`: silently, or with an error line."""

    after: str = ""
    error: str | None = None


@dataclass
class Endless:
    """Sends `after`, then repeats `text` up to the token limit."""

    text: str
    after: str = ""


@dataclass
class Thinking:
    """A thought in the API's own field, then the reply."""

    thought: str
    after: str


def count_tokens(text):
    return (len(text.encode()) + 3) // 4


class ScriptedModelServer:
    def __init__(
        self,
        replies=(),
        *,
        model="scripted",
        context=8192,
        read_speed=40.0,
        write_speed=8.0,
        capabilities=("completion",),
        version="0.24.0",
        delay=0.0,
        tokenizer=count_tokens,
        port=0,
    ):
        self.script = replies if callable(replies) else None
        self._replies = deque(() if callable(replies) else replies)
        self.model, self.context, self.version, self.delay = model, context, version, delay
        self.read_speed, self.write_speed, self.tokenizer = read_speed, write_speed, tokenizer
        self.models = {model: {"capabilities": list(capabilities)}}  # Each name's additions to /api/show.
        self.pullable = set()
        self.reason_at_the_limit = "length"
        self.model_info = {"general.architecture": "llama", "llama.context_length": context}
        self.listing = {"max_model_len": context}  # Each model's entry in /v1/models.
        self.pages = {}  # The answers at further paths.
        self.blobs = {}
        self.loaded = []  # Entries of /api/ps.
        self.requests = []  # Generation only.
        self.seen = []  # The path and headers of every request.
        self.failures = []
        self.port = port
        self._cached = ""
        self._http = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def queue(self, *replies):
        self._replies.extend(replies)

    def start(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self._http.owner, self._http.stopped = self, threading.Event()
        self.port = self._http.server_port
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def stop(self):
        if self._http:
            self._http.stopped.set()
            self._http.shutdown()
            self._http.server_close()
            self._http = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        if self.failures:
            raise self.failures[0]

    def next_reply(self, request):
        try:
            if not self._replies and not self.script:
                raise AssertionError(f"The script has no reply left for: {request.user[:300]!r}")
            reply = self._replies.popleft() if self._replies else self.script(request)
            if reply is None:
                raise AssertionError(f"The script gave no reply for: {request.user[:300]!r}")
        except Exception as error:  # noqa: BLE001 - raised again when the server is left
            self.failures.append(error)
            return Fail(400, f"the test's script failed: {error!r}")
        return json.dumps(reply, ensure_ascii=False) if isinstance(reply, dict | list) else reply

    def cached_tokens(self, request):
        previous, self._cached = self._cached, request.system + request.user
        same = takewhile(lambda pair: pair[0] == pair[1], zip(previous, self._cached, strict=False))
        return min(self.tokenizer("".join(character for character, _ in same)), request.prompt_tokens - 1)


def _pieces(text):
    return re.findall(r"\s?\S{1,7}|\s", text)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        owner = self._begin()
        tags = [{"name": name, "model": name, "size": 10**8, **shown} for name, shown in owner.models.items()]
        answers = {
            "/api/version": {"version": owner.version},
            "/api/tags": {"models": tags},
            "/api/ps": {"models": owner.loaded},
            "/v1/models": {"data": [{"id": name, **owner.listing} for name in owner.models]},
        } | owner.pages
        self._json(answers[self.path]) if self.path in answers else self._error(404, "page not found")

    def do_POST(self):
        owner = self._begin()
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.startswith("/api/blobs/"):
            owner.blobs[self.path.rpartition("/")[2]] = sent
            self._json({}, 201)
            return
        body = json.loads(sent)
        name = body["model"]
        if self.path == "/api/pull":
            self._pull(owner, name)
        elif self.path == "/api/create":
            self._create(owner, name, {file: owner.blobs[digest] for file, digest in body["files"].items()})
        elif name not in owner.models:
            self._error(404, f"model '{name}' not found")
        elif self.path == "/api/show":
            info = {
                k: None if isinstance(v, list) and not body.get("verbose") else v for k, v in owner.model_info.items()
            }
            self._json({"model_info": info, "capabilities": ["completion"], **owner.models[name]})
        else:
            self._generate(owner, body)

    def _begin(self):
        self.close_connection = True
        self.openai = self.path.startswith("/v1/")
        self.streaming = False
        self.sent_headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.owner.seen.append((self.path, self.sent_headers))
        return self.server.owner

    def _create(self, owner, name, files):
        (architecture,) = json.loads(files["config.json"])["architectures"]
        if architecture != "LlamaForCausalLM":
            self._error(500, f'unsupported architecture "{architecture}"')
        elif "tokenizer.json" not in files:
            self._error(500, "unknown tokenizer format")
        else:
            owner.models[name] = {}
            self._json({"status": "success"})

    def _pull(self, owner, name):
        if name in owner.pullable:
            for done in (0, 500, 1000):
                self._line({"status": "pulling 1a2b", "digest": "sha256:1a2b", "total": 1000, "completed": done})
            owner.models[name] = {}
            self._line({"status": "success"})
        else:
            self._line({"error": "pull model manifest: file does not exist"})
        self._chunk(b"")

    def _generate(self, owner, body):
        said = {message["role"]: message["content"] for message in body.get("messages", ())}
        system, user = said.get("system", body.get("system", "")), said.get("user", body.get("prompt", ""))
        options = body.get("options", {})
        schema = body.get("format") or body.get("response_format", {}).get("json_schema", {}).get("schema")
        limit = options.get("num_predict") or body.get("max_tokens") or body.get("max_completion_tokens")
        tokens = owner.tokenizer(system + user) + 12
        request = Request(system, user, schema, limit, tokens, self.path, body, self.sent_headers)
        owner.requests.append(request)
        context = owner.context if self.openai else min(options.get("num_ctx", 4096), owner.context)
        if tokens > context and (self.openai or body.get("truncate") is False):
            return self._error(400, "the input length exceeds the context length")
        reply = owner.next_reply(request)
        if isinstance(reply, Fail):
            return self._error(reply.status, reply.message)
        try:
            self._stream(owner, request, reply, min(limit or context, max(context - tokens, 1)))
        except OSError:
            request.dropped.set()
        return None

    def _stream(self, owner, request, reply, limit):
        pieces = chain(
            ((piece, True) for piece in _pieces(getattr(reply, "thought", ""))),
            ((piece, False) for piece in _pieces(getattr(reply, "after", reply))),
            ((piece, False) for piece in cycle(_pieces(reply.text) if isinstance(reply, Endless) else ())),
        )
        cached, written, reason = owner.cached_tokens(request), 0, "stop"
        for piece, thinking in pieces:
            if written == limit:
                reason = owner.reason_at_the_limit
                break
            if owner.delay:
                time.sleep(owner.delay)
            if self.server.stopped.is_set():
                return
            self._piece(piece, thinking)
            written += 1
        if isinstance(reply, Hang):
            self._wait_for_hang_up(request)
        elif isinstance(reply, Abort):
            self._line({"error": reply.error}) if reply.error else self._piece("", False)
            self._chunk(b"")
        elif not isinstance(reply, Drop):
            self._finish(owner, request.prompt_tokens, cached, written, reason)

    def _wait_for_hang_up(self, request):
        while not self.server.stopped.is_set():
            if select.select([self.connection], [], [], 0.01)[0] and not self.connection.recv(1, socket.MSG_PEEK):
                request.dropped.set()
                return

    def _piece(self, text, thinking):
        if self.openai:
            self._line({"choices": [{"delta": {"reasoning_content" if thinking else "content": text}}]})
        elif self.path == "/api/generate":
            self._line({"response": "", "thinking" if thinking else "response": text, "done": False})
        else:
            self._line({"message": {"role": "assistant", "thinking" if thinking else "content": text}, "done": False})

    def _finish(self, owner, prompt_tokens, cached, written, reason):
        reading, writing = (prompt_tokens - cached) / owner.read_speed, written / owner.write_speed
        if self.openai:
            self._line({"choices": [{"delta": {}, "finish_reason": reason}]})
            usage = {"prompt_tokens": prompt_tokens, "completion_tokens": written}
            timings = {"cache_n": cached, "prompt_ms": reading * 1e3, "predicted_ms": writing * 1e3}
            self._line({"choices": [], "usage": usage, "timings": timings})
            self._chunk(b"data: [DONE]\n\n")
        else:
            empty = {"response": ""} if self.path == "/api/generate" else {"message": {"role": "assistant"}}
            counts = {"prompt_eval_count": prompt_tokens, "eval_count": written, "load_duration": 30 * 10**9}
            times = {"prompt_eval_duration": int(reading * 1e9), "eval_duration": int(writing * 1e9)}
            self._line({**empty, "done": True, "done_reason": reason, **counts, **times})
        self._chunk(b"")

    def _line(self, value):
        text = json.dumps(value, ensure_ascii=False)
        self._chunk((f"data: {text}\n\n" if self.openai else f"{text}\n").encode())

    def _chunk(self, data):
        if not self.streaming:  # Like Ollama, send no headers before the first piece.
            self.streaming = True
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def _error(self, status, message):
        self._json({"error": {"message": message} if self.openai else message}, status)

    def _json(self, value, status=200):
        data = json.dumps(value).encode()
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
