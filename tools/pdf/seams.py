"""Two faults in a line of words: text that is printed twice, and cells that nearly touch."""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median

from tools.pdf.geometry.boxes import CELL_END, CELL_GAP, Box, Line

_FIGURE = re.compile(r"[-+\u2212($€£¥]*\d[\d.,]*(?<=\d)%?")
_ALIGNED = 0.6  # Points.
_WIDER_THAN_A_SPACE = 1.2
_NEARBY_LINES = 3


def without_repeats(line: Line) -> Line:
    """Drop duplicate words: some programs print text twice to make it bold or add a shadow."""
    kept = line[:1]
    for box in line[1:]:
        last = kept[-1]
        if box.left < last.right:
            short, long = sorted([box, last], key=lambda each: len(each.text))
            overlap = min(box.right, last.right) - box.left
            is_level = abs(box.bottom - last.bottom) < 0.25 * last.height
            if is_level and short.text in long.text and overlap > 0.55 * (short.right - short.left):
                kept[-1] = long
                continue
        kept.append(box)
    return kept


def mark_seams(lines: list[Line]) -> list[Line]:
    """Add `CELL_END` to right-aligned cells that are only a word space from the next cell."""
    seams: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for row, line in enumerate(lines):
        for index, (box, after) in enumerate(pairwise(line)):
            is_close = 0 < after.left - box.right < CELL_GAP * after.height
            if is_close and _FIGURE.fullmatch(box.text):
                seams[round(box.right)].append((row, index))
    for edge in sorted(seams):  # Rounding may have separated figures that end at the same place.
        if edge - 1 in seams:
            seams[edge] = sorted(seams[edge] + seams.pop(edge - 1))
    space = 0.0
    for places in seams.values():
        for run in _runs(places):
            if len(run) > 1 and _is_seam(lines, run, space := space or _usual_space(lines)):
                _mark(lines, run)
    return lines


def _mark(lines: list[Line], run: list[tuple[int, int]]) -> None:
    """Mark the cell ends in `run`, and aligned ones in the header and in rows with no figure."""
    first, place = run[0]
    pair = lines[first][place], lines[first][place + 1]
    places = set(run)
    for row in range(max(first - _NEARBY_LINES, 0), min(run[-1][0] + 2, len(lines))):
        places |= {(row, index) for index in _aligned_with(lines[row], *pair)}
    for row, index in places:
        box = lines[row][index]
        lines[row][index] = box._replace(text=box.text.removesuffix(CELL_END) + CELL_END)


def _aligned_with(line: Line, box: Box, after: Box) -> list[int]:
    """The indexes of the words that end where `box` does, before one in line with `after`."""
    return [
        index
        for index, (first, second) in enumerate(pairwise(line))
        if abs(first.right - box.right) < 2 * _ALIGNED
        and min(abs(second.left - after.left), abs(second.right - after.right)) < _ALIGNED
    ]


def _runs(places: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    runs: list[list[tuple[int, int]]] = []
    for place in places:
        if not runs or place[0] - runs[-1][-1][0] > _NEARBY_LINES:
            runs.append([])
        runs[-1].append(place)
    return runs


def _is_seam(lines: list[Line], run: list[tuple[int, int]], space: float) -> bool:
    """Whether the gaps in `run` separate two columns.

    They do if a header starts there, or if they are wider than the space in "12 May" or "7 kg".
    """
    pairs = [(lines[row][index], lines[row][index + 1]) for row, index in run]
    box, after = pairs[0]
    if any(abs(each.right - box.right) > 2 * _ALIGNED for each, _ in pairs):
        return False
    is_aligned = all(abs(each.left - after.left) < _ALIGNED for _, each in pairs)
    above = lines[max(run[0][0] - _NEARBY_LINES, 0) : run[0][0]]
    if is_aligned and any(_starts_cell(line, after) for line in above):
        return True
    is_wide = all((b.left - a.right) / b.height > _WIDER_THAN_A_SPACE * space for a, b in pairs)
    has_figures = all(_FIGURE.fullmatch(each.text) for _, each in pairs)
    in_table = all(_has_cells(lines[row]) for row, _ in run)
    return is_wide and in_table and (is_aligned or has_figures)


def _starts_cell(line: Line, below: Box) -> bool:
    return any(
        abs(box.left - below.left) < _ALIGNED and box.left - before.right > 0.45 * box.height
        for before, box in pairwise(line)
    )


def _has_cells(line: Line) -> bool:
    return any(b.left - a.right > CELL_GAP * b.height for a, b in pairwise(line))


def _usual_space(lines: list[Line]) -> float:
    """The median word space, in text heights. With few words, a value typical of common fonts."""
    pairs = [pair for line in lines for pair in pairwise(line) if pair[0].text[-1].isalpha()]
    gaps = [(b.left - a.right) / b.height for a, b in pairs if b.height > 0]
    spaces = [gap for gap in gaps if 0 < gap < CELL_GAP]
    return median(spaces) if len(spaces) > 5 else 0.26
