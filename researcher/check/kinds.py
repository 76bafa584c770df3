"""The wording by which an English sentence shows that it is not a plain statement of fact."""

import re


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\n\s*", "", text), re.IGNORECASE)


_SOURCES = r"(?:sources?|passages?|pages|documents?|evidence|texts?|articles?|excerpts?|findings)"
_TELL = r"""(?:say|state|mention|specify|give|report|provide|indicate|explain|describe|contain|include|name|address
    |cover|discuss|tell|show|list|detail|confirm|reveal|identify|offer|record|compare|settle|establish)"""

PLEASANTRY = _pattern(
    r"""(?:(?:sure|certainly|of course|okay|ok|absolutely|(?:that(?:'s| is) an? )?(?:great|good|excellent) question
    |(?:based on [\w ]+, )?(?:here(?:'s|’s| is| are)|below (?:is|are)) [^\d.:;,]{1,80}|(?:i )?hope th\w+ helps
    |let me [^\d.]+|i(?:'d| would| am|'m) (?:be )?happy to [^\d.]+|feel free [^\d.]+|thanks?\b[^\d.]*)[\s.,!:]*)+"""
)
LEAD_IN = _pattern(r"\b(?:are|is|were|was|includes?|included|as follows|the following|below)(?: \w+){0,1}:$")
UNKNOWN = _pattern(
    rf"""^\W*not found\b|^(?:unknown|not (?:stated|given|specified|mentioned)|n/a)\W*$
    |(?:\b{_SOURCES}(?: \w+)?|^(?:they|it)(?! did)) (?:do not|does not|did not|don['’]t|doesn['’]t|never|fails? to)
    \ (?:\w+ly )?{_TELL}\b
    |\b{_SOURCES} (?:{_TELL}s? (?:no|nothing|little)|(?:is|are) silent|makes? no mention)\b
    |\b(?:no|none of the|neither) (?:\w+ )?{_SOURCES} {_TELL}s?\b
    |^it (?:is|remains) (?:unclear|unknown|not (?:clear|known|stated))\b
    |^there is no (?:\w+ )?(?:information|mention)\b|^no (?:\w+ )?(?:information|details?)\b
    |\b(?:is|are|was|were) not (?:\w+ly )?(?:stated|specified|mentioned|given|provided|reported|found)
    (?:\W*$| in the (?:\w+ )?{_SOURCES})
    |\b(?:cannot|can['’]t|could not) be (?:determined|established)\b|^i (?:could not|couldn['’]t|cannot) find\b"""
)
TOO_EARLY = _pattern(
    rf"""^(?:(?:the )?(?:\w+ )?{_SOURCES}\b(?! (?:also )?{_TELL}s?\b).*\b(?:before|predates?|stops?|ends?)
    |(?:they |it )?predates?)\b"""
)
LACK = _pattern(r"\b(?:no|not|none|nothing|never|un\w+|missing|silent|open|whether|how|wh(?:y|at|en|o))\b|n['’]t|\?")
VERDICT = _pattern(
    r"""^(?:(?P<firm>yes|no)|(?:probably|likely|almost certainly|apparently|mostly|partly|possibly)
    (?: not| yes| so| no)?
    |not (?:really|quite|entirely)|unlikely|it depends|yes and no)(?:\s*[.,:;!—–]+\s*|\s+-\s+|$)"""
)
OPINION = _pattern(
    r"""\b(?:on balance|taken together|all in all|seems?|looks|appears? to|suggests?|doubt\w*|questionable|credible
    |(?:un)?convincing|arguably|best|worst|better|worse|clearest|strongest|weakest|safest|should|recommend\w*|advis\w+
    |worth \w+ing|preferable|most (?:important|significant|serious))\b
    |^(?:(?:if|for|to|when) [^,]+, )?
    (?:choose|pick|use|avoid|consider|treat|check|ask|budget|plan|expect|do not|don['’]t)\b"""
)
EVENT = _pattern(
    r"(?<!\bis )(?<!\bare )(?<!\ba )(?<!\bthe )\b(?:\w{2,}[^e\W]ed|won|lost|paid|sold|bought|took|gave|left|began)\b"
)
TALLY = _pattern(
    r"""\b(?:both|twice|neither|none|all (?:two|three|four|five|of)|a few|several|most|least|\w+er than|cheaper|dearer
    |(?:more|less) \w+ than|the \w{3,}est|differ\w*|unlike)\b"""
)
