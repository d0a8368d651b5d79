"""CSV and TSV. Every cell stays text, so `007` keeps its zeros."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from tools.base.errors import InputError
from tools.files.document import Document
from tools.files.grid import titled_table
from tools.files.text import decode


def read(path: Path, name: str) -> Document:
    text, encoding = decode(path)
    separator = find_separator(text)
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{path.name} is not a valid table: {error}.") from error
    table, header, count = titled_table(rows)
    cells = [cell for row in rows[header + 1 : header + 200] for cell in row]
    decimal_comma = separator != "," and any(
        re.fullmatch(r"-?[\d.]+,(?:\d\d?|\d{4,})", c) for c in cells
    )
    grouped = (
        r"-?\d{1,3}(?:\.\d{3})+(?:,\d+)?" if decimal_comma else r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?"
    )
    options = {
        "sep": separator != "," and separator,
        "skiprows": header,
        "encoding": not encoding.startswith(("utf-8", "ascii")) and encoding,
        "decimal": decimal_comma and ",",
        "thousands": any(re.fullmatch(grouped, c) for c in cells)
        and ("." if decimal_comma else ","),
        "skipinitialspace": text.count(separator + " ") > len(rows),
    }
    arguments = "".join(f", {option}={value!r}" for option, value in options.items() if value)
    load = f"import pandas as pd\ndf = pd.read_csv({name!r}{arguments})"
    return Document(table, f"table with {count} rows", load, (table,))


def find_separator(text: str) -> str:
    """The one that gives the most rows the same width. `csv.Sniffer` trips over a title."""

    def agreement(separator: str) -> int:
        rows = islice(csv.reader(io.StringIO(text[:50_000]), delimiter=separator), 100)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    return max("\t;,|", key=agreement)
