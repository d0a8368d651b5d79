"""Where a table's header ends, and which columns each of its headings belongs to."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from tools.pdf.geometry.boxes import Box, Line
from tools.pdf.geometry.lines import Phrase
from tools.pdf.geometry.rules import Rules
from tools.pdf.tables.cells import is_amount, is_numeric, words_of
from tools.pdf.tables.columns import bands_under
from tools.pdf.tables.grid import Band

OFF_CENTRE = 0.3  # As a fraction of the distance between two columns.
MOST_LINES = 12


class _Top(NamedTuple):
    """What tells a header from a row, for one of a table's first lines."""

    has_label: bool
    values: int
    has_amounts: bool
    has_rule_above: bool


def header_length(lines: Sequence[Line], rules: Rules) -> int:
    """How many of a table's first lines are its header."""
    top = _top_lines(lines, rules)
    ruled = [index for index, line in enumerate(top) if line.has_rule_above]
    first_row = _first_row_of_amounts(top, ruled)
    if ruled and (first_row is None or ruled[0] <= first_row):
        end = _ruled_end(top, ruled, first_row)
        if rules.vertical or sum(line.has_label for line in top[:end]) < 5:
            if end > 1 and not top[end - 1].values and lines[end - 1][0].text.endswith(":"):
                return end - 1
            # The rule may be under the upper headings only.
            rest = list(takewhile(lambda line: not line.has_label, top[end : first_row or 0]))
            is_full = first_row and any(line.values >= top[first_row].values for line in rest)
            return end + len(rest) if is_full else end
    labelled = [index for index, line in enumerate(top) if line.has_label and line.values]
    if first_row is not None and sum(index < first_row for index in labelled) <= 2:
        end = first_row
    else:
        end = next((index for index in labelled if index and not _goes_on(lines, index)), 1)
    while end > 1 and not top[end - 1].values:
        end -= 1  # The heading of the first group of rows.
    return end


