import pytest

from scraper.urls import SiteFilter, host_of, normalise_url, urls_in


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("HTTPS://Example.org:443?utm_source=x#top", "https://example.org/"),
        ("https://example.org/a?id=7&fbclid=1", "https://example.org/a?id=7"),
        ("https://example.org/café_(Paris)", "https://example.org/caf%c3%a9_%28Paris%29"),
    ],
)
def test_spellings_of_one_address_share_a_key(one, other):
    assert normalise_url(one) == normalise_url(other)


def test_different_pages_keep_different_keys():
    paths = ["/a?q=x%26y", "/a?q=x&y", "/A", "/a", "/a%2Fb", "/a/b"]
    assert len({normalise_url("https://example.org" + path) for path in paths}) == len(paths)


def test_host_of_survives_any_text():
    assert [host_of(url) for url in ("https://WWW.Example.org:8/a", "http://[", "file:///a")] == ["example.org", "", ""]


def test_urls_are_found_without_their_punctuation():
    text = "See https://a.org/x_(y), (https://b.org/z). [c](http://c.org/?q=1) 看https://d.org/e。 http://"
    assert urls_in(text) == ["https://a.org/x_(y)", "https://b.org/z", "http://c.org/?q=1", "https://d.org/e"]


@pytest.mark.parametrize("site", ["bücher.de", "*.bücher.de", "https://www.Bücher.de/", " xn--bcher-kva.de "])
def test_a_site_can_be_typed_in_many_ways(site):
    assert SiteFilter([site]).allows("https://shop.xn--bcher-kva.de/a")
    assert not SiteFilter([site]).allows("https://bücher.de.example.org/")
