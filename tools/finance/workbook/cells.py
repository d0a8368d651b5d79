"""Reading and writing single cells, and knowing afterwards whether anything has changed."""

from datetime import datetime
from typing import Any
from unicodedata import east_asian_width

from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, MergedCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from tools.finance.storage import readable_name

MAX_WIDTH = 44
_OURS = ("General", "#,##0", "#,##0.0", "#,##0.00#")
"""The number formats that we may replace, in order of decimals. Any other was set by the user."""
BOLD = Font(name="Calibri", size=11, bold=True)
GREY = PatternFill("solid", start_color="E7E6E6")


class Grid:
    def __init__(self, cells: Worksheet) -> None:
        self.cells = cells
        self.was_rearranged = False
        self._before: dict[tuple[int, int], Any] = {}
        self._widths: dict[int, int] = {}

    @property
    def changed(self) -> bool:
        differs = (self.read(*place) != value for place, value in self._before.items())
        return self.was_rearranged or any(differs)

    def read(self, row: int, column: int) -> Any:
        """The cell's value, or None if it holds a formula."""
        cell = self.cells.cell(row, column)
        if cell.data_type == "f":
            return None
        if isinstance(cell.value, CellRichText):  # LibreOffice saves text in two scripts so.
            return str(cell.value)
        return cell.value.date() if isinstance(cell.value, datetime) else cell.value

    def write(self, row: int, column: int, value: Any, decimals: int | None = 1) -> Cell | None:
        """Returns the cell if it has changed. A formula or a merged cell is left as it is.

        With `decimals` None, a number such as a year gets no thousands separator.
        """
        if isinstance(value, str) and not value.isprintable():
            value = ILLEGAL_CHARACTERS_RE.sub("", readable_name(value))
        value = None if value == "" else value
        cell, old = self.cells.cell(row, column), self.read(row, column)
        if not isinstance(cell, Cell) or cell.data_type == "f" or old == value:
            return None
        self._before.setdefault((row, column), old)
        cell.value = value
        if isinstance(value, str):
            cell.data_type = "s"  # Or =1+1 would be a formula, and #N/A an error.
            if value.startswith(("=", "+", "-", "@")):
                cell.quotePrefix = True
        elif (
            isinstance(value, int | float) and decimals is not None and cell.number_format in _OURS
        ):
            # Show one decimal, so that 31.652 is not misread as 31,652. The value is not rounded.
            cell.number_format = _OURS[
                1 if isinstance(value, int) and decimals < 2 else 1 + decimals
            ]
        return cell

    def is_taken(self, row: int, column: int) -> bool:
        cell = self.cells.cell(row, column)
        return isinstance(cell, MergedCell) or cell.value is not None

    def fit(self, column: int, text: object) -> None:
        """Widens the column for `text`."""
        self.widen(column, min(text_width(str(text)[:MAX_WIDTH]) + 4, MAX_WIDTH))

    def set_width(self, column: int, width: int) -> None:
        self.cells.column_dimensions[get_column_letter(column)].width = width

    def widen(self, column: int, width: int) -> None:
        if width > self._widths.get(column, 0):
            self._widths[column] = width
            dimension = self.cells.column_dimensions[get_column_letter(column)]
            dimension.width = max(dimension.width, width)


def text_width(text: object) -> int:
    """In Latin characters, of which a Japanese one takes two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in str(text))
