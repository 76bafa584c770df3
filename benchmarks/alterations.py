"""Sentences of real pages with one thing changed, and the same sentences as they were."""

import gzip
import json
import random
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.harness import Row, offline_web, questions
from researcher.text.names import names_in
from researcher.text.passages import ends_sentence, split_sentences
from researcher.text.terms import function_words
from scraper.fetch import Fetcher

_PAGES_A_LANGUAGE = 20
_NUMBER = re.compile(r"(?<![A-Za-z\d_\[.,])\d+(?:[.,]\d+)*(?![A-Za-z\d_])")
_COUNT = re.compile(r"(?<= )([1-9]\d?) (?=[a-z]+s\b)")
_FOOTER_YEAR = "2026"
_FOOTER = f"\n© {_FOOTER_YEAR} Example Media"
_NEGATED = {
    "en": (r"\b(is|are|was|were|has|have|had|will|would|could|can)\b( not\b)?(?!['’])", r"\1 not"),
    "fr": (r"(?<= )(est|a|ont|était|étaient)( pas\b)?(?= )", r"n'\1 pas"),
    "de": (r"\b(ist|sind|war|waren|wird|werden|wurde|wurden)\b( nicht\b)?", r"\1 nicht"),
    "ru": (r"(?<!не )\b(был[аои]?|явля[ею]тся|может|могут|име[ею]т)\b()", r"не \1"),
    "zh": (r"(?<![不但于可或还])(是|会|能)()", r"不\1"),
}


def altered_english(data: Path, every: int) -> Iterator[Row]:
    """From each gold page: a sentence each with a changed number, name or negation, a false share or a false year."""
    with offline_web(data, "web", latency=0) as web, closing(Fetcher(allow_private=True)) as fetcher:
        for page_id in dict.fromkeys(q["pages"][0] for q in questions(data / "web", "fact", every)):
            text = fetcher.fetch(f"{web}/page/{page_id}").text
            yield from _cases(page_id, text, "en", ("number", "name", "negation", "share", "footer"))


def altered_in_other_languages(data: Path, every: int) -> Iterator[Row]:
    with gzip.open(data / "languages/pages.jsonl.gz", "rt", encoding="utf-8") as file:
        pages = [json.loads(line) for line in file]
    for language in ("fr", "de", "ru", "zh"):
        for page in [page for page in pages if page["id"].startswith(language)][:_PAGES_A_LANGUAGE:every]:
            yield from _cases(page["id"], page["markdown"], language, ("number", "name", "negation", "word"))


def _cases(page_id: str, text: str, language: str, kinds: tuple[str, ...]) -> Iterator[Row]:
    chance, shortest = random.Random(page_id), 20 if language == "zh" else 60
    sentences = [s for s in split_sentences(text) if shortest < len(s) < 5 * shortest and ends_sentence(s)]
    for kind in kinds:
        for sentence in chance.sample(sentences, len(sentences)):
            changed = _altered(sentence, kind, text, language, chance)
            if changed and changed not in text:
                page = text + _FOOTER * (kind == "footer")
                yield {"kind": f"{language} {kind}", "label": "not_supported", "claim": changed, "pages": [page]}
                # Without its full stop, so that the check's shortcut for exact copies is not what is measured.
                yield {"kind": language, "label": "supported", "claim": sentence.rstrip(".。"), "pages": [text]}
                break


def _altered(sentence: str, kind: str, page: str, language: str, chance: random.Random) -> str | None:
    """A replacement comes from the same page, which is the hard case."""
    if kind == "share":
        return _COUNT.sub(r"\1% of ", sentence, count=1) if _COUNT.search(sentence) else None
    if kind == "footer":  # A site's footer has the year in which the page was read.
        is_undated_event = re.search(r"[a-z]{3}ed ", sentence) and not re.search(r"\d{4}|[?\"”]", sentence)
        return f"{sentence[:-1]} in {_FOOTER_YEAR}." if is_undated_event and _FOOTER_YEAR not in page else None
    if kind == "negation":
        verbs, negated = _NEGATED[language]
        changed = re.sub(verbs, lambda verb: verb[1] if verb[2] else verb.expand(negated), sentence, count=1)
        return changed if changed != sentence else None
    finders: dict[str, Callable[[str], list[str]]] = {
        "name": names_in,
        "number": _NUMBER.findall,
        "word": lambda text: _ordinary_words(text, language),
    }
    find = finders[kind]
    own = find(sentence)
    others = [item for item in dict.fromkeys(find(page[:20_000])) if not set(item.split()) & set(sentence.split())]
    others = [item for item in others if item not in sentence]
    if not (own and others):
        return None
    edge = "" if language == "zh" else r"\b"
    return re.sub(f"{edge}{re.escape(chance.choice(own))}{edge}", lambda _: chance.choice(others), sentence, count=1)


def _ordinary_words(text: str, language: str) -> list[str]:
    """Chinese has no spaces, so the two characters after 的, usually a noun, stand for a word."""
    if language == "zh":
        return re.findall(r"(?<=的)[\u4e00-\u9fff]{2}", text)
    return [
        word
        for word in re.findall(r"\b[^\W\d_]{6,}\b", text)
        if word.islower() and word not in function_words(language)
    ]
