"""Finding which columns a heading spans, when it is printed above their own headers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tools.finance.text.wording import pattern
from tools.pdf.geometry.boxes import Box, Line

OFF_CENTRE = 0.3  # As a fraction of the distance between two columns.


@dataclass(frozen=True)
class Slot:
    """A column with the lines of its header that have been read so far, from the bottom."""

    left: float
    right: float
    header: str

    @property
    def is_named(self) -> bool:
        """Whether the header says more than a unit."""
        return not pattern("only_a_unit").fullmatch(self.header)


def spans(line: Line, slots: Sequence[Slot]) -> list[range | None]:
    """For each cell of a header line, the columns that it spans, or None if it has only one."""
    if len(slots) < 2 or len(line) in (0, len(slots)):
        return [None] * len(line)
    whole = _side_by_side(line, slots) or _over_repeats(line, slots)
    return list(whole) if whole else [_under(cell, slots) for cell in line]


def _over_repeats(line: Line, slots: Sequence[Slot]) -> list[range] | None:
    """Headers that repeat, as in 2025 2024 2025 2024, form groups with one heading each."""
    starts = [0]
    for index, slot in enumerate(slots):
        if slot.header in (each.header for each in slots[starts[-1] : index]):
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
            return run if size > 1 and all(slots[index].is_named for index in run) else None
    return None


def _offset(cell: Box, run: range, slots: Sequence[Slot]) -> float:
    """How far the cell is from the middle of those columns, in columns."""
    pitch = (slots[-1].right - slots[0].right) / (len(slots) - 1)
    return abs(cell.centre - (slots[run[0]].left + slots[run[-1]].right) / 2) / max(pitch, 1)
