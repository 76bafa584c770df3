"""The names in a text: the leads to a question's second hop."""

import re
from collections.abc import Iterator

from researcher.text.language import language_of
from researcher.text.terms import function_words, key_terms, keywords
from researcher.text.vocabulary import CONNECTIVES, months

_TOKEN = re.compile(r"[^\W_]+(?:[-'’.&][^\W_]+)*|\S")
_JOINERS = frozenset("of the de la du van von der del da di al".split())
_TITLED = re.compile(r"《([^》]{2,30})》")
_MOST_WORDS, _ANCHOR_WORDS = 7, 5


def names_in(text: str) -> list[str]:
    """Runs of capitalised words, and Chinese titles."""
    return list(dict.fromkeys([*_capitalised_runs(text), *_TITLED.findall(text)]))


def subject_of(question: str) -> str:
    """Its names, if it has any. Its other words, such as "origins" or "history", suit any subject."""
    return " ".join(names_in(question)) or question


def anchored(text: str, topic: str) -> str:
    """The text, with the topic's leading words if it has none of them: "costs" alone is the costs of anything."""
    return text if set(key_terms(text)) & set(key_terms(topic)) else f"{text} {keywords(topic, _ANCHOR_WORDS)}".strip()


def _capitalised_runs(text: str) -> Iterator[str]:
    language = language_of(text)
    ignored = function_words(language) | months(language).keys() | CONNECTIVES
    run: list[str] = []
    opens_sentence, previous = True, "."
    for token in [*_TOKEN.findall(text), "."]:
        word = re.sub(r"['’]s$", "", token)
        if (word[0].isupper() and (run or word.lower() not in ignored)) or (run and word in _JOINERS):
            opens_sentence = opens_sentence if run else previous in ".!?:|"
            run.append(word)
        else:
            while run and run[-1].lower() in ignored | _JOINERS:
                run.pop()
            # One capital proves nothing at the start of a sentence, or in German.
            if len(run) in range(2 if opens_sentence or language == "de" else 1, _MOST_WORDS) and len("".join(run)) > 2:
                yield " ".join(run)
            run = []
        previous = token
