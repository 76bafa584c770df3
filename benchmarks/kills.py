"""Kill the program with SIGKILL at seeded moments, and check that --resume loses and doubles nothing."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness
from benchmarks.harness import Row
from tests.runs.kills import kill_and_resume


def measure(case: Row) -> Row:
    with TemporaryDirectory() as scratch:
        outcome: Row = kill_and_resume(case["id"], Path(scratch))
    print(case["id"], outcome, flush=True)
    return outcome


def main() -> int:
    flags = harness.parser(__doc__, data=False)
    flags.add_argument("--moments", type=int, default=50, metavar="N")
    options = flags.parse_args()
    cases = [{"id": seed} for seed in range(options.moments)]
    rows = harness.measure_each(options.results / "kills.jsonl", cases, measure)
    faulty = [row["id"] for row in rows if any(row["faults"].values())]
    print(f"Killed while running: {dict(Counter(row['phase'] for row in rows if row['killed']))}")
    print(f"Resumed with no fault: {len(rows) - len(faulty)} of {len(rows)}. Faulty seeds: {faulty or 'none'}")
    return 1 if faulty else 0


if __name__ == "__main__":
    raise SystemExit(main())
