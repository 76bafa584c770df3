"""How much a model is given to read and asked to write, sized from its measured speed."""

from dataclasses import dataclass

from researcher.models.base import Speed


@dataclass(frozen=True)
class Depth:
    """Budgets are in tokens, and the model's context lowers them further."""

    answer_evidence: int
    theme_evidence: int
    gap_evidence: int
    reply: int
    survey_themes: int
    fact_themes: int
    repairs: int  # In each section.
    capable: bool  # A slow model is taken to be a small one, which can't repair a sentence or keep to a theme.
    overview: str  # The length of a survey's first section.
    length: str  # Of a theme.


DEPTHS = {
    "brief": Depth(1000, 700, 400, 260, 3, 0, 2, False, "five short sentences", "four short sentences"),
    "standard": Depth(2500, 1600, 1000, 450, 6, 2, 3, True, "one paragraph", "one full paragraph"),
    "deep": Depth(6000, 4000, 2500, 900, 20, 5, 5, True, "one full paragraph", "two or three full paragraphs"),
}
_DEEP_SECONDS, _STANDARD_SECONDS = 25, 60  # For the model to read and write one standard section.
_LONG_RUN_SECONDS = 20 * 60


def choose_depth(setting: str, speed: Speed | None, researched_seconds: float = 0) -> Depth:
    if setting != "auto":
        return DEPTHS[setting]
    standard = DEPTHS["standard"]
    seconds = standard.answer_evidence / speed.read + standard.reply / speed.write if speed else float("inf")
    level = 2 if seconds <= _DEEP_SECONDS else 1 if seconds <= _STANDARD_SECONDS else 0
    # Whoever waited that long for the research will wait a little longer for the report.
    level += researched_seconds >= _LONG_RUN_SECONDS
    return list(DEPTHS.values())[min(level, 2)]
