"""The rows of a task file. Numbers stay text, so that `1.50` keeps its zero."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.base.errors import InputError
from tools.files import delimited
from tools.files.grid import header_index
from tools.files.text import read_text

Rows = Iterator[tuple[str, dict[str, Any]]]


def read_rows(path: Path) -> Rows:
    """Each row of a JSONL, JSON, CSV or TSV file, with its place for error messages."""
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        return _table_rows(read_text(path), path)
    if suffix in (".jsonl", ".json", ".ndjson"):
        return _json_rows(read_text(path), path)
    raise InputError(f"{path} is not a task file. Use JSONL, JSON, CSV or TSV.")


def _json_rows(text: str, path: Path) -> Rows:
    """Objects one after another, as in JSONL, or in one array."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)
    position, line = 0, 1
    while position < len(text):
        end = position + 1
        if not text[position].isspace():
            try:
                value, end = decoder.raw_decode(text, position)
            except json.JSONDecodeError as error:
                raise InputError(f"{path}, line {error.lineno}: not JSON ({error.msg}).") from error
            for index, row in enumerate(value if isinstance(value, list) else [value], 1):
                place = f"item {index}" if isinstance(value, list) else f"line {line}"
                if not isinstance(row, dict):
                    raise InputError(f"{path}, {place}: a task must be a JSON object.")
                yield place, row
        line += text.count("\n", position, end)
        position = end


def _table_rows(text: str, path: Path) -> Rows:
    rows, _ = delimited.read_rows(text)
    named = (
        i for i, row in enumerate(rows) if "question" in (cell.strip().lower() for cell in row)
    )
    start = next(named, header_index(rows))
    for number, row in enumerate(rows[start + 1 :], start + 2):
        if any(row[len(rows[start]) :]):
            raise InputError(f"{path}, row {number}: more cells than columns. Is a quote missing?")
        if "".join(row).strip():
            yield f"row {number}", dict(zip(rows[start], row, strict=False))
