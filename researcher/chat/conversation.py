"""Earlier turns, and what a follow-up such as "and before that?" or "make it shorter" asks for."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict

from researcher import prompts
from researcher.evidence.briefing import shortened
from researcher.loop.queries import vetted
from researcher.models.model import Model
from researcher.records import Report, Section
from researcher.text.names import names_in
from researcher.text.passages import is_question, split_sentences
from researcher.text.question import Question, is_polite_command
from researcher.text.terms import key_terms, keywords

Action = Literal["answer", "calculate", "shorten", "table", "timeline", "list", "rewrite", "add"]
TURNS_REMEMBERED = 4
_TURN_TOKENS, _REPORT_TOKENS = 120, 600
_SELF_SUFFICIENT_TERMS = 4
_REFERS_BACK = re.compile(
    r"^(and|but|so|what about|how about)\b|\b(it|its|they|them|their|he|him|his|she|her|those|these|then)\b"
    r"|\b(that|this|there)\W*$|\b(did|does|was|is|before|after|of|about) (that|this)\b"
    r"|\bthe (same|other|former|latter)\b",
    re.I,
)
# A small model calls most commands questions to answer.
_WORDINGS: dict[Action, str] = {
    "add": r"\badd an? (\w+ )?section\b",
    "table": r"\b(in|as|into) a table\b",
    "timeline": r"\b(in|as|into) a timeline\b",
    "shorten": r"\b(shorten|(it|this|that|report) shorter)\b",
    "calculate": r"\d\s*[+*×÷^]\s*\(?\d|\d [-/x] \d|\d% of \d|\b(calculate|compute|(sum|average|ratio) of|add up)\b",
}


@dataclass(frozen=True)
class Request:
    action: Action
    typed: Question
    question: Question  # Stands alone.

    @property
    def revises(self) -> bool:
        return self.action not in ("answer", "calculate")


class _Sorted(BaseModel):
    model_config = ConfigDict(json_schema_extra={"required": ["action", "question"]})

    action: Action | None = None
    question: str = ""


def transcript(turns: Sequence[Report], model: Model) -> str:
    lines = []
    for turn in turns:
        is_long = len(turn.sections) > 1 or turn is turns[-1]
        room = min(_REPORT_TOKENS, model.context // 16) if is_long else min(_TURN_TOKENS, model.context // 32)
        said = " ".join(_opening(section, room // len(turn.sections), model) for section in turn.sections)
        lines.append(f"User: {shortened(turn.question, min(_TURN_TOKENS, model.context // 32), model.count_tokens)}")
        lines.append(f"Assistant: {said or 'Not found.'}")
    return "\n".join(lines)


def _opening(section: Section, room: int, model: Model) -> str:
    """Whole sentences from its start, where its main point is. Two halves of different ones would read as a claim."""
    if not section.sentences:
        return shortened(section.heading, room, model.count_tokens)
    said = f"{section.heading}: {section.sentences[0].text}"
    for sentence in section.sentences[1:]:
        if model.count_tokens(longer := f"{said} {sentence.text}") > room:
            break
        said = longer
    return shortened(said, room, model.count_tokens)


def read_request(typed: Question, turns: Sequence[Report], model: Model, cancel: threading.Event) -> Request:
    worded: Action = next((a for a, wording in _WORDINGS.items() if re.search(wording, typed.text, re.I)), "answer")
    if not turns or typed.urls:
        return Request(worded if worded == "calculate" else "answer", typed, typed)
    conversation = transcript(turns, model)
    asked = shortened(typed.text, model.context // 6, model.count_tokens)
    prompt = prompts.render("follow_up", conversation=conversation, question=asked, today=date.today())
    reply = model.structured(prompt, _Sorted, max_tokens=120, cancel=cancel) or _Sorted()
    action = worded if reply.action in (None, "answer") else reply.action or worded
    is_plain = is_question(typed.text) and not (_REFERS_BACK.search(typed.text) or is_polite_command(typed.text))
    if is_plain and action != "calculate":
        action = "answer"  # A plain question never changes the report.
    last = "".join(split_sentences(reply.question)[-1:])  # A small model may copy the earlier ones first.
    rewritten = vetted(last, f"{conversation} {typed.text} {date.today()}")
    return Request(action, typed, _standing_alone(typed, rewritten, turns[-1].question))


def _standing_alone(typed: Question, rewritten: str, previous: str) -> Question:
    own, new = set(key_terms(typed.topic)), set(key_terms(rewritten))
    refers_back = _REFERS_BACK.search(typed.topic)
    if len(own) >= _SELF_SUFFICIENT_TERMS and not (refers_back or own <= new):
        return typed
    # A small model may hand back the last question, or the message unchanged.
    if new - own and (not own or own & new) and rewritten != previous:
        return Question(rewritten)
    subject = " ".join(names_in(previous)) or keywords(previous)
    return Question(f"{typed.text} ({subject})") if refers_back and not set(key_terms(previous)) <= own else typed
