"""A relay in front of Ollama that counts tokens at the server, the same way for every client."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

from benchmarks.harness import Row

OUTPUT_CAP = 600  # Tokens a call, as in the data set's baselines: a small model can ramble without end.


class Meter(ThreadingHTTPServer):
    def __init__(self, upstream: str) -> None:
        super().__init__(("127.0.0.1", 0), _Relay)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Row] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def take(self) -> Row:
        """The totals since the last take. Call it after the clock has stopped."""
        calls, self.calls = self.calls, []
        for call in calls:
            if "prompt_eval_count" not in call:
                # A client that hangs up gets no counts, so the server reads that prompt once more.
                body = call["body"] | {"stream": False, "options": call["body"]["options"] | {"num_predict": 1}}
                reply = requests.post(self.upstream + call["path"], json=body, timeout=3600).json()
                call["prompt_eval_count"] = reply.get("prompt_eval_count", 0)
        return {
            "calls": len(calls),
            "prompt_tokens": sum(call["prompt_eval_count"] for call in calls),
            "output_tokens": sum(call.get("eval_count", call["chunks"]) for call in calls),
        }


class _Relay(BaseHTTPRequestHandler):
    server: Meter

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        call: Row = {"path": self.path, "body": body, "chunks": 0}
        if body and (body.get("messages") or body.get("prompt")):
            options = body["options"] = body.get("options") or {}
            options["num_predict"] = min(options.get("num_predict") or OUTPUT_CAP, OUTPUT_CAP)
            self.server.calls.append(call)
        address = self.server.upstream + self.path
        with requests.request(self.command, address, json=body, stream=True, timeout=3600) as reply, suppress(OSError):
            self.send_response(reply.status_code)
            self.send_header("Content-Type", reply.headers.get("Content-Type", "application/json"))
            self.end_headers()
            for line in reply.iter_lines(chunk_size=1):
                call["chunks"] += 1
                if b"eval_count" in line:
                    call.update({key: value for key, value in json.loads(line).items() if key.endswith("eval_count")})
                self.wfile.write(line + b"\n")

    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass
