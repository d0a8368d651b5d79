"""From a table's lines to its rows, with wrapped labels put together."""

import re
from collections.abc import Sequence
from functools import partial
from statistics import median

from tools.finance.tables.bands import zone_start
from tools.finance.tables.cells import Figure, has_decimal_commas, value_of
from tools.finance.tables.table import Cell, Row, bounds_of
from tools.finance.text.wording import is_japanese, pattern, plain, repaired
from tools.pdf.geometry.boxes import Box, Line, merged
from tools.pdf.tables.grid import Band
from tools.pdf.tables.rows import RowLine, group_lines, row_pitch

FULL_LABEL = 13  # Characters.
_NOTE = re.compile(
    r"(?:(?:notes?|注記?)? ?\(?(?:[A-Z]{0,2}[\d.]+[a-z]?|[a-z]|[ivx]+)?"
    r"(?:\(\w+\))*\)?[,、&/ -]*){1,6}",
    re.IGNORECASE,
)


def statement_rows(body: Sequence[Line], bands: Sequence[Band], page: int) -> list[Row]:
    lines = [_split(line, bands) for line in body]
    pitch = min(row_pitch(lines), 2.5 * body[0][0].height)
    continues = partial(_continues, margin=zone_start(bands))
    groups = group_lines([line for line in lines if any(line.cells)], pitch, continues)
    commas = has_decimal_commas(figure for band in bands for figure in band.cells)
    return [_row(group, page, commas) for group in groups]


def _split(line: Line, bands: Sequence[Band]) -> RowLine:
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
    middle = median(cell.middle for cell in line)
    return RowLine([merged(words) if words else None, *figures], middle, any(figures))


def _is_note(cell: Box, label: Line, bands: Sequence[Band]) -> bool:
    """Whether the cell is a note reference such as `7, 8` or `14(a)`, or a lone currency sign."""
    text = plain(cell.text)
    apart = bool(label) or cell.left > zone_start(bands) - 8 * cell.height
    reference = len(text) < 16 and re.search(r"\d", text) and _NOTE.fullmatch(text)
    return apart and bool(reference or text in "$€£¥")


def _continues(group: list[RowLine], line: RowLine, is_tight: bool, margin: float) -> bool:
    """A statement's row has one line of figures, and the words of its label show where it wraps."""
    has_figures = any(earlier.has_figures for earlier in group)
    if has_figures and line.has_figures:
        return False
    upper = next((earlier.label for earlier in reversed(group) if earlier.label), None)
    if upper is None or line.label is None:
        return is_tight
    above, below = plain(upper.text), plain(line.label.text)
    gap = line.label.top - upper.bottom
    if above.endswith(":") or pattern("key_to_a_mark").match(below) or gap > 2 * upper.height:
        return False
    is_open = above.count("(") > above.count(")") or pattern("unfinished_label").search(above)
    if is_open or pattern("end_of_a_label").match(below):
        return True
    if gap > upper.height and not (below[0].islower() and not has_figures):
        return False
    if not is_japanese(above):
        return below[0].islower() or (is_tight and not below[0].isupper())
    is_full = upper.right > margin - 2.5 * upper.height and line.label.left > upper.left - 1
    is_full = is_full and len(above) >= FULL_LABEL  # Short labels may just be letter-spaced.
    return is_tight or (is_full and (not has_figures or len(below) < len(above) / 2))


def _row(group: list[RowLine], page: int, decimal_comma: bool) -> Row:
    labels = [line.label for line in group if line.label]
    figures = next((line for line in group if line.has_figures), group[0]).cells[1:]
    cells = tuple(
        Cell(value_of(box.text, decimal_comma), box.text, bounds_of(box)) if box else None
        for box in figures
    )
    label = re.sub(r" (?=[、-鿿\uff00-\uffef])|(?<=[、-鿿]) ", "", " ".join(b.text for b in labels))
    return Row(repaired(label), cells, page, round(labels[0].left, 1) if labels else 0)
