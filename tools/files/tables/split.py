"""Cut a sheet into its tables and remarks, along its empty rows and columns."""

from collections.abc import Sequence

from tools.files.tables.cells import Kind, kind_of
from tools.files.tables.grid import Grid, Row, column_kinds
from tools.files.tables.header import SAMPLE_ROWS, could_be_data, find_header, names_figures

# A sheet with more pieces than this is a map or a form, and cutting it further only takes time.
MAX_PIECES = 30
MAX_DEPTH = 3
MAX_TITLE_ROWS = 3


def split(grid: Grid, depth: int = 0) -> list[Grid]:
    """Split `grid` into pieces, left to right and then downwards. No piece has an empty column."""
    pieces = []
    for band in _bands(grid):
        parts = sections(band) if depth < MAX_DEPTH else [band]
        if len(parts) == 1:
            pieces.append(band)
        else:
            pieces += [piece for part in parts for piece in split(part, depth + 1)]
    return pieces


def _bands(grid: Grid) -> list[Grid]:
    """Split `grid` into side-by-side parts. An empty column inside a table does not split it."""
    used = grid.used()
    runs: list[list[int]] = []
    for index in used:
        if runs and grid.columns[index] == grid.columns[runs[-1][-1]] + 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    if len(runs) > MAX_PIECES:
        runs = [used]
    bands = runs[:1]
    for run in runs[1:]:
        if _is_same_table(grid.select(bands[-1]), grid.select(run)):
            bands[-1] = bands[-1] + run
        else:
            bands.append(run)
    return [grid.select(band) for band in bands]


def _is_same_table(left: Grid, right: Grid) -> bool:
    left_rows, right_rows = ({row.number for row in side.rows} for side in (left, right))
    header, own_header = find_header(left.rows), find_header(right.rows)
    if not own_header and left_rows == right_rows:
        return True
    first = right.rows[own_header.start]
    # The header of a column of labels may be empty, so the right side can start a row higher.
    allowed = 1 if len(left.columns) == 1 else 0
    is_level = abs(first.number - left.rows[header.start].number) <= allowed
    if not is_level or len(right_rows) < 2 or len(right_rows - left_rows) > 2:
        return False
    if len(right.columns) == 1:
        return True
    body = right.rows[own_header.stop :][:SAMPLE_ROWS]
    has_own_labels = column_kinds(body).get(0) != "number"
    repeats_names = first.at(0) == left.rows[header.start].at(0)
    is_as_long = len(right_rows) >= 0.8 * sum(row.filled == len(left.columns) for row in left.rows)
    return is_as_long and not repeats_names and not (has_own_labels and len(left.columns) > 1)


def sections(grid: Grid) -> list[Grid]:
    """Split `grid` into parts from top to bottom. Each new one starts with a title or header."""
    rows, starts = grid.rows, [0]
    kinds: dict[int, Kind] = {}
    for index in range(2, len(rows) - 1):
        row, above = rows[index], rows[index - 1]
        if row.follows(above) and len(above.cells) > 1:
            continue
        if row.filled < 2 or any(kind_of(cell) == "date" for cell in row.cells[:1]):
            continue
        start = _title_start(rows, index)
        table = [other for other in rows[starts[-1] : start][:SAMPLE_ROWS] if other.filled > 1]
        if len(table) < 2:
            continue
        if len(table) < SAMPLE_ROWS / 2 or not kinds:
            kinds = column_kinds(table[1:])
        if _starts_table(row, rows[index + 1 : index + 4], kinds):
            starts.append(start)
            kinds = {}
            if len(starts) == MAX_PIECES:
                break
    ends = [*starts[1:], len(rows)]
    return [Grid(rows[a:b], grid.columns) for a, b in zip(starts, ends, strict=True)]


def _title_start(rows: Sequence[Row], header: int) -> int:
    """The index at which the title above `header` starts.

    Rows with a single cell count as the title, unless they directly follow the previous table.
    """
    start = header
    while start and header - start < MAX_TITLE_ROWS and rows[start - 1].filled == 1:
        start -= 1
    apart = (i for i in range(start, header + 1) if i and not rows[i].follows(rows[i - 1]))
    return next(apart, max(start, header - 1))


def _starts_table(row: Row, below: Sequence[Row], kinds: dict[int, Kind]) -> bool:
    """Whether `row` is a new table's header. `kinds` are the column kinds of the table above."""
    own = {index: kind for index, cell in enumerate(row.cells) if (kind := kind_of(cell))}
    if set(own.values()) == {"text"}:
        over_figures = any(kinds.get(index, "text") != "text" for index in own)
        is_elsewhere = len(own.keys() - kinds.keys()) > len(own) / 2
        if (over_figures or is_elsewhere) and below[0].follows(row):
            return True
    return bool(names_figures(row, below)) and not could_be_data(row, below)
