"""Rows of cells, with their row and column numbers in the file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

from tools.files.tables.cells import Cell, Kind, kind_of, text_of, value_of

MAX_COLUMNS = 16_384  # As in Excel.


class Skipped:
    """Ordinary rows of a long CSV file, which stay as its text. See data/long_csv.py."""

    def __init__(self, blocks: list[str], is_number: list[bool], gaps: list[str]) -> None:
        self.blocks = blocks
        self._gaps = gaps
        self.count = sum(block.count("\n") for block in blocks)
        self._types = {str(i): "double" if flag else "string" for i, flag in enumerate(is_number)}

    def numbers(self, index: int, decimal_mark: str) -> Iterator[float | None]:
        """What `value_of` gives for the cells of a column."""
        from pyarrow import BufferReader, csv

        names = csv.ReadOptions(column_names=list(self._types), use_threads=False)
        wanted = csv.ConvertOptions(
            include_columns=[str(index)], column_types=self._types, null_values=self._gaps
        )
        for block in self.blocks if index < len(self._types) else ():
            (column,) = csv.read_csv(BufferReader(block.encode()), names, convert_options=wanted)
            cells = column.to_pylist()
            yield from (
                cells if column.type == "double" else map(value_of, cells, repeat(decimal_mark))
            )


class Row(NamedTuple):
    number: int
    """The row number, from 1, as a spreadsheet shows it."""
    cells: list[Cell]
    """The cells up to the last filled one, so that one long row does not widen the others."""
    skipped: Skipped | None = None
    """The rows that follow this one."""

    @property
    def height(self) -> int:
        return 1 + self.skipped.count if self.skipped else 1

    def follows(self, above: "Row") -> bool:
        """Whether there is no empty row between the two."""
        return self.number == above.number + above.height

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def text(self) -> str:
        return " ".join(text_of(cell) for cell in self.cells if cell != "")

    def at(self, index: int) -> Cell:
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    """A part of a sheet, without its empty rows."""

    rows: list[Row]
    columns: Sequence[int]
    """The sheet's column number, from 1, for each index into a row's cells."""

    @property
    def range(self) -> str:
        return cell_range(
            self.rows[0].number, self.columns[0], self.rows[-1].number, self.columns[-1]
        )

    def used(self) -> list[int]:
        """The indexes of the columns that hold something."""
        used: set[int] = set()
        for row in self.rows:
            used.update(index for index, cell in enumerate(row.cells) if cell != "")
            if len(used) == len(self.columns):
                break
        return sorted(used)

    def select(self, indexes: list[int]) -> "Grid":
        """A grid with only the columns at `indexes`, which must be in ascending order."""
        if len(indexes) == len(self.columns):
            return self
        wanted = set(indexes)
        rows = (
            (row.number, [cell for index, cell in enumerate(row.cells) if index in wanted])
            for row in self.rows
        )
        return Grid(filled_rows(rows), [self.columns[index] for index in indexes])


def column_of(rows: Iterable[Row], index: int) -> list[Cell]:
    return [row.cells[index] if index < len(row.cells) else "" for row in rows]


def column_kinds(rows: Sequence[Row]) -> dict[int, Kind]:
    """The most common kind in each column that has any. A tie goes to the lower rows."""
    counts: dict[int, Counter[Kind]] = {}
    for row in reversed(rows):
        for index, cell in enumerate(row.cells):
            if kind := cell != "" and kind_of(cell):
                counts.setdefault(index, Counter())[kind] += 1
    return {index: count.most_common(1)[0][0] for index, count in counts.items()}


def stripped_rows(rows: Iterable[Sequence[str]]) -> list[Row]:
    """The filled rows, numbered from 0, without the spaces around their cells."""
    return filled_rows(enumerate([cell.strip() for cell in row] for row in rows))


def filled_rows(rows: Iterable[tuple[int, list[Cell]]]) -> list[Row]:
    kept = []
    for number, cells in rows:
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            kept.append(Row(number, cells))
    return kept


def column_letters(column: int) -> str:
    """openpyxl's function stops at ZZZ, and importing it takes longer than reading a CSV file."""
    rest, letter = divmod(column - 1, 26)
    return (column_letters(rest) if rest else "") + chr(ord("A") + letter)


def cell_range(top: int, left: int, bottom: int, right: int) -> str:
    return f"{column_letters(left)}{top}:{column_letters(right)}{bottom}"


def listed(items: Iterable[object], most: int = 5) -> str:
    """Join the first `most` items with commas, and say how many more there are."""
    names = list(map(str, items))
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def rows_named(rows: Sequence[Row] | Sequence[int]) -> str:
    numbers = [row.number if isinstance(row, Row) else row for row in rows]
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers)}"
