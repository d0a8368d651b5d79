"""CSV and TSV. Every cell stays text, so `007` keeps its zeros."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

from tools.base import limits
from tools.base.markdown import markdown_table
from tools.base.text import decode
from tools.files.document import PART_CHARS, Document, Source
from tools.files.frames import pandas_call, pandas_options
from tools.files.grid import header_index, is_data

# 1,5 and 0,375 and 1.234,56 can only be decimals. 1,250 could be either.
_DECIMAL_COMMA = re.compile(r"-?(?:[\d.]+,(?:\d\d?|\d{4,})|0,\d+|\d+\.\d{3},\d+)")


def read(source: Source) -> Document:
    text, encoding = decode(source.path)
    rows, options = read_rows(text)
    start = header_index(rows)
    titles = [" ".join(row).strip() for row in rows[:start] if any(row)]
    table = [row for row in rows[start:] if "".join(row).strip()] or [[""]]
    if start:
        options["skiprows"] = start
    if not encoding.startswith(("utf-8", "ascii")):
        options["encoding"] = encoding
    if is_data(table[0]):
        options["names"] = [f"column{n}" for n in range(1, len(table[0]) + 1)]
        table.insert(0, options["names"])
    header, *body = table
    if any(len(row) > len(header) for row in body):
        options["index_col"] = False  # Or a separator at each line's end shifts every column.
    if "sep" in options and any(_DECIMAL_COMMA.fullmatch(cell) for row in body for cell in row):
        options["decimal"] = ","
    options |= pandas_options(header, body, options.get("decimal", "."))

    file, imports = repr(source.name), "import pandas as pd"
    if not encoding.startswith("utf-16") and b"\0" in source.path.read_bytes():
        file = f"io.BytesIO(open({file}, 'rb').read().replace(bytes(1), b''))"  # Drop the padding.
        imports = f"import io\n{imports}"
    load = f"{imports}\ndf = {pandas_call('read_csv', file, options, table[-1])}"
    markdown = "\n\n".join([*titles, markdown_table(table)])
    return Document(markdown, f"table with {len(body)} rows", load, [markdown[:PART_CHARS]])


def read_rows(text: str) -> tuple[list[list[str]], dict[str, Any]]:
    """The cells, and the options with which pandas would find the same ones."""
    stated = re.match(r"sep=(.)$", text, re.MULTILINE)  # Excel's hint becomes an empty row.
    separator = stated[1] if stated else _find_separator(text)
    text = text[stated.end() :] if stated else text
    options: dict[str, Any] = {} if separator == "," else {"sep": separator}
    if text.count(f"{separator} ") > text.count("\n"):
        options["skipinitialspace"] = True
    csv.field_size_limit(limits.MAX_TEXT_BYTES)
    lines = io.StringIO(text).readlines()
    try:
        strict = separator == "\t"
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        return list(reader), options
    except csv.Error:  # In many a TSV, a quote is only a character.
        reader = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
        return list(reader), options | {"quoting": 3}


def looks_like_table(text: str) -> bool:
    """For a file whose name does not say: nearly every line has the same number of cells."""
    lines = text.splitlines()[:100]
    agreeing = _agreement(text, _find_separator(text))
    return agreeing >= max(2, len(lines) * 0.9) and not re.search(r"[{<]|[;,.]$", lines[0])


def _find_separator(text: str) -> str:
    """The one that gives the most rows the same width. `csv.Sniffer` trips over a title."""
    if re.fullmatch(r"[^,;\t\n]+(?:\n-?\d+(?:,\d+)?)+\s*", text) and "," in text:
        return ";"  # One column, with decimal commas.
    best = max("\t;,|", key=lambda separator: _agreement(text, separator))
    return best if _agreement(text, best) else ","


def _agreement(text: str, separator: str) -> int:
    rows = islice(csv.reader(io.StringIO(text[:50_000], newline=None), delimiter=separator), 100)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
