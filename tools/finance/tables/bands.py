"""Finding a table's columns from the positions of its figures."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tools.finance.tables.cells import figures_in
from tools.finance.text.wording import plain
from tools.pdf.geometry.boxes import Box, Line, union

LONE_COLUMN_WIDTH = 9  # In multiples of the text height.
LONG_TABLE = 8  # Rows.


@dataclass(eq=False)
class Band:
    """The strip of the page that a column takes."""

    left: float
    right: float
    figures: list[Box]
    headers: dict[int, str] = field(default_factory=dict)
    """The column's header texts, by line number within the table's header."""

    @property
    def header(self) -> str:
        return plain(" ".join(text for _, text in sorted(self.headers.items())))


def find_bands(body: Sequence[Line]) -> list[Band]:
    """Group vertically aligned figures into columns, ignoring numbers among the labels."""
    figures = [figure for line in body for figure in figures_in(line)]
    labels = [cell for line in body for cell in line if type(cell) is Box and len(cell.text) > 3]
    bands = []
    # Use only the right part of each figure, since a wide one can reach into the next column.
    for left, right in union([(min(f.centre, f.right - f.height), f.right) for f in figures]):
        members = [figure for figure in figures if left <= figure.right <= right]
        crossing = sum(cell.left < left and right < cell.right for cell in labels)
        if crossing < len(members):
            bands.append(Band(min(figure.left for figure in members), right, members))
    return bands


def is_stray(band: Band, bands: Sequence[Band]) -> bool:
    """Whether `band` is only a dash or two beside the columns of a long table."""
    is_long = max(len(each.figures) for each in bands) >= LONG_TABLE
    has_digits = any(character.isdigit() for each in band.figures for character in each.text)
    return is_long and len(band.figures) <= 2 and not has_digits


def zone_start(bands: Sequence[Band]) -> float:
    """Where the labels end and the columns begin."""
    first = bands[0]
    width = LONE_COLUMN_WIDTH * first.figures[0].height
    if len(bands) > 1:
        width = min(bands[1].right - first.right, 1.5 * width)
    return min(first.left, first.right - width)
