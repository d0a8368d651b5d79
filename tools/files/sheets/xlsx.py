"""Excel's xlsx, streamed, so that a large sheet takes little memory."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.styles.colors import COLOR_INDEX

from tools.files.document import Document, Source
from tools.files.sheets.colours import tinted
from tools.files.sheets.sheet import Sheet, workbook

# Cells number a theme's colours in this order, which is not the order in the file.
_THEME_SLOTS = [
    "lt1",
    "dk1",
    "lt2",
    "dk2",
    *(f"accent{n}" for n in range(1, 7)),
    "hlink",
    "folHlink",
]


def read(source: Source) -> Document:
    # An open file, because openpyxl refuses a path that has the wrong extension.
    with source.path.open("rb") as file:
        with closing(openpyxl.load_workbook(file, read_only=True)) as book:
            sheets = [_sheet(book, stored) for stored in book.worksheets]
        if any(sheet.formulas for sheet in sheets):  # One pass gives formulas or their values.
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                for sheet, stored in zip(sheets, book.worksheets, strict=True):
                    for cell in _cells(stored) if sheet.formulas else ():
                        if (cell.row, cell.column) in sheet.formulas:
                            sheet.put((cell.row, cell.column), _value(cell))
    return workbook(source, sheets)


def _sheet(book: Any, stored: Any) -> Sheet:
    sheet = Sheet(stored.title, hidden=stored.sheet_state != "visible", merged=_merged(stored))
    fills = [_fill(book, fill) for fill in book._fills]
    for cell in _cells(stored):
        address, fill = (cell.row, cell.column), fills[cell.style_array.fillId]
        if cell.data_type == "f":
            sheet.formulas[address] = getattr(cell.value, "text", None) or str(cell.value)
        sheet.put(address, None if cell.data_type == "f" else _value(cell), fill)
    return sheet


def _cells(stored: Any) -> Iterator[Any]:
    stored.reset_dimensions()  # Some programs record the wrong size.
    return (cell for row in stored.rows for cell in row if cell is not EMPTY_CELL)


def _value(cell: Any) -> object:
    """A number formatted as `000` is a code, and its zeros matter."""
    if type(cell.value) is int and cell.has_style and set(cell.number_format) == {"0"}:
        return str(cell.value).zfill(len(cell.number_format))
    return cell.value


def _merged(stored: Any) -> list[str]:
    """The streaming reader does not offer these."""
    with stored._get_source() as xml:
        found = re.findall(rb"mergeCell\s+ref=[\"']([A-Z\d:]+)", xml.read())
    return [cells.decode() for cells in found]


def _fill(book: Any, fill: Any) -> str | None:
    if not fill.fill_type:
        return None
    colour = fill.stop[0].color if getattr(fill, "stop", None) else getattr(fill, "fgColor", None)
    if colour is None:
        return None
    if colour.type == "theme":
        theme = (book.loaded_theme or b"").decode("utf-8", "replace")
        slot = _THEME_SLOTS[colour.theme]
        found = re.search(rf"(?s):{slot}>.*?(?:lastClr|srgbClr val)=\"(\w{{6}})", theme)
        rgb = found[1] if found else None
    elif colour.type == "indexed":
        palette = book._colors or COLOR_INDEX
        rgb = palette[colour.indexed] if colour.indexed < len(palette) else None
    else:
        rgb = colour.rgb if colour.type == "rgb" else None
    return tinted(rgb[-6:], colour.tint) if rgb else None
