"""CSV, TSV and similar files. The text shows each cell unchanged, so `007` keeps its zeros."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tools.base import limits
from tools.base.document import PART_CHARS, Document, Source
from tools.base.markdown import markdown_table
from tools.base.text import read_text
from tools.files.tables.grid import Grid, Row, filled_rows, stripped_rows
from tools.files.tables.header import SAMPLE_ROWS, column_names, find_header, names_figures
from tools.files.tables.load import first_rows, with_frames
from tools.files.tables.split import sections
from tools.files.tables.table import Table, find_tables

if TYPE_CHECKING:  # It imports pyarrow, which only a long table needs.
    from tools.files.data.long_csv import LongCsv

SEPARATORS = "\t;,|"
FENCE = re.compile(r"(?m)^[ \t]*(?:`{3,}|~{3,})[ \t]*[\w-]*[ \t]*$")
_MARKDOWN_RULE = re.compile(r"(?m)^ *\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)? *$")
# Files separated by semicolons often use decimal commas, so 1.500 may mean 1500 or 1.5.
_DECIMAL_MARKS = {";": ","}
NO_SEPARATOR = "\x1f"  # For a table of one column. No text holds this control character.
LONG_CELLS = 100_000
MAX_RAGGED = 5_000
ROWS_SHOWN = 2_000
T = TypeVar("T")


class Cells(NamedTuple):
    rows: list[list[str]]
    separator: str


def read(source: Source) -> Document:
    cells = _cells_or_columns(source)
    if isinstance(cells, Cells):
        return table_document(source, cells)
    document = _long_document(source, cells)
    return document or table_document(source, read_rows(read_text(source.path)))


def _cells_or_columns(source: Source) -> "Cells | LongCsv":
    text, separator, lines = _prepared(read_text(source.path), source.path.name)
    widths = sorted(map(len, _start(text, separator))) if separator in SEPARATORS else []
    width = widths[len(widths) * 9 // 10] if widths else 0
    # Columns take room for the cells that short rows lack.
    if LONG_CELLS < lines * width < 5 * limits.MAX_CSV_CELLS:
        from tools.files.data.long_csv import read_columns

        if columns := read_columns(text, separator, width, MAX_RAGGED):
            return columns
        # Python's reader settles stray quotes and short rows, as it does in a small file.
        tidy = _split(text, separator, partial(_joined, separator, width))
        if columns := read_columns(tidy, separator, width, max_ragged=len(tidy)):
            return columns
    return Cells(_split(text, separator, _shared), separator)


def table_document(source: Source, cells: Cells) -> Document:
    grid = _grid(filled_rows(enumerate(_stripped(cells), 1)))
    return _document(source, grid, _tables(grid, cells.separator) if source.load else [])


def _long_document(source: Source, file: "LongCsv") -> Document | None:
    """Read a long table without judging its ordinary rows. None if all must be judged."""
    separator = file.separator
    if not (samples := _tables(_grid(file.first_rows()), separator)):
        return None
    sample = max(samples, key=lambda table: table.grid.rows[-1].number)
    grid = _grid(file.shortened(sample))
    tables = _tables(grid, separator)
    if not _holds(tables, sample, grid):
        return None
    return _document(source, grid, tables if source.load else [])


def _holds(tables: list[Table], sample: Table, grid: Grid) -> bool:
    """Whether the skipped rows are all in one table, which has the columns of `sample`."""
    for part in [*sections(grid), *(table.grid for table in tables)]:
        if any(row.skipped for row in part.rows[:SAMPLE_ROWS]):  # These decide its header.
            return False
    runs, width = sum(bool(row.skipped) for row in grid.rows), len(sample.columns)
    return any(
        sum(bool(row.skipped) for row in table.body.data) == runs
        and len(table.columns) >= width
        and [*table.grid.columns[:width]] == [*sample.grid.columns[:width]]
        for table in tables
    )


def _stripped(cells: Cells) -> list[Any]:
    for row in cells.rows:
        row[:] = map(str.strip, row)
    return cells.rows


def _grid(rows: list[Row]) -> Grid:
    return Grid(rows, range(1, max((len(row.cells) for row in rows), default=0) + 1))


def _tables(grid: Grid, separator: str) -> list[Table]:
    return find_tables(grid, _DECIMAL_MARKS.get(separator, "."))[0]


def _document(source: Source, grid: Grid, tables: list[Table]) -> Document:
    if not grid.rows:
        return Document("(The file has only empty cells.)", "table with 0 rows")
    first = list(takewhile(lambda row: not row.skipped, grid.rows[:ROWS_SHOWN]))
    is_abridged = bool(tables) and len(first) < len(grid.rows)
    shown = replace(grid, rows=first) if is_abridged else grid
    markdown = "\n\n".join(block for part in sections(shown) for block in _blocks(part.rows))
    if not tables:
        return Document(markdown, "table with 0 rows" if source.load else "table")
    is_clean = len(tables) == 1 and not tables[0].remarks
    parts = [markdown[:PART_CHARS]] if is_clean else list(map(first_rows, tables))
    kind = f"table with {tables[0].height} rows"
    document = Document(markdown, kind, parts=parts, is_abridged=is_abridged)
    return with_frames(document, source, tables)


def _blocks(rows: Sequence[Row]) -> Iterator[str]:
    header = find_header(rows)
    yield from (row.text for row in rows[: header.start])
    table: list[Any] = [row.cells for row in rows[header.start :]]
    text = markdown_table(table if header else [column_names([], len(table[0])), *table])
    pieces = text.split("\n")
    for index, row in enumerate(reversed(rows), 1):
        if row.skipped:
            pieces[-index] += row.skipped.markdown(pieces[-index].count(" |"))
    yield "\n".join(pieces)


def read_rows(text: str, name: str = "The table", separator: str = "") -> Cells:
    """Split `text` into cells. Unless `separator` is given, it is detected.

    A Markdown table is read too. Lines without cells, such as a code fence, become empty rows.
    """
    text, separator, _ = _prepared(text, name, separator)
    return Cells(_split(text, separator, _shared), separator)


def _prepared(text: str, name: str, separator: str = "") -> tuple[str, str, int]:
    """The text to split, its separator, and its number of lines."""
    text = _without_markdown(text)
    if stated := re.match(r"sep=(.)$", text, re.MULTILINE):  # Excel's way to state the separator.
        text, separator = text[stated.end() :], stated[1]
    separator = separator or _find_separator(text)
    lines = text.count("\n")
    limits.check(name, text.count(separator) + lines, limits.MAX_CSV_CELLS, "cells")
    csv.field_size_limit(limits.MAX_TEXT_BYTES)
    return text, separator, lines


def _split(text: str, separator: str, collect: Callable[[Iterator[list[str]]], T]) -> T:
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)

    def split_line(line: str) -> list[str]:
        try:
            return next(reader([line], strict=True))
        except csv.Error:
            return line.rstrip("\n").split(separator)

    try:
        return collect(reader(_lines(text), strict=True))
    except csv.Error as error:
        # Many TSV files use quotes as plain characters. An unclosed quote would take later rows.
        is_literal = separator in ("\t", NO_SEPARATOR) or "end of data" in str(error)
    return collect(map(split_line, _lines(text)) if is_literal else reader(_lines(text)))


def _lines(text: str) -> Iterator[str]:
    """`io.StringIO` would copy the text at four bytes a character."""
    return map(itemgetter(0), re.finditer(r".*\n|.+", text))


def _shared(lines: Iterator[list[str]]) -> list[list[str]]:
    """Equal cells that are near each other share one string, which saves most of the memory."""
    rows: list[list[str]] = []
    while batch := list(islice(lines, 10_000)):
        shared = dict[str, str]().setdefault
        for row in batch:
            row[:] = map(shared, row, row)
        rows += batch
    return rows


def _joined(separator: str, width: int, rows: Iterable[list[str]]) -> str:
    """The rows as regular CSV, with at least `width` cells each."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    return text.getvalue()


