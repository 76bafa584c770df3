"""Kill the real program at a seeded moment, resume it, and count what went wrong. The benchmark uses this too."""

import json
import random
import shutil
import time
from contextlib import suppress
from urllib.parse import urlsplit

import psutil

from tests.runs.helpers import command, entries, finished, launch, stored_pages, until
from tests.support.world import ANSWER, QUESTION, THEMES, World

PHASES = ("planning", "fetching", "storing", "reporting")
_LOGS_A_THEME = 3


def kill_and_resume(seed, scratch):
    chance, phase = random.Random(seed), PHASES[seed % len(PHASES)]
    with World(scratch / "reports", delay=0.002) as world:
        _add_long_pages(world.web, chance)
        environment = world.environment()
        process = launch(environment, QUESTION, "--rounds", "2", "--depth", "standard", cwd=scratch)
        try:
            reached, delay = _moment(world, phase, chance)
            until(lambda: reached() or process.poll() is not None)
            children = _children(process) if delay else []
            time.sleep(delay)
        finally:
            process.kill()
        killed = finished(process).returncode != 0
        (folder,) = world.reports_dir.iterdir()
        # Reading a copy leaves any half-made transaction for the program itself to deal with.
        before = stored_pages(shutil.copytree(folder, scratch / "copy"))
        requests = len(world.web.fetched)
        resumed = command(environment, "--resume", "--rounds", "1", "--json", cwd=scratch)
        assert resumed.returncode == 0, resumed.stderr
        after = stored_pages(folder)
        faults = {
            "lost": len(set(before) - set(after)),
            "fetched_again": len({urlsplit(url).path for url, _ in before} & set(world.web.fetched[requests:])),
            "stored_twice": len(after) - len(set(after)),
            "findings_wrong": entries(folder) != after,
            "no_answer": ANSWER not in json.dumps(json.loads(resumed.stdout)["sections"]),
            "left_running": sum(map(_is_running, children)),
        }
    return {"phase": phase, "killed": killed, "pages_at_kill": len(before), "faults": faults}


def _add_long_pages(web, chance):
    words = ["".join(chance.choices("bcdfglmnprstaeiou", k=7)) for _ in range(500)]
    for theme in THEMES:
        for number in range(_LOGS_A_THEME):
            text = "\n".join(" ".join(chance.choices(words, k=40)).capitalize() + "." for _ in range(60))
            web.add(f"/{theme.split()[0]}-log-{number}", f"Log {number} of {theme}", text)


def _moment(world, phase, chance):
    """What to wait for, and the seconds to wait after it."""
    share = chance.random()

    def exists(name):
        return any(world.reports_dir.glob(f"*/{name}"))

    if phase == "planning":
        job = chance.choice(["plan", "gaps"])
        return lambda: world.prompts(job), share / 10
    if phase == "fetching":
        return lambda: len(world.web.fetched) > share * 18, chance.random() / 50
    if phase == "storing":  # SQLite's journal exists only during a transaction.
        delay = chance.choice([0, chance.random() / 200])
        return lambda: len(world.web.fetched) > 7 + share * 10 and exists("run.sqlite-journal"), delay
    if share < 0.3:
        return lambda: exists(".report.html.new") or exists("report.html"), 0
    return lambda: world.prompts("write"), chance.random() / 10


def _children(process):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(process.pid).children()
    return []


def _is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
