"""Rows of cells, whichever kind of file they came from."""

import re
from collections import Counter
from collections.abc import Sequence

Row = Sequence[str]


def header_index(rows: Sequence[Row]) -> int:
    """Where the table starts: titles and notes above it do not reach as far right as its rows."""
    filled = [[i for i, cell in enumerate(row) if cell.strip()] for row in rows[:50]]
    widths = [cells[-1] + 1 if cells else 0 for cells in filled]
    counts = Counter(filter(None, widths))
    if not counts:
        return 0
    usual = max(counts, key=lambda width: (width > 1, counts[width], width))
    start = next(index for index, width in enumerate(widths) if width >= usual)
    # A header may leave its last columns unnamed, and then the first full row is data.
    if start and _has_number(rows[start]) and len(filled[start - 1]) > 1:
        return start if _has_number(rows[start - 1]) else start - 1
    return start


def is_data(row: Row) -> bool:
    """Whether a first row is all numbers, and so no header. Years may head columns."""
    return all(_has_number([cell]) for cell in row) and not re.fullmatch(r"(?:19|20)\d\d", row[-1])


def _has_number(row: Row) -> bool:
    return any(re.fullmatch(r"[-+]?[\d.,]*\d", cell.strip()) for cell in row)
