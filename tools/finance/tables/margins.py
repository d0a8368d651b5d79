"""Numbers that are not figures of a table: page numbers, and the marks that start footnotes."""

import re

from tools.finance.tables.cells import figures_in
from tools.pdf.geometry.boxes import Box, Line
from tools.pdf.tables.cells import Figure

_SMALL = re.compile(r"\(?\d{1,3}[).]?|-\d{1,3}-?")


def without_margin_numbers(lines: list[Line]) -> list[Line]:
    """A small number that starts its line becomes text, unless it stands in a column."""
    in_rows = [cell for line in lines if type(line[0]) is Box for cell in figures_in(line)]

    def is_in_margin(index: int, line: Line) -> bool:
        first = line[0]
        if not isinstance(first, Figure) or not _SMALL.fullmatch(first.text):
            return False
        if len(line) > 1 and isinstance(line[1], Figure):
            return False
        is_footer = index == len(lines) - 1 and first.top - lines[index - 1][0].bottom > (
            2 * first.height
        )
        return is_footer or not any(abs(c.right - first.right) < first.height for c in in_rows)

    if lines and re.fullmatch(r"-\d{1,3}-", "".join(cell.text for cell in lines[-1])):
        lines = lines[:-1]
    return [
        [Box(*line[0]), *line[1:]] if is_in_margin(index, line) else line
        for index, line in enumerate(lines)
    ]
