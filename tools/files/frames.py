"""What pandas must be told so that `df` holds what the preview shows."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from tools.files.grid import Row

_TOTAL = re.compile(r"(?i)(?:grand )?totals?:?|合計")
_TAKEN_FOR_MISSING = {"None", "NA", "N/A", "n/a", "NULL", "null", "nan", "NaN", "#N/A"}


def pandas_options(header: Row, rows: Sequence[Row], decimal: str = ".") -> dict[str, Any]:
    """Keep `007` and "None" as text, and read `1,200` as a number."""
    group = "," if decimal == "." else "."
    number = re.compile(rf"[-+]?(?:\d*|\d{{1,3}}(?:[{group}]\d{{3}})+)(?:[{decimal}]\d+)?")
    options: dict[str, Any] = {}
    as_text, gaps, are_words = [], {""}, False
    for name, column in zip(header, zip_longest(*rows, fillvalue=""), strict=False):
        cells = {cell.strip() for cell in column}
        markers, values = cells & _TAKEN_FOR_MISSING, cells - _TAKEN_FOR_MISSING
        if all(map(number.fullmatch, values)) and values - {""}:
            gaps |= markers
            if any(re.fullmatch(r"0\d+", cell) for cell in values):
                as_text.append(name)
            elif any(group in cell for cell in values):
                options["thousands"] = group
        else:
            are_words |= bool(markers)
            if any(re.fullmatch(rf"\d+(?:[{group}]\d+)+", cell) for cell in values):
                as_text.append(name)  # 01.02.2024 must not lose its dots as a number would.
    if as_text:
        options["dtype"] = dict.fromkeys(as_text, "str")
    if are_words:
        options |= {"keep_default_na": False, "na_values": sorted(gaps)}
    return options


def pandas_call(function: str, file: str, options: dict[str, Any], last_row: Row) -> str:
    """The call, without empty rows and without a last row of totals, which a sum would double.

    `file` is the Python for its first argument.
    """
    arguments = [file, *(f"{option}={value!r}" for option, value in options.items())]
    call = f"pd.{function}({', '.join(arguments)}).dropna(how='all')"
    label = next((cell.strip() for cell in last_row if cell.strip()), "")
    return f"{call}.iloc[:-1]  # Without the {label} row" if _TOTAL.fullmatch(label) else call
