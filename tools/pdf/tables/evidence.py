"""Whether text that lines up is a table, and not a chart's labels, a formula, code or prose."""

import re
from statistics import median

from tools.pdf.geometry.boxes import Box, around, overlap
from tools.pdf.geometry.lines import has_leader, is_prose
from tools.pdf.geometry.rules import Rules
from tools.pdf.tables.cells import is_numeric
from tools.pdf.tables.grid import Band, Grid

_FORMULA_OR_CODE = re.compile(r"[=∑∫∏√\ufffd\U0001d400-\U0001d7ff{}]|<-|^[#>] ", re.MULTILINE)
_LONG_TABLE = 8  # Rows.


def is_a_table(grid: Grid, rules: Rules, is_framed: bool) -> bool:
    full = [[cell for cell in row if cell] for row in grid.rows if sum(map(bool, row)) > 1]
    named = sum(bool(band.headers) for band in grid.bands[1:]) / (len(grid.bands) - 1)
    if not full:
        return False
    filled = sum(map(len, full)) / (len(full) * len(grid.bands))
    if len(full) == 1 and min(named, filled) < 0.75:
        return False
    if _is_over_a_drawing(grid.box, rules) and (
        filled < 0.5 or len(full) < 3 or (len(full) < _LONG_TABLE and min(filled, named) < 0.9)
    ):
        return False
    is_ruled = is_framed and len(rules.between(grid.box.top - 20, grid.box.bottom + 20)) > 2
    if is_ruled and (filled > 0.5 or (named > 0.8 and len(full) > 2)):
        return 3 * len(full) >= len(grid.rows)
    may_be_sparse = len(full) > 3 and (named > 0.8 or all(row[0] for row in grid.rows))
    if filled < (0.3 if may_be_sparse else 0.55) or 2 * len(full) < len(grid.rows):
        return False
    texts = ("\n".join([cell.text for cell in row]) for row in full)
    odd = sum(bool(_FORMULA_OR_CODE.search(text)) or has_leader(text) for text in texts)
    if 3 * odd > len(full):
        return False
    with_figures = [row for row in full if any(is_numeric(cell.text) for cell in row[1:])]
    has_figures = 2 * len(with_figures) > len(full)
    if _is_written_by_columns(grid):
        return has_figures and len(full) > 2 and filled > 0.9
    if not all(map(_is_aligned, grid.bands[1:])) and not (has_figures and len(full) > 3):
        return False
    columns = ([cell for cell in column if cell] for column in zip(*grid.rows, strict=True))
    return has_figures or (len(full) > 1 and sum(map(is_prose, columns)) < 2)


def _is_over_a_drawing(box: Box, rules: Rules) -> bool:
    """Whether a curve or a slanted line lies among the text, as opposed to a border around it."""
    return any(
        overlap(shape, box) > 0
        and min(shape.bottom, box.bottom + 20) > max(shape.top, box.top - 20)
        and around([shape, box])[1:] != shape[1:]
        for shape in rules.shapes
    )


def _is_aligned(band: Band) -> bool:
    """Whether most of the cells are flush left, centred or flush right."""
    places = zip(*((cell.left, cell.centre, cell.right) for cell in band.cells), strict=True)
    reach = band.cells[0].height / 3 if band.cells else 0
    for xs in places:
        usual = median(xs)
        if 3 * sum(abs(x - usual) < reach for x in xs) >= 2 * len(xs):
            return True
    return not band.cells


def _is_written_by_columns(grid: Grid) -> bool:
    """Whether the file has the whole of one side before the other, as it has columns of prose."""
    edge = grid.bands[-1].left - 1
    left = [phrase.order for phrase in grid.phrases if phrase.right < edge]
    right = [phrase.order for phrase in grid.phrases if phrase.right >= edge]
    return bool(left and right) and (max(left) < min(right) or max(right) < min(left))
