"""The rows of a task file. Numbers stay text, so that `1.50` keeps its zero."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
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
_AFTER_END = re.compile(r"\?(?:[,;][^ ,;]|\t\S)")  # A cell after a question, such as its answer.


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
    position, line = 0, 1

    def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        _refuse_repeats((name for name, _ in pairs), f"{path}, from line {line},")
        return dict(pairs)

    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=as_object)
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
        table = pyarrow.parquet.ParquetFile(path).read()
    except (OSError, ValueError) as error:
        raise InputError(
            f"{path} cannot be read as parquet. If Git cloned it, run `git lfs pull`."
        ) from error
    _refuse_repeats(table.column_names, str(path))
    return ((f"row {number}", row) for number, row in enumerate(table.to_pylist(), 1))


def _delimited_rows(path: Path, questions: Names) -> Rows:
    text = read_text(path)
    rows = delimited.read_rows(text, path.name).rows
    start = _header(rows, questions)
    if start is None or len(rows[start]) == 1:
        # Under a header with no separator, a comma is part of a question.
        lines = delimited.read_rows(text, path.name, delimited.NO_SEPARATOR).rows
        if _header(lines, questions) is not None:
            if ended := [n for n, line in enumerate(lines, 1) if _AFTER_END.search("".join(line))]:
                raise InputError(
                    f"{path}, row {ended[0]}: more cells than the header's one column."
                )
            rows = lines
    return _table_rows(rows, path, questions)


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
    width = len(whole) + 1 + places if places else len(whole)
    return f"{exact:0{width}.{places}f}{percent}"


def _header(rows: list[list[str]], questions: Names) -> int | None:
    """Find the first row that names a question column. Skip a title, which is alone in its row."""
    headers = [n for n, row in enumerate(rows) if set(questions) & set(map(simplified, row))]
    if all(sum(map(bool, row)) <= 1 for row in rows):  # A list of questions, with no other column.
        return next(iter(headers), None)
    return next((n for n in headers if sum(map(bool, rows[n])) > 1), None)


def _table_rows(rows: list[list[str]], path: Path, questions: Names) -> Rows:
    if (start := _header(rows, questions)) is None:
        start = header_index(rows)
    header = rows[start] if rows else []
    _refuse_repeats(header, str(path))
    # Joined files repeat the header.
    body = {n: row for n, row in enumerate(rows[start + 1 :], start + 2) if row != header}
    body = {number: row for number, row in body.items() if "".join(row).strip()}
    # An unquoted comma may push only an empty cell past the end. Some programs end each row so.
    is_even = len(body) > 1 and len(set(map(len, body.values()))) == 1
    for number, row in body.items():
        beyond = row[len(header) :]
        if path.suffix.lower() != ".xlsx" and (any(beyond) or (beyond and not is_even)):
            raise InputError(
                f"{path}, row {number}: more cells than columns. Is a quote missing?",
                "Put a cell that holds a comma in double quotes, or delete the spare comma.",
            )
        yield f"row {number}", dict(zip(header, row, strict=False))


def _refuse_repeats(names: Iterable[str], place: str) -> None:
    for name, count in Counter(names).items():
        if count > 1 and name.strip():
            raise InputError(f"{place} has {count} columns called {name}. Rename or delete one.")


_READERS = {
    **dict.fromkeys((".jsonl", ".json", ".ndjson"), _json_rows),
    **dict.fromkeys((".csv", ".tsv"), _delimited_rows),
    ".xlsx": _workbook_rows,
    ".parquet": _parquet_rows,
}
SUFFIXES = tuple(_READERS)
