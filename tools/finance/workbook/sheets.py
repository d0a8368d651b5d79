"""Which of a workbook's sheets are ours, and what goes on each."""

import re
from collections import defaultdict
from collections.abc import Iterable

import openpyxl
from openpyxl.worksheet.worksheet import Worksheet

from tools.finance.text.vocabulary import COMPANY, CURRENCY, END, PERIOD, SOURCE, UNIT
from tools.finance.text.wording import company_key, same_name
from tools.finance.workbook import lines, statements, years
from tools.finance.workbook.cells import Grid
from tools.finance.workbook.companies import put_row
from tools.finance.workbook.entry import WARNINGS, Entry, file_of
from tools.finance.workbook.formulas import Formulas
from tools.finance.workbook.sheet import YEAR, Record, Sheet
from tools.finance.workbook.summary import PROFITS, SHARED, Summary
from tools.finance.workbook.year_sheet import YearSheet

SUMMARY, LINES, STATEMENTS, BY_YEAR = "Summary", "Lines", "Statements", "By year"
MAX_RESTATED = 3  # Restated figures listed in the message. The sheet has all of them.
_ORDER = (SUMMARY, LINES, STATEMENTS, BY_YEAR)
_NAME_LENGTH = 31
_VIEW = " by year"
_ALL = ""
"""In place of a company's key, for the sheet by years that has all companies."""


