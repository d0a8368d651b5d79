"""Excel's xlsx, streamed in one pass, so that a large sheet takes little memory.

openpyxl needs a second pass for formulas, streams no hidden rows, and refuses Strict files.
"""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time

from lxml import etree
from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils import coordinate_to_tuple

from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.files.office.elements import Element, attribute, integer, is_on, is_set, link_id, tag_of
from tools.files.office.number_formats import interpret
from tools.files.office.package import Package, open_package
from tools.files.sheets.drawings import add_drawings
from tools.files.sheets.formatting import UNSTYLED, marked_run, without_codes
from tools.files.sheets.sheet import Address, Sheet
from tools.files.sheets.styles import Styles
from tools.files.sheets.workbook import workbook
from tools.files.tables.cells import Cell
from tools.files.tables.grid import MAX_COLUMNS, column_letters

_TAGS = ("row", "col", "mergeCell", "conditionalFormatting", "headerFooter")


def read(source: Source) -> Document:
    with open_package(source.path) as package:
        main = package.main_part()
        root, links = package.xml(main), package.links(main)
        cells = _CellReader(package, main, is_on(attribute(root.find("{*}workbookPr"), "date1904")))
        sheets = []
        for entry in root.iterfind("{*}sheets/{*}sheet"):
            sheet = Sheet(entry.get("name", ""), entry.get("state", "visible") != "visible")
            sheets.append(sheet)
            if (link := links.get(link_id(entry))) is None:
                sheet.failures.append("(This sheet's cells are missing from the file.)")
                continue
            with reported_in(sheet.failures, "The rest of this sheet"):
                cells.read(link.part, sheet)
            add_drawings(sheet, package, link.part, source)
    if not sheets:
        raise zipfile.BadZipFile("it lists no sheet")
    sheets[0].failures += cells.failures
    return workbook(source, sheets)


def _stream(package: Package, part: str, *tags: str) -> Iterator[Element]:
    """Yield the elements with these tags. Each is freed when the next is requested."""
    with package.open(part) as xml:
        wanted = [f"{{*}}{tag}" for tag in tags]
        for _, element in etree.iterparse(xml, tag=wanted, resolve_entities=False):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


