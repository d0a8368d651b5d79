"""Name the rows with a column's highest and lowest number, which a small model cannot pick out."""

import re
from collections.abc import Sequence

from tools.files.tables.totals import TOTAL
from tools.text.ranking import keywords, near_best, scores

# 1.250 is not accepted, since its point may separate thousands.
_NUMBER = re.compile(r"[$€£]?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d\d?)?) ?%?")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_FEWEST_ROWS = 4
_MOST_TIES = 3
_MOST_UNNAMED = 4


def extremes(rows: Sequence[dict[str, str]], query: str) -> list[str]:
    """A sentence for each column of plain numbers that `query` names, or else for the first ones.

    If `query` names a cell, the question is about the rows that have it, and only those count.
    """
    words, among = set(keywords(query)), ""
    for column in rows[0]:
        cells = {row.get(column, "") for row in rows}
        named = sorted(cell for cell in cells if cell and words.issuperset(cell.lower().split()))
        if named and len(cells) > 1:
            rows = [row for row in rows if row.get(column) in named]
            among += f"Where {column} is {' or '.join(named)}: "
    found = {column: text for column in rows[0] if (text := _sentence(rows, column))}
    texts = [among + text for text in found.values()]
    best = near_best(scores(query, [(column, "") for column in found])) if found else []
    return [texts[index] for index in best] or texts[:_MOST_UNNAMED]


def _sentence(rows: Sequence[dict[str, str]], column: str) -> str:
    """Each row is named by its first text, and by a year before that."""
    labels = []
    for name, cell in rows[0].items():
        is_text = not _NUMBER.fullmatch(cell)
        if name != column and (is_text or _YEAR.fullmatch(cell)):
            labels.append(name)
        if is_text:
            break
    values: dict[float, list[str]] = {}
    for row in rows:
        cells, cell = [row.get(label, "") for label in labels], row.get(column, "")
        if any(map(TOTAL.search, cells)) or not re.search(r"\d", cell):
            continue
        if not labels or not (number := _NUMBER.fullmatch(cell)):
            return ""
        value = float(number[1].replace(",", ""))
        values.setdefault(value, []).append(f"{', '.join(cells)} ({cell})")
    if len(values) < _FEWEST_ROWS:
        return ""
    highest, lowest = (
        " and ".join(names) if len(names) <= _MOST_TIES else f"{len(names)} rows"
        for names in (values[max(values)], values[min(values)])
    )
    return f"{', '.join(labels)} with the highest {column}: {highest}. With the lowest: {lowest}."
