"""Find a page's tables: first those that rules mark off, then those that only line up.

Each goes through the same steps: cells, the lines that form a body, header, columns and rows.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile

from tools.pdf.geometry.boxes import Box, Line, around, lines_of, overlap, unwrapped
from tools.pdf.geometry.lines import BLOCK_GAP, Phrase, TextLine, is_wordy, paragraphs
from tools.pdf.geometry.rules import Rules
from tools.pdf.tables.cells import cells_of, is_amount, is_figure, is_numeric, usual_space
from tools.pdf.tables.columns import bands_under, cut_between, find_bands, in_columns
from tools.pdf.tables.evidence import is_a_table
from tools.pdf.tables.frames import find_frames, is_inside, text_in
from tools.pdf.tables.grid import CAPTION, TABLE_GAP, Band, Cells, Grid
from tools.pdf.tables.headers import assign_headers, header_length, starts_header, whole_headings
from tools.pdf.tables.rows import RowLine, find_rows

_IN_BRACKETS = re.compile(r"^\(|^[^(]*\)$")
_REMARK = re.compile(r"[(\uff08]\w\w")  # As opposed to a footnote's (1).
_UNITS = re.compile(r"(?i)[(\uff08](?:in |.*[:\uff1a])")  # Such as (in millions) or (単位: 千円).


def find_tables(lines: Sequence[TextLine], rules: Rules) -> list[Grid]:
    prose = paragraphs(lines)
    free = [phrase for line in lines for phrase in line]
    grids: list[Grid] = []
    for frame in find_frames(rules, free, prose):
        found = list(_tables_in(text_in(frame, free, lines), frame.rules, frame.box))
        taken = {id(phrase) for grid in found for phrase in grid.phrases}
        free = [phrase for phrase in free if id(phrase) not in taken]
        grids += found
    beside = {id(phrase) for run in prose if _is_a_column(run, free) for phrase in run}
    grids += _tables_in(
        [phrase for phrase in free if id(phrase) not in beside], rules._replace(vertical=()), None
    )
    return sorted(grids, key=lambda grid: min(phrase.order for phrase in grid.phrases))


def bodies(
    lines: Sequence[Line],
    values: Callable[[Line], Line],
    interrupts: Callable[[int, float, float], bool],
) -> Iterator[tuple[int, int, int]]:
    """Yield the first and last line of each run of lines with values, and the line that ends it.

    `interrupts` gets a line's index, the left edge of the last row, and that of the last column.
    """
    start = last = None
    edge = 0.0
    for index, line in enumerate(lines):
        if start is not None and last is not None and interrupts(index, lines[last][0].left, edge):
            yield start, last, index
            start, edge = None, 0
        if found := values(line):
            start, last = index if start is None else start, index
            edge = max(edge, found[-1].left)
    if start is not None and last is not None:
        yield start, last, len(lines)


def _is_a_column(run: list[Phrase], phrases: list[Phrase]) -> bool:
    """Whether prose has other text beside it. If not, it may be a long label."""
    box = around(run)
    return len(run) > 8 or any(
        box.top < other.middle < box.bottom and overlap(box, other) < 0 for other in phrases
    )


def _tables_in(phrases: list[Phrase], rules: Rules, frame: Box | None) -> Iterator[Grid]:
    printed = lines_of(phrases)
    if not rules.vertical and sum(len(line) > 1 for line in printed) < 2:
        return
    space = usual_space(phrases)
    lines: list[Line] = [
        cells_of(list(line), rules, space, bool(frame))
        if len(line) > 1 or rules.vertical or is_numeric(line[0].text[-6:])
        else list(line)
        for line in printed
    ]

    def values(line: Line) -> Line:
        is_cut = rules.vertical or any(_is_a_gap(a, b, bool(frame)) for a, b in pairwise(line))
        return line[1:] if is_cut and not CAPTION.match(line[0].text) else []

    def interrupts(index: int, margin: float, edge: float) -> bool:
        line, first = lines[index], lines[index][0]
        is_heading = min(c.height for c in line) > 1.7 * max(c.height for c in lines[index - 1])
        if is_heading or starts_header(lines, index):
            return True
        if frame:
            is_wide = first.width > 0.7 * frame.width and is_wordy(first) and not rules.vertical
            is_text = is_wide and (first.text[-1] in ".:" or first.text[0].islower())
            is_caption = CAPTION.match(first.text) and first.width > frame.width / 4
            is_at_margin = first.left < frame.left + frame.width / 3
            return bool(is_text or is_caption) and is_at_margin and not values(line)
        gap = (first.top - max(cell.bottom for cell in lines[index - 1])) / max(first.height, 1)
        is_far = gap > BLOCK_GAP and (gap > TABLE_GAP or not _resumes(lines, index))
        runs_across = first.left < edge - 2 * first.height and line[-1].right > edge
        # A note such as (In millions) stands between the header and the rows.
        if first.left > margin - 4 * first.height and _IN_BRACKETS.search(first.text):
            runs_across &= any(is_amount(cell.text) for cell in lines[index - 1])
        return is_far or bool(CAPTION.match(first.text)) or (runs_across and not values(line))

    done = 0
    for start, last, limit in bodies(lines, values, interrupts):
        if start == last:
            continue
        split = start + header_length(lines[start : last + 1], rules)
        split = min(split, last)
        bands = find_bands(lines[split : last + 1], lines[start:split], rules)
        if len(bands) < 2:
            continue
        start -= (
            _headings_above(lines[done : start + 1], bands, rules, frame) if split > start else 0
        )
        start += _lines_before_header(lines[start:split], bands)
        end = last + 1 + wrapped_below(lines[last:limit], bands, rules, frame)
        own = [phrase for line in printed[start:end] for phrase in line]
        body = [RowLine.of(in_columns(line, bands)) for line in lines[split:end]]
        _name_columns(bands, lines[start:split], rules)
        grid = Grid(
            bands,
            find_rows(body, bands, rules),
            own,
            around(own),
            _as_row(lines[start:split], bands),
            all(len(rules.beside(lines[at][0].middle)) > 1 for at in (start, split, last)),
        )
        if is_a_table(grid, rules, bool(frame)):
            done = end
            yield grid


def _resumes(lines: list[Line], index: int) -> bool:
    """Whether the rows of amounts go on after a gap, as the sections of a statement do."""
    above = lines[index - 1][-1]
    below = next((line[-1] for line in lines[index : index + 3] if len(line) > 1), None)
    is_aligned = below and abs(below.right - above.right) < above.height
    return bool(below and is_aligned and is_amount(below.text) and is_figure(above))


def _is_a_gap(a: Box, b: Box, is_framed: bool) -> bool:
    """Whether two cells are further apart than two sentences on a line of prose."""
    in_prose = not is_framed and (a.text[-1] in ".,:;?" or (is_wordy(a) and b.text[0].islower()))
    return b.left - a.right > (1.5 if in_prose else 0.6) * b.height


def _headings_above(lines: list[Line], bands: list[Band], rules: Rules, frame: Box | None) -> int:
    """How many lines before the last of `lines` are headings, each alone on its line."""

    def is_heading(pair: tuple[Line, Line]) -> bool:
        below, (cell, *_) = pair
        under = bands_under(cell, bands)
        is_near = below[0].top - cell.bottom < (2 if frame else 0.8) * cell.height
        is_title = under[0] == 0 and (
            len(under) > 1
            or not (frame and is_inside(cell, frame))
            or bool(rules.between(cell.middle, below[0].middle))
        )
        return is_near and not is_title and not CAPTION.match(cell.text)

    count = len(list(takewhile(is_heading, pairwise(reversed(lines[-6:])))))
    if count + 1 < len(lines) and CAPTION.match(lines[-count - 2][0].text):
        # The caption may wrap, and then its lines are closer than the table is, or above a rule.
        firsts = [line[0] for line in lines]
        while count and _wraps_caption(
            firsts[-count - 2], firsts[-count - 1], firsts[-count], rules
        ):
            count -= 1
    return count


def _lines_before_header(header: list[Line], bands: list[Band]) -> int:
    """A title or a note on units is no column's heading, and nor is anything above it."""
    count = 0
    for index, line in enumerate(header[:-1]):
        if sum(cell.left > bands[0].right for cell in line) > 1:
            break
        cell, under = line[0], bands_under(line[0], bands)
        is_title = under[:2] == [0, 1] and cell.left < bands[0].left + 2 * cell.height
        if len(line) == 1 and (is_title or (under[0] and _UNITS.match(cell.text))):
            count = index + 1
    return count


