"""Read a sentence as a row of words, names, figures and negations."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import takewhile
from typing import Literal

from researcher.text import vocabulary
from researcher.text.terms import UNSPACED, function_words, stem, unaccented
from researcher.text.terms import words as split_words

Kind = Literal["word", "function", "name", "figure", "negation"]

_NUMERAL = r"\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?![\d,.]\d|\d)|\d{1,40}(?:[.,]\d{1,40}){0,9}"
_EITHER = r"\d\d?\x00\d\d?"  # The day or the month of a date such as 03/04/2017.
_POWER = r"(?:\^\(?[-−+]?\d+\)?|[⁻⁺]?[⁰¹²³⁴-⁹]+)?"
_MINUS = r"(?:(?<![^\s(])[-−](?=\d))?"
_CHINESE_UNITS = "|".join(
    sorted((w for w in [*vocabulary.SCALES, *vocabulary.UNITS] if re.match(f"[{UNSPACED}]", w)), key=len, reverse=True)
)
_PIECE = re.compile(
    rf"{_MINUS}(?:{_EITHER}|{_NUMERAL}){_POWER}|(?<=[\d 万亿])(?!千[瓦米克])(?:{_CHINESE_UNITS}|月)"
    rf"|\b[A-Z]{{1,2}}\d{{1,2}}\b(?![.,]\d)|°\s?[CF]|[%$€£¥,;]"
    rf"|[{UNSPACED}]+|(?:[^\W\d_{UNSPACED}]|[\u0900-\u0963\u0981-\u0dff])+"
)
_PATH_DATE = re.compile(r"(?<=/)((?:19|20)\d\d)[-/](0?[1-9]|1[0-2])(?:[-/](\d\d?)\b|/)")
_REWRITES = (
    # The words of a link's path say nothing, but its date is the page's.
    (re.compile(r"(https?://[^/?\s]+|mailto:[^/?\s]*)([/?][^\s)]*)"), lambda match: _without_path(match)),
    (re.compile(r"\[\s*(?:\d{1,3}|[a-z]|note \d+)(?:\s*[,–-]\s*\d{1,3})*\s*\]"), " "),  # Footnote marks.
    (re.compile(r"\b(\d[\d.]*)( to | and |[–-])(\d[\d.]* )(million|billion|trillion)"), r"\1 \4 \2\3\4"),
    (re.compile(r"\bcan['’]t\b", re.I), "cannot"),
    (re.compile(r"\bwon['’]t\b", re.I), "will not"),
    (re.compile(r"n['’]t\b"), " not"),
    (re.compile(r"\bnot (?:only|just)\b|\bno (?=(?:more|less|fewer) than)|\bno\.(?= ?\d)|\bor not\b", re.I), ""),
    (re.compile(r"\b(?:per cent|pour cent|por ciento|phần trăm)\b"), "%"),
    (re.compile(r"(?<=\d)-(?=[^\W\d])|['’]s\b|(?<=\b[A-Z]\d\d)s\b"), " "),
    (
        re.compile(rf"\b({'|'.join(vocabulary.FRACTIONS)})(?= of (?!a |an ))", re.I),
        lambda match: f"{vocabulary.FRACTIONS[match[1].lower()]}%",
    ),
    (re.compile(r"\bmil millones\b"), "billion"),
    (re.compile(r"(?<=\d)(?:st|nd|rd|th)\b"), ""),
    (re.compile(r"\b((?:[A-Z]\.)+[A-Z]\b\.?)"), lambda match: match[1].replace(".", "")),
    (re.compile(r"\btháng (\d{1,2})\b"), r"\1月"),
    (re.compile(r"\b(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)"), r"\1 \3月 \4"),
    (re.compile(r"\b(\d\d?)([-/.])(\d\d?)\2((?:1[89]|20)\d\d|(?<=/)\d\d)\b"), lambda match: _numeric_date(match)),
    (re.compile(r"\b(1[89]|20)(\d\d)( ?(?:--?|[–/]) ?)(\d\d)\b(?![.,]\d)"), lambda match: _span_of_years(match)),
)
_NAME_ENDINGS = frozenset("s es n ns an ans ian ians ese ish i is ic y en er ern um a e u em ie".split())
_SHORT_SCALES = {"k": 3, "m": 6, "b": 9}
CALENDAR_MONTH = "calendar month"


@dataclass(frozen=True)
class Token:
    text: str
    key: str
    kind: Kind
    values: frozenset[str] = frozenset()  # A figure's readings: in French, "1,200" may be 1.2 or 1200.
    unit: str | None = None

    @property
    def is_content(self) -> bool:
        return self.kind in ("word", "name", "figure")

    @property
    def is_year(self) -> bool:
        return self.kind == "figure" and self.unit is None and bool(re.fullmatch(r"1\d{3}|2[0-2]\d\d", self.text))

    @property
    def is_date(self) -> bool:
        return self.is_year or self.unit == CALENDAR_MONTH

    @property
    def is_capitalised(self) -> bool:
        return self.kind == "name" or (self.kind == "word" and self.text[0].isupper())

    @property
    def amounts(self) -> set[Decimal]:
        return {Decimal(value) for value in self.values if re.fullmatch(r"-?\d+(\.\d+)?", value)}

    @property
    def _measure(self) -> str | None:
        """A bare "5m" may be millions or metres, but it is not feet."""
        return self.unit or ("metre" if self.text.endswith(" m") else None)

    def agrees(self, other: "Token") -> bool:
        """Whether the two say the same, allowing for spelling, inflection and number format."""
        if self.values and other.values:
            if CALENDAR_MONTH in (self.unit, other.unit) and self.unit != other.unit:
                return False
            return bool(self.values & other.values) and len({self._measure, other._measure} - {None}) <= 1
        if "name" in (self.kind, other.kind):
            return _same_name(_singular(self.text).lower(), _singular(other.text).lower())
        return self.key == other.key


def _singular(name: str) -> str:
    """Of initials, such as "PCs"."""
    return name[:-1] if len(name) > 2 and name[-1] == "s" and name[:-1].isupper() else name


@lru_cache(maxsize=50_000)
def _same_name(first: str, second: str) -> bool:
    """Belgium and Belgian, but neither Austria and Australia nor Niger and Nigeria."""
    first, second = unaccented(first), unaccented(second)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))
    shorter, longer = sorted((first[shared:], second[shared:]), key=len)
    inflected = longer in _NAME_ENDINGS or (not longer.isascii() and len(longer) <= 3)
    return first == second or (shared >= (3 if longer == "s" else 4) and len(shorter) <= 2 and inflected)


def _without_path(link: re.Match[str]) -> str:
    return " ".join([link[1], *(f"{year} {month}月 {day}" for year, month, day in _PATH_DATE.findall(link[2]))])


def _numeric_date(match: re.Match[str]) -> str:
    first, second, year = int(match[1]), int(match[3]), match[4] if len(match[4]) == 4 else f"20{match[4]}"
    if first > 12 or match[2] == ".":
        return f"{first} {second}月 {year}"
    return f"{first}月 {second} {year}" if second > 12 else f"{first}\x00{second}月 {second}\x00{first} {year}"


def _span_of_years(match: re.Match[str]) -> str:
    """2007-08 is two years, 2013-09 is a month, and in "2016 - 27 Sep" the 27 is a day."""
    century, first, _, second = match.groups()
    following = match.string[match.end() :].split()[:1]
    if any(token.unit == CALENDAR_MONTH for word in following for token in tokenise(f"1 {word}", "en")):
        return match[0]
    if second > first:
        return f"{century}{first} - {century}{second}"
    return f"{century}{first} {second}月" if 0 < int(second) <= 12 else match[0]


def tokenise(sentence: str, language: str) -> list[Token]:
    text = unicodedata.normalize("NFC", sentence).replace("\x00", "")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    pieces = _PIECE.findall(text)
    tokens: list[Token] = []
    for index, piece in enumerate(pieces):
        if re.match(f"[{UNSPACED}]", piece) and not (tokens and tokens[-1].values and _is_measure(piece)):
            tokens += _unspaced(piece)
        elif not (tokens and (joined := _joined(tokens[-1], piece, pieces[index - 1]))):
            tokens.append(_token(piece, language, opens=index == 0))
        else:
            tokens[-1] = joined
    return _with_currencies(tokens)


def _is_measure(piece: str) -> bool:
    return piece in vocabulary.SCALES or piece in vocabulary.UNITS or piece == "月"


def _unspaced(run: str) -> list[Token]:
    tokens = [Token(pair, pair, "word") for pair in split_words(run)]
    negations = [Token(letter, "not", "negation") for letter in run if letter in vocabulary.NEGATIONS["zh"]]
    digits = [vocabulary.CHINESE_DIGITS[letter] for letter in run if letter in vocabulary.CHINESE_DIGITS]
    return tokens + negations + [Token(str(n), str(n), "function", frozenset({str(n)})) for n in digits]


def _token(piece: str, language: str, *, opens: bool) -> Token:
    lower = piece.lower()
    if "\x00" in piece:
        return _figure(piece.split("\x00")[0], set(piece.split("\x00")))
    if piece.lstrip("-−")[:1].isdecimal():
        return _figure(piece, _readings(piece, language))
    if (month := vocabulary.months(language).get(lower)) and (
        piece[0].isupper() or lower not in ("may", "march", "mar")
    ):
        return _figure(piece, {str(month)}, CALENDAR_MONTH)
    if (number := vocabulary.NUMBERS.get(language, {}).get(lower)) is not None:
        figure = _figure(piece, {str(number)})
        return replace(figure, kind="function") if lower in vocabulary.LOOSE_NUMBERS else figure
    if lower == "half":
        return Token(piece, lower, "word", frozenset({"50"}), "percent")
    if lower in vocabulary.NEGATIONS.get(language, ()):
        return Token(piece, "not", "negation")
    acronym = len(piece) > 1 and piece.isupper()
    if not piece[0].isalpha() or piece in vocabulary.CONNECTIVES or (lower in function_words(language) and not acronym):
        return Token(piece, lower, "function")
    # Every German noun has a capital, and so has every first word.
    named = acronym or piece[1:] != piece[1:].lower() or (piece[0].isupper() and not opens and language != "de")
    return Token(piece, stem(piece), "name" if named else "word")


def _figure(text: str, values: set[str], unit: str | None = None) -> Token:
    return Token(text, min(values) + ("月" if unit == CALENDAR_MONTH else ""), "figure", frozenset(values), unit)


def _readings(numeral: str, language: str) -> set[str]:
    digits = re.sub(r"\s", "", numeral).replace("−", "-")
    if not re.fullmatch(r"-?[\d.,]+", digits):
        base, power = re.split(r"\^|(?=[⁻⁺⁰¹²³⁴-⁹])", digits, maxsplit=1)
        return {f"{base}^{unicodedata.normalize('NFKC', power).strip('()').replace('−', '-')}"}
    values = set()
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"-?(?:\d+|[1-9]\d{{0,2}}(?:\{group}\d{{3}})+)(?:\{point}\d+)?", digits):
            values.add(_canonical(Decimal(digits.replace(group, "").replace(point, "."))))
            if language == "en":  # Other languages' pages use either format.
                break
    return values or {digits}  # A version or a dotted date stands for itself.


def _canonical(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _joined(figure: Token, piece: str, previous: str) -> Token | None:
    """The figure with the next word as its scale, its unit or its last digit, if that word is one."""
    if not figure.values or figure.unit:
        return None
    lower, text = piece.lower().replace(" ", ""), f"{figure.text} {piece}"
    numbers = figure.amounts
    if numbers and (power := vocabulary.SCALES.get(lower)):
        return _figure(text, {_canonical(number.scaleb(power)) for number in numbers})
    if numbers and (power := _SHORT_SCALES.get(lower)):
        return _figure(text, {*figure.values, *(_canonical(number.scaleb(power)) for number in numbers)})
    english = vocabulary.NUMBERS["en"]
    if english.get(previous.lower(), 0) >= 20 and 0 < english.get(lower, 0) < 10:
        return _figure(text, {str(english[previous.lower()] + english[lower])})
    unit = CALENDAR_MONTH if piece == "月" else vocabulary.UNITS.get(lower)
    # "1500 km" is a length, but "in 2020 $5" and "the 2020 week" have a year.
    if not unit or (figure.is_year and not (piece.islower() and unit not in vocabulary.TIME_UNITS)):
        return None
    return replace(_figure(text, set(figure.values), unit), kind=figure.kind)


def _with_currencies(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    for token in tokens:
        if token.values and result and result[-1].text in ("$", "€", "£", "¥"):
            sign = result.pop().text
            token = replace(token, text=sign + token.text, unit=vocabulary.UNITS[sign])
        result.append(token)
    return result


def qualifier(tokens: Sequence[Token], figure: Token) -> str | None:
    """Whether the words before a figure say "about", "above" or "below"."""
    before = [token.text.lower() for token in tokens[: tokens.index(figure)][-2:] if token.key != "than"]
    return vocabulary.QUALIFIERS.get(before[-1]) if before else None
