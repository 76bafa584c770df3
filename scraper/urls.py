"""Compare, find and filter web addresses."""

import re
from collections.abc import Iterable
from urllib.parse import quote, urlsplit, urlunsplit

_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|igshid|srsltid|mc_[ce]id|_ga)(=|$)")
_URL = re.compile(r"https?://[^\s<>\"`“”«»，。；！？、（）「」]+", re.IGNORECASE)
_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_OPENERS = {")": "(", "]": "[", "}": "{"}


def normalise_url(url: str) -> str:
    """One spelling for the addresses of one page: no fragment, tracking parameters or default port."""
    url = url.strip()
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    host = parts.netloc.lower().removesuffix(_DEFAULT_PORTS.get(parts.scheme, ""))
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair.lower()))
    return urlunsplit((parts.scheme, host, _escaped(parts.path) or "/", _escaped(query), ""))


def host_of(url: str) -> str:
    """The host's name without `www.` or a port; empty for a file or a malformed address."""
    try:
        return (urlsplit(url.strip()).hostname or "").rstrip(".").removeprefix("www.")
    except ValueError:
        return ""


def is_web_url(url: str) -> bool:
    return url.lower().startswith(("http://", "https://")) and bool(host_of(url))


def urls_in(text: str) -> list[str]:
    """The distinct web addresses in a text, without the punctuation around them."""
    found = (_without_punctuation(url) for url in _URL.findall(text))
    return list(dict.fromkeys(url for url in found if is_web_url(url)))


class SiteFilter:
    """Sites to keep to and sites to avoid. A site covers its subdomains, and may be typed as a URL."""

    def __init__(self, sites: Iterable[str] = (), exclude_sites: Iterable[str] = ()) -> None:
        self.included = [_domain(site) for site in sites]
        self.excluded = [_domain(site) for site in exclude_sites]

    def allows(self, url: str) -> bool:
        host = "." + _domain(url)
        if any(host.endswith("." + site) for site in self.excluded):
            return False
        return not self.included or any(host.endswith("." + site) for site in self.included)

    def operators(self) -> str:
        """The filter as most search engines spell it."""
        included = " OR ".join(f"site:{site}" for site in self.included)
        return " ".join([included, *(f"-site:{site}" for site in self.excluded)]).strip()


def _domain(site: str) -> str:
    host = host_of(site if "://" in site else "//" + site.strip()).lstrip("*.")
    try:
        return host.encode("idna").decode()
    except UnicodeError:
        return host


def _escaped(part: str) -> str:
    def canonical(escape: re.Match[str]) -> str:
        return quote(bytes.fromhex(escape[1]), safe="()',")

    return _ESCAPE.sub(canonical, quote(part, safe="%/:=&?+!$,;'@()*[]", errors="replace"))


def _without_punctuation(url: str) -> str:
    while True:
        url = url.rstrip(".,;:!?'’*")
        closer = url[-1]
        if closer not in _OPENERS or url.count(closer) <= url.count(_OPENERS[closer]):
            return url
        url = url[:-1]
