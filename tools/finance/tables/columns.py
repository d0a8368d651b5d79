"""What the headers say about each of a table's columns."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from tools.finance.tables.bands import header_of, is_stray, zone_start
from tools.finance.tables.table import Column
from tools.finance.text.periods import days_in, months_in, period_of, spelled_out, western, year_in
from tools.finance.text.units import currency_in, unit_in
from tools.finance.text.wording import first_named, pattern, plain
from tools.pdf.geometry.boxes import Box, Line
from tools.pdf.geometry.rules import Rules
from tools.pdf.tables.grid import Band
from tools.pdf.tables.headers import assign_headers, whole_headings

_NOTE_NUMBER = re.compile(r"\(?\d\d?(?:[.,]\d\d?)*\)?")
_AFTER_A_YEAR = re.compile(r"(?<=\d{4}) ")
# Details that one header can give for several columns: year, date, length, scope, current/prior.
_FACETS: list[Callable[[str], object]] = [
    year_in,
    days_in,
    lambda text: months_in(text) is not None,
    lambda text: text.isascii() and first_named("scope", text),
    lambda text: re.match("[当前](?!年.*比)", text),
]


def name_bands(bands: list[Band], header: Sequence[Line]) -> list[Band]:
    """Gives each band its header, and leaves out a column of references to notes."""
    start, end = zone_start(bands), bands[-1].right
    lines = [whole_headings(line, bands, Rules()) for line in header]
    lines = [
        [
            cell
            for whole in line
            for cell in _parts(whole)
            if max(cell.centre, cell.right - 4 * cell.height) > start
            and cell.left < end + 2 * cell.height
        ]
        for line in lines
    ]
    notes = [cell for line in lines for cell in line if says_note(cell.text)]
    lines = [[cell for cell in line if cell not in notes] for line in lines]
    bands = [
        band
        for band in bands
        if not _is_notes(band, notes, lines, bands)
        and not (is_stray(band, bands) and not _is_named(band, lines))
    ] or bands
    spanning = assign_headers(bands, lines, Rules())
    unshared = [[] if spans else line for line, spans in zip(lines, spanning, strict=True)]
    share_with_rates(bands)
    _share_headers(bands, unshared)
    return bands


def describe(band: Band, heading: Sequence[str], page_text: Sequence[str]) -> Column:
    """Build the `Column` for a band. `heading` is the lines above the header, from the top."""
    role = _role(band)
    near = [*band.headers.values(), *reversed(heading)]
    signs = [figure.text for figure in band.cells if not figure.text[0].isdigit()][:3]
    elsewhere = list(filter(pattern("unit_note").search, page_text))
    unit = unit_in(text for text in near if not pattern("amount_in_prose").search(text))
    period = period_of(header_of(band), " ".join(heading[-4:]), "\n".join(page_text))
    if role == "percent":
        return Column(header_of(band), period, role)
    currency = currency_in([*near[: len(band.headers) + 4], *signs, *elsewhere])
    return Column(header_of(band), period, role, unit or unit_in(elsewhere), currency)


def _parts(cell: Box) -> list[Box]:
    """Split a cell that is really two to four headers printed close together."""
    words = re.sub(r"(?<=[)\uff09])(?=[(\uff08])", " ", cell.text).split()
    for count in (4, 3, 2):
        size = len(words) // count
        texts = [" ".join(words[i * size : (i + 1) * size]) for i in range(count)]
        is_even = size * count == len(words) and (size > 1 or year_in(western(plain(cell.text))))
        if is_even and any(all(_has(text, facet) for text in texts) for facet in _FACETS[:3]):
            if re.search(r"至|\bto\b|\band\b|[~\uff5e]", cell.text) and cell.text.count("至") < 2:
                break
            if len(days_in(cell.text)) > sum(len(days_in(text)) for text in texts):
                texts = _AFTER_A_YEAR.split(cell.text)  # Equal parts would cut a date in two.
            ends = list(accumulate(map(len, texts), initial=0))
            edges = [cell.left + (cell.right - cell.left) * end / ends[-1] for end in ends]
            return [
                Box(t, edges[i], cell.top, edges[i + 1], cell.bottom) for i, t in enumerate(texts)
            ]
    return [cell]


@lru_cache(maxsize=1024)
def _has(text: str, facet: Callable[[str], object]) -> bool:
    return bool(facet(spelled_out(text)))


def says_note(text: str) -> bool:
    return len(text) < 10 and bool(pattern("columns", "note").match(plain(text)))


def _is_named(band: Band, header: list[Line]) -> bool:
    return any(band.is_under(cell, cell.height) for line in header for cell in line)


def _is_notes(band: Band, notes: list[Box], header: list[Line], bands: list[Band]) -> bool:
    small = sum(bool(_NOTE_NUMBER.fullmatch(figure.text)) for figure in band.cells)
    if small < len(band.cells) * 0.7 or band is bands[-1]:
        return False
    # An inner column lists the parts of a total, so its amounts are alone on their lines.
    later = [cell for other in bands if other.left > band.left for cell in other.cells]
    alone = sum(not any(c.top < own.middle < c.bottom for c in later) for own in band.cells)
    sparse = alone < len(band.cells) * 0.4 and len(band.cells) < 0.8 * len(bands[-1].cells)
    unnamed = bool(header) and not _is_named(band, header)
    filled_before = any(len(b.cells) > len(band.cells) * 2 for b in bands if b.left < band.left)
    return _is_named(band, [notes]) or (sparse and unnamed and not filled_before)


def share_with_rates(bands: Sequence[Band]) -> None:
    """A column of rates with no header takes that of the change beside it."""
    for amount, rate in pairwise(bands):
        if not header_of(rate) and (_role(amount), _role(rate)) == ("change", "percent"):
            rate.headers.update(amount.headers)


def _share_headers(columns: list[Band], header: list[Line]) -> None:
    """Copy a header such as "Year ended December 31," to all the columns that it applies to."""
    bands = [band for band in columns if _role(band) != "change"]
    telling = [[c for c in line if any(_has(c.text, f) for f in _FACETS)] for line in header]
    for facet in _FACETS:
        for index, cells in reversed(list(enumerate(telling))):
            for band in bands if cells else ():
                cell = _spanning(cells, bands, band)
                if _has(cell.text, facet) and not _has(header_of(band), facet):
                    at = _start_of_own_header(band, index, columns)
                    band.headers[at] = f"{cell.text} {band.headers.get(at, '')}"
    for index, line in enumerate(header):
        if len(line) == 1 and bands and _is_centred_on_all(line[0], columns, bands):
            for band in columns if all(index in amount.headers for amount in bands) else ():
                band.headers.setdefault(index, line[0].text)


def _start_of_own_header(band: Band, index: int, bands: list[Band]) -> int:
    """The first line of the wrapped header that has line `index`, so that no word splits it."""
    at = bands.index(band)
    neighbours = bands[max(at - 1, 0) : at] + bands[at + 1 : at + 2]
    while index in band.headers and (above := band.headers.get(index - 1)):
        if any(other.headers.get(index - 1) == above for other in neighbours):
            break
        index -= 1
    return index


def _is_centred_on_all(cell: Box, columns: list[Band], amounts: list[Band]) -> bool:
    """Whether a heading is centred over all the columns, and not only over the amounts."""
    on_all, on_amounts = (
        abs(cell.centre - (bands[0].left + bands[-1].right) / 2) for bands in (columns, amounts)
    )
    return on_all < on_amounts


def _spanning(cells: Line, bands: list[Band], band: Band) -> Box:
    if len(bands) % len(cells) == 0:
        return cells[bands.index(band) * len(cells) // len(bands)]
    return min(cells, key=lambda cell: abs(cell.centre - (band.left + band.right) / 2))


def _role(band: Band) -> str:
    header = header_of(band)
    for role in ("change", "forecast", "percent"):
        if pattern("columns", role).search(header):
            return role
    signs = sum("%" in figure.text for figure in band.cells)
    is_first = any("%" in figure.text for figure in band.cells[:1])
    return "percent" if is_first or signs > len(band.cells) / 2 else "amount"
