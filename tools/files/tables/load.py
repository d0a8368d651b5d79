"""The Python that loads tables as `df`, `df2` and so on, and the note that says what they hold.

pandas is given a cleaned copy of each table, so a DataFrame is exactly what its preview shows.
"""

import csv
import filecmp
import re
from collections.abc import Sequence
from dataclasses import replace

from tools.base.document import PART_CHARS, Document, Source
from tools.base.markdown import markdown_table
from tools.files.tables.cells import text_of
from tools.files.tables.grid import MAX_EXAMPLES, examples_of, listed, rows_named
from tools.files.tables.table import Table

MAX_FRAMES = 10
PREVIEW_ROWS = 60
_TAKEN_FOR_MISSING = re.compile(r"None|<NA>|N/?A|n/a|NULL|null|-?nan|-?NaN|#N/?A(?: N/A)?")
_TAKEN_FOR_NUMBER = re.compile(r"(?i)[-+]?(?:[\d.]+(?:e[-+]?\d+)?|inf(?:inity)?)")


def frame_names() -> list[str]:
    return ["df", *(f"df{number}" for number in range(2, MAX_FRAMES + 1))]


def with_frames(document: Document, source: Source, tables: Sequence[Table]) -> Document:
    """`document`, with the code that loads `tables` and the note about them."""
    lines, notes = ["import pandas as pd"], []
    for name, table in zip(frame_names(), tables, strict=False):
        arguments = [repr(_save(source, name, table)), *_options(table)]
        lines.append(f"{name} = pd.read_csv({', '.join(arguments)})")
        notes.append(f"{name} is {_place(table)} of {source.name}.")
        if table.titles:  # This does not set `notable`, since a preview already shows the title.
            notes.append(f"Without the title ({rows_named(table.titles)}).")
        notes += table.remarks
    if rest := tables[MAX_FRAMES:]:
        notes.append(f"Not loaded: {listed(map(_place, rest))}.")
    has_own_sheets = len({table.sheet for table in tables}) == len(tables)
    notable = bool(rest) or not has_own_sheets or any(table.remarks for table in tables)
    load = "\n".join(lines) if tables else ""
    return replace(document, load=load, note=" ".join(notes), notable=notable)


def first_rows(table: Table) -> str:
    """The table's first rows as Markdown, between its titles and its notes."""
    shown = markdown_table([table.names, *table.records(PREVIEW_ROWS)])
    is_cut = len(table.body.data) > PREVIEW_ROWS
    after = ["..."] if is_cut else [row.text for row in table.body.notes]
    return "\n".join([*(row.text for row in table.titles), shown, *after])[:PART_CHARS]


def _place(table: Table) -> str:
    return f"{table.range} in sheet {table.sheet!r}" if table.sheet else table.range


def _save(source: Source, name: str, table: Table) -> str:
    """Save a cleaned CSV copy and return its name, or the file's own name if they are equal."""
    copy = source.extra(f"{name}.csv")
    with copy.path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(table.names)
        for row, record in zip(table.body.data, table.records(), strict=True):
            writer.writerow(record)
            if row.skipped:
                row.skipped.write_csv(file, table.columns)
    if not filecmp.cmp(source.path, copy.path, shallow=False):
        return copy.name
    copy.path.unlink()
    if not any(source.extras.iterdir()):
        source.extras.rmdir()
    return source.name


def _options(table: Table) -> list[str]:
    """The `read_csv` options that keep `007` and "None" as text, and parse dates and durations."""
    is_long = table.height > len(table.body.data)
    as_text, has_words = {}, False
    for index, column in enumerate(table.columns):
        if column.type == "text":
            texts = set(map(text_of, set(examples_of(table.body.data, index))))
            is_unseen = is_long and len(texts) > MAX_EXAMPLES  # The rest could be anything.
            has_words |= is_unseen or any(map(_TAKEN_FOR_MISSING.fullmatch, texts))
            # pandas infers types chunk by chunk, so a single number-like cell needs `dtype`.
            if is_unseen or any(map(_TAKEN_FOR_NUMBER.fullmatch, texts)):
                as_text[column.name] = "str"
    options = [f"dtype={as_text!r}"] if as_text else []
    if has_words:
        options.append("keep_default_na=False, na_values=['']")
    if dates := [column.name for column in table.columns if column.type == "date"]:
        options.append(f"parse_dates={dates!r}, date_format='ISO8601'")
    if durations := [column.name for column in table.columns if column.type == "duration"]:
        options.append(f"converters=dict.fromkeys({durations!r}, pd.to_timedelta)")
    return options
