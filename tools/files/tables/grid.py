"""Rows of cells, with their row and column numbers in the file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tools.files.tables.cells import Cell, Kind, kind_of, text_of

if TYPE_CHECKING:  # It imports pyarrow, which only a long table needs.
    from tools.files.tables.skipped import Skipped

MAX_COLUMNS = 16_384  # As in Excel.
MAX_EXAMPLES = 1_000


class Row(NamedTuple):
    number: int
    """The row number, from 1, as a spreadsheet shows it."""
    cells: list[Cell]
    """The cells up to the last filled one, so that one long row does not widen the others."""
    skipped: "Skipped | None" = None
    """The rows that follow this one."""

    @property
    def height(self) -> int:
        return 1 + self.skipped.stop - self.skipped.start if self.skipped else 1

    def follows(self, above: "Row") -> bool:
        """Whether there is no empty row between the two."""
        return self.number == 1 + (above.skipped.last if above.skipped else above.number)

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
        rows = []
        for number, cells, skipped in self.rows:
            if kept := _trimmed([cell for index, cell in enumerate(cells) if index in wanted]):
                rows.append(Row(number, kept, skipped.select(indexes) if skipped else None))
        return Grid(rows, [self.columns[index] for index in indexes])


def column_of(rows: Iterable[Row], index: int) -> list[Cell]:
    return [row.cells[index] if index < len(row.cells) else "" for row in rows]


def examples_of(rows: Sequence[Row], index: int) -> list[Cell]:
    """A column's cells, and then examples of those that are skipped."""
    skipped = next((row.skipped for row in rows if row.skipped), None)
    return [*column_of(rows, index), *(skipped.examples(index) if skipped else ())]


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
    return [Row(number, cells) for number, cells in rows if _trimmed(cells)]


def _trimmed(cells: list[Cell]) -> list[Cell]:
    while cells and cells[-1] == "":
        cells.pop()
    return cells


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
