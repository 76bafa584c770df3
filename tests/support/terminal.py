"""The real program, run with pipes or in a pseudo-terminal whose screen can be read."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pyte

COMMAND = [sys.executable, str(Path(__file__).parents[2] / "research.py")]
PATIENCE = 60
FOLLOW_UP = "When did the hydropower dam open?"  # A page of the test world says.
ENTER, ALT_ENTER, UP, CTRL_C, CTRL_D, CTRL_R = "\r", "\x1b\r", "\x1b[A", "\x03", "\x04", "\x12"


def research(*arguments, piped="", **environment):
    return subprocess.run(
        [*COMMAND, *arguments],
        input=piped,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
        timeout=PATIENCE,
    )


def in_background(*arguments, **environment):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *arguments], encoding="utf-8", env=os.environ | environment, **pipes)


class Terminal:
    """Tall enough that nothing scrolls away."""

    def __init__(self, *arguments, **environment):
        rows, columns = 600, 100
        self.raw = ""
        self._screen = pyte.Screen(columns, rows)
        self._stream = pyte.Stream(self._screen)
        self.process = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *arguments],
            env=os.environ | {"TERM": "xterm-256color"} | environment,
            dimensions=(rows, columns),
            encoding="utf-8",
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    @property
    def lines(self):
        rows = (self._screen.buffer[y] for y in range(min(self._screen.cursor.y + 4, self._screen.lines)))
        text = "\n".join("".join(row[x].data for x in range(self._screen.columns)).rstrip() for row in rows)
        return text.rstrip().splitlines()

    @property
    def text(self):
        return "\n".join(self.lines)

    def type(self, keys):
        self.process.send(keys)

    def wait_for(self, pattern, times=1):
        """Wait until the screen holds this many matches, and return the last."""
        deadline = time.monotonic() + PATIENCE
        while len(found := re.findall(pattern, self.text, re.MULTILINE)) < times:
            assert self._read() and time.monotonic() < deadline, f"{pattern!r} never appeared in:\n{self.text}"
        return found[-1]

    def exit_status(self):
        deadline = time.monotonic() + PATIENCE
        while self._read():
            assert time.monotonic() < deadline, f"Still running:\n{self.text}"
        assert "Traceback" not in self.raw, self.text
        return self.process.wait()

    def _read(self):
        try:
            output = self.process.read_nonblocking(65536, timeout=0.1)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += output
        self._stream.feed(output)
        return True
