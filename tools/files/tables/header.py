"""Find a table's header, which may stand under a title, take two rows, or be missing."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tools.files.tables.cells import Cell, kind_of, text_of, value_of
from tools.files.tables.grid import Row, column_kinds, stripped_rows

SAMPLE_ROWS = 60
MAX_HEADER_ROWS = 3
_UNIT = re.compile(r"[(\[].*[)\]]|in \S+|[%$€£¥]|°[CF]|[kcm]?[gml]|km/h|[A-Z]{3}")


def find_header(rows: Sequence[Row]) -> range:
    """The indexes of the header's rows. Without a header, the empty range where the data start."""
    rows = rows[:SAMPLE_ROWS]
    first = _after_comments(rows) or _first_full_row(rows)
    # Skip lines such as "Exported: | 1 May", which are as wide as a table of two columns.
    while first + 2 < len(rows) and _is_preamble(rows, first):
        first += 1
    if not is_header(rows[first], rows[first + 1 :]):
        # A header may leave columns unnamed, and then the first full row is data.
        if not (first and _is_short_header(rows[first - 1], rows[first:])):
            return range(first, first)
        first -= 1
    start, stop = first, first + 1
    while stop - start < MAX_HEADER_ROWS and _continues_header(rows, stop):
        stop += 1
    while stop - start < MAX_HEADER_ROWS and start and _groups(rows[start - 1], rows[start]):
        start -= 1
    return range(start, stop)


def header_index(rows: Sequence[Sequence[str]]) -> int:
    """The index of the first row under any titles."""
    filled = stripped_rows(rows[:SAMPLE_ROWS])
    return filled[find_header(filled).start].number if filled else 0


def column_names(header: Sequence[Row], width: int) -> list[str]:
    """Build unique column names. A label in an upper row covers columns up to the next label."""
    parts: list[list[str]] = [[] for _ in range(width)]
    for level, row in enumerate(header):
        label, below = "", header[level + 1 :]
        for index in range(width):
            own = " ".join(text_of(row.at(index)).split())
            own = "" if level and own == "-" else own  # In a row of units, "-" means none.
            has_lower_label = any(lower.at(index) != "" for lower in below)
            label = own or (label if has_lower_label else "")
            parts[index].append(label)
            label = label if has_lower_label else ""
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for number, labels in enumerate(parts, 1):
        name = base = " ".join(dict.fromkeys(filter(None, labels))) or f"column{number}"
        while name in names:
            repeats[base] += 1
            name = f"{base}.{repeats[base]}"  # As pandas would.
        names[name] = None
    return list(names)