class _CellReader:
    """Holds the texts and styles that a workbook's cells refer to by number."""

    def __init__(self, package: Package, main: str, from_1904: bool) -> None:
        self._package = package
        self._from_1904 = from_1904
        self._texts: list[str] = []
        self._mixed: set[str] = set()
        """The numbers of the texts whose parts have fonts of their own."""
        self._styles = Styles()
        self._shared: dict[str, Translator] = {}
        self.failures: list[str] = []
        with reported_in(self.failures, "The workbook's list of texts"):
            for part in package.linked(main, "sharedStrings"):
                for text in _stream(package, part, "si"):
                    if _is_mixed(text):
                        self._mixed.add(str(len(self._texts)))
                    self._texts.append(_rich_text(text))
        with reported_in(self.failures, "The list of date formats and colours"):
            for part in package.linked(main, "styles")[:1]:
                self._styles.read(package, main, part)

    def read(self, part: str, sheet: Sheet) -> None:
        row = 0
        for element in _stream(self._package, part, *_TAGS):
            match tag_of(element):
                case "row" if tag_of(element.getparent()) == "sheetData":
                    row = integer(element.get("r"), row + 1)
                    self._read_row(element, row, sheet)
                case "col":
                    self._read_columns(element, sheet)
                case "mergeCell":
                    first, _, last = element.get("ref", "").partition(":")
                    sheet.merged.append(
                        (*coordinate_to_tuple(first), *coordinate_to_tuple(last or first))
                    )
                case "conditionalFormatting":
                    cells = element.get("sqref") or element.findtext("{*}sqref", "")
                    for rule in element.iterfind("{*}cfRule"):
                        sheet.add_rule(cells, self._styles.rule(rule))
                case "headerFooter":
                    for margin in element:  # Such as oddHeader or firstFooter.
                        kind = tag_of(margin)[-6:].lower()
                        sheet.add_margin(kind, without_codes(margin.text or ""))

    def _read_columns(self, element: Element, sheet: Sheet) -> None:
        left, right = (min(integer(element.get(end)), MAX_COLUMNS) for end in ("min", "max"))
        columns = range(max(left, 1), right + 1)
        if is_on(element.get("hidden")):
            sheet.hidden_columns.update(columns)
        if fill := self._styles.of_cells.get(element.get("style"), UNSTYLED).fill:
            sheet.column_fills |= dict.fromkeys(columns, fill)

    def _read_row(self, element: Element, row: int, sheet: Sheet) -> None:
        if is_on(element.get("hidden")):
            sheet.hidden_rows.add(row)
        fill = self._styles.of_cells.get(element.get("s"), UNSTYLED).fill
        if fill and is_on(element.get("customFormat")):
            sheet.row_fills.append((row, row, fill))
        address = row, 0
        for cell in element.iterchildren("{*}c"):
            name = cell.get("r")
            address = coordinate_to_tuple(name) if name else (row, address[1] + 1)
            self._read_cell(cell, address, sheet)

    def _read_cell(self, cell: Element, address: Address, sheet: Sheet) -> None:
        kind, text, is_mixed = cell.get("t"), "", False
        for child in cell:
            ending = str(child.tag)[-2:]
            if ending == "}v":
                text = child.text or text
                is_mixed = kind == "s" and text in self._mixed
            elif ending == "}f":
                sheet.formulas[address] = self._formula(child, address)
            elif ending == "is":
                kind, text, is_mixed = "inlineStr", _rich_text(child), _is_mixed(child)
        style = self._styles.of_cells.get(cell.get("s"), UNSTYLED)
        value, shown = self._value(kind, text) if text else "", ""
        if style.number_format and isinstance(value, int | float):
            value, shown = interpret(value, style.number_format, self._from_1904)
        sheet.put(address, value, shown, style.in_part() if is_mixed else style)

    def _value(self, kind: str | None, text: str) -> Cell:
        try:
            match kind:
                case None | "n" | "":
                    return int(text) if text.isdecimal() and len(text) < 30 else float(text)
                case "s":
                    return self._texts[int(text)]
                case "b":
                    return str(is_on(text))
                case "d" if re.match(r"T?\d\d:", text):
                    return time.fromisoformat(text)
                case "d":
                    return datetime.fromisoformat(text).replace(tzinfo=None)
        except IndexError:
            return "(text missing from the file)"
        except ValueError:
            return text
        return _unescaped(text) if kind == "str" else text

    def _formula(self, element: Element, address: Address) -> str:
        """The cell's formula. A filled-down formula is stored only once, in its first cell."""
        if element.get("t") == "shared":
            name = f"{column_letters(address[1])}{address[0]}"
            with suppress(KeyError, IndexError, TokenizerError, TranslatorError):
                if not element.text:
                    return str(self._shared[element.get("si")].translate_formula(name))
                self._shared[element.get("si")] = Translator(f"={element.text}", name)
        return f"={element.text}" if element.text else "a formula"


def _is_mixed(text: Element) -> bool:
    return len(text) > 0 and tag_of(text[0]) == "r"


def _rich_text(element: Element) -> str:
    """A cell's text, without Japanese phonetic guides, and with raised and struck parts marked."""
    pieces = []
    for child in element:
        tag = tag_of(child)
        if tag == "t":
            pieces.append(child.text or "")
        elif tag == "r":
            is_raised = attribute(child.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
            is_struck = is_set(child.find("{*}rPr/{*}strike"))
            pieces.append(marked_run(child.findtext("{*}t", ""), is_raised, is_struck))
    return _unescaped("".join(pieces))


def _unescaped(text: str) -> str:
    """Decode Excel's escapes, such as `_x000D_` for a carriage return."""
    if "_x" not in text:
        return text
    return re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text)
