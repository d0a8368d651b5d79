"""From a table's lines to its rows: wrapped cells are joined, and merged cells repeated."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from statistics import median
from typing import NamedTuple, Self
from unicodedata import normalize

from tools.pdf.geometry.boxes import CJK, Box, unwrapped
from tools.pdf.geometry.rules import Rule, Rules
from tools.pdf.tables.cells import Figure, is_amount, is_figure, is_numeric
from tools.pdf.tables.grid import CAPTION, Band, Cells

TIGHT = 0.82  # As a fraction of the usual distance between rows.
_WIDEST_PITCH = 2.5  # In multiples of the text height.
_FULL_LABEL = 13  # Characters of Japanese.
_LINKS = "and|or|of|the|to|for|in|with|by|from|through|before|redeemable"
_UNFINISHED = re.compile(
    rf"(?:\w[-\u2013/]|[A-Za-z] [-\u2013]|[,、/±&]|\b(?:{_LINKS})"
    rf"|(?i:\W(?:{_LINKS})|\((?:used (?:in|for)|provided by)\))"
    "|及び|および|並びに|又は|による|に係る|に帰属する)$"
)
_ENDS_A_HEADING = re.compile(r"\w(?<!\b[Nn]on)(?<!-to)[-\u2013]$")  # If a capital follows.
_LAST_WORDS = re.compile(r"(?:activities|of|and)\b", re.IGNORECASE)


class RowLine(NamedTuple):
    """One printed line of a table. Its first cell is the label."""

    cells: Cells
    middle: float
    has_figures: bool

    @classmethod
    def of(cls, cells: Cells) -> Self:
        middle = median([cell.top + cell.bottom for cell in cells if cell]) / 2
        return cls(cells, middle, any(is_figure(cell) for cell in cells[1:] if cell))

    @property
    def label(self) -> Box | None:
        return self.cells[0]

    @property
    def height(self) -> float:
        return next(filter(None, self.cells)).height

    @property
    def filled(self) -> int:
        return sum(cell is not None for cell in self.cells)


def _group_lines(
    lines: Sequence[RowLine], pitch: float, bands: Sequence[Band]
) -> list[list[RowLine]]:
    """The lines of each row, where no rules tell. `pitch` is the usual distance between rows."""
    groups: list[list[RowLine]] = []
    for index, line in enumerate(lines):
        is_tight = bool(groups) and line.middle - groups[-1][-1].middle < TIGHT * pitch
        if groups and not _leans_down(lines, index) and _goes_on(groups[-1], line, is_tight, bands):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _pitch(lines: Sequence[RowLine]) -> float:
    """The usual distance between two rows, best seen where lines of figures follow each other."""
    steps = [(b.middle - a.middle, a.has_figures and b.has_figures) for a, b in pairwise(lines)]
    clear = [step for step, is_clear in steps if is_clear]
    usual = median(clear) if clear else sorted(steps)[len(steps) * 4 // 5][0] if steps else 0
    return min(usual, _WIDEST_PITCH * lines[0].height)


def _leans_down(lines: Sequence[RowLine], index: int) -> bool:
    """Whether this is text between two lines of figures, and much nearer to the lower one."""
    if not 0 < index < len(lines) - 1:
        return False
    above, line, below = lines[index - 1 : index + 2]
    between = above.has_figures and not line.has_figures and below.has_figures
    return between and below.middle - line.middle < TIGHT * (line.middle - above.middle)


def find_rows(lines: Sequence[RowLine], bands: Sequence[Band], rules: Rules) -> list[Cells]:
    strips: list[list[RowLine]] = [[lines[0]]]
    for above, below in pairwise(lines):
        if _rules_between(above, below, bands, rules):
            strips.append([])
        strips[-1].append(below)
    is_ruled = len(strips) >= (2 if rules.vertical else 3) and (
        2 * sum(_starts_in(strip) < 2 for strip in strips) > len(strips)
    )
    pitch = _pitch(lines)
    groups = []
    for strip in strips:
        if is_ruled and not (_has_rows_of_figures(strip) or _has_a_heading(strip, bands[0])):
            groups.append(strip)
        else:
            groups += _group_lines(strip, pitch, bands)
    rows = [[_cell(group, index) for index in range(len(bands))] for group in groups]
    if is_ruled:
        borders = [_rules_between(a[-1], b[0], bands, rules) for a, b in pairwise(groups)]
        for index, band in enumerate(bands):
            for run in _unruled_runs(borders, band):
                _repeat_merged(rows[run], index)
    return rows


def _rules_between(a: RowLine, b: RowLine, bands: Sequence[Band], rules: Rules) -> list[Rule]:
    """The rules that part two rows. A word's underline is shorter than its column."""
    # Between two labels, a rule under the figures alone is that of a sum.
    reach = bands[0].right if a.label and b.label and not rules.vertical else inf
    return [
        rule
        for rule in rules.between(a.middle, b.middle)
        if rule.start < reach
        and (
            any(rule.covers(a.centre) and rule.covers(b.centre) for a, b in pairwise(bands))
            or (rule.start < bands[-1].left - 1 and rule.end > bands[-1].right + 1)
        )
    ]