class Sheets:
    """Our sheets, recognised by their headers and rows so that the user may rename them."""

    def __init__(self, book: openpyxl.Workbook, english: bool | None) -> None:
        self._book, self._formulas = book, Formulas(book)
        self._shared: dict[str, Sheet] = {}
        self._companies: list[Sheet] = []
        self._views: dict[str, YearSheet] = {}
        for cells in book.worksheets:
            sheet = Sheet.recognised(cells)
            if sheet and (role := _role(sheet)) == COMPANY:
                self._companies.append(sheet)
            elif sheet and role:
                self._shared.setdefault(role, sheet)
            elif view := YearSheet.recognised(cells):
                self._views.setdefault(company_key(view.company), view)
        tables = [*self._shared.values(), *self._companies]
        self._english = any(sheet.english for sheet in tables) if english is None else english
        for sheet in tables if english is not None else ():
            sheet.translate(self._english)
        self._by_company: defaultdict[str, list[Sheet]] = defaultdict(list)
        for sheet in self._companies:
            for company in sheet.companies():
                self._by_company[company].append(sheet)
        self._names: dict[str, str] = {}
        self._statements: statements.StatementSheet | None = None

    @property
    def changed(self) -> bool:
        ours: list[Grid] = [*self._shared.values(), *self._companies, *self._views.values()]
        return any(sheet.changed for sheet in ours)

    def put(self, entries: list[Entry]) -> list[str]:
        """Write the reports to the sheets. Returns a sentence for each on what was done."""
        titles, self._names = self._book.sheetnames, self._spellings(entries)
        if LINES in self._shared:
            self._shared[LINES].add_columns(lines.HEADER)  # The user may have deleted some.
        touched = [key for e in entries for key in (e.company, company_key(e.as_read[COMPANY]))]
        before = {key: self._year_rows(key) for key in (*touched, _ALL) if key in self._views}
        self._join_repeats()
        if SUMMARY in self._shared and PROFITS[0] not in self._shared[SUMMARY].columns:
            self._summarise([])  # An older workbook's profits, before new reports restate them.
        changes = [self._put(entry, before) for entry in entries]
        self._summarise(entries)
        for key in (_ALL, *self._by_company):
            if key in before or key not in self._views:
                self._show_years(key, before.get(key, []))
        self._remove_emptied(touched)
        if self._book.sheetnames != titles:
            self._select_summary()
        return changes

    def _summarise(self, entries: list[Entry]) -> None:
        if rows := [row for sheet in self._companies for _, row in sheet.records()]:
            summary = Summary(self._sheet(SUMMARY), self._shared.get(LINES), entries)
            for row in rows:
                summary.put(row, self._names[company_key(row[COMPANY])])

    def _spellings(self, entries: list[Entry]) -> dict[str, str]:
        """One name for each company, so that a filter finds all of its rows.

        A corrected name comes first, then those that the workbook has, and capitals come last.
        """
        corrected = [e.record[COMPANY] for e in entries if COMPANY in e.report.corrections]
        shared = [self._shared[role] for role in (LINES, SUMMARY) if role in self._shared]
        held = [
            [row[COMPANY] for _, row in sheet.records()] for sheet in (*shared, *self._companies)
        ]
        names: dict[str, str] = {}
        for group in (corrected, *held, [entry.record[COMPANY] for entry in entries]):
            for name in sorted(map(str, group), key=str.isupper):
                names.setdefault(company_key(name), name)
        return names

    def _join_repeats(self) -> None:
        if not (sheet := self._shared.get(LINES)):
            return

        def is_in_use(number: int) -> bool:
            ours = {sheet.columns.get(name) for name in lines.HEADER}
            own = (c for c in sheet.cells[number] if c.column not in ours or c.data_type == "f")
            has_own = any(cell.value is not None for cell in own)
            return has_own or self._formulas.refer_to(sheet.cells, number)

        for company in sheet.companies():
            lines.join_repeats(sheet, self._names[company], is_in_use)

    def _put(self, entry: Entry, before: dict[str, list[years.YearRow]]) -> str:
        self._follow_correction(entry, before)
        name, own = self._names[entry.company], self._by_company[entry.company]
        if not own:
            own.append(self._new_sheet(name))
            self._companies += own
        sheet = next((sheet for sheet in own if sheet.find(entry.record, PERIOD)), own[0])
        said, is_main = put_row(sheet, entry)
        restated = (
            lines.put_lines(self._sheet(LINES), entry, name, is_main) if entry.report.lines else []
        )
        if entry.report.statements:
            self._statement_sheet().put(entry, is_main)
        if restated:
            said += f"; restated: {', '.join(restated[:MAX_RESTATED])}"
        if len(restated) > MAX_RESTATED:
            said += f", and {len(restated) - MAX_RESTATED} more"
        return f"{entry.record[COMPANY]} {entry.record[PERIOD]}: {said}"

    def _reports(self, company: str) -> list[Record]:
        sheets = self._by_company.get(company, [])
        return [row for sheet in sheets for _, row in sheet.records(self._names.get(company, ""))]

    def _year_rows(self, company: str) -> list[years.YearRow]:
        sheet, name = self._shared.get(LINES), self._names.get(company)
        figures = [row for _, row in sheet.records(name)] if sheet else []
        if company == _ALL:
            return years.line_rows(figures)
        reports = self._reports(company) if STATEMENTS in self._shared else []
        blocks = [block for report in reports for block in self._statement_sheet().blocks(report)]
        return years.statement_rows(blocks, figures)

    def _show_years(self, company: str, before: list[years.YearRow]) -> None:
        rows = self._year_rows(company)
        if rows and company == _ALL and company not in self._views:
            self._views[company] = YearSheet.new(self._new_shared(BY_YEAR), None)
        elif rows and company not in self._views:
            name, place = self._names[company], self._book.index(self._by_company[company][0].cells)
            cells = self._book.create_sheet(self._free_name(name, _VIEW), place + 1)
            self._views[company] = YearSheet.new(cells, name)
        if company in self._views:
            self._views[company].show(rows, before, self._formulas)

    def _follow_correction(self, entry: Entry, before: dict[str, list[years.YearRow]]) -> None:
        """A row that was saved under a wrong name or period moves to the right one."""
        wrong, right = entry.as_read, {key: entry.record[key] for key in (COMPANY, PERIOD)}
        old = company_key(wrong[COMPANY])
        if (old, same_name(wrong[PERIOD])) == (entry.company, same_name(right[PERIOD])):
            return
        sheet = next((s for s in self._by_company.get(old, []) if s.find(wrong, PERIOD)), None)
        found = sheet.find(wrong, PERIOD) if sheet else None
        if not sheet or not found or file_of(found[1][SOURCE]) != entry.file:
            return
        targets = self._by_company[entry.company]
        if not targets and len(list(sheet.records())) == len(self._reports(old)) == 1:
            targets += self._by_company.pop(old)
            self._retitle(sheet.cells, right[COMPANY])
            if view := self._views.pop(old, None):
                self._views[entry.company], before[entry.company] = view, before.pop(old)
                view.rename(right[COMPANY])
                self._retitle(view.cells, right[COMPANY], _VIEW)
        is_new = not any(target.find(right, PERIOD) for target in targets)
        stays = sheet in targets and is_new
        sheet.update(found[0], right if stays else dict.fromkeys(entry.record))
        if (summary := self._shared.get(SUMMARY)) and (row := summary.find(wrong, PERIOD)):
            ours = summary.columns.keys() & {*entry.record, *PROFITS, lines.RESTATED, WARNINGS}
            summary.update(row[0], right if is_new else dict.fromkeys(ours))
        if LINES in self._shared:
            lines.remove_lines(self._shared[LINES], wrong[COMPANY], entry.file)
        if STATEMENTS in self._shared:
            self._statement_sheet().remove(wrong[COMPANY], wrong[PERIOD])

    def _retitle(self, cells: Worksheet, company: str, suffix: str = "") -> None:
        if not self._formulas.refer_to(cells):
            cells.title = self._free_name(company, suffix)

    def _remove_emptied(self, companies: list[str]) -> None:
        """Remove the sheets of a former name, unless the user has put them to use."""
        for company in (key for key in dict.fromkeys(companies) if not self._reports(key)):
            view = [self._views[company]] if company in self._views else []
            sheets: list[Sheet | YearSheet] = [*self._by_company.get(company, []), *view]
            for sheet in sheets:
                rows = enumerate(sheet.cells.iter_rows(values_only=True), 1)
                values = (
                    value for number, row in rows if number != sheet.header_row for value in row
                )
                if all(value is None for value in values) and not self._formulas.refer_to(
                    sheet.cells
                ):
                    self._book.remove(sheet.cells)

    def _statement_sheet(self) -> statements.StatementSheet:
        self._statements = self._statements or statements.StatementSheet(self._sheet(STATEMENTS))
        return self._statements

    def _sheet(self, role: str) -> Sheet:
        """Get or create a sheet that all companies share."""
        if role not in self._shared:
            self._shared[role] = Sheet(self._new_shared(role), self._english)
        return self._shared[role]

    def _new_shared(self, role: str) -> Worksheet:
        """These sheets come first, in their own order."""
        earlier = [
            self._shared[other] for other in _ORDER[: _ORDER.index(role)] if other in self._shared
        ]
        place = self._book.index(earlier[-1].cells) + 1 if earlier else 0
        cells: Worksheet = self._book.create_sheet(sheet_name(role, self._book.sheetnames), place)
        cells.freeze_panes = "C2"
        return cells

    def _select_summary(self) -> None:
        self._book.active = self._shared[SUMMARY].cells if SUMMARY in self._shared else 0
        for cells in self._book.worksheets:  # Two selected sheets are edited as a group.
            cells.sheet_view.tabSelected = cells is self._book.active

    def _new_sheet(self, company: str) -> Sheet:
        cells = self._book.create_sheet(self._free_name(company))
        cells.freeze_panes = "C2"
        return Sheet(cells, self._english)

    def _free_name(self, company: str, suffix: str = "") -> str:
        return sheet_name(company, [*self._book.sheetnames, *_ORDER], suffix)


