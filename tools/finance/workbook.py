"""The Excel workbook: a sheet for each company, and a first one that compares them."""

import io
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

import openpyxl

from tools.base.errors import GaiaError, InputError
from tools.finance.record import Financials
from tools.finance.sheet import Record, Sheet
from tools.finance.storage import File, file_at
from tools.finance.vocabulary import (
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
from tools.finance.wording import same_name

SUMMARY = "Summary"
SUMMARY_UNIT = 1_000_000
_SHARED = (COMPANY, PERIOD, END, MONTHS, STANDARD, CURRENCY, UNIT)
_NAME_LENGTH = 31


@dataclass(frozen=True)
class Saved:
    address: str
    changes: list[str]
    """A sentence for each report."""
    backup: str | None = None

    def __str__(self) -> str:
        backup = (
            f"The previous file is kept as {self.backup}, "
            "because saving drops any shapes and sparklines."
        )
        return "\n".join(
            [*self.changes, *[backup] * bool(self.backup), f"Workbook: {self.address}"]
        )


def save_workbook(location: str | Path, reports: Iterable[Financials]) -> Saved:
    """Adds or updates each report's row, in a workbook at a path or an fsspec URL."""
    return Workbook(location).save(reports)


class Workbook:
    """A workbook as it was when it was opened. It is not saved over a later change."""

    def __init__(self, location: str | Path) -> None:
        self._file = file_at(location)
        if not self._file.name.lower().endswith((".xlsx", ".xlsm")):
            raise InputError(f"The workbook's name must end in .xlsx: {self._file.address}")
        self._before = self._file.read()
        self._book = _load(self._file, self._before)
        header = {COMPANY, PERIOD, UNIT, CURRENCY}
        ours = [s for cells in self._book.worksheets if (s := Sheet.recognised(cells, header))]
        self._companies = [sheet for sheet in ours if SOURCE in sheet.columns]
        self._summary = next((sheet for sheet in ours if SOURCE not in sheet.columns), None)
        self._changed = False

    def save(self, reports: Iterable[Financials]) -> Saved:
        ordered = sorted(reports, key=lambda report: report.period_end or date.min)
        records = [_record(report) for report in ordered]
        # Two reports on one period would overwrite each other on every run.
        latest = {(same_name(r[COMPANY]), same_name(r[PERIOD])): r for r in records}
        changes = [
            self._put(record)
            if any(record is kept for kept in latest.values())
            else f"{record[COMPANY]} {record[PERIOD]}: {record[SOURCE]} is left out, "
            "because a later file covers the same period"
            for record in records
        ]
        own_fields = {key for report in ordered for key, each in report.values.items() if each.unit}
        self._summarise({*FIELDS, *own_fields})
        return Saved(self._file.address, changes, self._write() if self._changed else None)

    def _put(self, record: Record) -> str:
        sheet = self._sheet_of(record[COMPANY])
        name = f"{record[COMPANY]} {record[PERIOD]}"
        if not (found := sheet.find(record)):
            self._changed |= bool(sheet.put(record))
            return f"{name}: added to the sheet {sheet.cells.title}"
        number, old = found
        kept = _kept(old, record)
        changes = sheet.put(record | kept)
        self._changed |= bool(changes)
        said = [f"{key} {_shown(a)} → {_shown(b)}" for key, (a, b) in changes.items()]
        said = said or ["unchanged"]
        if kept:
            said.append(f"kept {', '.join(kept)}, which this report lacks")
        if formulas := [key for key in sheet.formulas(number) if key in record]:
            said.append(f"kept your formula in {', '.join(formulas)}")
        return f"{name}: {'; '.join(said)}"

    def _sheet_of(self, company: str) -> Sheet:
        """By the name in its rows, so that the sheet may be renamed."""
        for sheet in self._companies:
            if any(same_name(row[COMPANY]) == same_name(company) for _, row in sheet.records()):
                return sheet
        self._companies.append(self._new_sheet(company))
        return self._companies[-1]

    def _new_sheet(self, name: str, index: int | None = None) -> Sheet:
        taken = [*self._book.sheetnames, *([SUMMARY] if index is None else [])]
        cells = self._book.create_sheet(sheet_name(name, taken), index)
        cells.freeze_panes = "C2"
        return Sheet(cells)

    def _summarise(self, money: set[str]) -> None:
        rows = [row for sheet in self._companies for _, row in sheet.records()]
        if rows and self._summary is None:
            self._summary = self._new_sheet(SUMMARY, 0)
            self._book.active = 0
            for cells in self._book.worksheets:  # Two selected sheets are edited as a group.
                cells.sheet_view.tabSelected = cells is self._summary.cells
        for row in rows:
            assert self._summary
            figures = {key: row[key] for key in row if key in money}
            shared = {key: row.get(key) for key in _SHARED} | {UNIT: SUMMARY_UNIT}
            scaled = {key: _in_unit(v, row[UNIT], SUMMARY_UNIT) for key, v in figures.items()}
            self._changed |= bool(self._summary.put(shared | scaled))

    def _write(self) -> str | None:
        """Returns the backup's address."""
        stream = io.BytesIO()
        try:
            self._book.save(stream)
        except Exception as error:  # What openpyxl can read, it cannot always write.
            raise GaiaError(f"Cannot save {self._file.address}: {error}") from error
        if not self._before:
            self._file.write(stream.getvalue(), self._before)
            return None
        # A new name each time: the shapes are only in the file from before the first save.
        stem, _, suffix = self._file.name.rpartition(".")
        stamp = datetime.now().strftime("%Y%m%d-%H%M%S-%f")[:-3]
        backup = self._file.beside(f"{stem}.backup-{stamp}.{suffix}")
        backup.write(self._before, None)
        try:
            self._file.write(stream.getvalue(), self._before)
        except GaiaError:
            backup.remove()
            raise
        return backup.address


def sheet_name(name: str, taken: Iterable[str]) -> str:
    """One that Excel accepts, and that differs from the others in more than case."""
    clean = " ".join(re.sub(r"[\\/?*\[\]:\x00-\x1f\U00010000-\U0010ffff]", " ", name).split())
    used = {each.casefold() for each in taken} | {"history"}  # Excel keeps that one for itself.
    suffixes = ("", *(f" ({number})" for number in range(2, len(used) + 2)))
    names = ((clean[: _NAME_LENGTH - len(end)].strip("' ") or "Company") + end for end in suffixes)
    return next(each for each in names if each.casefold() not in used)


def _load(file: File, data: bytes | None) -> openpyxl.Workbook:
    has_macros = file.name.lower().endswith(".xlsm")
    if not data:
        if has_macros:
            raise InputError(f"A new workbook's name must end in .xlsx: {file.address}")
        book = openpyxl.Workbook()
        book.remove(book.worksheets[0])
        return book
    try:
        with warnings.catch_warnings(action="ignore"):
            return openpyxl.load_workbook(io.BytesIO(data), keep_vba=has_macros, rich_text=True)
    except Exception as error:  # Parsers raise whatever their insides happen to.
        raise InputError(
            f"{file.address} is damaged, protected by a password or not a workbook, "
            "and is left as it is."
        ) from error


def _record(report: Financials) -> Record:
    values = {
        key: _in_unit(each.value, each.unit, report.unit) if each.unit else each.value
        for key, each in report.values.items()
    }
    figures = [each for each in report.values.values() if each.unit and each.value is not None]
    pages = ", ".join(map(str, sorted({each.page for each in figures if each.page})))
    notes = [str(check) for check in report.failed_checks]
    for source, words in (("ocr", "Read by OCR"), ("model", "From a model")):
        if keys := [key for key, each in report.values.items() if each.source == source]:
            notes.append(f"{words}: {', '.join(keys)}")
    return values | {
        COMPANY: values[COMPANY] or Path(report.file).stem,
        PERIOD: values[PERIOD] or report.file,
        UNIT: report.unit,
        CURRENCY: report.currency,
        MONTHS: report.months,
        END: report.period_end,
        STANDARD: report.standard,
        SOURCE: f"{report.file}, p. {pages}" if pages else report.file,
        NOTES: "; ".join(notes) or None,
    }


def _kept(old: Record, new: Record) -> Record:
    """A figure that was typed in, or came from a fuller report, is not wiped by a null."""
    lacking = [key for key, value in new.items() if value is None and key != NOTES]
    return {
        key: _in_unit(old[key], old[UNIT], new[UNIT])
        if isinstance(old[key], int | float) and key not in _SHARED
        else old[key]
        for key in lacking
        if old.get(key) is not None
    }


def _in_unit(value: Any, unit: Any, wanted: int | None) -> Any:
    if not isinstance(value, int | float) or not isinstance(unit, int | float):
        return None
    scaled = round(value * unit / (wanted or unit), 8)
    return int(scaled) if scaled == int(scaled) else scaled


def _shown(value: object) -> str:
    return (
        "empty" if value is None else f"{value:,}" if isinstance(value, int | float) else str(value)
    )
