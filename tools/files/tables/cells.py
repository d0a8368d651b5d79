"""What one cell holds: text, a number or a date, however it is written."""

import re
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

Cell = str | float | datetime | time | timedelta
"""A CSV file has only text. An empty cell is `""`."""
Kind = Literal["", "text", "number", "date"]

# What people and programs write in a column of numbers where there is no number.
PLACEHOLDERS = frozenset(
    [
        *("", "-", "--", "\u2013", "\u2014", ".", "..", "...", "?", "na", "n/a", "n.a.", "nan"),
        *("none", "null", "tbd", "tba", "unknown", "missing", "#n/a", "#div/0!", "#value!"),
        *("#ref!", "#name?", "#num!", "#null!"),
    ]
)
_CURRENCY = (
    r"(?:US|AU|CA|NZ|HK|[ACRS])?\$|[€£¥￥₹₩₽₺₪₫₱฿円元]|zł|Kč|kr\.?|Rs\.?|Fr\."
    r"|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|KRW|HKD|SGD"
)
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+\u2212△▲])?(?:(?P<before>{_CURRENCY})\s*)?(?P<inner>[-\u2212(])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'\u2019\s]{0,40}[0-9])?)(?P<power>[eE][-+]?[0-9]{1,3})?"
    rf"(?:[.,]-)?\s?(?P<after>{_CURRENCY}|%)?(?P<close>[-)])?"
)
_ZERO_MONEY = re.compile(rf"({_CURRENCY})\s*-\s*|-\s*({_CURRENCY})")  # Excel's accounting format.
_POWERS = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_SCALED = re.compile(rf"(-?(?:{_CURRENCY})\s?[\d.,]+)\s?((?i:{'|'.join(_POWERS)}))")
_FROM_FULL_WIDTH = {ord(sign) + 0xFEE0: sign for sign in "0123456789.,+-$%()"}
_TO_NINES = str.maketrans("12345678", "9" * 8)
# A digit pattern for each decimal mark. It also accepts Indian grouping, as in 12,34,567.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group}'\u2019\s]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{mark}](\d+))?"
    )
    for mark, group in (".,", ",.")
}
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ T].{4,20})?|\d{4}-\d\d|\d+:\d\d(?::\d\d)?")


class Number(NamedTuple):
    plain: str
    """The number as Python writes it, such as `-1200.50`."""
    unit: str
    """A currency, `%`, or nothing."""


def parse_number(text: str, decimal_mark: str) -> Number | None:
    """Parse text such as `($1,200.50)` or `1.200,50 €`. None if invalid with this decimal mark."""
    found = _NUMBER.fullmatch(text if text.isascii() else text.translate(_FROM_FULL_WIDTH))
    if not found:
        return _short_money(text, decimal_mark)
    digits = _DIGITS[decimal_mark].fullmatch(found["digits"])
    if not digits:
        return None
    if bool(found["open"] or found["inner"] == "(") != (found["close"] == ")"):
        return None
    is_negative = found["inner"] or found["close"] or found["sign"] not in (None, "+")
    whole = re.sub(r"\D", "", digits[1]) or "0"
    fraction = f".{digits[2]}" if digits[2] else ""
    plain = f"{'-' if is_negative else ''}{whole}{fraction}{found['power'] or ''}"
    return Number(plain, found["before"] or found["after"] or "")


def _short_money(text: str, decimal_mark: str) -> Number | None:
    """Parse `$ -` (zero) or `$1.2M`. A currency is required, because 5m alone could be metres."""
    if zero := _ZERO_MONEY.fullmatch(text):
        return Number("0", zero[1] or zero[2])
    scaled = _SCALED.fullmatch(text)
    if scaled and (number := parse_number(scaled[1], decimal_mark)):
        amount = Decimal(number.plain).scaleb(_POWERS[scaled[2].lower()])
        return Number(f"{amount:f}", number.unit)
    return None


def number_in(text: str, decimal_mark: str) -> Number | None:
    """Like `parse_number`, but the other decimal mark is tried if this one does not fit."""
    other = "," if decimal_mark == "." else "."
    return parse_number(text, decimal_mark) or parse_number(text, other)


def value_of(cell: Cell, decimal_mark: str = ".") -> float | None:
    if not isinstance(cell, str):
        return cell if type(cell) in (int, float) else None  # type: ignore[return-value]
    if cell.isdecimal():
        return float(cell)
    number = number_in(cell, decimal_mark)
    return float(number.plain) if number else None


def kind_of(cell: Cell) -> Kind:
    """Classify a cell. An empty cell or a placeholder such as `n/a` has the kind ""."""
    if isinstance(cell, str):
        return _kind_of_text(with_nines(cell))
    return "date" if isinstance(cell, datetime | time | timedelta) else "number"


def with_nines(text: str) -> str:
    """Cells that differ only in the digits from 1 to 9 are of one kind, and are parsed alike."""
    return text.translate(_TO_NINES)


@lru_cache(maxsize=4096)
def _kind_of_text(text: str) -> Kind:
    if text.lower() in PLACEHOLDERS:
        return ""
    if value_of(text) is not None:
        return "number"
    return "date" if _DATE.fullmatch(text) else "text"


def text_of(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return f"{cell:.15g}"  # As many digits as a spreadsheet keeps.
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date().isoformat()
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return f"-{clock}" if cell < timedelta(0) else clock
    return str(cell)
