"""A user's corrections to one report, kept in a small file beside it."""

import re
from datetime import date
from pathlib import Path, PurePath
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter

from tools.base.errors import InputError
from tools.base.settings import read_yaml
from tools.base.temporary import TemporaryFolder
from tools.files.read import page_numbers
from tools.finance.cover import NO, YES
from tools.finance.periods import as_date, shifted
from tools.finance.storage import File
from tools.finance.tables.cells import is_figure, value_of
from tools.finance.tables.table import Number
from tools.finance.vocabulary import Kind
from tools.finance.wording import plain

SUFFIX = ".corrections.yaml"
_JAPANESE_PERIOD = re.compile(r"(\d{4})年(1[0-2]|0?[1-9])月期(?:第([1-3])四半期)?")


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
    """Parse a figure written as a report prints it: 1,234 or (56) or △78."""
    if figure is None or figure in (YES, NO):
        return figure
    text = plain(str(figure)).replace(" ", "")
    if isinstance(figure, bool) or not is_figure(text):
        raise ValueError(f"{figure} is not a number")
    return value_of(text) if isinstance(figure, str) else figure


def _by_period(entry: Any) -> Any:
    periods = entry if isinstance(entry, dict) else {"": entry}
    return {str(when): figure for when, figure in periods.items()}


Figure = Annotated[Number | str | None, BeforeValidator(_as_figure)]


class Corrections(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    company: Annotated[str, Field(min_length=1)] | None = None
    period: Annotated[str, BeforeValidator(_as_period)] | None = None
    unit: Annotated[int, Field(gt=0)] | None = None
    pages: dict[Kind, Annotated[tuple[int, ...], BeforeValidator(_as_pages)]] = {}
    values: dict[str, Annotated[dict[str, Figure], BeforeValidator(_by_period)]] = {}
    """By key or line, and then by period. The period "" is the current one."""

    @property
    def settled(self) -> set[str]:
        """The statement kinds, `period` or `unit` that the user set, which need no warning."""
        return {*self.pages, *(name for name in ("period", "unit") if getattr(self, name))}

    @property
    def period_end(self) -> date | None:
        if named := _JAPANESE_PERIOD.fullmatch((self.period or "").replace(" ", "")):
            year_end = as_date(int(named[1]), int(named[2]), None)
            return shifted(year_end, 3 * int(named[3] or 4) - 12)
        return date.fromisoformat(self.period) if self.period else None


def read_corrections(path: Path) -> Corrections:
    return read_yaml(path, TypeAdapter(Corrections | None)) or Corrections()


def corrections_name(report_name: str) -> str:
    return PurePath(report_name).stem + SUFFIX


def corrections_for(report: File) -> Corrections:
    """Read NAME.corrections.yaml beside NAME.pdf, if there is such a file."""
    beside = report.beside(corrections_name(report.name))
    if report.address.lower().startswith(("http:", "https:")) or beside.read() is None:
        return Corrections()
    with TemporaryFolder() as folder:
        return read_corrections(beside.fetch(folder))