def _starts_in(strip: list[RowLine]) -> int:
    """How many of the lines look like the first line of a row."""
    return sum(
        line.filled >= max(len(line.cells) - 1, 2)
        and not any(cell.text[0].islower() or cell.text[0] == "(" for cell in line.cells if cell)
        for line in strip
    )


def _has_rows_of_figures(strip: list[RowLine]) -> bool:
    def is_row(line: RowLine) -> bool:
        figures = [c for c in line.cells[1:] if c and is_figure(c) and not _is_aside(c, line)]
        is_full = line.filled > 1 and 2 * line.filled > len(line.cells)
        return bool(figures) and (is_full or _is_a_new_label(line))

    return len(strip) > 1 and sum(map(is_row, strip)) > 1


def _is_aside(figure: Box, line: RowLine) -> bool:
    """Whether brackets hold a remark on the figure above, and not a row's negative amount."""
    return figure.text[0] in "([" and not _is_a_new_label(line)


def _is_a_new_label(line: RowLine) -> bool:
    return bool(line.label and line.label.text[0].isalnum() and not line.label.text[0].islower())


def _has_a_heading(strip: list[RowLine], labels: Band) -> bool:
    """Whether the first line heads a group of rows, and is not the start of a wrapped label."""
    if len(strip) < 2 or strip[0].filled > 1 or not strip[1].has_figures:
        return False
    above, below = strip[0].label, strip[1].label
    if not (above and below) or not (below.text[0].isupper() or above.text[-1] == ":"):
        return False
    return above.text[-1] == ":" or not (_is_filled(above, below, labels) or _is_open(above.text))


def _goes_on(group: list[RowLine], line: RowLine, is_tight: bool, bands: Sequence[Band]) -> bool:
    """Whether a line belongs to the row so far. It `is_tight` if it is nearer than rows are."""
    valued = [other for other in (*group, line) if any(other.cells[1:])]
    # Known figures never wrap, and with no label they are a sum and not the line above's.
    is_known = any(isinstance(cell, Figure) for cell in line.cells)
    if len(valued) < 2 and all(other.has_figures for other in valued) and (line.label or is_known):
        return _label_goes_on(group, line, is_tight, bands[0])
    return not is_known and _cells_go_on(group, line, is_tight, bands)


def _label_goes_on(group: list[RowLine], line: RowLine, is_tight: bool, labels: Band) -> bool:
    """In a row with one line of figures, only the words of the label show where it wraps."""
    upper = next((earlier.label for earlier in reversed(group) if earlier.label), None)
    if upper is None or line.label is None:
        return is_tight or line.middle - group[-1].middle < 0.7 * line.height
    above, below = (normalize("NFKC", label.text) for label in (upper, line.label))
    gap = line.label.top - upper.bottom
    if above.endswith(":") or CAPTION.match(below) or gap > 2 * upper.height:
        return False
    if _ENDS_A_HEADING.search(above) and below[0].isupper():
        return False
    if _is_open(above) or _LAST_WORDS.match(below):
        return True
    has_figures = any(earlier.has_figures for earlier in group)
    if gap > upper.height and (has_figures or not below[0].islower()):
        return False
    if not CJK.search(above):
        is_long = above.count(" ") > 1 or _is_filled(upper, line.label, labels)
        return (below[0].islower() and is_long) or (is_tight and not below[0].isupper())
    above, below = above.replace(" ", ""), below.replace(" ", "")
    is_full = upper.right > labels.right - 2.5 * upper.height and line.label.left > upper.left - 1
    is_full = is_full and len(above) >= _FULL_LABEL  # Short labels may just be letter-spaced.
    return is_tight or (is_full and (not has_figures or len(below) < len(above) / 2))


