"""Search the web and read pages and documents. Only the names exported here are public."""

from scraper.errors import SearchError
from scraper.results import format_results, search_web

__all__ = ["SearchError", "format_results", "search_web"]
