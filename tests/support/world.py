"""A loopback web about an invented lake, and a scripted model that behaves like a sensible one.

with World(reports_dir) as world:
    run = world.start()                       # or: subprocess with env=world.environment()
    world.replies["write"] = "Some prose."    # one job's reply: a value, a list of them, or a function
    world.events, world.prompts("write")
"""

import itertools
import json
import os
import re
from contextlib import ExitStack

from researcher import Run, Settings
from tests.support.model_server import ScriptedModelServer
from tests.support.web_server import WebServer

QUESTION = "How deep is Lake Orvane?"
ANSWER = "Lake Orvane is 412 metres deep at its deepest point."
PAGES = {
    "/depth": ("Lake Orvane", f"{ANSWER} The survey ship Kestrel measured it in 1987.\nIts water is unusually clear."),
    "/fish": ("Fish of Orvane", "Arctic char are the commonest fish in the lake. Anglers caught 9,300 char in 2021."),
    "/ice": ("Winter ice", "Ice covers Orvane from December to April. The ice season has shortened by 18 days."),
    "/geology": ("Glacier geology", "A glacier carved the Orvane basin. The bedrock of the basin is mostly granite."),
    "/tourism": ("Tourism", "About 70,000 tourists visit Orvane each summer. Most tourists arrive by the steam ferry."),
    "/power": ("Hydropower", "The hydropower dam at Orvane opened in 1956. Its turbines generate 240 megawatts."),
    "/kestrel": ("Kestrel", "The Kestrel was built in Tarnholm in 1979. She carries a crew of 14 sailors."),
}
THEMES = ["fish char", "winter ice", "glacier geology", "tourism tourists", "hydropower dam"]
_JOBS = {
    "You plan web": "plan",
    "You plan the next": "gaps",
    "You write": "write",
    "You outline": "outline",
    "You edit": "summary",
    "You check": "appeal",
    "You trim": "trim",
    "You choose": "step",
    "You sort": "follow_up",
    "You are a research": "chat",
    "You are being timed": "timing",
}


def job_of(request):
    return next(job for opening, job in _JOBS.items() if opening in request.system or opening in request.user)


def plan_of(queries, **fields):
    focuses = [{"focus": query, "queries": [query], "priority": 5 - n % 5} for n, query in enumerate(queries)]
    return {"focuses": focuses, **fields}


def outline_of(headings):
    return {"sections": [{"heading": heading.capitalize(), "question": heading, "sources": []} for heading in headings]}


def first_finding(request):
    return request.user.splitlines()[1].removeprefix("- ")


def sensible_prose(request):
    """The source sentence that shares most words with what is asked, and the one after it."""
    asked = re.findall(r"^(?:Question|This section answers only): (.*)", request.user, re.M)[-1]
    wanted = set(re.findall(r"\w{4,}", asked.lower()))
    sources = re.split(r"^(?:Today is|Question:|The report answers|This section)", request.user, flags=re.M)[0]
    lines = [line for line in sources.splitlines() if not line.startswith(("[", "Sources:"))]
    sentences = [sentence for line in lines for sentence in re.split(r"(?<=\.) ", line) if sentence]
    shared = [len(wanted & set(re.findall(r"\w{4,}", sentence.lower()))) for sentence in sentences]
    best = shared.index(max(shared))
    is_there = wanted & set(re.findall(r"\w{4,}", sources.lower()))
    return " ".join(sentences[best : best + 2]) if is_there else "NOT FOUND"


class World:
    def __init__(self, reports_dir, **model_options):
        self.reports_dir = reports_dir
        self.events = []
        self.on_event = lambda event: None
        self._stack = ExitStack()
        self.web = self._stack.enter_context(WebServer(hosts=8))
        self.model = self._stack.enter_context(ScriptedModelServer(self._reply, **model_options))
        self.urls = {path: self.web.add(path, title, text) for path, (title, text) in PAGES.items()}
        fresh = ("".join(letters) for letters in itertools.product("bdfgkl", "aiou", "mnprtv", "aiou", "kmpx"))
        self.replies = {
            "plan": plan_of(THEMES),
            "gaps": lambda request: plan_of([f"Kestrel {word}" for word in itertools.islice(fresh, 5)]),
            "write": sensible_prose,
            "outline": outline_of(THEMES),
            "summary": first_finding,
            "appeal": {"quotes": [], "lacking": "all of it", "supported": False},
            "trim": {"sentence": ""},
            "step": {"tool": "reply", "input": ""},
            "follow_up": lambda request: {"question": request.user.rpartition("Last message: ")[2]},
            "chat": "Hello there.",
            "timing": lambda request: request.user,
        }

    def values(self, **overrides):
        return {
            "base_url": self.model.url,
            "model": self.model.model,
            "search": "searxng",
            "searxng_url": self.web.searxng_url,
            "wikipedia_url": self.web.wikipedia_url,
            "search_interval": 0,
            "allow_private": True,
            "small_models": False,
            "reports_dir": self.reports_dir,
        } | overrides

    def environment(self, **overrides):
        values = {name: value for name, value in self.values(**overrides).items() if value is not None}
        return os.environ | {f"RESEARCH_{name.upper()}": str(value) for name, value in values.items()}

    def start(self, question=QUESTION, **overrides):
        run = Run.start(question, settings=Settings(**self.values(**overrides)), on_event=self._record)
        return self._stack.enter_context(run)

    def reopen(self, folder=None, **overrides):
        run = Run.open(folder, settings=Settings(**self.values(**overrides)), on_event=self._record)
        return self._stack.enter_context(run)

    def report(self, question=QUESTION, rounds=1, **overrides):
        with self.start(question, **overrides) as run:
            run.research(rounds=rounds)
            return run.write_report()

    def prompts(self, job):
        return [request for request in self.model.requests if job_of(request) == job]

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def _record(self, event):
        self.events.append(event)
        self.on_event(event)

    def _reply(self, request):
        reply = self.replies[job_of(request)]
        if isinstance(reply, list):
            reply = reply.pop(0)
        reply = reply(request) if callable(reply) else reply
        return json.dumps(reply, ensure_ascii=False) if isinstance(reply, dict) else reply

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self._stack.close()


def prose(report):
    return " ".join(sentence.text for section in report.sections for sentence in section.sentences)


def answer_of(report):
    return [sentence.text for section in report.sections if section.kind == "answer" for sentence in section.sentences]


def saved(report, name="report.md"):
    return (report.folder / name).read_text(encoding="utf-8")
