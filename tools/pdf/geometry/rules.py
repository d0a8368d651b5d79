"""The ruling lines of a page."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from math import inf
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tools.pdf.geometry.boxes import Box

THIN = 3  # Points. A shape that is no thicker is a line.
_TOUCHING = 1.6
_SHORTEST = 6
_SMALLEST_CHART = 30

Bounds = NDArray[Any]
"""A row of left, top, right and bottom for each thing."""


class Rule(NamedTuple):
    at: float
    """The y of a horizontal rule, or the x of a vertical one."""
    start: float
    end: float

    def covers(self, place: float) -> bool:
        return self.start <= place <= self.end


class Rules(NamedTuple):
    horizontal: Sequence[Rule] = ()
    """From the top. The upper and lower edges of shading count too."""
    vertical: Sequence[Rule] = ()
    shapes: Sequence[Box] = ()
    """Curved and slanted drawing, which tells a chart from a table."""

    @classmethod
    def of(cls, lines: Bounds, shading: Bounds, shapes: Bounds) -> Self:
        edges = [(x0, y, x1, y) for x0, y0, x1, y1 in _outermost(shading) for y in (y0, y1)]
        horizontal = np.vstack([lines[lines[:, 3] - lines[:, 1] <= THIN], *edges])
        vertical = lines[lines[:, 2] - lines[:, 0] <= THIN][:, [1, 0, 3, 2]]
        large = shapes[(shapes[:, 2:] - shapes[:, :2]).min(axis=1) > _SMALLEST_CHART]
        return cls(_whole(horizontal), _whole(vertical), [Box("", *box) for box in large.tolist()])

    def between(self, above: float, below: float) -> list[Rule]:
        rules = self.horizontal
        return list(rules[bisect(rules, (above, inf)) : bisect(rules, (below, -inf))])

    def beside(self, y: float) -> list[float]:
        """The x of each vertical rule that passes `y`, from the left."""
        return [rule.at for rule in self.vertical if rule.start <= y <= rule.end]


def _outermost(shading: Bounds) -> Iterable[list[float]]:
    """Word shades a cell, and then each line of text in it."""
    outer = [0.0] * 4
    for box in shading.tolist():
        x0, y0, x1, y1 = box
        is_inside = (
            outer[0] - 1 < x0 and outer[1] - 1 < y0 and x1 < outer[2] + 1 and y1 < outer[3] + 1
        )
        if not (
            is_inside
            and outer[3] - outer[1] < 8 * (y1 - y0)
            and x1 - x0 > (outer[2] - outer[0]) / 2
        ):
            outer = box
            yield box


def _whole(pieces: Bounds) -> list[Rule]:
    """Join the pieces of each horizontal rule. Most programs draw a piece for each cell."""
    if not len(pieces):
        return []
    start, top, end, bottom = pieces[np.argsort(pieces[:, 1] + pieces[:, 3])].T
    at = (top + bottom) / 2
    # With each level set far to the right of the one before, one pass joins them all.
    shift = np.cumsum(np.diff(at, prepend=at[0]) > _TOUCHING) * 1e6
    order = np.argsort(start + shift)
    reach = np.maximum.accumulate((end + shift)[order])
    firsts = np.flatnonzero(np.append(True, (start + shift)[order][1:] > reach[:-1] + _TOUCHING))
    rules = np.column_stack(
        [at[order][firsts], start[order][firsts], np.maximum.reduceat(end[order], firsts)]
    )
    return sorted(map(Rule._make, rules[rules[:, 2] - rules[:, 1] >= _SHORTEST].tolist()))