def _top_lines(lines: Sequence[Line], rules: Rules) -> list[_Top]:
    lower = lines[len(lines) // 2 :]
    most = max(map(len, lower))
    full = [line for line in lower if len(line) == most]
    labels_end = max(line[0].right for line in full)
    first_value, last_value = (min(line[at].left for line in full) for at in (min(most - 1, 1), -1))
    top = []
    for index, line in enumerate(lines[: MOST_LINES + 1]):
        has_label = line[0].left < labels_end and line[0].left < first_value - line[0].height
        values = line[1:] if has_label else line
        amounts = sum(is_amount(cell.text) for cell in values)
        above = rules.between(lines[index - 1][0].middle, line[0].middle) if index else []
        is_ruled = any(rule.start < labels_end and rule.end > last_value for rule in above)
        top.append(_Top(has_label, len(values), amounts > min(len(values) / 4, 1), is_ruled))
    return top


def _first_row_of_amounts(top: list[_Top], ruled: list[int]) -> int | None:
    """Numbers are headings if they are set off, and nothing above them names each column."""
    for index, line in enumerate(top):
        if not line.has_amounts:
            continue
        is_named = any(above.values >= line.values for above in top[:index])
        later = top[index + 1 : index + 4]
        is_ruled_off = (
            any(other.has_rule_above for other in later[:2])
            and sum(at > index for at in ruled) <= (len(top) - index) / 3 + 1
        )
        stands_beside = not line.has_label and any(
            other.has_label and other.has_amounts for other in later
        )
        is_above_rule = bool(ruled) and index < ruled[0] and not line.has_label
        if not (is_above_rule or (not is_named and (is_ruled_off or stands_beside))):
            return index
    return None


def _ruled_end(top: list[_Top], ruled: list[int], first_row: int | None) -> int:
    """The first rule across the table, or a later one if a heading has headings under it."""
    end = ruled[0]
    for lower in ruled[1:4]:
        above, below = top[:end], top[end:lower]
        is_wider = max(line.values for line in below) > max(line.values for line in above)
        has_labels = [any(line.has_label for line in part) for part in (above, below)]
        if first_row is None:
            goes_on = is_wider and not all(has_labels)
        else:
            goes_on = lower <= first_row and (is_wider or not has_labels[1])
        if not goes_on:
            break
        end = lower
    return end


def starts_header(lines: Sequence[Line], index: int) -> bool:
    """Whether the header of another table starts here, right after a row of figures."""
    row, line = lines[index - 1], lines[index]
    is_apart = line[0].top - row[0].bottom > 0.9 * line[0].height
    if not (is_apart or line[0].left > row[0].right):
        return False
    texts = [cell.text for cell in row[1:]]
    figures = sum(is_amount(text) or not text[-1].isalnum() for text in texts)
    if 4 * figures < 3 * len(texts) or not any(map(is_amount, texts)):
        return False
    for line in lines[index : index + 4]:
        values = [cell.text for cell in line if cell.left > row[0].right]
        if any(is_amount(text) or not any(map(str.isalnum, text)) for text in values):
            return False
        if len(values) > 1:
            return not any(text[0].islower() for text in values) and (
                line is not lines[index] or line[0].left > row[0].right or _are_headings(values)
            )
    return False


def _are_headings(texts: list[str]) -> bool:
    """Years or long words, as opposed to a row of NA."""
    return any(map(is_numeric, texts)) or sum(len(text) > 4 for text in texts) > 1


def _goes_on(lines: Sequence[Line], index: int) -> bool:
    """Whether a line in lower case finishes the first, in a table whose rows have capitals."""
    starts = [line[0].text[0] for line in lines[:MOST_LINES]]
    return (
        starts[index].islower()
        and index < 3
        and " " in lines[0][0].text
        and any(map(str.isupper, starts[index + 1 :]))
    )


def whole_headings(line: Line, bands: Sequence[Band], rules: Rules) -> Line:
    """Join the pieces of a heading again, where a slightly wide space has cut it."""
    groups = [[cell] for cell in line[:1]]
    for a, b in pairwise(line):
        is_own = [any(band.is_under(cell) for band in bands) for cell in (a, b)]
        is_walled = any(a.centre < x < b.centre for x in rules.beside(a.middle))
        is_one = not all(is_own) or bands_under(a, bands)[-1] == bands_under(b, bands)[0]
        # A short word that stands over no column, such as 自 before a date, starts a heading.
        space = 1.2 if len(a.text) < 3 and not is_own[0] else 0.45
        if b.left - a.right < space * b.height and is_one and not is_walled:
            groups[-1].append(b)
        else:
            groups.append([b])
    return [Phrase.of([word for cell in group for word in words_of(cell)]) for group in groups]


class Slot(NamedTuple):
    """A column with the lines of its header that have been read so far, from the bottom."""

    left: float
    right: float
    header: str


def assign_headers(bands: Sequence[Band], header: Sequence[Line], rules: Rules) -> list[bool]:
    """Give each band its headings, and return whether each line's headings all span columns."""
    slots = [Slot(band.left, band.right, "") for band in bands]
    is_shared = [False] * len(header)
    middles = [cell.middle for line in header for cell in line] or [0]
    last = max(middles)
    inner = rules.between(min(middles), last)
    for index, line in reversed(list(enumerate(header))):
        # Below the header's last rule, each column has its own heading.
        is_own = bool(inner) and line[0].middle > inner[-1].at
        guessed = [None] * len(line) if is_own else _spans(line, slots)
        runs = [
            _ruled_span(cell, line, bands, rules, last) or run
            for cell, run in zip(line, guessed, strict=True)
        ]
        is_shared[index] = (
            len(line) > 1 and all(runs) and sum(len(run or ()) for run in runs) == len(bands)
        )
        for cell, run in zip(line, runs, strict=True):
            # A wide heading may reach over the column before its own, which has one already.
            under = bands_under(cell, bands)
            for at in run or [at for at in under if index not in bands[at].headers] or under:
                band, slot = bands[at], slots[at]
                band.headers[index] = f"{band.headers.get(index, '')} {cell.text}"
                # A column's own header shows how wide the column is.
                widens = not run and (not slot.header or cell.left < slot.right < cell.right + 3)
                left, right = (cell.left, cell.right) if widens else (slot.left, slot.right)
                slots[at] = Slot(min(left, slot.left), max(right, slot.right), band.header)
    return is_shared


def _ruled_span(
    cell: Box, line: Line, bands: Sequence[Band], rules: Rules, last: float
) -> range | None:
    """The columns between the rules on both sides of a heading, or over the rule under it."""
    if not rules.horizontal:
        return None
    walls = rules.beside(cell.middle)
    left = max((x for x in walls if x < cell.centre), default=-1e9)
    right = min((x for x in walls if x > cell.centre), default=1e9)
    under = next((r for r in rules.between(cell.middle, last) if r.covers(cell.centre)), None)
    is_walled = any(bands[0].left < x < bands[-1].right for x in walls)
    if under:
        left, right = max(left, under.start), min(right, under.end)
    inside = [index for index, band in enumerate(bands) if left < band.centre < right]
    is_alone = sum(left < other.centre < right for other in line) == 1
    if inside and (is_walled or under) and (is_alone or len(inside) == 1):
        return range(inside[0], inside[-1] + 1)
    return None


def _spans(line: Line, slots: Sequence[Slot]) -> list[range | None]:
    """For each cell of a header line, the columns that it spans, or None if it has only one."""
    if len(slots) < 2 or len(line) in (0, len(slots)):
        return [None] * len(line)
    whole = _side_by_side(line, slots) or _over_repeats(line, slots)
    return list(whole) if whole else [_under(cell, slots) for cell in line]


def _over_repeats(line: Line, slots: Sequence[Slot]) -> list[range] | None:
    """Headers that repeat, as in 2025 2024 2025 2024, form groups with one heading each."""
    starts = [0]
    for index, slot in enumerate(slots):
        if slot.header in (earlier.header for earlier in slots[starts[-1] : index]):
            starts.append(index)
    groups = list(map(range, starts, [*starts[1:], len(slots)]))
    if len(groups) != len(line) or not 1 < len(groups) < len(slots):
        return None
    counts = Counter(slot.header for slot in slots)
    runs = []
    for cell, group in zip(line, groups, strict=True):
        repeated = [index for index in group if counts[slots[index].header] > 1] or list(group)
        options = [
            range(start, end + 1)
            for start in range(group[0], repeated[0] + 1)
            for end in range(repeated[-1], group[-1] + 1)
        ]
        runs.append(min(options, key=lambda run: _offset(cell, run, slots)))
    offsets = [_offset(cell, run, slots) for cell, run in zip(line, runs, strict=True)]
    # The first line of a wrapped header would be the same in each group.
    differ = len({cell.text for cell in line}) == len(line)
    inside = all(offset < len(run) / 2 for offset, run in zip(offsets, runs, strict=True))
    return runs if max(offsets) < OFF_CENTRE or (differ and inside) else None


def _side_by_side(line: Line, slots: Sequence[Slot]) -> list[range] | None:
    """The columns under each heading, if all are covered and each heading spans two or more."""
    runs: list[range] = []
    for cell in line:
        start = runs[-1].stop if runs else 0
        options = [range(start, end) for end in range(start + 2, len(slots) + 1)]
        centred = [run for run in options if _offset(cell, run, slots) < OFF_CENTRE]
        if not centred:
            return None
        runs.append(min(centred, key=lambda run: _offset(cell, run, slots)))
    is_whole = runs[-1].stop == len(slots) and all(slot.header for slot in slots)
    return runs if is_whole and len(runs) > 1 else None


def _under(cell: Box, slots: Sequence[Slot]) -> range | None:
    """The fewest columns that the cell is centred over and fits above."""
    for size in range(1, len(slots) + 1):
        runs = [range(start, start + size) for start in range(len(slots) - size + 1)]
        run = min(runs, key=lambda run: _offset(cell, run, slots))
        before = slots[run[0] - 1].right if run[0] else cell.left
        after = slots[run.stop].left if run.stop < len(slots) else cell.right
        is_flush = size == 1 and abs(cell.right - slots[run[0]].right) < cell.height / 2
        fits = before - cell.height <= cell.left and cell.right <= after + cell.height
        if fits and (is_flush or _offset(cell, run, slots) < OFF_CENTRE):
            return run if size > 1 and all(slots[index].header for index in run) else None
    return None


def _offset(cell: Box, run: range, slots: Sequence[Slot]) -> float:
    """How far the cell is from the middle of those columns, in columns."""
    pitch = (slots[-1].right - slots[0].right) / (len(slots) - 1)
    return abs(cell.centre - (slots[run[0]].left + slots[run[-1]].right) / 2) / max(pitch, 1)
