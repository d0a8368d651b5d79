"""CSV, TSV and similar files. The text shows each cell unchanged, so `007` keeps its zeros."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from tools.base import limits
from tools.base.document import PART_CHARS, Document, Source
from tools.base.markdown import markdown_table
from tools.base.text import read_text
from tools.files.data.long_csv import BLOCK_ROWS, blocks_of, shortened
from tools.files.tables.grid import Grid, Row, filled_rows, stripped_rows
from tools.files.tables.header import column_names, find_header, names_figures
from tools.files.tables.load import first_rows, with_frames
from tools.files.tables.split import sections
from tools.files.tables.table import Table, find_tables

FENCE = re.compile(r"(?m)^[ \t]*(?:`{3,}|~{3,})[ \t]*[\w-]*[ \t]*$")
_MARKDOWN_RULE = re.compile(r"(?m)^ *\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)? *$")
# Files separated by semicolons often use decimal commas, so 1.500 may mean 1500 or 1.5.
_DECIMAL_MARKS = {";": ","}
NO_SEPARATOR = "\x1f"  # For a table of one column. No text holds this control character.


class Cells(NamedTuple):
    rows: list[list[str]]
    separator: str


def read(source: Source) -> Document:
    text = read_text(source.path)
    if source.load and (document := _long_document(source, text)):
        return document
    return table_document(source, read_rows(text, source.path.name))


def table_document(source: Source, cells: Cells) -> Document:
    grid = _grid(filled_rows(enumerate(_stripped(cells), 1)))
    return _document(source, grid, _tables(grid, cells.separator) if source.load else [])


def _long_document(source: Source, text: str) -> Document | None:
    """Read a long table without its ordinary rows. None if all of its rows must be judged."""
    if not (blocks := blocks_of(text)):
        return None
    start = read_rows(blocks[0])
    separator = start.separator
    _check_size(source.path.name, text, separator)
    samples = _tables(_grid(filled_rows(enumerate(_stripped(start), 1))), separator)
    if len(samples) != 1 or not (short := shortened(blocks, samples[0], separator)):
        return None
    grid = _grid(short.rows(_stripped(read_rows(short.text))))
    tables = _tables(grid, separator)
    return _document(source, grid, tables) if tables and short.holds_for(tables) else None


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
    is_abridged = bool(tables) and len(grid.rows) > BLOCK_ROWS
    shown = replace(grid, rows=grid.rows[:BLOCK_ROWS]) if is_abridged else grid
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
    yield markdown_table(table if header else [column_names([], len(table[0])), *table])


def read_rows(text: str, name: str = "The table", separator: str = "") -> Cells:
    """Split `text` into cells. Unless `separator` is given, it is detected.

    A Markdown table is read too. Lines without cells, such as a code fence, become empty rows.
    """
    text = _without_markdown(text)
    if stated := re.match(r"sep=(.)$", text, re.MULTILINE):  # Excel's way to state the separator.
        text, separator = text[stated.end() :], stated[1]
    separator = separator or _find_separator(text)
    _check_size(name, text, separator)
    csv.field_size_limit(limits.MAX_TEXT_BYTES)
    try:
        return Cells(_split(_lines(text), separator, strict=True), separator)
    except csv.Error as error:
        # Many TSV files use quotes as plain characters. An unclosed quote would take later rows.
        is_literal = separator in ("\t", NO_SEPARATOR) or "end of data" in str(error)
    if is_literal:
        return Cells([_split_line(line, separator) for line in _lines(text)], separator)
    return Cells(_split(_lines(text), separator, strict=False), separator)


def _check_size(name: str, text: str, separator: str) -> None:
    limits.check(name, text.count(separator) + text.count("\n"), limits.MAX_CSV_CELLS, "cells")


def _lines(text: str) -> Iterator[str]:
    """`io.StringIO` would copy the text at four bytes a character."""
    return map(itemgetter(0), re.finditer(r".*\n|.+", text))


def _split(lines: Iterable[str], separator: str, strict: bool) -> list[list[str]]:
    """Equal cells that are near each other share one string, which saves most of the memory."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    rows: list[list[str]] = []
    while batch := list(islice(reader, 10_000)):
        shared = dict[str, str]().setdefault
        for row in batch:
            row[:] = map(shared, row, row)
        rows += batch
    return rows


def _split_line(line: str, separator: str) -> list[str]:
    try:
        return _split([line], separator, strict=True)[0]
    except csv.Error:
        return line.rstrip("\n").split(separator)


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
    best = max("\t;,|", key=lambda separator: _agreement(text, separator))
    return best if _agreement(text, best) else ","


def _agreement(text: str, separator: str) -> int:
    widths = Counter(len(row) for row in _start(text, separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _start(text: str, separator: str) -> Iterator[list[str]]:
    return islice(csv.reader(io.StringIO(text[:50_000], newline=None), delimiter=separator), 100)