def _role(sheet: Sheet) -> str | None:
    """Which of our sheets this is, judged by its headers, or None for a user's own sheet.

    More headers must match in English, where a user's sheet is more likely to share a few.
    """
    names = sheet.columns.keys()
    if names >= {*statements.HEADER, statements.FIGURES}:
        return STATEMENTS
    if names >= {END, YEAR, lines.RESTATED, *lines.SOURCES.values()}:
        return LINES
    if names >= ({*SHARED} if sheet.english else {COMPANY, PERIOD, UNIT, CURRENCY}):
        return COMPANY if SOURCE in names else SUMMARY
    return None


def sheet_name(name: str, taken: Iterable[str], suffix: str = "") -> str:
    """A sheet name that Excel accepts and that is not in `taken`, ignoring case."""
    clean = " ".join(re.sub(r"[\\/?*\[\]:\x00-\x1f\U00010000-\U0010ffff]", " ", name).split())
    used = {candidate.casefold() for candidate in taken} | {"history"}  # Excel reserves this name.
    suffixes = (suffix, *(f"{suffix} ({number})" for number in range(2, len(used) + 2)))
    names = ((clean[: _NAME_LENGTH - len(end)].strip("' ") or "Company") + end for end in suffixes)
    return next(candidate for candidate in names if candidate.casefold() not in used)
