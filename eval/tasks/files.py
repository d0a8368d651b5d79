"""The rows of a task file. Numbers stay text, so that `1.50` keeps its zero."""

import json
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from eval.tasks.columns import USUAL, simplified
from tools.base.errors import InputError
from tools.base.text import read_text
from tools.files.data import delimited
from tools.files.tables.header import header_index

Names = Collection[str]
Rows = Iterator[tuple[str, dict[str, Any]]]


def read_rows(path: Path, questions: Names = USUAL["question"]) -> Rows:
    """Each row of a task file, with its place for error messages.

    `questions` are the possible names of the question column. They are used to find the header.
    """
    if read := _READERS.get(path.suffix.lower()):
        return read(path, questions)
    raise InputError(f"{path} is not a task file. Use JSONL, JSON, CSV, TSV, xlsx or parquet.")


def _json_rows(path: Path, questions: Names) -> Rows:
    """Read objects one after another, as in JSONL, or from an array, which may be in an object."""
    text = read_text(path)
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)
    position, line = 0, 1
    while position < len(text):
        end = position + 1
        if not text[position].isspace():
            try:
                value, end = decoder.raw_decode(text, position)
            except json.JSONDecodeError as error:
                raise InputError(f"{path}, line {error.lineno}: not JSON ({error.msg}).") from error
            value = _unwrapped(value, questions)
            for index, row in enumerate(value if isinstance(value, list) else [value], 1):
                place = f"item {index}" if isinstance(value, list) else f"line {line}"
                if not isinstance(row, dict):
                    raise InputError(f"{path}, {place}: a task must be a JSON object.")
                yield place, row
        line += text.count("\n", position, end)
        position = end


def _unwrapped(value: Any, questions: Names) -> Any:
    """Return the list in `{"version": 2, "tasks": [{...}]}`, unless `value` is itself a task."""
    if not isinstance(value, dict) or {"question", "file_name"} & set(map(str.lower, value)):
        return value
    lists = [item for item in value.values() if isinstance(item, list) and item]
    tables = [rows for rows in lists if isinstance(rows[0], dict)]
    if len(tables) != 1:
        return value
    outer, inner = (set(questions) & set(map(simplified, row)) for row in (value, tables[0][0]))
    return value if outer and not inner else tables[0]


def _parquet_rows(path: Path, questions: Names) -> Rows:
    import pyarrow.parquet

    try:
        rows = pyarrow.parquet.ParquetFile(path).read().to_pylist()
    except (OSError, ValueError) as error:
        raise InputError(
            f"{path} cannot be read as parquet. If Git cloned it, run `git lfs pull`."
        ) from error
    return ((f"row {number}", row) for number, row in enumerate(rows, 1))


def _delimited_rows(path: Path, questions: Names) -> Rows:
    return _table_rows(delimited.read_rows(read_text(path))[0], path, questions)


def _workbook_rows(path: Path, questions: Names) -> Rows:
    """Read the rows of the first sheet that has a column of questions."""
    import openpyxl

    sheets = []
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs record the wrong size.
                sheets.append([[_as_shown(cell) for cell in row] for row in sheet.rows])
    except Exception as error:  # openpyxl raises many types of error for a bad file.
        raise InputError(
            f"{path} cannot be read as xlsx ({error}). Is it damaged, or locked by a password?"
        ) from error
    headed = (rows for rows in sheets if _header(rows, questions) is not None)
    return _table_rows(next(headed, sheets[0]), path, questions)


def _as_shown(cell: Any) -> str:
    """Return a cell's text. A spreadsheet stores `007` as 7, and keeps the zeros in a format."""
    value = cell.value
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    digits = re.fullmatch(r"[#,]*(0+)(?:\.(0+))?(%?)", cell.number_format)
    if not digits:
        return f"{Decimal(f'{value:.15g}'):f}" if isinstance(value, float) else str(value)
    whole, decimals, percent = digits.groups("")
    exact = Decimal(f"{value * (100 if percent else 1):.15g}")
    # A format may hide decimals, which are still part of the answer.
    places = max(len(decimals), -int(exact.as_tuple().exponent))
    return f"{exact:0{len(whole) + places + bool(places)}.{places}f}{percent}"


def _header(rows: list[list[str]], questions: Names) -> int | None:
    """Find the first row that names a question column. Skip a title, which is alone in its row."""
    headers = [n for n, row in enumerate(rows) if set(questions) & set(map(simplified, row))]
    if all(sum(map(bool, row)) <= 1 for row in rows):  # A list of questions, with no other column.
        return next(iter(headers), None)
    return next((n for n in headers if sum(map(bool, rows[n])) > 1), None)


def _table_rows(rows: list[list[str]], path: Path, questions: Names) -> Rows:
    if (start := _header(rows, questions)) is None:
        start = header_index(rows)
    for number, row in enumerate(rows[start + 1 :], start + 2):
        if any(row[len(rows[start]) :]) and path.suffix.lower() != ".xlsx":
            raise InputError(f"{path}, row {number}: more cells than columns. Is a quote missing?")
        if "".join(row).strip() and row != rows[start]:  # Joined files repeat the header.
            yield f"row {number}", dict(zip(rows[start], row, strict=False))


_READERS = {
    **dict.fromkeys((".jsonl", ".json", ".ndjson"), _json_rows),
    **dict.fromkeys((".csv", ".tsv"), _delimited_rows),
    ".xlsx": _workbook_rows,
    ".parquet": _parquet_rows,
}
SUFFIXES = tuple(_READERS)
