"""What a spreadsheet's number format means: a date, a duration, a code, or a figure with a unit."""

import math
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from tools.files.tables.cells import Cell

# Built-in formats, which a file names only by number. Money and date formats depend on the
# user's country, so no currency is assumed and all dates get the same format.
BUILT_IN = {9: "0%", 10: "0.00%", 46: "[h]:mm:ss"}
BUILT_IN |= dict.fromkeys([*range(14, 18), 22, *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd")
BUILT_IN |= dict.fromkeys([*range(18, 22), *range(32, 36), 45, 47], "h:mm:ss")
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general)|[#0?][#0?,.]*|.')
_ELAPSED = re.compile(r"(?i)\[(?:h+|m+|s+)\]")
_LAST_DAY = 2_958_465  # 31 December 9999.
_DAYS_TO_1904 = 1462


def interpret(number: float, layout: str, from_1904: bool = False) -> tuple[Cell, str]:
    """The cell's value, and how it is displayed if that tells more than the value does."""
    kind = _kind(layout)
    if not kind or not math.isfinite(number):
        return number, ""
    if kind == "code":  # Such as 000 or 000-0000, whose zeros matter.
        return (_code(int(number), layout), "") if number >= 0 and number % 1 == 0 else (number, "")
    if kind == "unit":
        return number, _displayed(number, layout)
    if abs(number) > _LAST_DAY - (_DAYS_TO_1904 if from_1904 else 0):
        return number, ""
    length = timedelta(milliseconds=round(number * 86_400_000))
    # A time of more than a day is a duration, unless it is so large that it must hold a date.
    if kind == "duration" or (kind == "time" and (number < 0 or 1 <= number < 366)):
        return length, ""
    if number < 0:
        return number, ""
    # Excel counts 29 February 1900, a day that did not exist.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if number < 60 else 30)
    moment = start + length
    return (moment.time() if number < 1 else moment), ""


@lru_cache(maxsize=1024)
def _sections(layout: str) -> list[list[str]]:
    """The tokens for positive numbers, then those for negative ones and for zero."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(layout[:255]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


@lru_cache(maxsize=1024)
def _kind(layout: str) -> str:
    tokens = _sections(layout)[0]
    letters = {token.lower() for token in tokens}
    if any(map(_ELAPSED.fullmatch, tokens)):
        return "duration"
    has_digits = any(token[0] in "#?" for token in tokens)
    if letters & set("ymdhs") and not has_digits:
        return "time" if letters & set("hs") and not letters & set("yd") else "date"
    if re.fullmatch(r"0[0 -]*0", layout.replace("\\", "").replace('"', "")):
        return "code"
    is_scaled = any(token[0] in "#0?" and token.endswith(",") for token in tokens)
    words = "".join(map(_literal, tokens)).strip(" ()+-/eE")
    return "unit" if words or is_scaled else ""


def _literal(token: str) -> str:
    if token[0] == "[":  # [$€-407] is a currency, and [Red] only a colour.
        return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    if token[0] in "#0?_*@" or token.lower() == "general":
        return ""
    return token.strip('"') if token[0] == '"' else token[-1]


def _code(number: int, layout: str) -> str:
    layout = layout.replace("\\", "").replace('"', "")
    digits = list(str(number).zfill(layout.count("0")))
    shown = [digits.pop() if place == "0" else place for place in reversed(layout)]
    return "".join([*digits, *reversed(shown)])


def _displayed(number: float, layout: str) -> str:
    sections = _sections(layout)
    index = 1 if number < 0 else 2 if number == 0 else 0
    tokens = sections[index] if index < len(sections) else sections[0]
    figures = [token for token in tokens if token[0] in "#0?" or token.lower() == "general"]
    if len(figures) > 1 or re.search(r"\[[<>=]", layout):  # Fractions, powers and conditions.
        return ""
    amount = Decimal(f"{abs(number):.15g}") * 100 ** tokens.count("%")
    shown = "".join(
        _figure(amount, token) if token in figures else _literal(token) for token in tokens
    )
    sign = "-" if number < 0 and len(sections) == 1 else ""
    return sign + " ".join(shown.split())


def _figure(amount: Decimal, pattern: str) -> str:
    if pattern.lower() == "general":
        return f"{amount:f}"
    digits = pattern.rstrip(",")
    amount /= 1000 ** (len(pattern) - len(digits))
    decimals = digits.partition(".")[2]
    rounded = amount.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=1500))
    whole, _, fraction = format(rounded, ",f" if "," in digits else "f").partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return "" if not amount and set(digits) == {"?"} else f"{whole}.{fraction}".rstrip(".")
