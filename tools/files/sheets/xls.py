"""Excel's old xls."""

import io
import struct
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import olefile
import xlrd
from xlrd.formula import FMLA_TYPE_CELL, FMLA_TYPE_SHARED, decompile_formula

from tools.base.document import Document, Source
from tools.base.errors import password_error, reported_in
from tools.files.office.number_formats import BUILT_IN, interpret
from tools.files.sheets.formatting import STRUCK, Font, Style, marked_run, without_codes
from tools.files.sheets.sheet import Address, Sheet
from tools.files.sheets.workbook import workbook
from tools.files.tables.cells import Cell
from tools.files.tables.grid import cell_range

_FORMULA, _SHARED_FORMULA, _OBJECT, _START, _END = 0x06, 0x04BC, 0x5D, 0x0809, 0x0A
_TEXT_OBJECT, _CONTINUE = 0x01B6, 0x3C
_RULES, _MARGINS = 0x01B0, {0x14: "header", 0x15: "footer"}
_NOT_READ, _COMMENT = {5: "Chart", 8: "Picture"}, 25  # Types of object.


def read(source: Source) -> Document:
    # xlrd can take the stream out itself, but never ends if a damaged file's sectors form a loop.
    with source.path.open("rb") as raw, olefile.OleFileIO(raw) as file:
        data = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            logfile=io.StringIO(),
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise password_error(source.path) from error
        raise
    with book:
        styles = defaultdict(Style, enumerate(_style(book, style) for style in book.xf_list))
        return workbook(source, [_sheet(book, index, styles) for index in range(book.nsheets)])


def _sheet(book: Any, index: int, styles: dict[int, Style]) -> Sheet:
    sheet = Sheet(book.sheet_names()[index])
    with reported_in(sheet.failures, "The rest of this sheet"):
        stored = book.sheet_by_index(index)
        sheet.hidden = bool(stored.visibility)
        for row in range(stored.nrows):
            for column, cell in enumerate(stored.row(row)):
                style = styles[cell.xf_index]
                value, shown = _value(book, cell, style)
                if runs := stored.rich_text_runlist_map.get((row, column)):
                    value = _marked(book, str(cell.value), runs, STRUCK in style.font)
                    style = style.in_part()
                sheet.put((row + 1, column + 1), value, shown, style)
        for row, info in stored.rowinfo_map.items():
            if info.has_default_xf_index and (fill := styles[info.xf_index].fill):
                sheet.row_fills.append((row + 1, row + 1, fill))
        for column, info in stored.colinfo_map.items():
            if fill := styles[info.xf_index].fill:
                sheet.column_fills[column + 1] = fill
        for top, bottom, left, right in stored.merged_cells:
            sheet.merged.append((top + 1, left + 1, bottom, right))
        sheet.hidden_rows = {n + 1 for n, info in stored.rowinfo_map.items() if info.hidden}
        sheet.hidden_columns = {n + 1 for n, info in stored.colinfo_map.items() if info.hidden}
        sheet.comments = {
            (r + 1, c + 1): note.text for (r, c), note in stored.cell_note_map.items()
        }
        if book.biff_version >= 80:  # Excel 97. Older files have other records.
            sheet.formulas = dict(_formulas(book, index))
            sheet.drawings = list(_drawings(book, index))
            _add_notes(book, index, sheet)
    return sheet


def _value(book: Any, cell: Any, style: Style) -> tuple[Cell, str]:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value)), ""
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A"), ""
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return cell.value, ""
    return interpret(cell.value, style.number_format, bool(book.datemode))


def _style(book: Any, style: Any) -> Style:
    key, fill = style.format_key, style.background
    layout = book.format_map[key].format_str if key in book.format_map else ""
    colour = _colour(book, fill.pattern_colour_index) if fill.fill_pattern else None
    font = _font(book, style.font_index).words(_font(book, 0))
    return Style(layout or BUILT_IN.get(key, ""), colour, font)


def _font(book: Any, index: int) -> Font:
    if index >= len(book.font_list):
        return Font()
    font = book.font_list[index]
    switches = map(bool, (font.weight > 500, font.italic, font.underline_type, font.struck_out))
    return Font(font.name, f"{font.height / 20:g}", _colour(book, font.colour_index), *switches)


def _colour(book: Any, index: int) -> str | None:
    rgb = book.colour_map.get(index)
    return bytes(rgb).hex() if rgb else None


def _marked(book: Any, text: str, runs: list[tuple[int, int]], starts_struck: bool) -> str:
    """Mark the raised and struck parts of `text`. Each run is a start index and a font number."""
    pieces = [marked_run(text[: runs[0][0]], False, starts_struck)]
    for (start, number), (end, _) in pairwise([*runs, (len(text), 0)]):
        font = book.font_list[number if number < len(book.font_list) else 0]
        pieces.append(marked_run(text[start:end], font.escapement == 1, font.struck_out))
    return "".join(pieces)


def _records(book: Any, index: int) -> Iterator[tuple[int, bytes]]:
    """Yield the sheet's records, but not those of its charts, which are nested inside."""
    position, depth = book._sh_abs_posn[index], 0
    while True:
        kind, length = struct.unpack_from("<HH", book.mem, position)
        depth += {_START: 1, _END: -1}.get(kind, 0)
        if depth <= 0:
            return
        if depth == 1:
            yield kind, book.mem[position + 4 : position + 4 + length]
        position += 4 + length


def _drawings(book: Any, index: int) -> Iterator[str]:
    """Describe each chart, picture and text box. A shape's text is two records after the shape."""
    shape = previous = 0
    for kind, record in _records(book, index):
        if kind == _OBJECT and (shape := record[4]) in _NOT_READ:
            yield f"{_NOT_READ[shape]} (not read from an xls file)"
        elif (previous, kind) == (_TEXT_OBJECT, _CONTINUE) and shape != _COMMENT:
            yield f"Text box: {' '.join(_text(record).split())}"
        previous = kind


def _add_notes(book: Any, index: int, sheet: Sheet) -> None:
    for kind, record in _records(book, index):
        if kind in _MARGINS and record:
            sheet.add_margin(_MARGINS[kind], without_codes(_text(record[2:])))
        elif kind == _RULES:
            top, bottom, left, right = (end + 1 for end in struct.unpack_from("<4H", record, 4))
            sheet.add_rule(cell_range(top, left, bottom, right), "(not read from an xls file)")


def _text(data: bytes) -> str:
    """Decode a text whose first byte gives its encoding."""
    return data[1:].decode("utf-16-le" if data[0] else "latin-1", "replace")


def _formulas(book: Any, index: int) -> Iterator[tuple[Address, str]]:
    """Yield each formula. xlrd can decode formula tokens but drops them, so they are read here."""
    cells: dict[Address, bytes] = {}
    shared: dict[bytes, bytes] = {}
    for kind, record in _records(book, index):
        if kind == _FORMULA:
            cells[struct.unpack_from("<HH", record)] = record[20:]
        # A shared formula follows the first cell that uses it.
        elif kind == _SHARED_FORMULA and cells:
            shared[next(reversed(cells.values()))] = record[8:]
    for (row, column), tokens in cells.items():
        scope = FMLA_TYPE_SHARED if tokens in shared else FMLA_TYPE_CELL
        tokens = shared.get(tokens, tokens)
        try:
            size = struct.unpack_from("<H", tokens)[0]
            text = decompile_formula(book, tokens[2:], size, scope, row, column)
        except Exception:  # xlrd does not know every token. The cell still has its value.
            text = None
        yield (row + 1, column + 1), f"={text}" if text else "a formula"
