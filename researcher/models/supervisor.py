"""A script that runs a server, again if it dies, until its own standard input closes.

The pipe closes however the parent ends, even by SIGKILL, so no server is left behind and no signal handler is needed.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

_GRACE_SECONDS = 5
_MOST_RESTARTS = 3


def supervise(command: list[str]) -> int:
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    ended, restarts = threading.Event(), _MOST_RESTARTS

    def wait_for_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        ended.set()

    threading.Thread(target=wait_for_parent, daemon=True).start()
    while not ended.wait(0.1):
        if (status := server.poll()) is not None:
            if not restarts:
                return status
            server, restarts = subprocess.Popen(command, stdin=subprocess.DEVNULL), restarts - 1
    # Ollama stops its runners on SIGTERM, but Windows has no such signal.
    process = psutil.Process(server.pid)
    family = [process, *process.children(recursive=True)]
    server.terminate()
    with suppress(subprocess.TimeoutExpired):
        server.wait(_GRACE_SECONDS)
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    return 0


if __name__ == "__main__":
    sys.exit(supervise(sys.argv[1:]))