def _wraps_caption(above: Box, line: Box, below: Box, rules: Rules) -> bool:
    if rules.between(above.middle, line.middle):
        return False
    is_ruled_off = any(
        rule.end - rule.start > above.width for rule in rules.between(line.middle, below.middle)
    )
    return is_ruled_off or line.top - above.bottom < below.top - line.bottom - 1


def wrapped_below(lines: list[Line], bands: list[Band], rules: Rules, frame: Box | None) -> int:
    """How many lines after the first of `lines` finish the last row."""

    def is_wrapped(pair: tuple[Line, Line]) -> bool:
        above, (cell, *_) = pair
        if len(bands_under(cell, bands)) > 1 or CAPTION.match(cell.text):
            return False
        if frame and is_inside(cell, frame):
            return True
        gap = (cell.top - above[0].bottom) / max(cell.height, 1)
        is_remark = gap < 0 and _REMARK.match(cell.text)
        # Figures that are centred on a wrapped label overlap its last line.
        is_close = gap < -0.15 or (gap < 0.4 and cell.left > bands[0].right)
        goes_on = is_close or is_remark or (gap < 0.6 and cell.text[0].islower())
        return bool(goes_on) and not rules.between(above[0].middle, cell.middle)

    return len(list(takewhile(is_wrapped, pairwise(lines))))


def _as_row(header: list[Line], bands: list[Band]) -> Cells:
    columns = zip(*(in_columns(line, bands) for line in header), strict=True)
    return [
        unwrapped(cells) if (cells := list(filter(None, column))) else None for column in columns
    ]


def _name_columns(bands: list[Band], header: list[Line], rules: Rules) -> None:
    lines: list[Line] = []
    for index, line in enumerate(header):
        lower = [cell for cells in header[index + 1 :] for cell in cells]
        lines.append([])
        for cell in whole_headings(line, bands, rules):
            # Headings that nearly touch are cut apart, if their columns have no others.
            others = {
                at
                for other in [*line, *lower]
                if not (other in line and overlap(cell, other) > 0)
                for at in bands_under(other, bands)
            }
            is_cut = (
                len(line) > 1 and not rules.vertical and others.isdisjoint(bands_under(cell, bands))
            )
            lines[-1] += cut_between(cell, bands) if is_cut and not lower else [cell]
    labels = [
        [c for c in line if c.centre < bands[0].right or bands_under(c, bands) == [0]]
        for line in lines
    ]
    assign_headers(bands[:1], labels, Rules())
    rest = [
        [cell for cell in line if cell not in own] for line, own in zip(lines, labels, strict=True)
    ]
    if any(rest):
        assign_headers(bands[1:], list(filter(None, rest)), rules)
