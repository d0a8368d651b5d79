"""From a table's lines to its rows, with wrapped labels put together."""

import re
from collections.abc import Sequence

from tools.finance.tables.bands import zone_start
from tools.finance.tables.cells import has_decimal_commas, value_of
from tools.finance.tables.table import Cell, Row, bounds_of
from tools.finance.text.wording import plain, repaired
from tools.pdf.geometry.boxes import LINE_END_HYPHEN, Box, Line, merged
from tools.pdf.geometry.rules import Rules
from tools.pdf.tables.cells import Figure
from tools.pdf.tables.grid import Band, Cells
from tools.pdf.tables.rows import RowLine, find_rows

_BESIDE_JAPANESE = re.compile(r" (?=[、-鿿\uff00-\uffef])|(?<=[、-鿿]) ")
_NOTE = re.compile(
    r"(?:(?:notes?|注記?)? ?\(?(?:[A-Z]{0,2}[\d.]+[a-z]?|[a-z]|[ivx]+)?"
    r"(?:\(\w+\))*\)?[,、&/ -]*){1,6}",
    re.IGNORECASE,
)


def statement_rows(body: Sequence[Line], bands: Sequence[Band], page: int) -> list[Row]:
    lines = [_split(line, bands) for line in body]
    labels = Band(min(line[0].left for line in body), zone_start(bands), [])
    rows = find_rows([RowLine.of(line) for line in lines if any(line)], [labels, *bands], Rules())
    commas = has_decimal_commas(figure for band in bands for figure in band.cells)
    return [_row(row, page, commas) for row in rows]


def _split(line: Line, bands: Sequence[Band]) -> Cells:
    figures: list[Box | None] = [None] * len(bands)
    words: Line = []
    for cell in line:
        at = next((i for i, b in enumerate(bands) if b.left <= cell.right <= b.right), None)
        if isinstance(cell, Figure) and at is not None:
            figures[at] = cell
        elif not any(figures) and cell.left < bands[0].left and not _is_note(cell, words, bands):
            words.append(cell)
    if words and not any(figures) and line[-1].text in ("¢", "₵", "p"):
        words.append(words[-1]._replace(text=f"({line[-1].text})"))  # The unit of the next rows.
    return [merged(words) if words else None, *figures]


def _is_note(cell: Box, label: Line, bands: Sequence[Band]) -> bool:
    """Whether the cell is a note reference such as `7, 8` or `14(a)`, or a lone currency sign."""
    text = plain(cell.text)
    apart = bool(label) or cell.left > zone_start(bands) - 8 * cell.height
    reference = len(text) < 16 and re.search(r"\d", text) and _NOTE.fullmatch(text)
    return apart and bool(reference or text in "$€£¥")


def _row(row: Cells, page: int, decimal_comma: bool) -> Row:
    label, *figures = row
    cells = tuple(
        Cell(value_of(box.text, decimal_comma), box.text, bounds_of(box)) if box else None
        for box in figures
    )
    if not label:
        return Row("", cells, page)
    text = _BESIDE_JAPANESE.sub("", label.text).replace(LINE_END_HYPHEN, "-")
    return Row(repaired(text), cells, page, round(label.left, 1))
