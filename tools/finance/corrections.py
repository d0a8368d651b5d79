"""A user's corrections to one report, kept in a small file beside it: reading and applying them."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path, PurePath
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter

from tools.base.errors import InputError
from tools.base.settings import read_yaml
from tools.base.temporary import TemporaryFolder
from tools.files.read import page_numbers
from tools.finance.checks.identities import run_checks
from tools.finance.fields.per_share import NAMES
from tools.finance.record import Financials, Value
from tools.finance.statements.cover import NO, YES
from tools.finance.statements.measures import MONEY, PER_SHARE
from tools.finance.statements.statement import Statements
from tools.finance.storage import File
from tools.finance.tables.cells import is_figure, value_of
from tools.finance.tables.table import Number
from tools.finance.text.periods import Period, as_date, shifted
from tools.finance.text.vocabulary import (
    COMPANY,
    ENGLISH,
    LINE_NAMES,
    LINES,
    PERIOD,
    REVISION,
    SPLIT,
    Fields,
    Kind,
)
from tools.finance.text.wording import plain

SUFFIXES = (".corrections.yaml", ".corrections.yml")
_DOTTED = re.compile(r"[^\d.,]*[1-9]\d{0,2}\.\d{3}\)?")  # Thousands, or three decimals.
_JAPANESE_PERIOD = re.compile(r"(\d{4})年(1[0-2]|0?[1-9])月期(?:第([1-3])四半期)?")
_KEYS = {english.casefold(): key for key, english in ENGLISH.items()}
_TWINS = {line.like: name for name, line in LINES.items() if line.like}


def _as_pages(pages: Any) -> tuple[int, ...]:
    try:
        return tuple(sorted(page_numbers(pages)))
    except InputError as error:
        raise ValueError(str(error).rstrip(".")) from None


def _as_period(period: Any) -> Any:
    text = plain(str(period))
    if _JAPANESE_PERIOD.fullmatch(text):
        return text.replace("期第", "期 第")
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise ValueError("write it as 2025-12-31, 2026年3月期 or 2026年3月期 第3四半期") from None


def _as_figure(figure: Any) -> Any:
    """Parse a figure written as a report prints it: 1,234 or (56) or △78.

    One such as 55.140 stays text, since only the report can tell what its dot means.
    """
    if figure is None or figure in (YES, NO):
        return figure
    text = re.sub(r"[ _]|(?<![\d.,' \u2019_])0+(?=\d)", "", plain(str(figure)))
    if isinstance(figure, bool) or not is_figure(text):
        raise ValueError(f"{figure} is not a number")
    if not isinstance(figure, str):
        return figure
    return text if _DOTTED.fullmatch(text) else value_of(text)


def _as_unit(unit: Any) -> Any:
    """A unit is a whole number, so 1.000 is a thousand."""
    return re.sub(r"[.,' ](?=\d{3}\b)", "", unit) if isinstance(unit, str) else unit


def _by_period(entry: Any) -> Any:
    periods = entry if isinstance(entry, dict) else {"": entry}
    return {str(when): figure for when, figure in periods.items()}


Figure = Annotated[Number | str | None, BeforeValidator(_as_figure)]


class Corrections(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    company: Annotated[str, Field(min_length=1)] | None = None
    period: Annotated[str, BeforeValidator(_as_period)] | None = None
    unit: Annotated[int, Field(gt=0), BeforeValidator(_as_unit)] | None = None
    pages: dict[Kind, Annotated[tuple[int, ...], BeforeValidator(_as_pages)]] = {}
    values: dict[str, Annotated[dict[str, Figure], BeforeValidator(_by_period)]] = {}
    """By key or line, and then by period. The period "" is the current one."""

    @property
    def settled(self) -> set[str]:
        """The statement kinds, `period` or `unit` that the user set, which need no warning."""
        return {*self.pages, *(name for name in ("period", "unit") if getattr(self, name))}

    def sets(self, name: str) -> bool:
        """Whether the user gave the figure of a key or line, under any of its names."""
        given = {_KEYS.get(said.casefold(), said) for said in self.values}
        return _TWINS.get(name, name) in {_TWINS.get(other, other) for other in given}

    @property
    def period_end(self) -> date | None:
        if named := _JAPANESE_PERIOD.fullmatch((self.period or "").replace(" ", "")):
            year_end = as_date(int(named[1]), int(named[2]), None)
            return shifted(year_end, 3 * int(named[3] or 4) - 12)
        return date.fromisoformat(self.period) if self.period else None


def read_corrections(path: Path) -> Corrections:
    return read_yaml(path, TypeAdapter(Corrections | None)) or Corrections()


def corrections_names(report_name: str) -> list[str]:
    return [PurePath(report_name).stem + suffix for suffix in SUFFIXES]


def corrections_for(report: File) -> Corrections:
    """Read NAME.corrections.yaml or .yml beside NAME.pdf, if there is such a file."""
    if report.address.lower().startswith(("http:", "https:")):
        return Corrections()
    files = [report.beside(name) for name in corrections_names(report.name)]
    found = [file for file in files if file.read() is not None]
    if len(found) > 1:
        raise InputError(f"Both {found[0].name} and {found[1].name} exist. Keep one.")
    if not found:
        return Corrections()
    with TemporaryFolder() as folder:
        return read_corrections(found[0].fetch(folder))


def corrected(
    found: Financials, statements: Statements, corrections: Corrections, fields: Fields
) -> Financials:
    """Apply the corrections. A figure is changed in `values`, `lines` and `statements` alike."""
    if corrections == Corrections():
        return found
    for key, said in ((COMPANY, corrections.company), (PERIOD, corrections.period)):
        if said:
            found.corrections[key] = found.values[key].value
            found.values[key] = Value(said, source="user")
    found.corrections |= {f"pages of {kind}": None for kind in corrections.pages}
    if corrections.unit:
        found.corrections["unit"] = None
    for said, figures in corrections.values.items():
        name = said if said in found.values or said in LINE_NAMES else _KEYS.get(said.casefold())
        for when, figure in figures.items():
            if isinstance(figure, str) and _DOTTED.fullmatch(figure):
                figure = value_of(figure, _groups_with_dots(found))
            if name in (SPLIT, REVISION) and figure in (YES, NO):
                found.corrections[name] = found.values[name].value
                found.values[name] = Value(figure, source="user")
            elif name and name in (*fields, *LINE_NAMES) and not isinstance(figure, str):
                _correct(found, name, when, figure)
            else:
                raise InputError(
                    f"The corrections for {found.file} cannot set {said} to {figure}.",
                    f"Name a key such as 売上高, or one of: {', '.join(LINE_NAMES)}.",
                )
    # A copy of a statement works out its structure again, from the corrected cells.
    copies = {kind: replace(statement) for kind, statement in statements.items()}
    found.checks = run_checks(found.values, copies)
    return found


def _groups_with_dots(found: Financials) -> bool:
    """Whether the report prints a thousand as 1.000."""
    rows = (row for table in found.statements.values() for row in table.rows)
    cells = [cell for row in rows for cell in row.cells if cell and _DOTTED.fullmatch(cell.text)]
    return sum(abs(cell.value) >= 1000 for cell in cells) > len(cells) / 2


def _correct(found: Financials, name: str, when: str, figure: Number | None) -> None:
    key = name if name in found.values else LINES[name].like if name in LINES else None
    line = name if name in LINE_NAMES else _TWINS.get(name)
    values = found.lines.get(line or "", [])
    old = _in_period(found, name, values, when) if when else _current(found, name, values)
    found.corrections[f"{name} {when}".strip()] = old.value
    new = replace(
        old, value=figure, source="user", reason=None if figure is not None else "removed by you"
    )

    def is_same(other: Value) -> bool:
        return other is old or bool(old.box and (other.page, other.box) == (old.page, old.box))

    was_missing = old.value is None and not when
    for held_key, value in found.values.items():
        if is_same(value) or (
            was_missing and held_key == key and (held_key == name or value.value is None)
        ):
            found.values[held_key] = new
    if was_missing and line and not values:
        found.lines[line] = [old]
    for held_line, held in list(found.lines.items()):
        changed = [new if is_same(value) else value for value in held]
        # Drop a line whose current value was removed, or an earlier period would look current.
        found.lines[held_line] = [v for v in changed if v.value is not None]
        if changed[0].value is None:
            del found.lines[held_line]
    if figure is not None:
        _correct_cell(found, old, figure)


def _current(found: Financials, name: str, values: list[Value]) -> Value:
    """The current value as it was read, or an empty value with the right unit and period."""
    if name in found.values and found.values[name].value is not None:
        return found.values[name]
    if name not in found.values and values:
        return values[0]
    line = LINES.get(name) or LINES.get(_TWINS.get(name, ""))
    months = None if line and line.statement == "balance" else found.months
    end = found.period_end
    period = Period(end.year if end else None, end, months)
    unit, measure = (1, PER_SHARE) if name in NAMES else (found.unit or 1, MONEY)
    return Value(unit=unit, currency=found.currency, period=period, measure=measure)


def _in_period(found: Financials, name: str, values: list[Value], when: str) -> Value:
    periods = [value.period or Period() for value in values]
    for value, period in zip(values, periods, strict=True):
        if when in (str(period.end), str(period.year)):
            return value
    printed = ", ".join(str(period.end or period.year) for period in periods) or "none"
    raise InputError(
        f"The corrections for {found.file} name {name} for {when}. Its periods are: {printed}."
    )


def _correct_cell(found: Financials, old: Value, figure: Number) -> None:
    """Correct the cell but keep its sign convention, since costs may be printed in brackets."""
    for table in found.statements.values():
        for at, row in enumerate(table.rows):
            for index, cell in enumerate(row.cells):
                if cell and (row.page, cell.box) == (old.page, old.box):
                    others = [
                        abs(other.values[index] or 0) for other in table.rows if other is not row
                    ]
                    if {abs(figure), abs(figure) - abs(cell.value)} & set(filter(None, others)):
                        return  # The user chose another row or added one, and the cell is right.
                    value = figure if cell.value == old.value else -figure
                    cells = list(row.cells)
                    cells[index] = replace(cell, value=value, corrected=True)
                    table.rows[at] = replace(row, cells=tuple(cells))
