"""The Summary sheet: each period's figures as that period's own report gave them."""

from tools.finance.text.vocabulary import (
    COMPANY,
    CURRENCY,
    END,
    FIELDS,
    LINES,
    MONTHS,
    NOTES,
    PERIOD,
    SOURCE,
    STANDARD,
    UNIT,
)
from tools.finance.workbook import lines
from tools.finance.workbook.entry import MILLIONS, WARNINGS, Entry, file_of, in_unit, shown
from tools.finance.workbook.sheet import Record, Sheet

SHARED = (COMPANY, PERIOD, END, MONTHS, STANDARD, CURRENCY, UNIT)
PROFITS = ("operating_income", "net_income", "eps_basic", "eps_diluted")


class Summary:
    def __init__(self, sheet: Sheet, lines_sheet: Sheet | None, entries: list[Entry]) -> None:
        """`entries` are the reports that are being saved."""
        self._sheet, self._lines = sheet, lines_sheet
        values = [item for entry in entries for item in entry.report.values.items()]
        self._money = {*FIELDS, *(key for key, value in values if value.is_money)}
        self._unscaled = {key for key, value in values if value.unit and not value.is_money}
        self._entries = {
            (entry.file, entry.record[COMPANY], entry.record[PERIOD]): entry for entry in entries
        }

    def put(self, row: Record, company: str) -> None:
        """Copy a row of a company's sheet, with the user's edits."""
        record = {key: row.get(key) for key in SHARED} | {COMPANY: company, UNIT: MILLIONS}
        record |= {key: in_unit(row[key], row[UNIT], MILLIONS) for key in row if key in self._money}
        record |= {key: row[key] for key in row if key in self._unscaled}
        number, old = self._sheet.find(record, PERIOD) or (0, {})
        file = file_of(row[SOURCE])
        latest = lines.row_for(self._lines, record) if self._lines else {}
        entry = self._entries.get((file, row[COMPANY], row[PERIOD]))
        for name in (name for name in PROFITS if name not in record):
            record[name] = _profit(name, entry, old.get(name), latest, file)
        for name, text in (
            (lines.RESTATED, _restated(record, latest, file)),
            (WARNINGS, row.get(NOTES)),
        ):
            if text or name in self._sheet.columns:
                record[name] = text
        if number:
            self._sheet.update(number, record)
        else:
            self._sheet.add(record)


def _profit(name: str, entry: Entry | None, held: object, latest: Record, file: str) -> object:
    """The report's own figure. For a report that was saved earlier, Lines may have to supply it."""
    if entry and (values := entry.report.lines.get(name)):
        return in_unit(values[0].value, values[0].unit, MILLIONS if values[0].is_money else 1)
    if entry and name in entry.report.corrections:
        return None
    if held is not None or entry:
        return held
    earlier = lines.earlier_figures(latest).get(name, {})
    return earlier.get(file, next(iter(earlier.values()), latest.get(name)))


def _restated(record: Record, latest: Record, file: str) -> str | None:
    """A note on the figures that a later report has changed, which is what Lines shows."""
    changed = []
    for name in lines.earlier_figures(latest):
        own = record.get(name if name in PROFITS else LINES[name].like or "")
        if own is not None and own != latest.get(name) and lines.file_for(latest, name) != file:
            changed.append(name)
    if not changed:
        return None
    files = ", ".join(sorted({lines.file_for(latest, name) for name in changed}))
    figures = ", ".join(f"{name} {shown(latest.get(name))}" for name in changed)
    return f"As first reported, in {file}. Lines has the figures restated in {files}: {figures}"
