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

from tools.base.document import Document, Source
from tools.base.failures import reported_in
from tools.files.office.number_formats import interpret
from tools.files.office.package import Element, Package, attribute, integer, is_on, link_id, tag_of
from tools.files.sheets.drawings import add_drawings, rich_text, unescaped
from tools.files.sheets.sheet import Address, Sheet
from tools.files.sheets.styles import Style, read_styles
from tools.files.sheets.workbook import workbook
from tools.files.tables.cells import Cell
from tools.files.tables.grid import MAX_COLUMNS, address_of, column_letters

_PLAIN = Style("", None)


def read(source: Source) -> Document:
    with zipfile.ZipFile(source.path) as archive:
        package = Package(archive)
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
        self._styles: dict[str | None, Style] = {}
        self._shared: dict[str, Translator] = {}
        self.failures: list[str] = []
        with reported_in(self.failures, "The workbook's list of texts"):
            for part in package.linked(main, "sharedStrings"):
                self._texts.extend(map(rich_text, _stream(package, part, "si")))
        with reported_in(self.failures, "The list of date formats and colours"):
            self._styles = {str(i): style for i, style in enumerate(read_styles(package, main))}
            self._styles[None] = self._styles.get("0", _PLAIN)

    def read(self, part: str, sheet: Sheet) -> None:
        row = 0
        for element in _stream(self._package, part, "row", "col", "mergeCell"):
            tag, is_hidden = tag_of(element), is_on(element.get("hidden"))
            if tag == "mergeCell":
                first, _, last = element.get("ref", "").partition(":")
                sheet.merged.append((*address_of(first), *address_of(last or first)))
            elif tag == "col" and is_hidden:
                left, right = (
                    min(integer(element.get(end)), MAX_COLUMNS) for end in ("min", "max")
                )
                sheet.hidden_columns.update(range(max(left, 1), right + 1))
            elif tag == "row" and tag_of(element.getparent()) == "sheetData":
                row = integer(element.get("r"), row + 1)
                if is_hidden:
                    sheet.hidden_rows.add(row)
                address = row, 0
                for cell in element.iterchildren("{*}c"):
                    name = cell.get("r")
                    address = address_of(name) if name else (row, address[1] + 1)
                    self._read_cell(cell, address, sheet)

    def _read_cell(self, cell: Element, address: Address, sheet: Sheet) -> None:
        kind, text = cell.get("t"), ""
        for child in cell:
            ending = str(child.tag)[-2:]
            if ending == "}v":
                text = child.text or text
            elif ending == "}f":
                sheet.formulas[address] = self._formula(child, address)
            elif ending == "is":
                kind, text = "inlineStr", rich_text(child)
        layout, fill = self._styles.get(cell.get("s"), _PLAIN)
        value, shown = self._value(kind, text) if text else "", ""
        if layout and isinstance(value, int | float):
            value, shown = interpret(value, layout, self._from_1904)
        sheet.put(address, value, shown, fill)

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
        return unescaped(text) if kind == "str" else text

    def _formula(self, element: Element, address: Address) -> str:
        """The cell's formula. A filled-down formula is stored only once, in its first cell."""
        if element.get("t") == "shared":
            name = f"{column_letters(address[1])}{address[0]}"
            with suppress(KeyError, IndexError, TokenizerError, TranslatorError):
                if not element.text:
                    return str(self._shared[element.get("si")].translate_formula(name))
                self._shared[element.get("si")] = Translator(f"={element.text}", name)
        return f"={element.text}" if element.text else "a formula"
