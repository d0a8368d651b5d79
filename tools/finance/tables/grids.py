"""Any table of a PDF as a `Table`, whose cells are numbers where they can be, and else text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tools.finance.tables.cells import figure_in, has_decimal_commas, value_of
from tools.finance.tables.columns import describe, says_note, share_with_rates
from tools.finance.tables.repairs import with_changes_marked
from tools.finance.tables.table import Cell, Column, Number, Row, Table, bounds_of
from tools.finance.text.wording import plain
from tools.pdf.geometry.boxes import Box
from tools.pdf.reading import Part
from tools.pdf.tables.grid import Band

AnyTable = Table[Number | str]
_AS_IN_ACCOUNTS = re.compile(r"^\D*$|\(")  # A dash for nothing, or brackets for a negative amount.


def as_table(parts: Sequence[Part]) -> AnyTable:
    _, grid, title, heading = parts[0]
    labels, *bands = grid.bands
    share_with_rates(bands)
    heading = [plain(line) for line in heading]
    context = [*heading, plain(labels.header)]
    columns = {
        at: describe(band, context, context)
        for at, band in enumerate(bands, 1)
        if not _is_notes(band, bands)
    }
    has_amounts = any(c.currency or c.period.year or c.role == "change" for c in columns.values())
    commas = has_decimal_commas(cell for band in bands for cell in band.cells)

    def read(box: Box | None) -> Cell[Number | str] | None:
        if not box:
            return None
        figure = figure_in(box)
        if figure is None or (not has_amounts and _AS_IN_ACCOUNTS.search(figure)):
            return Cell(box.text, box.text, bounds_of(box))
        return Cell(value_of(figure, commas), box.text, bounds_of(box))

    rows = [
        Row(
            row[0].text if row[0] else "",
            tuple(read(row[at]) for at in columns),
            page,
            round(row[0].left, 1) if row[0] else 0,
        )
        for page, grid, _, _ in parts
        for row in grid.rows
    ]
    named = [
        _or_text(column, [row.values[at] for row in rows])
        for at, column in enumerate(columns.values())
    ]
    has_notes = len(columns) < len(bands)
    return with_changes_marked(
        Table(title, named, rows, heading, has_notes, label_header=labels.header)
    )


def _is_notes(band: Band, bands: Sequence[Band]) -> bool:
    """Whether the column only has the numbers of notes, as before a statement's amounts."""
    is_named = says_note(band.header) and "ref" not in band.header.lower()
    are_numbers = all(re.fullmatch(r"\d\d?(?:\W{1,2}\w\w?\)?)*", cell.text) for cell in band.cells)
    return is_named and are_numbers and band is bands[0] and len(bands) > 1


def _or_text(column: Column, values: list[Number | str | None]) -> Column:
    texts = sum(isinstance(value, str) for value in values)
    if 2 * texts > sum(value is not None for value in values):
        return replace(column, role="text", unit=None, currency=None)
    return column