def _without_markdown(text: str) -> str:
    fence = FENCE.search(text, 0, 2000)
    # After an odd number of quotes, the fence is inside a quoted cell.
    if fence and text.count('"', 0, fence.start()) % 2 == 0:
        pieces = text.split('"')
        pieces[::2] = [FENCE.sub("", piece) for piece in pieces[::2]]
        text = '"'.join(pieces)
    rule = _MARKDOWN_RULE.search(text, 0, 2000)
    if rule and '"' not in text[: rule.start()]:
        lines = (text[: rule.start()] + text[rule.end() :]).split("\n")
        text = "\n".join(line.strip().removeprefix("|").removesuffix("|") for line in lines)
        is_one_column = rule[0].strip().strip("|").count("|") == 0
        return text if is_one_column else text.replace("\t", " ").replace("|", "\t")
    return text


def looks_like_table(text: str) -> bool:
    """Guess whether `text` is a table: nearly every line has the same number of short cells."""
    if _MARKDOWN_RULE.search(text, 0, 2000):
        return False
    separator = _find_separator(text)
    rows = stripped_rows(_start(text, separator))
    if len(rows) < 2:
        return False
    header = find_header(rows)
    table = rows[header.start :]
    first = table[0].text
    agreeing = _agreement(text, separator)
    if header.start > 5 or agreeing < max(2, len(table) * 0.9 - 1) or re.search("[{<=]", first):
        return False
    if header and names_figures(rows[header.stop - 1], rows[header.stop :]):
        return len(first.split()) <= 5 * table[0].filled and not first.endswith(".")
    # Prose and verse have commas too, but with a space after them and many words between them.
    words = sum(len(row.text.split()) for row in table) / sum(row.filled for row in table)
    is_spaced = separator in ",;" and text.count(f"{separator} ") * 2 > text.count(separator)
    return words <= 3 and not is_spaced and agreeing >= len(table) * 0.9


def _find_separator(text: str) -> str:
    """The separator that gives the most rows of equal width. Titles mislead `csv.Sniffer`."""
    start = text[:50_000].strip()
    if re.fullmatch(r"[^,;\t\n]+(?:\n+[-$€£]?[\d.]+(?:,[\d.]+)?(?: ?[€%])?)+,?", start):
        return ";" if "," in start else ","  # One column, with decimal commas.
    best = max(SEPARATORS, key=lambda separator: _agreement(text, separator))
    return best if _agreement(text, best) else ","


def _agreement(text: str, separator: str) -> int:
    widths = Counter(len(row) for row in _start(text, separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _start(text: str, separator: str) -> Iterator[list[str]]:
    return islice(csv.reader(io.StringIO(text[:50_000], newline=None), delimiter=separator), 100)
