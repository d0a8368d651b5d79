"""A table's columns, from its vertical rules and from the white space that runs down it."""

from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tools.pdf.geometry.boxes import Box, Line, joined, overlap, union
from tools.pdf.geometry.lines import CELL_GAP, LIST_MARK
from tools.pdf.geometry.rules import Rules
from tools.pdf.tables.cells import is_numeric, words_of
from tools.pdf.tables.grid import Band, Cells


def aligned_bands(body: Sequence[Line]) -> Iterator[Band]:
    """The strips between which few cells cross. A cell that spans columns is in none of them."""
    spans = union((cell.left, cell.right) for line in body for cell in line)
    lefts = [left for left, _ in spans]
    parts: list[list[Line]] = [[] for _ in spans]
    for line in body:
        for index, cells in groupby(line, lambda cell: bisect(lefts, cell.left) - 1):
            parts[index].append(list(cells))
    for (left, right), lines in zip(spans, parts, strict=True):
        if (x := _crossed_gap(lines)) is None:
            yield Band(left, right, [cell for line in lines for cell in line])
        else:
            yield from aligned_bands(
                [[c for c in line if not c.left < x < c.right] for line in lines]
            )


def _crossed_gap(lines: list[Line]) -> float | None:
    """Where more lines have a gap than have a cell that crosses it, if anywhere."""
    gaps = [(a.right, b.left) for line in lines for a, b in pairwise(line) if a.right < b.left]
    places = sorted({round(x, 1) for left, right in gaps for x in (left + 0.5, right - 0.5)})
    lefts = sorted([cell.left for line in lines for cell in line]) if places else []
    rights = sorted([cell.right for line in lines for cell in line]) if places else []
    best, most = None, 0
    for x in places[:: len(places) // 60 + 1]:
        crossing = bisect_left(lefts, x) - bisect(rights, x)
        if (
            crossing > 0
            and (lead := sum(left < x < right for left, right in gaps) - crossing) > most
        ):
            best, most = x, lead
    return best


def find_bands(body: Sequence[Line], header: Sequence[Line], rules: Rules) -> list[Band]:
    """The columns of `body`. The header settles doubts, and shows columns that are empty."""
    passing = [rules.beside(line[0].middle) for line in body if len(line) > 1]
    counts = Counter(x for xs in passing for x in set(xs))
    walls = sorted(x for x, count in counts.items() if 2 * count >= len(passing))
    rooms: list[list[Line]] = [[] for _ in range(len(walls) + 1)] if walls else [list(body)]
    for line in body if walls else ():
        fitting = [c for c in line if bisect(walls, c.left + 2) >= bisect(walls, c.right - 2)]
        for index, cells in groupby(fitting, lambda cell: bisect(walls, cell.centre)):
            rooms[index].append(list(cells))
    is_ruled = sum(map(bool, rooms)) > 1
    bands: list[Band] = []
    for lines in filter(None, rooms):
        first, *rest = aligned_bands(lines)
        bands.append(first)
        for band in rest:
            if _are_apart(bands[-1], band, lines, header, is_ruled):
                bands.append(band)
            else:
                bands[-1] = Band(bands[-1].left, band.right, bands[-1].cells + band.cells)
    empty = [
        band
        for band in _empty_bands(bands, header)
        if not (is_ruled and rooms[bisect(walls, band.centre)])
    ]
    return sorted(bands + empty, key=lambda band: band.left)


def _are_apart(a: Band, b: Band, lines: list[Line], header: Sequence[Line], is_ruled: bool) -> bool:
    """Whether two strips with no rule between them are two columns."""
    if any(_has_header_for_each(line, a, b) for line in header[-2:]):
        return True
    pairs = [
        (first, second)
        for line in lines
        for first, second in pairwise(line)
        if a.left <= first.centre <= a.right and b.left <= second.centre <= b.right
    ]
    if not pairs:  # Such as headings and their indented items, or figures of different lengths.
        return not is_ruled and b.left - a.right > 3 * b.cells[0].height
    are_figures = 2 * sum(is_numeric(second.text) for _, second in pairs) > len(pairs)
    if all(LIST_MARK.fullmatch(first.text) for first, _ in pairs) and not are_figures:
        return not is_ruled and not header
    is_wide = any(second.left - first.right > CELL_GAP * second.height for first, second in pairs)
    is_aside = all(second.text[0] in "([±" for _, second in pairs)  # As in 38 (10.9).
    if is_aside and b.left - a.right < 1.5 * b.cells[0].height:
        return False
    if is_ruled:
        return is_wide and are_figures and not is_aside and len(pairs) > max(len(lines) / 2, 1)
    return is_wide or (
        len(pairs) > max(len(lines) / 3, 1) and all(is_numeric(first.text) for first, _ in pairs)
    )


def _has_header_for_each(line: Line, a: Band, b: Band) -> bool:
    return any(
        a.is_under(first)
        and b.is_under(second)
        and first.right < b.left + 1
        and second.left > a.right - 1
        for first, second in pairwise(line)
    )


def _empty_bands(bands: list[Band], header: Sequence[Line]) -> Iterator[Band]:
    """A band for each heading with nothing under it, unless a column beside it lacks one."""
    line = max(reversed(header), key=len, default=[])
    for cell in line if len(line) >= len(bands) else ():
        if any(other is not cell and overlap(cell, other) > -1.2 * cell.height for other in line):
            continue
        after = bisect([band.centre for band in bands], cell.centre)
        near = bands[max(after - 1, 0) : after + 1]
        is_named = [
            any(band.is_under(other, 1) for cells in header for other in cells)
            or (band is bands[0] and cell.left - band.right > 2 * cell.height)
            for band in near
        ]
        if all(is_named) and not any(band.is_under(cell, 1) for band in near):
            yield Band(cell.left, cell.right, [])


def bands_under(cell: Box, bands: Sequence[Band]) -> list[int]:
    """The indexes of the bands that the cell overlaps, or else of the nearest."""
    left, right = cell.left + 1, cell.right - 1
    if under := [
        index for index, band in enumerate(bands) if left < band.right and band.left < right
    ]:
        return under
    distances = [max(band.left - right, left - band.right) for band in bands]
    return [distances.index(min(distances))]


def in_columns(line: Line, bands: Sequence[Band]) -> Cells:
    """The line's text in each column. A cell that spans columns goes in the first of them."""
    columns: list[Line] = [[] for _ in bands]
    for cell in line:
        under = bands_under(cell, bands)
        if len(under) > 1 and len(line) > 1 and is_numeric(words_of(cell)[-1].text):
            for piece in cut_between(cell, bands):
                columns[bands_under(piece, bands)[0]].append(piece)
        else:
            columns[under[0]].append(cell)
    return [(joined(cells) if len(cells) > 1 else cells[0]) if cells else None for cells in columns]


def cut_between(cell: Box, bands: Sequence[Band]) -> Line:
    """The texts of neighbouring columns that are only a space apart, or else the whole cell."""
    words = words_of(cell)
    gaps = {at: words[at].left - words[at - 1].right for at in range(1, len(words))}
    cuts = [0]
    for a, b in pairwise(bands[at] for at in bands_under(cell, bands)):
        near = [
            at
            for at in gaps
            if at > cuts[-1] and a.centre < words[at].left and words[at - 1].right < b.centre
        ]
        flush = [
            at
            for at in near
            if abs(words[at].left - b.left) < 1 or abs(words[at - 1].right - a.right) < 1
        ]
        wide = [at for at in near if gaps[at] > 1.2 * min(gaps.values()) or len(gaps) == 1]
        if not (flush or wide):
            return [cell]
        cuts.append(max(flush or wide, key=gaps.__getitem__))
    return [joined(words[start:end]) for start, end in pairwise([*cuts, len(words)])]
