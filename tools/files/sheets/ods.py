"""OpenDocument spreadsheets, streamed from their XML."""

import re
import zipfile
from datetime import datetime, timedelta

from lxml import etree

from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.files.office.charts import open_document_chart
from tools.files.office.elements import Element, attribute, integer, tag_of, write_out_spaces
from tools.files.office.package import Package
from tools.files.sheets.formatting import UNSTYLED, Font, Style, marked_run, rule_in_words
from tools.files.sheets.sheet import Sheet
from tools.files.sheets.workbook import saved_picture, workbook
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
_TAGS += ["master-page", "conditional-format"]
_FIELDS = ["page-number", "page-count", "sheet-name", "title", "file-name", "date", "time"]
_LINES = ["underline-style", "line-through-style", "line-through-type"]


def read(source: Source) -> Document:
    with zipfile.ZipFile(source.path) as archive:
        reader = _SheetReader(Package(archive), source)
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


class _SheetReader:
    def __init__(self, package: Package, source: Source) -> None:
        self._package = package
        self._source = source
        self._properties: dict[str | None, dict[str, str]] = {}
        """Each style's properties, with those that it inherits."""
        self._styles: dict[str | None, Style] = {}
        self._margins: dict[str | None, list[tuple[str, str]]] = {}
        self._has_rules = False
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
                    case "master-page":
                        self._read_margins(element)
                    case "conditional-format":
                        self._read_rules(element)
                    case _ if part == "content.xml":
                        self._read_drawing(element)
                element.clear()

    def _read_style(self, style: Element) -> None:
        if attribute(style, "family") in ("graphic", "paragraph"):  # Their names may be cells' too.
            return
        own = dict(self._properties.get(style.get(f"{_STYLE}parent-style-name"), {}))
        for element in (style, *style):
            own |= {key.rpartition("}")[2]: value for key, value in element.items()}
        usual = _font(self._properties.get("Default", own))
        look = Style("", _colour(own.get("background-color", "")), _font(own).words(usual))
        # A conditional format names a style as it is displayed.
        for name in filter(None, (attribute(style, "name"), attribute(style, "display-name"))):
            self._properties[name], self._styles[name] = own, look

    def _read_margins(self, page: Element) -> None:
        for field in page.iter(*(f"{_TEXT}{name}" for name in _FIELDS)):
            field.text = ""
        self._margins[attribute(page, "name")] = [
            (tag_of(margin)[:6], " ".join(map(_text, [margin, *margin])))
            for margin in page
            if tag_of(margin).startswith(("header", "footer"))
            and attribute(margin, "display") != "false"
        ]

    def _read_rules(self, rules: Element) -> None:
        cells = re.sub(r"(?:'[^']*'|[^ :.']*)\.", "", attribute(rules, "target-range-address"))
        for rule in rules:
            condition = attribute(rule, "value") or attribute(rule, "date") or tag_of(rule)
            style = self._styles.get(attribute(rule, "apply-style-name"))
            scale = (_colour(attribute(entry, "color")) for entry in rule)
            self.sheet.add_rule(cells, rule_in_words(condition, style, scale))

    def _read_column(self, element: Element) -> None:
        done = len(self._column_styles)
        count = min(_count(element, "columns-repeated"), MAX_COLUMNS - done)
        style = element.get(f"{_TABLE}default-cell-style-name")
        self._column_styles += [style] * count
        self._fill_columns(range(done + 1, done + count + 1), style)
        if _is_hidden(element):
            self.sheet.hidden_columns.update(range(done + 1, done + count + 1))

    def _fill_columns(self, columns: range, style: str | None) -> None:
        if fill := self._styles.get(style, UNSTYLED).fill:
            self.sheet.column_fills |= dict.fromkeys(columns[:MAX_COLUMNS], fill)
        else:
            for column in [column for column in self.sheet.column_fills if column in columns]:
                del self.sheet.column_fills[column]

    def _end_sheet(self, table: Element) -> None:
        self.sheet.name = table.get(f"{_TABLE}name", "")
        own = self._properties.get(table.get(f"{_TABLE}style-name"), {})
        self.sheet.hidden = own.get("display") == "false"
        if self._has_rules and not self.sheet.notes:  # Only LibreOffice lists them by range.
            self.sheet.add_rule("some cells", "(not read from this ods file)")
        for kind, text in self._margins.get(own.get("master-page-name"), ()):
            self.sheet.add_margin(kind, text)
        self.sheets.append(self.sheet)
        self.sheet, self._row, self._column_styles = Sheet(""), 1, []
        self._has_rules = False

    def _read_row(self, element: Element) -> None:
        sheet, row, column = self.sheet, self._row, 1
        height = _count(element, "rows-repeated")
        for cell in element:
            width = _count(cell, "columns-repeated")
            self._read_cells(cell, range(row, row + height), range(column, column + width))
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

    def _read_cells(self, cell: Element, rows: range, columns: range) -> None:
        """Read a cell, which is repeated over `rows` and `columns`."""
        sheet, own = self.sheet, cell.get(f"{_TABLE}style-name")
        spans = cell.findall(f"{_TEXT}p/{_TEXT}span") if len(cell) else []
        for span in spans:
            properties = self._properties.get(span.get(f"{_TEXT}style-name"), {})
            is_raised = bool(re.match("super|[1-9]", properties.get("text-position", "")))
            write_out_spaces(span)
            span.text = marked_run("".join(span.itertext()), is_raised, _font(properties).struck)
            del span[:]
        value, shown = _value(cell)
        if value == "" and max(len(rows), len(columns)) > MAX_EMPTY_REPEAT:
            if own and len(rows) > MAX_EMPTY_REPEAT:
                self._fill_columns(columns, own)
            elif fill := self._styles.get(own, UNSTYLED).fill:
                sheet.row_fills.append((rows[0], rows[-1], fill))
            return
        sheet.check_size(sheet.count + len(rows) * len(columns))
        for column in columns:
            name = own or next(iter(self._column_styles[column - 1 : column]), None)
            style = self._styles.get(name, UNSTYLED)
            self._has_rules |= "condition" in self._properties.get(name, ())
            for row in rows if style.fill or value != "" else ():
                sheet.put((row, column), value, shown, style.in_part() if spans else style)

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


def _font(properties: dict[str, str]) -> Font:
    lines = (properties.get(f"text-{kind}") for kind in _LINES)
    underline, *strikes = (line not in (None, "none") for line in lines)
    return Font(
        name=re.sub(r"(?<=[a-z])\d$", "", properties.get("font-name", "")),  # Arial1 is Arial.
        size=properties.get("font-size", "").removesuffix("pt"),
        colour=_colour(properties.get("color", "")),
        bold=properties.get("font-weight") in ("bold", "600", "700", "800", "900"),
        italic=properties.get("font-style") in ("italic", "oblique"),
        underlined=underline,
        struck=any(strikes),
    )


def _colour(stated: str) -> str | None:
    return stated[1:] if re.fullmatch("#[0-9a-fA-F]{6}", stated) else None


def _text(element: Element) -> str:
    write_out_spaces(element)
    return "\n".join("".join(line.itertext()) for line in element.findall(f"{_TEXT}p"))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility") in ("collapse", "filter")


def _count(element: Element, what: str) -> int:
    return max(integer(element.get(f"{_TABLE}number-{what}")), 1)
