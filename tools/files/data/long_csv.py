"""Skip the ordinary rows in the middle of a long CSV file, which would take a minute to judge.

Nothing is decided here. The file's ends, and each odd row with its neighbours, are judged like any
table. The other rows take part in that through examples of their cells (see tables/skipped.py).
"""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray
from pyarrow import compute

from tools.files.tables.cells import kind_of
from tools.files.tables.grid import Row, column_kinds, filled_rows
from tools.files.tables.skipped import Flags, LongColumn, Skipped, from_flags, strings, to_numpy
from tools.files.tables.table import RULE, Table
from tools.files.tables.totals import MAX_SUBTOTALS, TOTAL, is_label, label_columns

FIRST_ROWS, LAST_ROWS, NEIGHBOURS = 100, 30, 4
FIRST_CELLS = 15_000  # Enough to fill a preview.
BLOCK_CHARS = 2**21
MAX_RESERVED = 2**28
_ENCODED = pa.dictionary(pa.int32(), pa.string())
_REST_OF_ROW = re.compile(r'[^"]*+"(?:[^"\n]++|"[^"]*+")*+\n?')
_SPACE = "".join(filter(str.isspace, map(chr, range(0x3001))))


@dataclass
class LongCsv:
    columns: list[LongColumn]
    numbers: NDArray[np.int64]
    """The row number of each row in `columns`. Empty rows are left out."""
    ragged: dict[int, list[str]]
    """The rows with more or fewer cells, by their numbers."""
    separator: str

    def first_rows(self) -> list[Row]:
        return self._rows(np.arange(len(self.numbers))[:FIRST_ROWS])[:FIRST_ROWS]

    def shortened(self, sample: Table) -> list[Row]:
        """The rows to judge, which hold the others as `skipped`. `sample` is of the first rows."""
        is_kept = is_odd = self._odd_rows(sample)
        for step in range(1, NEIGHBOURS + 1):
            is_kept = is_kept | np.roll(is_odd, step) | np.roll(is_odd, -step)
        is_kept[: max(FIRST_ROWS, FIRST_CELLS // len(self.columns))] = is_kept[-LAST_ROWS:] = True
        is_skipped, runs = ~is_kept, {}
        columns = self.columns[: sample.grid.columns[len(sample.columns) - 1]]
        for column in columns:
            column.is_skipped = is_skipped
        for start, stop in (np.flatnonzero(np.diff(is_kept)) + 1).reshape(-1, 2).tolist():
            above, last = self.numbers[[start - 1, stop - 1]].tolist()
            runs[above] = Skipped(columns, start, stop, last)
        rows = self._rows(np.flatnonzero(is_kept))
        return [Row(number, cells, runs.get(number)) for number, cells, _ in rows]

    def _rows(self, indexes: NDArray[np.int64]) -> list[Row]:
        """These rows of the table, and the ragged ones."""
        cells = zip(*(column.at(indexes) for column in self.columns), strict=True)
        rows = [*zip(self.numbers[indexes].tolist(), cells, strict=True), *self.ragged.items()]
        return filled_rows((number, list(map(str.strip, row))) for number, row in sorted(rows))

    def _odd_rows(self, sample: Table) -> Flags:
        places = [number - 1 for number in sample.grid.columns[: len(sample.columns)]]
        columns = [self.columns[place] for place in places if place < len(self.columns)]
        is_odd = np.zeros(len(self.numbers), bool)
        is_odd[np.searchsorted(self.numbers[:-1], list(self.ragged))] = True
        for column in set(self.columns).difference(columns):
            is_odd |= _is_filled(column.cells)
        is_odd |= self._matches(columns, [RULE.pattern] * len(columns))
        for heading in sample.grid.rows[sample.header.start : sample.header.stop]:
            names = (re.escape(str(heading.at(index))) for index in range(len(columns)))
            is_odd |= self._matches(columns, [re.sub("[0-9]", "[09]", name) for name in names])
        for signs in self._signs(columns, sample):
            # Where there are more than this, they are how the file is written.
            is_odd[np.flatnonzero(_any(signs))[: MAX_SUBTOTALS + FIRST_ROWS]] = True
        return is_odd

    def _signs(self, columns: list[LongColumn], sample: Table) -> Iterator[Iterable[Flags]]:
        """The signs that a row may be a total, or belong to another table."""
        kinds = column_kinds(sample.body.data[:FIRST_ROWS])
        word = re.sub(r"\\b|[$^]", "(?:^|$|[^a-z])", TOTAL.pattern)  # RE2's \b knows only ASCII.
        labels = label_columns(kinds)
        yield (column.where(word, is_label) for i, column in enumerate(columns) if i in labels)
        figures = (column for i, column in enumerate(columns) if kinds.get(i) == "number")
        yield (column.where("[^-.09]", lambda form: kind_of(form) == "text") for column in figures)
        yield [np.diff(self.numbers, prepend=0) > 1]
        if len(columns) > 1:
            yield [~_any(_is_filled(column.cells) for column in columns[1:])]

    def _matches(self, columns: list[LongColumn], patterns: list[str]) -> Flags:
        """Which rows after the first ones have cells of these forms."""
        matches = np.arange(len(self.numbers)) >= FIRST_ROWS
        for column, pattern in zip(columns, patterns, strict=True):
            if matches.any():
                matches &= column.where(f"^(?:{pattern})$")
        return matches


def read_columns(text: str, separator: str, width: int, max_ragged: int) -> LongCsv | None:
    """None if `text` has stray quotes, which pyarrow reads in its own way, or is too ragged."""
    between = f"\\x{ord(separator):02x}"
    cell = f'(?:"(?:[^"]|"")*"| *(?:[^" \\n{between}][^\\n{between}]*)?)'
    regular = rf"\A(?:{cell}[\n{between}])*{cell}\z"
    names = list(map(str, range(width)))
    ragged: dict[int, list[str]] = {}
    tables, count = [], 0

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[count + row.number] = next(csv.reader([row.text], delimiter=separator))
        return "skip"

    syntax = pyarrow.csv.ParseOptions(
        delimiter=separator,
        newlines_in_values=True,
        ignore_empty_lines=False,
        invalid_row_handler=set_aside,
    )
    types = pyarrow.csv.ConvertOptions(check_utf8=False)
    whole = pyarrow.csv.ReadOptions(column_names=names, use_threads=False)
    pool = pa.system_memory_pool()  # pyarrow's own takes more time and memory here.
    for block in _blocks(text, BLOCK_CHARS * (1 + width // 100)):
        data = strings([block])
        if '"' in block and not compute.match_substring_regex(data, regular).true_count:
            return None
        whole.block_size = data.nbytes
        # For each column of plain strings, pyarrow reserves as much memory as the block takes.
        kind = "string" if data.nbytes * width < MAX_RESERVED else _ENCODED
        types.column_types = dict.fromkeys(names, kind)
        table = pyarrow.csv.read_csv(pa.BufferReader(data.buffers()[2]), whole, syntax, types, pool)
        trimmed = [compute.utf8_trim(c.cast("string"), _SPACE, memory_pool=pool) for c in table]
        tables.append(pa.Table.from_arrays(trimmed, names))
        count = sum(map(len, tables)) + len(ragged)
        if len(ragged) > max_ragged:
            return None
    table = pa.concat_tables(tables)
    is_filled = _any(map(_is_filled, table)) if len(table) else np.zeros(0, bool)
    numbers = np.delete(np.arange(1, count + 1), [number - 1 for number in ragged])[is_filled]
    table = table if is_filled.all() else table.filter(from_flags(is_filled))
    return LongCsv(list(map(LongColumn, table)), numbers, ragged, separator) if len(table) else None


def _blocks(text: str, size: int) -> Iterator[str]:
    """Cut `text` after lines, where an even number of quotes has gone before."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        first_quote = text.find('"', start, end)  # Without one, this saves counting.
        is_open = first_quote >= 0 and text.count('"', first_quote, end) % 2
        if is_open and (rest := _REST_OF_ROW.match(text, end)):
            end = rest.end()
        yield text[start:end]
        start = end


def _is_filled(cells: pa.ChunkedArray) -> Flags:
    return to_numpy(compute.binary_length(cells)) > 0


def _any(flags: Iterable[Flags]) -> Flags:
    return np.asarray(np.logical_or.reduce(list(flags)))
