"""A sheet whose rows are updated in place, whatever its owner has added around them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self

from openpyxl.styles import Alignment
from openpyxl.worksheet.worksheet import Worksheet

from tools.finance.text.vocabulary import COMPANY, ENGLISH, PER_SHARE_LINES
from tools.finance.text.wording import company_key, same_name
from tools.finance.workbook.cells import BOLD, Grid

YEAR = "Year"
HEADER_ROWS = 20
"""How many rows to search for the header, since the user may have inserted rows above it."""
_LEFT, _RIGHT = Alignment(horizontal="left", indent=1), Alignment(horizontal="right")

Record = dict[str, Any]
"""A row's values by their columns' names. The 16 keys have their Japanese names here."""


class Sheet(Grid):
    def __init__(self, cells: Worksheet, english: bool, header_row: int = 1) -> None:
        super().__init__(cells)
        self.english, self.header_row = english, header_row
        self.columns: dict[str, int] = {}
        self._width = 0

    @classmethod
    def recognised(cls, cells: Worksheet) -> Self | None:
        """Wrap `cells` if its header has a company column in either language, else return None."""
        rows = cells.iter_rows(max_row=min(HEADER_ROWS, cells.max_row), values_only=True)
        for number, row in enumerate(rows, 1):
            if (COMPANY in row or ENGLISH[COMPANY] in row) and sum(map(bool, row)) > 3:
                sheet = cls(cells, COMPANY not in row, number)
                keys = {name: key for key, name in ENGLISH.items() if key not in row}
                for index, name in enumerate(row, 1):
                    if isinstance(name, str):
                        sheet.columns.setdefault(
                            keys.get(name, name) if sheet.english else name, index
                        )
                sheet._width = len(row)
                return sheet
        return None

    def translate(self, english: bool) -> None:
        """Renames our headers, except to a name that another column has."""
        if english != self.english and ENGLISH[COMPANY] not in self.columns:
            self.english = english
            for key in ENGLISH.keys() & self.columns.keys():
                self._name(key, self.columns[key])

    def companies(self) -> Iterable[str]:
        """The companies on this sheet, as `company_key` gives them."""
        return [company for company, numbers in self._numbers.items() if numbers]

    def records(self, company: object = None) -> Iterator[tuple[int, Record]]:
        """Each row with its number, or only those of one company."""
        every = self._numbers.values() if company is None else [self._numbers[company_key(company)]]
        for number in sorted(number for numbers in every for number in numbers):
            yield number, {name: self.read(number, index) for name, index in self.columns.items()}

    def find(self, record: Record, by: str) -> tuple[int, Record] | None:
        """The row of the same company that also agrees in the column `by`."""
        for number in self._numbers[company_key(record[COMPANY])]:
            if same_name(self.read(number, self.columns[by])) == same_name(record[by]):
                return number, {name: self.read(number, i) for name, i in self.columns.items()}
        return None

    def add(self, record: Record) -> int:
        """Add a row at the end and return its number. Inserting one would break formulas."""
        self.add_columns(record)
        number = self._last + 1
        while any(self.is_taken(number, self.columns[name]) for name in record):
            number += 1
        self._last = number
        self.update(number, record)
        return number

    def update(self, number: int, record: Record) -> dict[str, tuple[Any, Any]]:
        """Write `record` to the row, and return the old and new value of each changed cell."""
        self.add_columns(record)
        numbers, changes = self._numbers, {}
        for name, value in record.items():
            index = self.columns[name]
            old = self.read(number, index)
            decimals = 2 if name in PER_SHARE_LINES else None if name == YEAR else 1
            if old == value or not (cell := self.write(number, index, value, decimals)):
                continue
            changes[name] = old, value
            if isinstance(value, str) and old is None:
                cell.alignment = (
                    _LEFT  # Indented, to stand apart from a figure in the column before.
                )
            self.fit(index, f"{value:,.0f}" if isinstance(value, int | float) else value)
        if COMPANY in changes:
            old, new = changes[COMPANY]
            if old:
                numbers[company_key(old)].remove(number)
            if new:
                numbers[company_key(new)].append(number)
        return changes

    def formulas(self, number: int) -> list[str]:
        """The columns in which that row holds a formula."""
        return [n for n, i in self.columns.items() if self.cells.cell(number, i).data_type == "f"]

    def add_columns(self, record: Mapping[str, Any]) -> None:
        for name in (name for name in record if name not in self.columns):
            self._width += 1
            self._name(name, self._width)
            self.columns[name] = self._width
            cell = self.cells.cell(self.header_row, self._width)
            cell.font, cell.alignment = BOLD, _LEFT if isinstance(record[name], str) else _RIGHT

    def _name(self, key: str, index: int) -> None:
        name = ENGLISH.get(key, key) if self.english else key
        name = key if name != key and name in self.columns else name
        self.write(self.header_row, index, name)
        self.fit(index, name)

    @cached_property
    def _numbers(self) -> defaultdict[str, list[int]]:
        """The row numbers of each company, cached to avoid quadratic time."""
        numbers = defaultdict(list)
        rows = range(self.header_row + 1, self.cells.max_row + 1) if self.columns else ()
        for number in rows:
            if company := self.read(number, self.columns[COMPANY]):
                numbers[company_key(company)].append(number)
        return numbers

    @cached_property
    def _last(self) -> int:
        return (
            max((max(rows, default=0) for rows in self._numbers.values()), default=0)
            or self.header_row
        )
