"""Plan the first round from the question alone."""

import threading
from datetime import date

from researcher import prompts
from researcher.evidence.briefing import shortened
from researcher.loop.proposals import PLAN_TOKENS, Plan, asks_for_recent
from researcher.models.model import Model

_EXAMPLE_TOPIC = "bike"


def propose_plan(model: Model, question: str, cancel: threading.Event) -> Plan | None:
    prompt = prompts.render(
        "plan",
        question=shortened(question, model.context // 4, model.count_tokens),
        today=date.today(),
        recent=asks_for_recent(question),
    )
    plan = model.structured(prompt, Plan, max_tokens=PLAN_TOKENS, cancel=cancel)
    # A small model may hand back the prompt's example.
    if plan and _EXAMPLE_TOPIC not in question.lower():
        plan.focuses = [
            focus for focus in plan.focuses if not any(f"e-{_EXAMPLE_TOPIC}" in query for query in focus.queries)
        ]
    return plan
