"""Rewrite each row of a data table as one line that names its columns, so that it can be quoted alone."""

from dataclasses import dataclass

from lxml.html import HtmlElement, builder

from scraper.text import one_line

_MAX_COLUMNS = 100
_MAX_LABEL = 100
_MAX_CELL = 1000


@dataclass(eq=False)
class _Cell:
    text: str
    is_heading: bool
    is_bold: bool
    rows_left: int


def label_tables(root: HtmlElement) -> None:
    for table in root.xpath("//table[not(.//table)]"):
        rows = [cells for row in table.iter("tr") if (cells := row.xpath("td|th"))]
        if not _holds_data(table, rows):
            continue
        lines = [one_line(caption.text_content()) for caption in table.iter("caption")] + _lines(_grid(rows))
        table[:] = [builder.TR(builder.TD(line)) for line in lines if line]
        table.text = None


def _holds_data(table: HtmlElement, rows: list[list[HtmlElement]]) -> bool:
    """Old sites lay out whole pages, and menus, as tables."""
    if table.get("role") == "presentation" or not any(len(row) > 1 for row in rows):
        return False
    if table.find(".//th") is not None and len(rows) > 1 and not table.xpath(".//li//a"):
        return True
    linked = sum(len(link.text_content()) for link in table.iter("a"))
    sizes = [len(one_line(cell.text_content())) for row in rows for cell in row]
    return max(sizes) <= _MAX_CELL and linked <= sum(sizes) / 2 and not table.xpath(".//h1|.//h2")


def _grid(rows: list[list[HtmlElement]]) -> list[list[_Cell]]:
    """Each row with a cell for every column; a cell that spans several is repeated."""
    grid: list[list[_Cell]] = []
    for elements in rows:
        carried = {column: cell for column, cell in enumerate(grid[-1] if grid else []) if cell.rows_left}
        row: list[_Cell] = []
        for element in elements:
            while len(row) in carried:
                row.append(carried[len(row)])
            row += [_cell(element)] * (_span(element, "colspan") if len(row) < _MAX_COLUMNS else 1)
        while len(row) in carried:
            row.append(carried[len(row)])
        for cell in set(row):
            cell.rows_left -= 1
        grid.append(row)
    return grid


def _cell(element: HtmlElement) -> _Cell:
    for separate in element.iter("br", "p", "div", "li"):
        separate.text = " " + (separate.text or "")
        separate.tail = " " + (separate.tail or "")
    text = one_line(element.text_content())
    bold = one_line(" ".join(element.xpath(".//b//text()|.//strong//text()")))
    is_heading = element.tag == "th" or element.xpath("boolean(../parent::thead)")
    return _Cell(text, is_heading, bold == text, _span(element, "rowspan"))


def _span(element: HtmlElement, name: str) -> int:
    value = element.get(name, "").strip()[:6]
    return min(max(int(value), 1), _MAX_COLUMNS) if value.isdecimal() else 1


def _lines(grid: list[list[_Cell]]) -> list[str]:
    lines = []
    headings: list[list[_Cell]] = []
    headings_used = False
    for index, row in enumerate(grid):
        if len(set(row)) == 1:
            lines.append(row[0].text)
        elif index + 1 < len(grid) and _is_heading_row(row, grid[index + 1], first=index == 0):
            headings, headings_used = [row] if headings_used else [*headings[-3:], row], False
            lines.append(_line(row, []))
        else:
            headings_used = True
            lines.append(_line(row, headings))
    return lines


def _is_heading_row(row: list[_Cell], below: list[_Cell], *, first: bool) -> bool:
    if all(cell.is_heading or not cell.text for cell in row):
        return any(cell.text for cell in row[1:])
    if not first or any(cell.is_heading for cell in row):
        return False
    words_above_figures = not any(cell.text[:1].isdigit() for cell in row) and any(
        cell.text.lstrip("$€£-−")[:1].isdigit() for cell in below
    )
    return all(cell.is_bold for cell in row) or (words_above_figures and len(row) > 2)


def _line(row: list[_Cell], headings: list[list[_Cell]]) -> str:
    parts: dict[_Cell, str] = {}
    for column, cell in enumerate(row):
        label = " ".join(dict.fromkeys(above[column].text for above in headings if column < len(above))).strip()
        if cell.text:
            parts.setdefault(cell, f"{label.rstrip(':')}: {cell.text}" if 0 < len(label) <= _MAX_LABEL else cell.text)
    return " | ".join(parts.values())
