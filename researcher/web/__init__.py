"""The optional web page."""
