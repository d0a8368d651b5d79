"""Which of a workbook's sheets are ours, and what goes on each."""

import re
from collections.abc import Iterable

import openpyxl

from tools.finance.text.vocabulary import (
    COMPANY,
    CURRENCY,
    END,
    FIELDS,
    MONTHS,
    NOTES,
    PERIOD,
    SOURCE,
    STANDARD,
    UNIT,
)
from tools.finance.text.wording import same_name
from tools.finance.workbook import lines, statements
from tools.finance.workbook.companies import put_row
from tools.finance.workbook.entry import MILLIONS, WARNINGS, Entry, file_of, in_unit
from tools.finance.workbook.sheet import Sheet

SUMMARY, LINES, STATEMENTS = "Summary", "Lines", "Statements"
MAX_RESTATED = 3  # Restated figures listed in the message. The sheet has all of them.
_SHARED = (COMPANY, PERIOD, END, MONTHS, STANDARD, CURRENCY, UNIT)
_NAME_LENGTH = 31


class Sheets:
    """Our sheets, recognised by their headers and rows so that the user may rename them."""

    def __init__(self, book: openpyxl.Workbook, english: bool | None) -> None:
        self._book = book
        self._taken = {name.casefold() for name in book.sheetnames}
        self._shared: dict[str, Sheet] = {}
        self._companies: list[Sheet] = []
        for sheet in filter(None, map(Sheet.recognised, book.worksheets)):
            if (role := _role(sheet)) == COMPANY:
                self._companies.append(sheet)
            elif role:
                self._shared.setdefault(role, sheet)
        self._english = any(sheet.english for sheet in self._all) if english is None else english
        for sheet in self._all if english is not None else ():
            sheet.translate(self._english)
        self._by_name = {n: sheet for sheet in reversed(self._companies) for n in sheet.companies()}
        self._statements: statements.StatementSheet | None = None

    @property
    def changed(self) -> bool:
        return any(sheet.changed for sheet in self._all)

    def put(self, entry: Entry) -> str:
        """Write one report to the sheets, and return a sentence that says what was done."""
        self._follow_correction(entry)
        company = entry.record[COMPANY]
        if same_name(company) not in self._by_name:
            self._companies.append(self._new_sheet(company))
            self._by_name[same_name(company)] = self._companies[-1]
        said, is_main = put_row(self._by_name[same_name(company)], entry)
        restated = lines.put_lines(self._sheet(LINES), entry, is_main) if entry.report.lines else []
        if entry.report.statements:
            self._statement_sheet().put(entry, is_main)
        if restated:
            said += f"; restated: {', '.join(restated[:MAX_RESTATED])}"
        if len(restated) > MAX_RESTATED:
            said += f", and {len(restated) - MAX_RESTATED} more"
        return f"{company} {entry.record[PERIOD]}: {said}"

    def summarise(self, entries: list[Entry]) -> None:
        """Copy every company's rows to the summary sheet, including the user's edits."""
        values = [item for entry in entries for item in entry.report.values.items()]
        money = {*FIELDS, *(key for key, value in values if value.is_money)}
        unscaled = {key for key, value in values if value.unit and not value.is_money}
        for row in (row for sheet in self._companies for _, row in sheet.records()):
            summary = self._sheet(SUMMARY)
            record = {key: row.get(key) for key in _SHARED} | {UNIT: MILLIONS}
            record |= {key: in_unit(row[key], row[UNIT], MILLIONS) for key in row if key in money}
            record |= {key: row[key] for key in row if key in unscaled}
            if row.get(NOTES) or WARNINGS in summary.columns:
                record[WARNINGS] = row.get(NOTES)
            if found := summary.find(record, PERIOD):
                summary.update(found[0], record)
            else:
                summary.add(record)

    @property
    def _all(self) -> list[Sheet]:
        return [*self._shared.values(), *self._companies]

    def _follow_correction(self, entry: Entry) -> None:
        """A row that was saved under a wrong name or period moves to the right one."""
        wrong, right = entry.as_read, {key: entry.record[key] for key in (COMPANY, PERIOD)}
        if list(map(same_name, wrong.values())) == list(map(same_name, right.values())):
            return
        sheet = self._by_name.get(same_name(wrong[COMPANY]))
        found = sheet.find(wrong, PERIOD) if sheet else None
        if not sheet or not found or file_of(found[1][SOURCE]) != entry.file:
            return
        target = self._by_name.get(same_name(right[COMPANY]))
        if not target and len(list(sheet.records())) == 1:
            target = self._by_name[same_name(right[COMPANY])] = sheet
            del self._by_name[same_name(wrong[COMPANY])]
            self._retitle(sheet, right[COMPANY])
        is_new = not (target and target.find(right, PERIOD))
        stays = target is sheet and is_new
        sheet.update(found[0], right if stays else dict.fromkeys(entry.record))
        if (summary := self._shared.get(SUMMARY)) and (row := summary.find(wrong, PERIOD)):
            ours = summary.columns.keys() & {*entry.record, WARNINGS}
            summary.update(row[0], right if is_new else dict.fromkeys(ours))
        if LINES in self._shared:
            lines.remove_lines(self._shared[LINES], wrong[COMPANY], entry.file)
        if STATEMENTS in self._shared:
            self._statement_sheet().remove(wrong[COMPANY], wrong[PERIOD])

    def _retitle(self, sheet: Sheet, company: str) -> None:
        """Rename the sheet, unless the workbook has formulas or names that may refer to it."""
        cells = (cell for other in self._book.worksheets for row in other.rows for cell in row)
        if not self._book.defined_names and all(cell.data_type != "f" for cell in cells):
            sheet.cells.title = self._free_name(company)

    def _statement_sheet(self) -> statements.StatementSheet:
        self._statements = self._statements or statements.StatementSheet(self._sheet(STATEMENTS))
        return self._statements

    def _sheet(self, role: str) -> Sheet:
        """Get or create a sheet that all companies share. These sheets come first."""
        if role not in self._shared:
            order = (SUMMARY, LINES, STATEMENTS)
            before = [
                self._shared[other] for other in order[: order.index(role)] if other in self._shared
            ]
            place = self._book.index(before[-1].cells) + 1 if before else 0
            self._shared[role] = self._new_sheet(role, place)
            self._book.active = self._shared.get(SUMMARY, self._shared[role]).cells
            for cells in self._book.worksheets:  # Two selected sheets are edited as a group.
                cells.sheet_view.tabSelected = cells is self._book.active
        return self._shared[role]

    def _new_sheet(self, name: str, place: int | None = None) -> Sheet:
        cells = self._book.create_sheet(self._free_name(name, place is not None), place)
        cells.freeze_panes = "C2"
        return Sheet(cells, self._english)

    def _free_name(self, name: str, is_shared: bool = False) -> str:
        reserved = () if is_shared else (SUMMARY, LINES, STATEMENTS)
        name = sheet_name(name, [*self._taken, *reserved])
        self._taken.add(name.casefold())
        return name


