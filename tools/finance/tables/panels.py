"""Tables that stand side by side, as in a statutory balance sheet or a two-page spread."""

from collections.abc import Iterator
from itertools import pairwise

from tools.finance.text.wording import is_japanese, plain, title_kind
from tools.pdf.geometry.boxes import Box, Line, lines_of
from tools.pdf.tables.cells import Figure

MIN_LINES = 3
PROSE_WORDS = 5


def panels(lines: list[Line]) -> list[list[Line]]:
    """Split the page's lines into panels, in reading order, to separate side-by-side tables."""
    gaps = [(index, *gap) for index, line in enumerate(lines) for gap in _gaps(line)]
    if len(gaps) < MIN_LINES:
        return [lines]

    def witnesses(x: float) -> list[int]:
        return [index for index, left, right in gaps if left <= x <= right]

    def crossings(x: float) -> int:
        return sum(cell.left < x < cell.right for line in lines for cell in line)

    edges = {right - 0.1 for _, _, right in gaps} | {left + 0.1 for _, left, _ in gaps}
    gutter = max(sorted(edges), key=lambda x: (len(witnesses(x)) - crossings(x), x))
    for start, end in _runs(lines, gutter):
        inside = [index for index in witnesses(gutter) if start <= index < end]
        if len(inside) < MIN_LINES:
            continue
        # The title of a statutory balance sheet belongs to both halves, wherever it is set.
        shared = next(i for i in range(start, end) if _is_on_both_sides(lines[i], gutter))
        start = shared if sum(map(_is_title, lines[start:shared])) == 1 else start
        # A statement below the two halves may use the whole width again.
        end = next((index for index in range(inside[-1] + 1, end) if _is_title(lines[index])), end)
        cells = [cell for line in lines[start:end] for cell in line]
        if any(isinstance(cell, Figure) for cell in cells):
            left = panels(lines_of(cell for cell in cells if cell.centre < gutter))
            right = panels(lines_of(cell for cell in cells if cell.centre >= gutter))
            return [lines[:start] + left[0], *left[1:], *right, *panels(lines[end:])]
    return [lines]


def _gaps(line: Line) -> Iterator[tuple[float, float]]:
    """Yield gaps that may divide two panels: where a label follows figures or prose on a line."""
    for index, (before, cell) in enumerate(pairwise(line)):
        after_row = isinstance(before, Figure) and any(map(_is_label, line[:index]))
        after_prose = len(before.text.split()) >= PROSE_WORDS and isinstance(line[-1], Figure)
        if (after_row or after_prose) and _is_label(cell):
            yield before.right, cell.left


def _is_on_both_sides(line: Line, gutter: float) -> bool:
    return line[0].centre < gutter <= line[-1].centre


def _is_title(line: Line) -> bool:
    text = plain(" ".join(cell.text for cell in line))
    return is_japanese(text) and bool(title_kind(text))


def _is_label(cell: Box) -> bool:
    if is_japanese(cell.text):
        return cell.text not in ("円", "千円", "百万円", "株", "銭", "ー")
    return sum(map(str.isalpha, cell.text)) > 4 and not cell.text.lower().startswith("note")


def _runs(lines: list[Line], gutter: float) -> Iterator[tuple[int, int]]:
    start = 0
    for index, line in enumerate(lines):
        if _crosses(line, gutter):
            yield start, index
            start = index + 1
    yield start, len(lines)


def _crosses(line: Line, gutter: float) -> bool:
    if any(cell.left < gutter - 1 and gutter + 1 < cell.right for cell in line):
        return True
    # A letter-spaced title also crosses the gutter, even if the gutter falls between its letters.
    spaced = len(line) <= 7 and all(len(cell.text) == 1 for cell in line)
    return spaced and line[0].left < gutter < line[-1].right and line[-1].text in "表書"