def _cells_go_on(
    group: list[RowLine], line: RowLine, is_tight: bool, bands: Sequence[Band]
) -> bool:
    lowest = [
        next(filter(None, reversed(column)), None)
        for column in zip(*(g.cells for g in group), strict=True)
    ]
    pairs = [(a, b, band) for a, b, band in zip(lowest, line.cells, bands, strict=True) if a and b]
    height = line.height
    step = line.middle - group[-1].middle
    for a, b, _ in pairs:
        is_aside = is_tight and _is_aside(b, line)
        if is_numeric(a.text) and is_numeric(b.text) and not (is_aside or _is_open(a.text)):
            return False
    if step > 2 * height or any(
        is_amount(a.text) and b.text[0].isupper() for a, b, _ in pairs[1 if line.label else 0 :]
    ):
        return False
    if not pairs:  # A label that is centred on its cells, or stands a line above them.
        return is_tight or step < 0.7 * height or not line.label
    if step < 0.7 * height:
        return True
    if line.label and lowest[0]:
        is_full = line.filled >= max(sum(map(bool, lowest)), 2)
        awaits_figures = line.has_figures and not any(earlier.has_figures for earlier in group)
        if awaits_figures and any(_wraps(*pair, is_full=False) for pair in pairs[1:]):
            return True
        is_partial = line.filled < len(bands) and not line.has_figures
        return _wraps(*pairs[0], is_full) or (is_tight and is_partial and lowest[0].text[-1] != ":")
    if line.has_figures and not line.label:
        return all(_is_open(a.text) or b.text[0] in "([" for a, b, _ in pairs)
    if is_tight or any(_wraps(*pair, is_full=False) for pair in pairs):
        return True
    return not line.label and all(_is_filled(*pair) and " " in pair[0].text for pair in pairs)


def _is_open(text: str) -> bool:
    return text.count("(") > text.count(")") or bool(_UNFINISHED.search(text, len(text) - 15))


def _is_filled(above: Box, below: Box, band: Band) -> bool:
    """Whether the first word of `below` would not have fitted on the line above."""
    word = below.width * (len(below.text.split()[0]) + 1) / len(below.text)
    return above.width + word > 0.9 * (band.right - band.left)


def _wraps(above: Box, below: Box, band: Band, is_full: bool) -> bool:
    """Whether two lines are one text. A full line in lower case may well be a row of its own."""
    if _is_open(above.text):
        return True
    starts_low = below.text[0].islower() or below.text[0] == "("
    is_like_above = is_full and not above.text[0].isupper() and " " not in above.text
    return (
        starts_low
        and _is_filled(above, below, band)
        and not (is_like_above or above.text[-1] == ":")
    )


def _cell(group: list[RowLine], index: int) -> Box | None:
    lines = [cell for line in group if (cell := line.cells[index])]
    return (unwrapped(lines) if len(lines) > 1 else lines[0]) if lines else None


def _unruled_runs(borders: list[list[Rule]], band: Band) -> Iterator[slice]:
    """The runs of rows whose rules stop short of the band."""
    start = 0
    for end, found in enumerate([*borders, []], 1):
        if not found or any(rule.covers(band.centre) for rule in found):
            if 1 < end - start <= len(borders):
                yield slice(start, end)
            start = end


def _repeat_merged(rows: list[Cells], index: int) -> None:
    if not all(any(row[:index] + row[index + 1 :]) for row in rows):
        return  # A heading of rows has no rule under it either.
    lines = [cell for row in rows if (cell := row[index])]
    is_one_text = all(
        b.top - a.bottom < 0.3 * b.height and not is_numeric(b.text) for a, b in pairwise(lines)
    )
    is_level = [
        any(other and other is not cell and abs(other.middle - cell.middle) < 1 for other in row)
        for row in rows
        if (cell := row[index])
    ]
    are_rows = (
        len(lines) > 1 and all(is_level) and not any(line.text[0].islower() for line in lines[1:])
    )
    if lines and is_one_text and not are_rows and len(lines) <= len(rows) + 1:
        for row in rows:
            row[index] = unwrapped(lines)
