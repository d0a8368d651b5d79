"""OpenDocument spreadsheets, streamed from their XML."""

import re
import zipfile
from datetime import datetime
from itertools import product
from typing import IO, Any

from lxml import etree

from tools.files.document import Document, Source
from tools.files.sheets.sheet import Sheet, cell_range, workbook

_TABLE, _OFFICE, _STYLE, _TEXT, _FO = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "office", "style", "text", "xsl-fo-compatible")
)
# Empty cells that repeat more often than this are the formatting of whole rows or columns.
MAX_EMPTY_REPEAT = 500


def read(source: Source) -> Document:
    fills: dict[str, str | None] = {}
    sheets: list[Sheet] = []
    with zipfile.ZipFile(source.path) as archive:
        for name in ("styles.xml", "content.xml"):
            if name in archive.namelist():
                with archive.open(name) as xml:
                    sheets += _sheets(xml, fills)
    return workbook(source, sheets, engine="calamine")


def _sheets(xml: IO[bytes], fills: dict[str, str | None]) -> list[Sheet]:
    sheets, sheet, row = [], Sheet(""), 1
    column_styles: list[str | None] = []
    tags = [f"{_STYLE}style", *(_TABLE + tag for tag in ("table", "table-column", "table-row"))]
    for _, element in etree.iterparse(xml, tag=tags, resolve_entities=False):
        match etree.QName(element).localname:
            case "style":
                fills[element.get(f"{_STYLE}name", "")] = _fill(element, fills)
            case "table-column":
                style = element.get(f"{_TABLE}default-cell-style-name")
                column_styles += [style] * min(_count(element, "columns-repeated"), 16_384)
            case "table-row":
                _read_row(element, sheet, row, column_styles, fills)
                row += _count(element, "rows-repeated")
            case "table":
                sheet.name = element.get(f"{_TABLE}name", "")
                sheets.append(sheet)
                sheet, row, column_styles = Sheet(""), 1, []
        element.clear()
    return sheets


def _read_row(
    element: Any, sheet: Sheet, row: int, styles: list[str | None], fills: dict[str, str | None]
) -> None:
    height, column = _count(element, "rows-repeated"), 1
    for cell in element:
        width, value = _count(cell, "columns-repeated"), _value(cell)
        if value is not None or max(width, height) <= MAX_EMPTY_REPEAT:
            for address in product(range(row, row + height), range(column, column + width)):
                inherited = styles[address[1] - 1] if address[1] <= len(styles) else None
                sheet.put(address, value, fills.get(cell.get(f"{_TABLE}style-name", inherited)))
        if formula := cell.get(f"{_TABLE}formula"):  # of:=SUM([.A1:.A2])
            plain = re.sub(r"\[\.?([^\]]*)\]", r"\1", formula.partition(":")[2] or formula)
            sheet.formulas[row, column] = plain.replace(":.", ":")
        down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if down * across > 1:
            sheet.merged.append(cell_range(row, column, row + down - 1, column + across - 1))
        column += width


def _value(cell: Any) -> object:
    lines = cell.findall(f"{_TEXT}p")
    for space in cell.iter(f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        space.text = " "
    shown = " ".join("".join(line.itertext()) for line in lines)
    if day := cell.get(f"{_OFFICE}date-value"):
        return datetime.fromisoformat(day)
    if (number := cell.get(f"{_OFFICE}value")) and not re.fullmatch(r"0\d+|#.*", shown):
        return float(number)
    return shown or None


def _fill(style: Any, fills: dict[str, str | None]) -> str | None:
    properties = style.find(f"{_STYLE}table-cell-properties")
    colour = None if properties is None else properties.get(f"{_FO}background-color")
    if colour is None:
        return fills.get(style.get(f"{_STYLE}parent-style-name"))
    return str(colour[1:]) if colour.startswith("#") else None


def _count(element: Any, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