def _role(sheet: Sheet) -> str | None:
    """Which of our sheets this is, judged by its headers, or None for a user's own sheet.

    More headers must match in English, where a user's sheet is more likely to share a few.
    """
    names = sheet.columns.keys()
    if names >= {*statements.HEADER, statements.FIGURES}:
        return STATEMENTS
    if names >= {END, lines.YEAR, lines.RESTATED, *lines.SOURCES.values()}:
        return LINES
    if names >= ({*_SHARED} if sheet.english else {COMPANY, PERIOD, UNIT, CURRENCY}):
        return COMPANY if SOURCE in names else SUMMARY
    return None


def sheet_name(name: str, taken: Iterable[str]) -> str:
    """A sheet name that Excel accepts and that is not in `taken`, ignoring case."""
    clean = " ".join(re.sub(r"[\\/?*\[\]:\x00-\x1f\U00010000-\U0010ffff]", " ", name).split())
    used = {candidate.casefold() for candidate in taken} | {"history"}  # Excel reserves this name.
    suffixes = ("", *(f" ({number})" for number in range(2, len(used) + 2)))
    names = ((clean[: _NAME_LENGTH - len(end)].strip("' ") or "Company") + end for end in suffixes)
    return next(candidate for candidate in names if candidate.casefold() not in used)
