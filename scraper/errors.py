"""Why a page or a search failed, and whether trying again later can help."""


class PageError(Exception):
    def __init__(self, reason: str, temporary: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.temporary = temporary


class SearchError(Exception):
    def __init__(self, message: str, temporary: bool = False) -> None:
        super().__init__(message)
        self.message = message
        self.temporary = temporary


class Cancelled(PageError):
    def __init__(self) -> None:
        super().__init__("stopped before it was read", temporary=True)
