"""Choose the few stored sentences that together say the most of what a statement says."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from urllib.parse import unquote

from researcher.models.small.readers import Embedder
from researcher.text.language import language_of
from researcher.text.passages import Passage, ends_sentence, is_question
from researcher.text.tokens import CALENDAR_MONTH, Token, tokenise
from scraper.urls import host_of

TITLE = -1
MOST_QUOTES = 4
_FIGURE_PULL = 2  # The quote with a statement's figure is likelier its source than one with more of its words.
_LEAST_GAIN = 0.05  # Of a statement's weight, for one more quote to be worth the reader's time.
_HINT, _CITED = 0.1, 0.3
_NEAREST = 5
_COPYRIGHT_NOTICE = re.compile(r"(?!.*\bin \d{4})(?:.*(?:©|\(c\) ?\d{4})|\W*copyright\b.{0,80}$)", re.I)
_ROLE = re.compile(r"""\((?:the ["“]?|["“](?:the )?)([A-Z][a-z]+)["”]?\)""")  # A contract's (the "Client") is no name.


class Words:
    """Tokens, arranged for looking up."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._by_start: dict[str, set[Token]] = defaultdict(set)
        for token in tokens:
            self._by_start[self._start(token)].add(token)

    def __contains__(self, token: Token) -> bool:
        return any(map(token.agrees, self._by_start.get(self._start(token), ())))

    @staticmethod
    def _start(token: Token) -> str:
        return "" if token.values else token.key[:2]


@dataclass(frozen=True)
class Quote:
    passage: Passage
    index: int  # Among the passage's sentences, or TITLE.
    language: str

    @property
    def text(self) -> str:
        return self.passage.title if self.index == TITLE else self.passage.sentences[self.index]

    @property
    def page(self) -> int:
        return self.passage.page_id

    @cached_property
    def tokens(self) -> list[Token]:
        """A site's copyright year is when the page was read, so it dates nothing that the page reports."""
        tokens = tokenise(self.text, self.language)
        is_notice = not self.passage.is_document and _COPYRIGHT_NOTICE.match(self.text)
        if is_notice and all(token.unit != CALENDAR_MONTH for token in tokens):
            return [token for token in tokens if not token.is_year]
        return tokens

    @cached_property
    def words(self) -> Words:
        return Words(self.tokens)

    @cached_property
    def heading(self) -> Words:
        """The page's title, date and site or file name, which say what its "it", "we" and "today" are."""
        url = self.passage.url
        origin = unquote(url).rpartition("/")[2] if self.passage.is_document else host_of(url)
        named = re.findall(r"[^\W\d_]+", origin.rpartition(".")[0])
        return Words(tokenise(", ".join([self.passage.title, self.passage.published or "", *named]), self.language))

    def likeness_to(self, tokens: Sequence[Token]) -> float:
        """The share of the tokens' adjacent pairs that it has too."""
        pairs = _pairs(tokens)
        return len(pairs & _pairs(self.tokens)) / (len(pairs) or 1)

    def knows(self, token: Token) -> bool:
        return (token in self.words and (token.unit != "percent" or self._may_give_a_share)) or token in self.heading

    @property
    def _may_give_a_share(self) -> bool:
        """A table leaves the sign to its heading, but a sentence has it. Only English words for it are all known."""
        return self.language != "en" or not ends_sentence(self.text) or any(t.unit == "percent" for t in self.tokens)


def quotes_in(passages: Iterable[Passage]) -> list[Quote]:
    return [Quote(p, index, language_of(p.text)) for p in passages for index in range(len(p.sentences))]


def premise_of(quotes: Sequence[Quote], *, dated: bool = False) -> str:
    """The quotes as the judge reads them: in their pages' own order, each page under its title."""
    parts = []
    for page in dict.fromkeys(quote.page for quote in quotes):
        own = sorted((q for q in quotes if q.page == page), key=lambda q: (q.passage.position, q.passage.id, q.index))
        passage = own[0].passage
        heading = f"{passage.title[:120]} ({passage.published})" if dated and passage.published else passage.title[:120]
        parts += [f"{heading}:"] * bool(heading) + [quote.text for quote in own if quote.index != TITLE]
    return " ".join(parts)


class Sources:
    def __init__(self, passages: Iterable[Passage]) -> None:
        sentences = quotes_in(dict.fromkeys(passages))
        titles = {q.page: Quote(q.passage, TITLE, q.language) for q in reversed(sentences) if q.passage.title}
        # A question supports nothing.
        self.quotes = [quote for quote in [*sentences, *titles.values()] if not is_question(quote.text)]
        self._counts = Counter(key for quote in self.quotes for key in {token.key for token in quote.tokens})
        self._written = {token.text for quote in self.quotes for token in quote.tokens}
        self._roles = {role for quote in self.quotes for role in _ROLE.findall(quote.text)}
        self.pages: dict[int, list[Quote]] = defaultdict(list)
        for quote in self.quotes:
            self.pages[quote.page].append(quote)

    def mentions(self, token: Token, page: int | None = None) -> bool:
        return any(quote.knows(token) for quote in (self.quotes if page is None else self.pages[page]))

    def has_name(self, token: Token) -> bool:
        """A first word has a capital anyway, so it is a name only if the sources never write it without."""
        return token.text not in self._roles and (token.kind == "name" or token.text.lower() not in self._written)

    def weight(self, tokens: Iterable[Token]) -> float:
        return sum(1 + 1 / math.sqrt(self._counts[token.key] or 1) for token in set(tokens))

    def by_words(self, tokens: Sequence[Token], topic: Sequence[Token], pages: frozenset[int]) -> list[list[Quote]]:
        """Sets of quotes to try in turn, each a main quote and those that add to it: one page's, then any pages'.

        The topic's words and the pages that the model cited only break near ties.
        """
        content = {token for token in tokens if token.is_content}
        held = {quote: own for quote in self.quotes if (own := {token for token in content if token in quote.words})}
        total = self.weight(content)

        def worth(found: set[Token]) -> float:
            return (self.weight(found) + (_FIGURE_PULL - 1) * self.weight(t for t in found if t.values)) / total

        def merit(quote: Quote) -> float:
            around = {token for token in content - held[quote] if token.is_capitalised}
            on_topic = sum(map(quote.knows, topic)) / (len(topic) or 1)
            hints = 3 * on_topic + (quote.page in pages) - (quote.index == TITLE)
            subject = worth({token for token in around if self.mentions(token, quote.page)})
            return worth(held[quote]) * (1 + quote.likeness_to(tokens)) + subject / 2 + _HINT * hints

        def gain(quote: Quote, chosen: list[Quote]) -> float:
            """A stray word that an unrelated page happens to have is no support, nor are two if it was not cited."""
            new = {token for token in held[quote] if not any(token in other.words for other in chosen)}
            new -= {token for token in new if chosen[0].knows(token) and len(held[quote]) < 3}
            nearness = max((quote.page == other.page) + (quote.passage == other.passage) for other in chosen)
            has_detail = any(token.kind != "word" for token in new)
            is_uncited = chosen[0].page in pages and quote.page not in pages
            adds_enough = has_detail or (len(new) > 1 and not is_uncited)
            if not (new and (nearness or (len(held[quote]) > 1 and adds_enough))):
                return 0
            return worth(new) * (1 + nearness / 4 + worth(held[quote])) + _LEAST_GAIN * has_detail

        def grown(among: list[Quote]) -> list[Quote]:
            chosen = [max(among, key=merits.__getitem__)]
            while len(chosen) < MOST_QUOTES:
                best = max(among, key=lambda quote: gain(quote, chosen))
                if gain(best, chosen) <= _LEAST_GAIN:
                    break
                chosen.append(best)
            return chosen

        def fullness(chosen: list[Quote]) -> float:
            found = {token for token in content if any(quote.knows(token) for quote in chosen)}
            return worth(found) + merits[chosen[0]] / 2 + _CITED * (chosen[0].page in pages)

        merits = {quote: merit(quote) for quote in held}
        on_pages = [grown(some) for quotes in self.pages.values() if (some := [q for q in quotes if q in held])]
        if not on_pages:
            return [[]]
        single, mixed = max(on_pages, key=fullness), grown(list(held))
        return [single] if single == mixed else [single, mixed]

    def around(self, tokens: Sequence[Token], pages: frozenset[int], most: int) -> list[Quote]:
        """Whole passages, from the cited pages above all, and first those with words that the ones before lack."""
        content = {token for token in tokens if token.is_content}
        held: dict[Passage, set[Token]] = defaultdict(set)
        for quote in self.quotes:
            own = {token for token in content if token in quote.words}
            # A bare "14.", as in a gallery, must not take the place of the sentence with that figure.
            held[quote.passage] |= {token for token in own if len(quote.tokens) > 1 or token.is_date}
        chosen, covered = list[Passage](), set[Token]()

        def merit(passage: Passage) -> tuple[float, float]:
            new, is_cited = self.weight(held[passage] - covered), passage.page_id in pages
            return new * (is_cited or not pages), (self.weight(held[passage]) + new + 1) * (1 + 3 * is_cited)

        while held and len(chosen) < most:
            best = max(held, key=merit)
            chosen.append(best)
            covered |= held.pop(best)
        shown = {passage.page_id for passage in chosen}
        quotes = (q for q in self.quotes if q.passage in chosen or (q.index == TITLE and q.page in shown))
        return sorted(quotes, key=lambda quote: (quote.page, quote.passage.position, quote.index))

    def with_figures(self, figures: Sequence[Token], tokens: Sequence[Token]) -> list[Quote]:
        """The closest passage that has them all. A writer may date one page's event from another, and cite only one."""
        holders = [{quote.passage for quote in self.quotes if quote.knows(figure)} for figure in figures]
        passages = (quote.passage for quote in self.quotes if all(quote.passage in some for some in holders))
        return Sources(passages).around(tokens, frozenset(), 1)

    def by_meaning(self, text: str, tokens: Sequence[Token], pages: frozenset[int], embedder: Embedder) -> list[Quote]:
        """The same in any language: the closest quote, then those that bring a figure or come closer together."""
        details = [token for token in tokens if token.kind in ("figure", "name")]

        def merits(choices: list[list[Quote]]) -> list[float]:
            cosines = embedder.similarities(text, [" ".join(quote.text for quote in own) for own in choices])
            found = (sum(any(q.knows(t) for q in own) * (3 if t.values else 1) for t in details) for own in choices)
            return [cosine + 0.04 * (n - len(own)) for cosine, n, own in zip(cosines, found, choices, strict=True)]

        ranked = sorted(zip(merits([[quote] for quote in self.quotes]), self.quotes, strict=True), key=lambda p: -p[0])
        # Another storm's flights come as close as this one's, so other pages count only if no cited one comes near.
        (best, first), *others = [pair for pair in ranked[:_NEAREST] if pair[1].page in pages] or ranked[:_NEAREST]
        chosen = [first]
        for _, quote in others:
            is_cited = not pages or quote.page in pages
            if is_cited and len(chosen) < MOST_QUOTES and (wider := merits([[*chosen, quote]])[0]) > best:
                best, chosen = wider, [*chosen, quote]
        return chosen


def _pairs(tokens: Sequence[Token]) -> set[tuple[str, str]]:
    return {(first.key, second.key) for first, second in pairwise(tokens)}
