"""Name the rows with a column's highest and lowest number, which a small model cannot pick out."""

import re
from collections.abc import Sequence

from tools.files.tables.totals import TOTAL
from tools.text.ranking import keywords

# 1.250 is not accepted, since its point may separate thousands.
_NUMBER = re.compile(r"[$€£]?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d\d?)?) ?%?")
_FEWEST_ROWS = 4
_MOST_TIES = 3


def extremes(rows: Sequence[dict[str, str]], column: str, query: str) -> str:
    """One sentence about `column`, or "" unless all of its figures are plain numbers.

    There is none if `query` names a cell, since the question is then about only some of the rows.
    """
    words = set(keywords(query))
    varied = [cells for cells in zip(*map(dict.values, rows), strict=False) if len(set(cells)) > 1]
    if any(cell and words.issuperset(cell.lower().split()) for cells in varied for cell in cells):
        return ""
    label = next((name for name, cell in rows[0].items() if not _NUMBER.fullmatch(cell)), column)
    values: dict[float, list[str]] = {}
    for row in rows:
        name, cell = row.get(label, ""), row.get(column, "")
        if TOTAL.search(name) or not re.search(r"\d", cell):
            continue
        if label == column or not (number := _NUMBER.fullmatch(cell)):
            return ""
        values.setdefault(float(number[1].replace(",", "")), []).append(f"{name} ({cell})")
    if len(values) < _FEWEST_ROWS:
        return ""
    highest, lowest = (
        " and ".join(names) if len(names) <= _MOST_TIES else f"{len(names)} rows"
        for names in (values[max(values)], values[min(values)])
    )
    return f"{label} with the highest {column}: {highest}. With the lowest: {lowest}."
