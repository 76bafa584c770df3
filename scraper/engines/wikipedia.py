"""Wikipedia's own search, in the language of the query."""

import html
import re
from urllib.parse import quote

from scraper.engines.base import JsonEngine, Query
from scraper.errors import SearchError
from scraper.records import Hit

_SYNTAX = re.compile(r'[:*?~"\\/]')  # Keywords such as "insource:", wildcards and fuzzy matches.
_HIGHLIGHT = re.compile(r"</?span[^>]*>")


class Wikipedia(JsonEngine):
    name = "Wikipedia"
    advice_when_limited = " It allows more when RESEARCH_CONTACT holds your e-mail address."

    def __init__(self, url: str | None, user_agent: str, interval: float | None) -> None:
        super().__init__(url or "https://{language}.wikipedia.org", user_agent, interval)

    def covers(self, query: Query) -> bool:
        return query.sites.allows(self._site(query))

    def search(self, query: Query) -> list[Hit]:
        site = self._site(query)
        words = " ".join(_SYNTAX.sub(" ", query.text).split())
        if not words:
            return []
        parameters = {
            "action": "query",
            "list": "search",
            "srsearch": words,
            "srlimit": query.max_results,
            "srprop": "snippet",
            "format": "json",
        }
        answer = self.parse(self.request(f"{site}/w/api.php", query, params=parameters))
        if not isinstance(answer.get("query"), dict):
            raise SearchError("Wikipedia could not run the search.", temporary=True)
        return [
            Hit(_article_url(site, title), title, html.unescape(_HIGHLIGHT.sub("", snippet)))
            for title, snippet in self.rows(answer["query"].get("search"), "title", "snippet")
        ]

    def _site(self, query: Query) -> str:
        return self.url.replace("{language}", query.language).removesuffix("/w/api.php")


def _article_url(site: str, title: str) -> str:
    return f"{site}/wiki/" + quote(title.replace(" ", "_"), safe="/:(),", errors="replace")
