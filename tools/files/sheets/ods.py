"""OpenDocument spreadsheets, streamed from their XML."""

import re
import zipfile
from datetime import datetime, timedelta

from lxml import etree

from tools.base.document import Document, Source
from tools.base.failures import reported_in
from tools.files.office.charts import open_document_chart
from tools.files.office.package import Element, Package, attribute, integer, tag_of
from tools.files.sheets.drawings import raised, saved_picture
from tools.files.sheets.sheet import Sheet
from tools.files.sheets.workbook import workbook
from tools.files.tables.cells import Cell
from tools.files.tables.grid import MAX_COLUMNS

_TABLE, _OFFICE, _STYLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "office", "style", "text")
)
# Empty cells that repeat more often than this are the formatting of whole rows or columns.
MAX_EMPTY_REPEAT = 500
_DURATION = re.compile(r"(-?)P(?:(\d{1,6})D)?T(\d{1,7})H(\d\d?)M(\d\d?(?:\.\d+)?)S")
_TAGS = ["style", "table", "table-column", "table-row", "frame", "custom-shape"]


def read(source: Source) -> Document:
    with zipfile.ZipFile(source.path) as archive:
        reader = _Reader(Package(archive), source)
        if "styles.xml" in archive.namelist():
            with reported_in(reader.sheet.failures, "The list of colours"):
                reader.read("styles.xml")
        failures: list[str] = []
        with reported_in(failures, "The rest of the workbook"):
            reader.read("content.xml")
    if failures:
        reader.sheet.failures += failures
        reader.sheets.append(reader.sheet)
    return workbook(source, reader.sheets)


class _Reader:
    def __init__(self, package: Package, source: Source) -> None:
        self._package = package
        self._source = source
        self._fills: dict[str | None, str | None] = {}
        self._hiding_styles: set[str] = set()
        self._raising_styles: set[str] = set()
        self._column_styles: list[str | None] = []
        self._row = 1
        self.sheet = Sheet("")
        self.sheets: list[Sheet] = []

    def read(self, part: str) -> None:
        tags = [f"{{*}}{tag}" for tag in _TAGS]
        with self._package.open(part) as xml:
            for _, element in etree.iterparse(xml, tag=tags, resolve_entities=False):
                match tag_of(element):
                    case "style":
                        self._read_style(element)
                    case "table-column":
                        self._read_column(element)
                    case "table-row":
                        self._read_row(element)
                    case "table":
                        self._end_sheet(element)
                    case _ if part == "content.xml":
                        self._read_drawing(element)
                element.clear()

    def _read_style(self, style: Element) -> None:
        name = style.get(f"{_STYLE}name", "")
        colour = attribute(style.find(f"{_STYLE}table-cell-properties"), "background-color")
        self._fills[name] = colour[1:] if re.fullmatch("#[0-9a-fA-F]{6}", colour) else None
        if not colour:
            self._fills[name] = self._fills.get(style.get(f"{_STYLE}parent-style-name"))
        if attribute(style.find(f"{_STYLE}table-properties"), "display") == "false":
            self._hiding_styles.add(name)
        position = attribute(style.find(f"{_STYLE}text-properties"), "text-position")
        if re.match("super|[1-9]", position):
            self._raising_styles.add(name)

    def _read_column(self, element: Element) -> None:
        done = len(self._column_styles)
        count = min(_count(element, "columns-repeated"), MAX_COLUMNS - done)
        self._column_styles += [element.get(f"{_TABLE}default-cell-style-name")] * count
        if _is_hidden(element):
            self.sheet.hidden_columns.update(range(done + 1, done + count + 1))

    def _end_sheet(self, table: Element) -> None:
        self.sheet.name = table.get(f"{_TABLE}name", "")
        self.sheet.hidden = table.get(f"{_TABLE}style-name") in self._hiding_styles
        self.sheets.append(self.sheet)
        self.sheet, self._row, self._column_styles = Sheet(""), 1, []

    def _read_row(self, element: Element) -> None:
        sheet, row, column = self.sheet, self._row, 1
        height, styles = _count(element, "rows-repeated"), self._column_styles
        for span in element.iter(f"{_TEXT}span") if self._raising_styles else ():
            if span.get(f"{_TEXT}style-name") in self._raising_styles:
                span.text = raised(span.text or "")
        for cell in element:
            width, (value, shown) = _count(cell, "columns-repeated"), _value(cell)
            if value != "" or max(width, height) <= MAX_EMPTY_REPEAT:
                sheet.check_size(sheet.count + width * height)
                for left in range(column, column + width):
                    inherited = styles[left - 1] if left <= len(styles) else None
                    fill = self._fills.get(cell.get(f"{_TABLE}style-name", inherited))
                    for top in range(row, row + height) if fill or value != "" else ():
                        sheet.put((top, left), value, shown, fill)
            if formula := cell.get(f"{_TABLE}formula"):  # Such as of:=SUM([.A1:.A2])
                plain = re.sub(r"\[\.?([^\[\]]*)\]", r"\1", formula.partition(":")[2] or formula)
                sheet.formulas[row, column] = plain.replace(":.", ":")
            if (comment := cell.find(f"{_OFFICE}annotation")) is not None:
                sheet.comments[row, column] = _text(comment)
            down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if down * across > 1:
                sheet.merged.append((row, column, row + down - 1, column + across - 1))
            column += width
        if _is_hidden(element) and row in sheet.rows:
            sheet.hidden_rows.update(range(row, row + min(height, sheet.count)))
        self._row += height

    def _read_drawing(self, shape: Element) -> None:
        embedded, picture = (
            attribute(shape.find(f"{{*}}{t}"), "href") for t in ("object", "image")
        )
        with reported_in(self.sheet.failures, "A chart or picture"):
            if embedded:
                chart = open_document_chart(self._package, embedded)
                self.sheet.drawings.append(chart or "Embedded object (not read)")
            elif picture in self._package:
                self.sheet.drawings.append(saved_picture(self._package, picture, self._source))
            elif text := " ".join(filter(None, map(_text, [shape, *shape]))):
                self.sheet.drawings.append(f"Text box: {text}")


def _value(cell: Element) -> tuple[Cell, str]:
    """The value, and how it is displayed if that has a unit."""
    shown = _text(cell)
    try:
        if day := cell.get(f"{_OFFICE}date-value"):
            return datetime.fromisoformat(day).replace(tzinfo=None), ""
        if found := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", "")):
            days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
            length = timedelta(days, seconds, minutes=minutes, hours=hours)
            if found[1] or length.days:
                return (-length if found[1] else length), ""
            return (datetime.min + length).time(), ""
        if truth := cell.get(f"{_OFFICE}boolean-value"):
            return truth.title(), ""
        if (number := cell.get(f"{_OFFICE}value")) and not re.fullmatch(r"0[\d -]+|#.*", shown):
            has_unit = re.search(r"[^\d\s.,'()/+\u2212Ee-]", shown)
            return float(number), " ".join(shown.split()) if has_unit else ""
    except ValueError:
        pass
    return shown, ""


def _text(element: Element) -> str:
    for space in element.iter(f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        space.text = " "
    return "\n".join("".join(line.itertext()) for line in element.findall(f"{_TEXT}p"))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility") in ("collapse", "filter")


def _count(element: Element, what: str) -> int:
    return max(integer(element.get(f"{_TABLE}number-{what}")), 1)
