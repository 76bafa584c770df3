"""What each site's robots.txt lets this program read, as RFC 9309 defines it."""

import threading
import time
from collections import OrderedDict

from protego import Protego

from scraper.download import PRODUCT, Reply
from scraper.errors import PageError

MAX_ROBOTS_BYTES = 512 * 1024
MAX_CRAWL_DELAY = 10.0
KEEP_SECONDS = 24 * 3600
MAX_CACHED_SITES = 1000
MAX_CACHED_BYTES = 4_000_000


class Rules:
    def __init__(self, text: str = "") -> None:
        self._parsed = Protego.parse(text)
        self.size = len(text)
        self.expires = time.monotonic() + KEEP_SECONDS
        self.crawl_delay = min(MAX_CRAWL_DELAY, self._parsed.crawl_delay(PRODUCT) or 0.0)

    @classmethod
    def from_reply(cls, reply: Reply) -> "Rules":
        if reply.status >= 500 or reply.status == 429:
            raise PageError(f"its robots.txt is unavailable (HTTP {reply.status})", temporary=True)
        return cls(reply.body.decode("utf-8-sig", "replace") if reply.status < 300 else "")

    def allows(self, url: str) -> bool:
        return self._parsed.can_fetch(url, PRODUCT)


class RulesCache:
    """The rules of the sites most recently used."""

    def __init__(self) -> None:
        self._rules: OrderedDict[str, Rules] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, origin: str) -> Rules | None:
        with self._lock:
            rules = self._rules.get(origin)
            if rules is None or rules.expires < time.monotonic():
                return None
            self._rules.move_to_end(origin)
            return rules

    def put(self, origin: str, rules: Rules) -> None:
        with self._lock:
            self._rules[origin] = rules
            while len(self._rules) > MAX_CACHED_SITES or sum(r.size for r in self._rules.values()) > MAX_CACHED_BYTES:
                self._rules.popitem(last=False)
