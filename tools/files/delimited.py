"""CSV and TSV. Every cell stays text, so `007` keeps its zeros."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from tools.base.errors import InputError
from tools.files import limits
from tools.files.document import Document, Source
from tools.files.grid import titled_table
from tools.files.text import decode


def read(source: Source) -> Document:
    text, encoding = decode(source.path)
    rows, separator = read_rows(text, source.path.name)
    table, header, count = titled_table(rows)
    options = {
        "sep": separator != "," and separator,
        "skiprows": header,
        "encoding": not encoding.startswith(("utf-8", "ascii")) and encoding,
        "skipinitialspace": text.count(f"{separator} ") > len(rows),
        **_number_options(rows[header : header + 200], separator),
    }
    arguments = "".join(f", {option}={value!r}" for option, value in options.items() if value)
    load = f"import pandas as pd\ndf = pd.read_csv({source.name!r}{arguments})"
    return Document(table, f"table with {count} rows", load, [table[:20_000]])


def read_rows(text: str, name: str) -> tuple[list[list[str]], str]:
    """The cells, and the separator between them. Excel's `sep=;` line becomes an empty row."""
    stated = re.match(r"sep=(.)$", text, re.MULTILINE)
    separator = stated[1] if stated else _find_separator(text)
    csv.field_size_limit(limits.MAX_TEXT_BYTES)
    lines = io.StringIO(text[stated.end() :] if stated else text)
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True)), separator
    except csv.Error as error:
        raise InputError(f"{name} is not a valid table: {error}.") from error


def looks_like_table(text: str) -> bool:
    """For a file whose name does not say: nearly every line has the same number of cells."""
    lines = text.splitlines()[:100]
    agreeing = _agreement(text, _find_separator(text))
    return agreeing >= max(2, len(lines) * 0.9) and not re.search(r"[{<]|[;,.]$", lines[0])


def _number_options(rows: list[list[str]], separator: str) -> dict[str, object]:
    """What pandas must be told to read `1.234,5` as a number, and to leave `007` alone."""

    def columns_with(pattern: str) -> list[int]:
        cells = (cell for row in rows[1:] for cell in enumerate(row))
        return sorted({index for index, cell in cells if re.fullmatch(pattern, cell)})

    decimal_comma = separator != "," and columns_with(r"-?[\d.]+,(?:\d\d?|\d{4,})")
    decimal, group = ",." if decimal_comma else ".,"
    grouped = columns_with(rf"-?\d{{1,3}}(?:[{group}]\d{{3}})+(?:[{decimal}]\d+)?")
    codes = {rows[0][index]: "str" for index in columns_with(r"0\d+") if index < len(rows[0])}
    return {"decimal": decimal_comma and decimal, "thousands": grouped and group, "dtype": codes}


def _find_separator(text: str) -> str:
    """The one that gives the most rows the same width. `csv.Sniffer` trips over a title."""
    best = max("\t;,|", key=lambda separator: _agreement(text, separator))
    return best if _agreement(text, best) else ","


def _agreement(text: str, separator: str) -> int:
    rows = islice(csv.reader(io.StringIO(text[:50_000], newline=None), delimiter=separator), 100)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