def is_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether `row` looks like column names, compared with the rows below it."""
    names, data = _names_and_data(row, below)
    if names or data:
        return names >= data
    # If all cells are text, the only sign of a data row is a value that repeats in its column.
    others = [other for other in below if other.cells != row.cells]
    return len(row.cells) == 1 or not any(
        cell != "" and sum(other.at(index) == cell for other in others) > 1
        for index, cell in enumerate(row.cells)
    )


def names_figures(row: Row, below: Sequence[Row]) -> int:
    """How many columns of numbers or dates `row` names. It is 0 if the row has data of its own."""
    names, data = _names_and_data(row, below)
    return 0 if data else names


def _names_and_data(row: Row, below: Sequence[Row]) -> tuple[int, int]:
    """Count the cells of `row` that look like column names, and those that look like data.

    A name usually differs in kind from its column. Text above text counts as neither.
    """
    is_series = _is_series(row.cells) and not (below and _is_series(below[0].cells))
    kinds = column_kinds(below)
    names = data = 0
    for index, cell in enumerate(row.cells):
        own, usual = kind_of(cell), kinds.get(index)
        if not own or not usual or own == usual == "text":
            continue
        heads_amounts = _is_year(cell) and not any(_is_year(other.at(index)) for other in below)
        if own != usual or is_series or heads_amounts:
            names += 1
        else:
            data += 1
    return names, data


def _is_year(cell: Cell) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", text_of(cell)))


def _is_series(cells: Sequence[Cell]) -> bool:
    """Whether the numbers form a series that could name columns: 2023, 2024 or 1, 2, 3."""
    values = [value for value in map(value_of, cells) if value is not None]
    steps = {after - before for before, after in pairwise(values)}
    if all(map(_is_year, values)):
        return steps in ({1}, {-1}, {5}, {10})
    return len(values) > 2 and steps == {1} and values[0] in (0, 1)


def _after_comments(rows: Sequence[Row]) -> int:
    """The index of a header below `#` comment lines (which may contain commas), or else 0."""
    first = next((i for i, row in enumerate(rows) if not row.text.startswith("#")), 0)
    return first if first and names_figures(rows[first], rows[first + 1 :]) else 0


def _first_full_row(rows: Sequence[Row]) -> int:
    """The index of the first table row. Titles and notes above it are shorter or emptier."""
    wide = [row for row in rows if row.filled > 1]
    if not wide or _is_one_column(rows):
        kinds = [kind_of(row.cells[0]) for row in rows]
        figure = next((i for i, kind in enumerate(kinds) if kind in ("number", "date")), 0)
        return max(figure - 1, 0) if kinds.count("text") <= max(len(rows) / 2, 2) else 0
    reaches = Counter(len(row.cells) for row in wide)
    reach = max(reaches, key=lambda reach: (reaches[reach], reach))
    fill = sorted(row.filled for row in wide)[len(wide) // 2]
    for index, row in enumerate(rows):
        is_full = row.filled > 1 and row.filled * 2 >= fill
        if is_full and (len(row.cells) >= reach or _heads_next_row(rows, index)):
            return index
    return 0


def _is_one_column(rows: Sequence[Row]) -> bool:
    """Whether the rows are one column of numbers, perhaps with remarks beside a few cells."""
    alone = sum(len(row.cells) == 1 and kind_of(row.cells[0]) == "number" for row in rows)
    return alone > len(rows) / 2 and len(rows[0].cells) == 1


def _heads_next_row(rows: Sequence[Row], index: int) -> bool:
    """Whether the row names columns of figures that start right under it."""
    below = rows[index + 1 :]
    return bool(names_figures(rows[index], below)) and not names_figures(below[0], below[1:])


def _is_preamble(rows: Sequence[Row], index: int) -> bool:
    """Whether the row is a label with its value, and the real header comes further down."""
    row, below = rows[index], rows[index + 1 :]
    if row.filled > 2:
        return False
    if row.filled == 1 or text_of(row.cells[0]).endswith(":"):
        return any(names_figures(below[i], below[i + 1 :]) for i in range(min(len(below), 8)))
    if not names_figures(below[0], below[1:]) or _groups(row, below[0]):
        return False
    is_apart = not below[0].follows(row)
    has_value = kind_of(row.cells[-1]) in ("number", "date")
    return is_apart or (has_value and is_header(row, below[1:]))


def _is_short_header(row: Row, below: Sequence[Row]) -> bool:
    if row.filled == 1:  # A single cell is a title, unless numbers or dates are directly below it.
        return bool(names_figures(row, below)) and below[0].follows(row)
    return is_header(row, below)


def _continues_header(rows: Sequence[Row], index: int) -> bool:
    """Whether this row has more names, or units, for the columns of the row above."""
    if index + 1 >= len(rows) or rows[index].cells == rows[index - 1].cells:
        return False
    above, row = rows[index - 1], rows[index]
    names = names_figures(row, rows[index + 1 :])
    if not names or not row.follows(above):
        return False
    is_grouped = above.filled < row.filled or len(set(above.cells)) < len(above.cells)
    if _has_figures(row) and not is_grouped:  # Data may also run 1, 2, 3, or look like years.
        return False
    names_all = above.filled == row.filled or (
        kind_of(row.cells[0]) == "number"
        and above.filled == len(row.cells) - 1 == len(above.cells) - 1
    )
    if _has_figures(row) and names_all and not _repeats_labels(above):
        return False
    has_units = any(_UNIT.fullmatch(text_of(cell)) for cell in row.cells[1:])
    has_gaps = row.cells[0] == ""
    # "Pears, sold out, sold out" is data: it has its own label, and it repeats a value.
    return has_units or has_gaps or is_grouped or (names > 1 and len(set(row.cells)) == row.filled)


def _repeats_labels(row: Row) -> bool:
    """Whether two adjacent cells hold the same label, as above a group of columns."""
    return any(left == right != "" for left, right in pairwise(row.cells))


def _has_figures(row: Row) -> bool:
    return any(kind_of(cell) in ("number", "date") for cell in row.cells)


def could_be_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether a header's only sign of being one is a number that looks like a year."""
    years = sum(map(_is_year, row.cells))
    return years == 1 == names_figures(row, below)


def _groups(above: Row, row: Row) -> bool:
    """Whether `above` has labels for groups of the columns that `row` names."""
    if not row.follows(above) or len(above.cells) > len(row.cells):
        return False
    labels = [cell for cell in row.cells if cell != ""]
    fills_gaps = any(cell != "" and row.at(index) == "" for index, cell in enumerate(above.cells))
    if above.filled > 1 and fills_gaps:
        return True
    is_spread = "" in above.cells
    has_repeats = len(set(labels)) < len(labels)
    return is_spread and (has_repeats or (above.filled > 1 and len(above.cells) < len(row.cells)))
