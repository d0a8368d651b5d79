"""Decide what a column holds, and rewrite its numbers so that pandas reads them correctly."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import filterfalse, islice, pairwise, takewhile
from typing import Literal

from tools.files.tables.cells import (
    PLACEHOLDERS,
    Cell,
    Number,
    kind_of,
    parse_number,
    text_of,
    with_nines,
)
from tools.files.tables.grid import listed

_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})")
_PLAIN = re.compile(rf"{_INTEGER.pattern}(?:\.[0-9]+)?")
# Codes that look like numbers: leading zeros, more digits than a float holds, 12E3, a phone number.
_CODE = re.compile(r"0[0-9]+(?:\.[0-9]+)?|[0-9]{16,}|[0-9]+[eE][0-9]+|\+[0-9 ]{8,}")
_NAMES_CODES = re.compile(
    r"(?i)(?:^|[\W_])(?:version|ver|release|firmware|build|section|clause|chapter|code|sku|id"
    r"|phone|telephone)\W*(?:no\.?|number)?$"
)
_ACCENT = re.compile("[\u0300-\u036f\u3099\u309a]")
_YEAR_LAST = re.compile(r"([0-3]?[0-9])([-/.])([0-3]?[0-9])\2(?:19|20)[0-9]{2}(?: .{4,12})?")
_NAMES_AMOUNTS = re.compile(r"(?i)price|cost|amount|total|weight|rate|score|value|kg|[$€£%]")


@dataclass
class Column:
    name: str
    type: Literal["number", "text", "date", "duration"]
    decimal_mark: str = "."
    remarks: list[str] = field(default_factory=list)

    @property
    def changes(self) -> str:
        """A pattern that is found in every cell that `rewrite` changes."""
        return _ACCENT.pattern if self.type == "text" else ""

    def rewrite(self, text: str) -> str:
        """A cell's text as pandas must be given it."""
        if self.type == "text":  # macOS stores ö as two characters, which do not equal a typed ö.
            return unicodedata.normalize("NFC", text) if _ACCENT.search(text) else text
        if text.lower() in PLACEHOLDERS:
            return ""
        number = _read(text, self.decimal_mark)
        return number.plain if number else text


def decimal_marks(columns: Iterable[Sequence[Cell]]) -> set[str]:
    """The decimal marks that the data prove: 7,75 and 0.375 can each be read in only one way."""
    marks = set()
    for column in columns:
        texts = {with_nines(cell) for cell in column[:500] if isinstance(cell, str)}
        texts = set(filter(kind_of, texts))
        fitting = [mark for mark in ".," if all(parse_number(text, mark) for text in texts)]
        if len(fitting) == 1:
            marks.add(fitting[0])
    return marks


def read_column(name: str, cells: Sequence[Cell], proven: set[str], usual: str) -> Column:
    """Decide a column's type, and how to rewrite its cells.

    `proven` is from `decimal_marks`. `usual` is the decimal mark to expect in this type of file.
    """
    distinct = dict.fromkeys(cells)
    texts = [cell for cell in distinct if isinstance(cell, str) and cell]
    gaps = [text for text in texts if text.lower() in PLACEHOLDERS]
    texts = list(filterfalse(set(gaps).__contains__, texts))
    types = {type(cell) for cell in distinct} - {str}
    if types in ({datetime}, {timedelta}) and not texts:
        column = Column(name, "date" if datetime in types else "duration")
    elif types <= {int, float} and (types or texts):
        column = _versions_column(name, texts, distinct) or _numbers(
            name, texts, proven, usual, has_real_numbers=bool(types)
        )
    else:
        column = Column(name, "text")
    if column.type != "text" and gaps:
        column.remarks.append(f"In {name!r}, {listed(map(repr, gaps), 3)} became NaN.")
    if column.type == "text" and not column.remarks:
        column.remarks = _mixture(name, cells, texts, has_dates=datetime in types)
        column.remarks += _date_order(name, texts)
    return column


