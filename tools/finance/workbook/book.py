"""Opening and saving the workbook, and putting each report on its sheets."""

import io
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import openpyxl

from tools.base.errors import GaiaError, InputError
from tools.finance.record import Financials
from tools.finance.storage import File, file_at, readable_name
from tools.finance.workbook.entry import entries, in_order
from tools.finance.workbook.sheets import Sheets

LANGUAGES = {"ja": False, "en": True}


@dataclass(frozen=True)
class Saved:
    address: str
    changes: list[str]
    """A sentence for each report."""
    backup: str | None = None

    def __str__(self) -> str:
        lines = list(self.changes)
        if self.backup:
            lines.append(
                f"The previous file is kept as {self.backup}, "
                "because saving drops any shapes and sparklines."
            )
        return "\n".join([*lines, f"Workbook: {self.address}"])


def save_workbook(
    location: str | Path, reports: Iterable[Financials], headers: str | None = None
) -> Saved:
    """Adds or updates each report, in a workbook at a path or an fsspec URL.

    `headers` is `ja` or `en`. Without it a workbook keeps its language, and a new one is Japanese.
    """
    return Workbook(location).save(reports, headers)


class Workbook:
    """A workbook as it was when opened. Saving fails if the file has changed since then."""

    def __init__(self, location: str | Path) -> None:
        self._location = location
        self._file = file_at(location)
        if not self._file.name.lower().endswith((".xlsx", ".xlsm")):
            raise InputError(f"The workbook's name must end in .xlsx: {self._file.address}")
        self._before = self._file.read()
        self._book = _load(self._file, self._before)

    def refreshed(self) -> "Workbook":
        """This workbook, or a newly opened one if someone has changed the file."""
        return self if self._file.read() == self._before else Workbook(self._location)

    def save(self, reports: Iterable[Financials], headers: str | None = None) -> Saved:
        if headers and headers not in LANGUAGES:
            raise InputError(f"headers is one of {', '.join(LANGUAGES)}, and cannot be {headers}.")
        sheets = Sheets(self._book, LANGUAGES.get(headers or ""))
        changes = sheets.put(in_order(entries(reports)))
        backup = self._write() if sheets.changed else None
        return Saved(readable_name(self._file.address), changes, backup and readable_name(backup))

    def _write(self) -> str | None:
        """Save the workbook, and return the backup's address if a backup was made."""
        stream = io.BytesIO()
        try:
            self._book.save(stream)
        except Exception as error:  # openpyxl cannot write everything that it can read.
            raise GaiaError(f"Cannot save {self._file.address}: {error}") from error
        if not self._before:
            self._file.write(stream.getvalue(), self._before)
            return None
        # Never overwrite a backup: only the first one still has the shapes that saving drops.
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
    except Exception as error:  # A damaged file can make the parser raise any kind of exception.
        raise InputError(
            f"{file.address} is damaged, protected by a password or not a workbook, "
            "and is left as it is."
        ) from error
