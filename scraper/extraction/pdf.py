"""The text of a PDF, page by page."""

import re
import unicodedata
from contextlib import closing
from ctypes import c_double

import pypdfium2
import pypdfium2.raw as pdfium

from scraper import limits
from scraper.errors import PageError
from scraper.extraction.raised_text import superscript
from scraper.extraction.wrapping import unwrap
from scraper.records import Page

_DIGIT = re.compile(r"\d|[-−–](?=\d)")
_LINE_END_HYPHEN = re.compile("[\x02\ufffe](?:\r\n)?")
_GLYPH_FORMS = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")  # Ligatures and shaped letters.
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_PLACEHOLDER_TITLE = re.compile(r"untitled.*|microsoft word - .*|.*\.(docx?|pdf|dvi|tex|indd|qxd)", re.IGNORECASE)


def read_pdf(data: bytes, url: str) -> Page:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > limits.MAX_PDF_PAGES:
                raise PageError(f"a PDF of more than {limits.MAX_PDF_PAGES:,} pages")
            pages = [_page_text(document, number) for number in range(len(document))]
            title = _title(document)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise PageError("an encrypted PDF that needs a password" if locked else "a damaged PDF") from None
    printed = "".join("".join(pages).split())
    if not printed:
        raise PageError("a PDF with no text, only images; it needs OCR")
    if len(_UNMAPPED.findall(printed)) > len(printed) / 4:
        raise PageError("a PDF whose fonts do not say which letters they draw; it needs OCR")
    # A PDF's own date is when the file was made, not when its text was published.
    return Page(url, title, "\f".join(unwrap(_UNMAPPED.sub("", page)) for page in pages))


def _title(document: pypdfium2.PdfDocument) -> str:
    try:
        title: str = document.get_metadata_value("Title").strip()
    except UnicodeDecodeError:
        return ""
    return "" if _PLACEHOLDER_TITLE.fullmatch(title) else title


def _page_text(document: pypdfium2.PdfDocument, number: int) -> str:
    with closing(document[number]) as page, closing(page.get_textpage()) as text_page:
        codes = (pdfium.FPDFText_GetUnicode(text_page.raw, index) for index in range(text_page.count_chars()))
        text = _with_superscripts("".join(chr(min(code, 0x10FFFF)) for code in codes), text_page)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _GLYPH_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    return _LINE_END_HYPHEN.sub("", text)


def _with_superscripts(text: str, text_page: pypdfium2.PdfTextPage) -> str:
    """A PDF has no markup for these: they are smaller than the character before them, and stand higher."""
    pieces = []
    done = 0
    for digit in _DIGIT.finditer(text):
        start = digit.start()
        before = text[max(start - 8, 0) : start].removesuffix("\r\n")
        if start < done or not before[-1:].strip():
            continue
        base = max(start - 8, 0) + len(before) - 1
        end = start
        while end < len(text) and not text[end].isspace() and _is_raised(text_page, end, base):
            end += 1
        if end > start:
            pieces += [text[done : base + 1], superscript(text[start:end], before)]
            done = end
            if text.startswith("\r\n", end) and end + 2 < len(text) and _is_raised(text_page, end - 1, end + 2):
                pieces.append("" if text[end + 2] in ".,;:)" else " ")  # The step down passed for a new line.
                done += 2
    return "".join([*pieces, text[done:]])


def _is_raised(text_page: pypdfium2.PdfTextPage, index: int, base: int) -> bool:
    (baseline, size), (base_baseline, base_size) = _metrics(text_page, index), _metrics(text_page, base)
    return size < 0.9 * base_size and 0.15 * base_size < baseline - base_baseline < 0.7 * base_size


def _metrics(text_page: pypdfium2.PdfTextPage, index: int) -> tuple[float, float]:
    """The height of a character's baseline, and its size as printed."""
    x, y, matrix = c_double(), c_double(), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetCharOrigin(text_page.raw, index, x, y)
    pdfium.FPDFText_GetMatrix(text_page.raw, index, matrix)
    return y.value, pdfium.FPDFText_GetFontSize(text_page.raw, index) * abs(matrix.d)
