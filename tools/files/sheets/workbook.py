"""Turn a workbook's sheets into its text, its preview, and the tables to load."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from tools.base.document import PART_CHARS, Document, Source
from tools.files.office.package import Package
from tools.files.sheets.formatting import MIXED, SIZE, STRUCK, TYPEFACE
from tools.files.sheets.sheet import Address, Sheet, with_addresses
from tools.files.tables.cells import text_of
from tools.files.tables.grid import Grid, listed, rows_named
from tools.files.tables.load import first_rows, with_frames
from tools.files.tables.table import Table, find_tables

_FIGURE = re.compile(r"[\d\s.,'\u2019()+\u2212-]+")


def workbook(source: Source, sheets: list[Sheet]) -> Document:
    sections = list(map(with_addresses, sheets))
    kind = "workbook" if len(sheets) == 1 else f"workbook with {len(sheets)} sheets"
    document = Document("\n\n".join(sections), kind)
    if not source.load:
        return document
    parts: list[str] = []
    loaded: list[Table] = []
    for sheet, section in sorted(zip(sheets, sections, strict=True), key=lambda x: x[0].hidden):
        tables, others = _tables(sheet)
        loaded += tables
        parts += [_start(sheet, table, table is tables[0], others) for table in tables]
        if not tables and not section.endswith(": empty"):
            parts.append(section[:PART_CHARS])
    # Sort cover sheets and hidden sheets last, so that the main data gets the name `df`.
    most = max((table.size for table in loaded), default=0)
    hidden = {sheet.name for sheet in sheets if sheet.hidden}
    loaded.sort(key=lambda table: (table.sheet in hidden, table.is_cover and table.size < most))
    return with_frames(replace(document, parts=parts), source, loaded)


def saved_picture(package: Package, part: str, source: Source) -> str:
    """Save a picture and return a note about it. OCR is not run, because most are logos."""
    name = re.sub(r"[^\w.]", "_", posixpath.basename(part))
    saved = source.extra(f"picture-{name}")
    saved.path.write_bytes(package.read(part))
    return f"Picture: {saved.name}\n(Call read_file on this picture to read it.)"


def _tables(sheet: Sheet) -> tuple[list[Table], list[Grid]]:
    """Find a sheet's tables and other pieces. A mostly coloured sheet is usually a map instead."""
    empty_fills = sum(not sheet.has(address) for address in sheet.fills)
    values = sum(map(len, sheet.rows.values()))
    if len(sheet.rows) < 2:
        return [], []
    tables, others = find_tables(sheet.grid(sheet.rows), "", sheet.merged)
    if empty_fills > values:  # A table may also stand on a coloured background.
        tables = [table for table in tables if table.has_amounts]
    for table in tables:
        table.sheet = sheet.name
        table.remarks += _remarks(sheet, table)
    return tables, others


def _start(sheet: Sheet, table: Table, is_first: bool, others: list[Grid]) -> str:
    lines = [f"{sheet}, {len(table.body.data)} rows"]
    if is_first:
        if sheet.fills:
            lines.append(f"read_file shows which cells are filled: {sheet.fill_counts()}.")
        if extras := list(_extras(sheet)):
            lines.append(f"read_file also shows: {listed(extras)}.")
        beside = [row.text[:200] for piece in others for row in piece.rows[:5]]
        lines += [*sheet.failures, *(f"Outside the table: {text}" for text in beside[:5])]
    return "\n".join([*lines, first_rows(table)])


def _extras(sheet: Sheet) -> Iterator[str]:
    if sheet.comments:
        yield f"{len(sheet.comments)} comments"
    if sheet.row_fills or sheet.column_fills:
        yield "fills of whole rows or columns"
    yield from dict.fromkeys(re.split(" on |:", note)[0] for note in sheet.notes)
    yield from (drawing.partition("\n")[0][:60] for drawing in sheet.drawings)


def _remarks(sheet: Sheet, table: Table) -> Iterator[str]:
    """Yield remarks on what a person sees in the sheet but the DataFrame does not show."""
    rows = {row.number for row in table.body.data}
    names = dict(zip(table.grid.columns, table.names, strict=False))
    if sheet.hidden:
        yield "That sheet is hidden."
    yield from sheet.failures
    if hidden := sorted(rows & sheet.hidden_rows):
        yield f"It includes the sheet's hidden {rows_named(hidden)}."
    if hidden_names := [repr(names[c]) for c in names if c in sheet.hidden_columns]:
        yield f"It includes columns that are hidden in the sheet: {listed(hidden_names)}."

    def is_inside(address: Address) -> bool:
        return address[0] in rows and address[1] in names

    for trait, cells in sheet.fonts.items():
        marked = sorted({row for row, _ in filter(is_inside, cells)})
        if marked and trait == STRUCK:
            yield f"It includes values that are struck out, in the sheet's {rows_named(marked)}."
        elif 0 < len(marked) < len(rows) and not trait.startswith((TYPEFACE, SIZE, MIXED)):
            yield f"The sheet has cells {trait} in {rows_named(marked)}."
    blank = {names[a[1]]: None for a in sheet.formulas if is_inside(a) and not sheet.has(a)}
    if blank:
        yield f"Formulas with no stored result are NaN, in {listed(map(repr, blank))}."
    units: dict[int, dict[str, Address]] = {}
    for address in filter(is_inside, sheet.shown):
        unit = _FIGURE.sub("", sheet.shown[address])
        units.setdefault(address[1], {}).setdefault(unit, address)
    examples = []
    for column, found in units.items():
        if len(found.keys() - {""}) > 1:
            yield f"{names[column]!r} mixes {listed(filter(None, found))}, which df does not show."
        row, _ = address = found[max(found, key=len)]
        value = text_of(sheet.rows[row][column])
        examples.append(f"{value} as {sheet.shown[address]} in {names[column]!r}")
    if examples:
        yield f"The sheet displays {listed(examples)}."
