"""How long --help and --version take, beside a Python that does nothing."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import Row

PROGRAM = str(Path(__file__).parents[1] / "research.py")
COMMANDS = {"bare Python": ["-c", ""], "--help": [PROGRAM, "--help"], "--version": [PROGRAM, "--version"]}
REPEATS = 20


def measure(case: Row) -> Row:
    seconds = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        subprocess.run([sys.executable, *COMMANDS[case["id"]]], check=True, stdout=subprocess.DEVNULL)
        seconds.append(time.perf_counter() - began)
    return {"median": statistics.median(seconds), "slowest": max(seconds)}


def main() -> None:
    results = harness.parser(__doc__, data=False).parse_args().results
    for row in harness.measure_each(results / "startup.jsonl", [{"id": name} for name in COMMANDS], measure):
        print(f"{row['id']}: median {row['median']:.3f} s, slowest of {REPEATS} {row['slowest']:.3f} s")


if __name__ == "__main__":
    main()
