"""Where a table's columns are, and what their headers say."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tools.finance.periods import days_in, months_in, period_of, western, year_in
from tools.finance.tables.cells import figures_in
from tools.finance.tables.table import Column
from tools.finance.units import currency_in, unit_in
from tools.finance.wording import first_named, pattern, plain
from tools.pdf.layout import Box, Line, union

LONE_COLUMN_WIDTH = 9  # In heights of the text.
_NOTE_NUMBER = re.compile(r"\(?\d\d?(?:[.,]\d\d?)*\)?")
# What a header can say once for several columns.
_FACETS: list[Callable[[str], object]] = [
    year_in,
    days_in,
    lambda text: months_in(text) is not None,
    lambda text: text.isascii() and first_named("scope", text),
    lambda text: re.match("[当前](?!年.*比)", text),
]


@dataclass
class Band:
    """The strip of the page that a column takes."""

    left: float
    right: float
    figures: list[Box]
    headers: dict[int, str] = field(default_factory=dict)
    """By their line in the table's header."""

    @property
    def header(self) -> str:
        return plain(" ".join(text for _, text in sorted(self.headers.items())))


def find_bands(body: Sequence[Line]) -> list[Band]:
    """Figures that stand under one another. A number among the labels makes no column."""
    figures = [figure for line in body for figure in figures_in(line)]
    labels = [cell for line in body for cell in line if type(cell) is Box and len(cell.text) > 3]
    bands = []
    # Their cores, since a wide figure can reach under the edge of the next column.
    for left, right in union([(min(f.centre, f.right - f.height), f.right) for f in figures]):
        members = [figure for figure in figures if left <= figure.right <= right]
        crossing = sum(cell.left < left and right < cell.right for cell in labels)
        if crossing < len(members):
            bands.append(Band(min(figure.left for figure in members), right, members))
    return bands


def zone_start(bands: Sequence[Band]) -> float:
    """Where the labels end and the columns begin."""
    first = bands[0]
    width = LONE_COLUMN_WIDTH * first.figures[0].height
    if len(bands) > 1:
        width = min(bands[1].right - first.right, 1.5 * width)
    return min(first.left, first.right - width)


def name_bands(bands: list[Band], header: Sequence[Line]) -> list[Band]:
    """Gives each band its header, and leaves out a column of references to notes."""
    start = zone_start(bands)
    lines = [[part for cell in line for part in _parts(cell)] for line in header]
    lines = [[cell for cell in line if cell.centre > start] for line in lines]
    notes = [cell for line in lines for cell in line if _says_note(cell)]
    lines = [[cell for cell in line if cell not in notes] for line in lines]
    bands = [band for band in bands if not _is_notes(band, notes, lines, bands)] or bands
    for index, line in enumerate(lines):
        for cell in line:
            slack = cell.height / 3
            band = next((b for b in bands if cell.centre <= b.right + slack), bands[-1])
            if cell.left < band.right + 2 * cell.height:
                band.headers[index] = f"{band.headers.get(index, '')} {cell.text}"
    _share_change(bands, lines)
    _share_headers([band for band in bands if _role(band) != "change"], lines)
    return bands


def describe(band: Band, heading: Sequence[str], page_text: Sequence[str]) -> Column:
    """`heading` is the lines above the header, from the top."""
    role = _role(band)
    near = [*band.headers.values(), *reversed(heading)]
    signs = [figure.text for figure in band.figures if not figure.text[0].isdigit()][:3]
    elsewhere = [text for text in page_text if pattern("unit_note").search(text)]
    unit = unit_in([text for text in near if not pattern("amount_in_prose").search(text)])
    period = period_of(band.header, " ".join(heading[-4:]), "\n".join(page_text))
    if role == "percent":
        return Column(band.header, period, role)
    currency = currency_in([*near[: len(band.headers) + 4], *signs, *elsewhere])
    return Column(band.header, period, role, unit or unit_in(elsewhere), currency)


def _parts(cell: Box) -> list[Box]:
    """Two headers so close that they were taken for one are cut in half."""
    words = re.sub(r"(?<=[)\uff09])(?=[(\uff08])", " ", cell.text).split()
    for count in (4, 3, 2):
        size = len(words) // count
        texts = [" ".join(words[i * size : (i + 1) * size]) for i in range(count)]
        if size * count == len(words) and any(all(_has(t, f) for t in texts) for f in _FACETS[:3]):
            if re.search(r"至|\bto\b|\band\b|[~\uff5e]", cell.text) and cell.text.count("至") < 2:
                break
            step = (cell.right - cell.left) / count
            edges = [cell.left + step * i for i in range(count + 1)]
            return [
                Box(t, edges[i], cell.top, edges[i + 1], cell.bottom) for i, t in enumerate(texts)
            ]
    return [cell]


@lru_cache(maxsize=1024)
def _has(text: str, facet: Callable[[str], object]) -> bool:
    return bool(facet(western(plain(text))))


def _says_note(cell: Box) -> bool:
    return len(cell.text) < 10 and bool(pattern("columns", "note").match(plain(cell.text)))


def _is_notes(band: Band, notes: list[Box], header: list[Line], bands: list[Band]) -> bool:
    def is_over(cell: Box) -> bool:
        return cell.left < band.right + cell.height and band.left - cell.height < cell.right

    small = sum(bool(_NOTE_NUMBER.fullmatch(figure.text)) for figure in band.figures)
    if small < len(band.figures) * 0.7 or band is bands[-1]:
        return False
    sparse = len(band.figures) < 0.8 * len(bands[-1].figures)
    unnamed = not any(is_over(cell) for line in header for cell in line)
    filled_before = any(len(b.figures) > len(band.figures) * 2 for b in bands if b.left < band.left)
    return any(map(is_over, notes)) or (sparse and unnamed and not filled_before and bool(header))


def _share_change(bands: list[Band], header: list[Line]) -> None:
    """増減 can stand over an amount and a rate, as each period beside it does."""
    for index, line in enumerate(header):
        for band in bands if 2 < len(line) < len(bands) and len(bands) % len(line) == 0 else ():
            text = plain(_spanning(line, bands, band).text)
            if pattern("columns", "change").search(text):
                band.headers.setdefault(index, text)


def _share_headers(bands: list[Band], header: list[Line]) -> None:
    """ "Year ended December 31," stands over one column, and belongs to all three."""
    telling = [[c for c in line if any(_has(c.text, f) for f in _FACETS)] for line in header]
    for facet in _FACETS:
        for index, cells in reversed(list(enumerate(telling))):
            for band in bands if cells else ():
                cell = _spanning(cells, bands, band)
                if _has(cell.text, facet) and not _has(band.header, facet):
                    band.headers[index] = f"{cell.text} {band.headers.get(index, '')}"


def _spanning(cells: Line, bands: list[Band], band: Band) -> Box:
    if len(bands) % len(cells) == 0:
        return cells[bands.index(band) * len(cells) // len(bands)]
    return min(cells, key=lambda cell: abs(cell.centre - (band.left + band.right) / 2))


def _role(band: Band) -> str:
    for role in ("change", "forecast", "percent"):
        if pattern("columns", role).search(band.header):
            return role
    signs = sum("%" in figure.text for figure in band.figures)
    return "percent" if "%" in band.figures[0].text or signs > len(band.figures) / 2 else "amount"
