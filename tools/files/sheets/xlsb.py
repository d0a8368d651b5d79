"""Excel's binary xlsb: its values, without formats and formulas."""

from datetime import date, datetime, time

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.files.office.package import open_package
from tools.files.sheets.drawings import add_drawings
from tools.files.sheets.sheet import Sheet
from tools.files.sheets.workbook import workbook

_NOT_READ = (
    "(An xlsb file gives only values: no formulas, formats, fills, fonts, raised or struck text, "
    "merged cells, page headers, or marks on hidden rows and columns.)"
)


def read(source: Source) -> Document:
    sheets = []
    with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        for index, entry in enumerate(book.sheets_metadata):
            sheets.append(Sheet(entry.name, entry.visible != SheetVisibleEnum.Visible))
            if entry.typ == SheetTypeEnum.WorkSheet:
                with reported_in(sheets[-1].failures, "This sheet"):
                    _read_cells(book, index, sheets[-1])
    with open_package(source.path) as package:
        links = package.links(package.main_part()).items()
        # Excel numbers the links in the order of the sheets.
        ordered = sorted(links, key=lambda pair: (len(pair[0]), pair[0]))
        parts = [link.part for _, link in ordered if link.kind.lower().endswith("sheet")]
        for sheet, part in zip(sheets, parts, strict=False):
            add_drawings(sheet, package, part, source)
    if sheets:
        sheets[0].failures.append(_NOT_READ)
    return workbook(source, sheets)


def _read_cells(book: CalamineWorkbook, index: int, sheet: Sheet) -> None:
    stored = book.get_sheet_by_index(index)
    sheet.check_size(stored.height * stored.width)
    top, left = stored.start or (0, 0)
    for row, values in enumerate(stored.to_python(), top + 1):
        for column, value in enumerate(values, left + 1):
            if isinstance(value, date) and not isinstance(value, datetime):
                sheet.put((row, column), datetime.combine(value, time.min))
            else:
                sheet.put((row, column), str(value) if isinstance(value, bool) else value)
