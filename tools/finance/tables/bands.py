"""Which of a table's columns hold its figures."""

from collections.abc import Sequence

from tools.finance.tables.cells import figures_in
from tools.finance.text.wording import plain
from tools.pdf.geometry.boxes import Box, Line
from tools.pdf.tables.columns import aligned_bands
from tools.pdf.tables.grid import Band

LONE_COLUMN_WIDTH = 9  # In multiples of the text height.
LONG_TABLE = 8  # Rows.


def figure_bands(body: Sequence[Line]) -> list[Band]:
    """The columns of figures, ignoring numbers among the labels."""
    # Use only the right part of each figure, since a wide one can reach into the next column.
    figures = {_right_part(figure): figure for line in body for figure in figures_in(line)}
    labels = [cell for line in body for cell in line if type(cell) is Box and len(cell.text) > 3]
    bands = []
    for band in aligned_bands([[part] for part in figures]):
        if sum(cell.left < band.left and band.right < cell.right for cell in labels) < len(
            band.cells
        ):
            members = [figures[part] for part in band.cells]
            bands.append(Band(min(figure.left for figure in members), band.right, members))
    return bands


def _right_part(figure: Box) -> Box:
    return figure._replace(left=min(figure.centre, figure.right - figure.height))


def header_of(band: Band) -> str:
    return plain(" ".join(text for _, text in sorted(band.headers.items())))


def is_stray(band: Band, bands: Sequence[Band]) -> bool:
    """Whether `band` is only a dash or two beside the columns of a long table."""
    is_long = max(len(other.cells) for other in bands) >= LONG_TABLE
    has_digits = any(character.isdigit() for cell in band.cells for character in cell.text)
    return is_long and len(band.cells) <= 2 and not has_digits


def zone_start(bands: Sequence[Band]) -> float:
    """Where the labels end and the columns begin."""
    first = bands[0]
    width = LONE_COLUMN_WIDTH * first.cells[0].height
    if len(bands) > 1:
        width = min(bands[1].right - first.right, 1.5 * width)
    return min(first.left, first.right - width)
