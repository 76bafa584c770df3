"""The stored pages of a run, with their passages and keyword index."""

import heapq
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from researcher.records import Source
from researcher.store.database import Database
from researcher.store.papers import Papers, Reading
from researcher.text.copies import from_one_template
from researcher.text.passages import Passage, Span, passage_spans
from researcher.text.terms import terms
from scraper.extraction.locations import DividedPage
from scraper.records import Page

SKETCH_SIZE = 24
COPY_SHARE = 0.7  # Of its sketch that a page shares with another, to count as a copy.
TITLE_WEIGHT = 0.5
MOST_POSTINGS = 150_000  # Bounds a search's time: its commonest terms are left out beyond this.
# A document's earlier versions stay in the index, and must not use up a limit.
_CURRENT = "+rowid not in (select passages.id from pages join passages on page = pages.id where replaced)"
_PASSAGES = """
    select passages.id, page, text, title, published, sheet, position, search_rank, coalesce(copy_of, page), url
    from passages join pages on pages.id = page where not replaced and"""


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.papers = Papers(database)
        self.page_count: int = database.rows("select count(*) from pages")[0][0]

    def add(
        self,
        page: Page,
        keys: Iterable[str],
        *,
        focus: int | None = None,
        search_rank: int = 0,
        reading: Reading | None = None,
    ) -> int:
        """Store a page in one transaction. `keys` are the addresses by which it must not be fetched again."""
        spans = list(passage_spans(page.text))
        texts, whereabouts = [page.text[start:end] for start, end in spans], list(_whereabouts(page, spans))
        keywords = [terms(text) for text in texts]
        sketch = _sketch([term for passage in keywords for term in passage])
        title = " ".join(terms(page.title))
        with self._database.transaction() as connection:
            connection.execute("update pages set replaced = 1 where url = ?", (page.url,))
            original = self._original(sketch)
            if original and from_one_template(page.text, self.text(original)):
                original = None
            page_id = connection.execute(
                "insert into pages (url, title, published, retrieved, focus, search_rank, copy_of)"
                " values (?, ?, ?, ?, ?, ?, ?)",
                (page.url, page.title, page.published, str(date.today()), focus, search_rank, original),
            ).lastrowid
            connection.execute("insert into texts values (?, ?)", (page_id, page.text))
            connection.executemany("insert or ignore into sketches values (?, ?)", [(h, page_id) for h in sketch])
            for key in keys:
                connection.execute("insert or replace into addresses values (?, ?)", (key, page_id))
                connection.execute("delete from pending where key = ?", (key,))
            for position, text in enumerate(texts):
                passage_id = connection.execute(
                    "insert into passages (page, position, text, sheet, locations) values (?, ?, ?, ?, ?)",
                    (page_id, position, text, *whereabouts[position]),
                ).lastrowid
                connection.execute(
                    "insert into keywords (rowid, title, body) values (?, ?, ?)",
                    (passage_id, title, " ".join(keywords[position])),
                )
            assert page_id is not None
            if reading:
                self.papers.link(connection, page_id, reading)
        self.page_count = max(self.page_count, page_id)
        return page_id

    def page_at(self, key: str) -> int | None:
        found = self._database.rows("select page from addresses where key = ?", (key,))
        return found[0][0] if found else None

    def text(self, page_id: int) -> str:
        return str(self._database.rows("select text from texts where page = ?", (page_id,))[0][0])

    def source(self, page_id: int, number: int) -> Source:
        url, title, published, retrieved, original = self._database.rows(
            "select url, title, published, retrieved, coalesce(copy_of, id) from pages where id = ?", (page_id,)
        )[0]
        copies = self._database.rows(
            "select url from pages where (id = ? or copy_of = ?) and url != ? and not replaced limit 20",
            (original, original, url),
        )
        others = tuple(copy for (copy,) in copies)
        source = Source(number=number, url=url, title=title, published=published, retrieved=retrieved, copies=others)
        return self.papers.described(source)

    def search(self, wanted: Sequence[str], limit: int, most_a_page: int | None = None) -> list[tuple[Passage, float]]:
        """The best passages by BM25, with their scores. Those beyond a page's share only fill what room is left."""
        usable, postings = list[str](), 0
        for term, count in sorted(self._counts(wanted).items(), key=lambda item: item[1]):
            postings += count
            if count and (postings <= MOST_POSTINGS or not usable):
                usable.append(term)
        if not usable:
            return []
        scores = dict(
            self._database.rows(
                "select id, score from (select id, score, row_number() over (partition by page order by score desc) n"
                " from passages join (select rowid found, -bm25(keywords, ?, 1) score from keywords"
                f" where keywords match ? and {_CURRENT} order by score desc limit ?) on id = found)"
                " order by n > ?, score desc limit ?",
                (TITLE_WEIGHT, " OR ".join(f'"{term}"' for term in usable), 10 * limit, most_a_page or limit, limit),
            )
        )
        rows = self._database.rows(
            f"{_PASSAGES} passages.id in (select value from json_each(?))", (json.dumps(list(scores)),)
        )
        return sorted(((Passage(*row), scores[row[0]]) for row in rows), key=lambda pair: -pair[1])

    def titled(self, wanted: Iterable[str], limit: int = 30) -> list[Passage]:
        """Passages of pages whose titles hold all these terms."""
        match = " ".join(f'title:"{term}"' for term in wanted) or '""'
        sql = f"{_PASSAGES} passages.id in (select rowid from keywords where keywords match ? and {_CURRENT} limit ?)"
        return [Passage(*row) for row in self._database.rows(sql, (match, limit))]

    def holding(self, term: str) -> Iterator[Passage]:
        """Every passage with this term in its text or title."""
        sql = f"{_PASSAGES} passages.id in (select rowid from keywords where keywords match ?)"
        return (Passage(*row) for row in self._database.rows(sql, (f'"{term}"',)))

    def opening(self, page_id: int, limit: int) -> list[Passage]:
        rows = self._database.rows(f"{_PASSAGES} page = ? order by passages.id limit ?", (page_id, limit))
        return [Passage(*row) for row in rows]

    def beside(self, passage: Passage, reach: int) -> list[Passage]:
        sql = f"{_PASSAGES} page = ? and abs(position - ?) between 1 and ?"
        return [Passage(*row) for row in self._database.rows(sql, (passage.page_id, passage.position, reach))]

    def passage_texts(self, page_id: int) -> list[str]:
        sql = "select text from passages where page = ? order by id"
        return [text for (text,) in self._database.rows(sql, (page_id,))]

    def quoting(self, url: str, quote: str) -> Passage | None:
        """The passage behind a saved citation, if its page has not changed since."""
        sql = f"{_PASSAGES} url = ? and (instr(text, ?) or instr(title, ?)) order by not instr(text, ?) limit 1"
        return next((Passage(*row) for row in self._database.rows(sql, (url, quote, quote, quote))), None)

    def location(self, passage: Passage, quote: str) -> str | None:
        """The sheet and row, slide or chapter in which a quote from this passage begins."""
        stored = self._database.rows(
            "select locations from passages where id = ? and locations not null", (passage.id,)
        )
        if not stored or quote not in passage.text:
            return None
        # One row can be the start of another, so a whole line counts first.
        start = f"\n{passage.text}\n".find(f"\n{quote}\n")
        line = passage.text.count("\n", 0, start if start >= 0 else passage.text.find(quote))
        return str(self._database.decoded(stored[0][0])[line]) or None

    def terms_like(self, term: str) -> list[str]:
        """The indexed terms that could be another spelling: those that share its first letter, or those after it."""
        sql = "select term from keyword_counts where term glob ? or term glob ?"
        return [found for (found,) in self._database.rows(sql, (f"{term[0]}*", f"*{term[1:5]}*"))]

    def documents(self, limit: int) -> list[int]:
        """The pages that are the user's own files."""
        sql = "select id from pages where not replaced and url glob 'file:*' limit ?"
        return [page_id for (page_id,) in self._database.rows(sql, (limit,))]

    def document_urls(self) -> dict[int, str]:
        return dict(self._database.rows("select id, url from pages where not replaced and url glob 'file:*'"))

    def withdraw(self, page_ids: Iterable[int]) -> None:
        """These pages are no longer found or cited."""
        with self._database.transaction() as connection:
            connection.executemany("update pages set replaced = 1 where id = ?", [(page,) for page in page_ids])

    def has_held_documents(self) -> bool:
        """Those since replaced count too, as their words live on in reports and answers."""
        return bool(self._database.rows("select 1 from pages where url glob 'file:*' limit 1"))

    def _counts(self, wanted: Iterable[str]) -> dict[str, int]:
        sql = "select coalesce(max(doc), 0) from keyword_counts where term = ?"
        return {term: self._database.rows(sql, (term,))[0][0] for term in wanted}

    def _original(self, sketch: list[int]) -> int | None:
        # The inner limit keeps this quick when thousands of pages share a phrase.
        shared: dict[int, int] = {}
        for value in sketch:
            for (original,) in self._database.rows(
                "select distinct coalesce(copy_of, id) from pages"
                " where not replaced and id in (select page from sketches where hash = ? limit 8)",
                (value,),
            ):
                shared[original] = shared.get(original, 0) + 1
        best = max(shared, key=lambda page_id: shared[page_id], default=None)
        return best if best is not None and shared[best] >= COPY_SHARE * len(sketch) else None


def _whereabouts(page: Page, spans: list[Span]) -> Iterator[tuple[int | None, str | None]]:
    """For each passage, its page number in a paged file, or the locations of its lines in a divided one."""
    is_paged = "\f" in page.text or page.url.lower().endswith(".pdf")
    breaks = line_ends = counted = 0
    for start, end in spans:
        breaks += page.text.count("\f", counted, start)
        line_ends, counted = line_ends + page.text.count("\n", counted, start), start
        if isinstance(page, DividedPage):
            first = breaks + line_ends
            yield None, json.dumps(page.locations[first : first + page.text.count("\n", start, end) + 1])
        else:
            yield breaks + 1 if is_paged else None, None


def _sketch(words: list[str]) -> list[int]:
    """The smallest hashes of the text's five-word runs: two copies share most of them."""
    runs = {zlib.crc32(" ".join(words[start : start + 5]).encode()) for start in range(max(len(words) - 4, 1))}
    return heapq.nsmallest(SKETCH_SIZE, runs)