def _numbers(
    name: str, texts: list[str], proven: set[str], usual: str, has_real_numbers: bool
) -> Column:
    texts = list(filterfalse(_INTEGER.fullmatch, texts))  # These can be read in only one way.
    readings = {mark: read for mark in ".," if (read := _read_all(texts, mark)) is not None}
    if not readings or any(map(_CODE.fullmatch, texts)):
        return Column(name, "text")
    if _NAMES_CODES.search(name) and not all(text.lstrip("-").isdecimal() for text in texts):
        return Column(name, "text", remarks=[f"{name!r} is text, as versions and codes are."])
    remarks, mark = [], next(iter(readings))
    if len(readings) == 2 and readings["."] != readings[","]:
        example = next(text for text in texts if readings["."][text] != readings[","][text])
        as_decimal, as_grouped = (readings[sign][example].plain for sign in ".,")
        either = f"{as_decimal} or {as_grouped}"
        is_scaled = example[-1].isalpha() and not example.endswith(readings["."][example].unit)
        if readings["."][example].unit not in ("", "%") and not is_scaled:
            # Money has no third decimal unless scaled ($1.250M), so this is a thousands separator.
            mark = "." if "," in example else ","
        elif len(proven) == 1:
            (mark,) = proven
        elif usual == "." or (usual == "" and "," in example):
            mark = "."
            if "," not in example:
                remarks.append(
                    f"In {name!r}, {example} is read as {float(as_decimal):g}. "
                    f"Check whether the dots mark thousands: it would then be {as_grouped}."
                )
        else:
            return Column(name, "text", remarks=[f"{name!r} is text: {example} may be {either}."])
    numbers = readings[mark]
    units = sorted({number.unit for number in numbers.values()} - {""})
    if len(units) > 1 or (units == ["%"] and has_real_numbers):
        mixed = listed(units) if len(units) > 1 else "% with plain numbers"
        return Column(name, "text", remarks=[f"{name!r} is text, because it mixes {mixed}."])
    changed = ((text, number.plain) for text, number in numbers.items() if number.plain != text)
    if first := list(islice(changed, 50)):
        before, after = max(first, key=lambda pair: len(pair[1]))
        remarks.append(f"{name!r} was converted to numbers: {before} is {after}.")
    return Column(name, "number", mark, remarks)


def _read_all(texts: list[str], mark: str) -> dict[str, Number] | None:
    numbers = {}
    for text in texts:
        if (number := _read(text, mark)) is None:
            return None
        numbers[text] = number
    return numbers


def _read(text: str, mark: str) -> Number | None:
    is_plain = (mark == "." or "." not in text) and _PLAIN.fullmatch(text)
    return Number(text, "") if is_plain else parse_number(text, mark)


def _versions_column(name: str, texts: list[str], cells: Iterable[Cell]) -> Column | None:
    """A text column if the cells are versions, else None. A sheet may mix 3.9 with "3.10"."""
    if _NAMES_AMOUNTS.search(name) or not any("." in text for text in texts):
        return None
    pair = _versions([text for text in map(text_of, cells) if text.lower() not in PLACEHOLDERS])
    remark = f"{name!r} is text, to keep {pair} apart."
    return Column(name, "text", remarks=[remark]) if pair else None


def _versions(texts: list[str]) -> str:
    """Name two cells which show that a value such as 3.10 is a version, or return "".

    The column must also have 3.1, or 3.9 next to 3.10, or a value like 3.8 and nothing past .19.
    """
    if not all(re.fullmatch(r"\d{1,4}(?:\.\d\d?)?", text) for text in texts):
        return ""
    known = set(texts)
    for text in texts:
        if re.fullmatch(r"\d+\.[1-9]0", text) and text[:-1] in known:
            return f"{text[:-1]} and {text}"
    for pair in pairwise(texts):
        ninth, tenth = sorted(pair, key=len)
        if ninth.endswith(".9") and tenth == f"{ninth[:-1]}10":
            return f"{ninth} and {tenth}"
    if all(int(text.partition(".")[2] or 0) < 20 for text in known):
        for text in texts:
            if re.fullmatch(r"\d+\.[2-9]", text) and f"{text[:-1]}10" in known:
                return f"{text} and {text[:-1]}10"
    return ""


def _date_order(name: str, texts: list[str]) -> list[str]:
    """A remark on the order of day and month. By default, pandas reads 01/02/2024 as 2 January."""
    dates = [date for date in takewhile(bool, map(_YEAR_LAST.fullmatch, texts)) if date]
    if not dates or len(dates) < len(texts):
        return []
    is_day_first, is_month_first = (any(int(date[i]) > 12 for date in dates) for i in (1, 3))
    if is_day_first == is_month_first:
        return [f"{name!r} is text: {texts[0]} may have the day or the month first."]
    return [f"{name!r} is text: dates with the {'day' if is_day_first else 'month'} first."]


def _mixture(name: str, cells: Sequence[Cell], texts: list[str], has_dates: bool) -> list[str]:
    """Warn if a column of numbers or dates is loaded as text because of a few other cells."""
    kinds = Counter(map(kind_of, cells[:200]))
    figures = kinds["date" if has_dates else "number"]
    if not figures or figures < max(kinds["text"], kinds["date"]):
        return []
    wanted = "dates" if has_dates else "numbers"
    if odd := next((text for text in texts if has_dates or kind_of(text) != "number"), None):
        return [f"{name!r} is text, not {wanted}, because of cells such as {text_of(odd)[:40]!r}."]
    return [] if any(map(_CODE.fullmatch, texts)) else [f"{name!r} is text, not {wanted}."]
