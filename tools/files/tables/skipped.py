"""The ordinary rows of a long table, which are held as whole columns. See data/long_csv.py.

A cell's form is the cell with nines for its digits: $1,204.75 has the form $9,999.99. A zero that
starts a run of digits or ends the cell stays, since it tells a code (007) or a version (3.10).
A million prices have a few dozen forms. So the functions that judge and rewrite any table's cells
are called once for each form, and each cell's own digits are put into the result.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import compute, csv

from tools.base.markdown import table_cell
from tools.files.tables.cells import kind_of, number_in
from tools.files.tables.columns import Column
from tools.files.tables.grid import MAX_EXAMPLES

Flags = NDArray[np.bool_]
Rewrite = Callable[[str], str]
_ZERO, _NINE = np.frombuffer(b"09", np.uint8)


class LongColumn:
    """A column in chunks, which are small enough to reuse each other's memory as they are read."""

    def __init__(self, cells: pa.ChunkedArray) -> None:
        self.cells = cells = pa.chunked_array(filter(len, cells.chunks))
        forms = pa.chunked_array(map(_forms_of, cells.chunks)).dictionary_encode()
        self._forms = forms.chunks[0].dictionary
        self._ids = pa.chunked_array(chunk.indices for chunk in forms.chunks)
        self._rewritten: dict[Rewrite, pa.ChunkedArray] = {}
        self._numbers: dict[str, NDArray[np.float64]] = {}
        self.is_skipped: Flags = np.zeros(0, bool)

    def where(self, pattern: str, test: Callable[[str], object] | None = None) -> Flags:
        """Which cells have a form with `pattern` in it, that also passes the slower `test`."""
        found = compute.match_substring_regex(self._forms, pattern)
        flags = np.from_dlpack(found.cast("int8")) > 0
        if test:
            flags[flags] = [bool(test(form)) for form in self._forms.filter(found).to_pylist()]
        return flags[to_numpy(self._ids)] if flags.any() else np.zeros(len(self.cells), bool)

    def at(self, rows: NDArray[Any]) -> list[str]:
        """The cells of these rows, which must be in order. `take` would first join the chunks."""
        flags = np.zeros(len(self.cells), bool)
        flags[rows] = True
        cells: list[str] = self.cells.filter(from_flags(flags)).to_pylist()
        return cells

    @cached_property
    def examples(self) -> list[str]:
        """The first skipped cell of each form, and some more from all over the column."""
        rows = np.flatnonzero(self.is_skipped)
        firsts = np.full(len(self._forms), -1)
        firsts[to_numpy(self._ids)[rows][::-1]] = rows[::-1]
        firsts = np.sort(firsts[firsts >= 0])
        # Free text has as many forms as cells, and more of them would tell nothing new.
        if any(kind_of(cell) == "text" for cell in self.at(firsts[MAX_EXAMPLES:][:10])):
            firsts = firsts[: MAX_EXAMPLES + 10]
        return self.at(np.union1d(firsts, rows[:: len(rows) // 50 + 1]))

    def rewritten(self, rewrite: Rewrite, changes: str) -> pa.ChunkedArray:
        """What `rewrite` gives for each cell. It changes only cells with the pattern `changes`."""
        if rewrite not in self._rewritten:
            is_needed = compute.match_substring_regex(self._forms, changes).true_count
            self._rewritten[rewrite] = self._rewrite(rewrite) if is_needed else self.cells
        return self._rewritten[rewrite]

    def numbers(self, decimal_mark: str) -> NDArray[np.float64]:
        """What `value_of` gives for each cell, with NaN for None."""

        def plain(form: str) -> str:
            return number.plain if (number := number_in(form, decimal_mark)) else form

        if decimal_mark not in self._numbers:
            is_number = from_flags(self.where("", lambda form: number_in(form, decimal_mark)))
            texts = compute.if_else(is_number, self._rewrite(plain), strings(["nan"])[0])
            self._numbers[decimal_mark] = to_numpy(texts.cast(pa.float64()))
        return self._numbers[decimal_mark]

    def _rewrite(self, rewrite: Rewrite) -> pa.ChunkedArray:
        forms = self._forms.to_pylist()
        results = list(map(rewrite, forms))
        if results == forms:
            return self.cells
        # A full-width nine, for one, becomes a nine that stands for none of the cell's digits.
        if any(new.count("9") != old.count("9") for old, new in zip(forms, results, strict=True)):
            return pa.chunked_array([strings(list(map(rewrite, self.cells.to_pylist())))])
        chunks, new_forms = [], strings(results)
        for cells, ids in zip(self.cells.chunks, self._ids.chunks, strict=True):
            offsets, result = _buffers(new_forms.take(ids))
            is_digit = _buffers(self._forms.take(ids))[1] == _NINE
            result[result == _NINE] = _buffers(cells)[1].compress(is_digit)
            chunks.append(_from_buffers(offsets, result))
        return pa.chunked_array(chunks)


@dataclass(frozen=True)
class Skipped:
    """The rows from `start` up to `stop` of some columns."""

    columns: Sequence[LongColumn]
    start: int
    stop: int
    last: int
    """The last one's row number."""

    def select(self, indexes: list[int]) -> "Skipped":
        return replace(self, columns=[self.columns[i] for i in indexes if i < len(self.columns)])

    def examples(self, index: int) -> list[str]:
        """Cells that stand for all of a column's skipped cells, in these rows and the others."""
        return self.columns[index].examples if index < len(self.columns) else [""]

    def numbers(self, index: int, decimal_mark: str) -> bytes:
        """The numbers among a column's cells, as doubles."""
        if index >= len(self.columns):
            return b""
        numbers = self.columns[index].numbers(decimal_mark)[self.start : self.stop]
        return numbers[~np.isnan(numbers)].tobytes()

    def write_csv(self, file: TextIO, judged: Sequence[Column]) -> None:
        columns = self._rewritten([(column.rewrite, column.changes) for column in judged])
        columns += [pa.nulls(self.stop - self.start)] * (len(judged) - len(columns))
        table = pa.Table.from_arrays(columns, [""] * len(columns))
        file.flush()
        csv.write_csv(table, file.buffer, csv.WriteOptions(include_header=False))

    def markdown(self, width: int) -> str:
        """The lines that `markdown_table` would give, each after a line break."""
        between, start, end = strings([" | ", "\n| ", " |" + "  |" * (width - len(self.columns))])
        columns = self._rewritten([(table_cell, r"\||  |[^\PZ ]|\p{Cc}")] * len(self.columns))
        cells = compute.binary_join_element_wise(*columns, between)
        lines = compute.binary_join_element_wise(start, end, cells)
        return "".join(str(_buffers(chunk)[1].data, "utf-8") for chunk in lines.chunks)

    def _rewritten(self, rewrites: Sequence[tuple[Rewrite, str]]) -> list[pa.Array]:
        pairs = zip(self.columns, rewrites, strict=False)
        return [column.rewritten(*how)[self.start : self.stop] for column, how in pairs]


def _forms_of(cells: pa.StringArray) -> pa.StringArray:
    offsets, text = _buffers(cells)
    is_digit = text - _ZERO < 10
    if not is_digit.any():
        return cells
    is_inner = np.append(False, is_digit)
    is_inner[offsets] = is_inner[offsets - 1] = False
    is_digit &= is_inner[:-1] | (text != _ZERO)
    return _from_buffers(offsets, np.maximum(text, is_digit * _NINE))


# pyarrow's own conversions from Python and to NumPy import pandas, which is slow to load.
def from_flags(flags: Flags) -> pa.BooleanArray:
    buffer = pa.py_buffer(np.packbits(flags, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(flags), [None, buffer])


def to_numpy(numbers: pa.ChunkedArray) -> NDArray[Any]:
    return np.concatenate(list(map(np.from_dlpack, numbers.chunks)))


def strings(texts: Sequence[str]) -> pa.StringArray:
    encoded = [text.encode() for text in texts]
    return _from_buffers(np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded))


def _from_buffers(offsets: NDArray[np.int32], text: Any) -> pa.StringArray:
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))


def _buffers(texts: pa.StringArray) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Where each text starts, and the bytes of them all. `texts` must not be a slice."""
    offsets = np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1)
    return offsets, np.frombuffer(texts.buffers()[2], np.uint8, offsets[-1])
