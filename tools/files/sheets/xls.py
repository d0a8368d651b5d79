"""Excel's old xls."""

import io
import struct
from collections.abc import Iterator
from typing import Any

import xlrd
from xlrd.formula import FMLA_TYPE_CELL, FMLA_TYPE_SHARED, decompile_formula

from tools.base.errors import InputError
from tools.files.document import Document, Source
from tools.files.sheets.sheet import Address, Sheet, cell_range, workbook

_FORMULA, _SHARED_FORMULA, _END_OF_SHEET = 0x06, 0x04BC, 0x0A


def read(source: Source) -> Document:
    data = source.path.read_bytes()
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise InputError(f"{source.path.name} is protected by a password.") from error
        raise
    with book:
        return workbook(source, [_sheet(book, index) for index in range(book.nsheets)])


def _sheet(book: Any, index: int) -> Sheet:
    stored = book.sheet_by_index(index)
    sheet = Sheet(stored.name, hidden=bool(stored.visibility))
    sheet.formulas = dict(_formulas(book, index))
    for top, bottom, left, right in stored.merged_cells:
        sheet.merged.append(cell_range(top + 1, left + 1, bottom, right))
    for row in range(stored.nrows):
        for column, cell in enumerate(stored.row(row)):
            background = book.xf_list[cell.xf_index].background
            colour = background.fill_pattern and book.colour_map[background.pattern_colour_index]
            sheet.put((row + 1, column + 1), _value(book, cell), colour and bytes(colour).hex())
    return sheet


def _value(book: Any, cell: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return moment.time() if cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    layout = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
    if cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer() and set(layout) == {"0"}:
        return str(int(cell.value)).zfill(len(layout))
    return cell.value


def _formulas(book: Any, index: int) -> Iterator[tuple[Address, str]]:
    """xlrd can turn a formula's tokens into text, but does not keep a cell's tokens."""
    cells: dict[Address, bytes] = {}
    shared: dict[bytes, bytes] = {}
    position, kind = book._sh_abs_posn[index], 0
    while kind != _END_OF_SHEET:
        kind, length = struct.unpack_from("<HH", book.mem, position)
        record = book.mem[position + 4 : position + 4 + length]
        position += 4 + length
        if kind == _FORMULA:
            cells[struct.unpack_from("<HH", record)] = record[20:]
        elif kind == _SHARED_FORMULA:  # It follows the first cell that points to it.
            shared[next(reversed(cells.values()))] = record[8:]
    for (row, column), tokens in cells.items():
        scope = FMLA_TYPE_SHARED if tokens in shared else FMLA_TYPE_CELL
        tokens = shared.get(tokens, tokens)
        try:
            size = struct.unpack_from("<H", tokens)[0]
            text = decompile_formula(book, tokens[2:], size, scope, row, column)
        except Exception:  # The value is still there when xlrd does not know a token.
            text = None
        yield (row + 1, column + 1), f"={text}" if text else "a formula"
