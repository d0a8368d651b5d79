"""Skip the ordinary rows in the middle of a long CSV file, which would take a minute to judge.

A row is ordinary if it is like the first rows, and pandas can be given it as it stands. Nothing is
decided here. The file's ends, and each odd row with its neighbours, are judged like any table.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from tools.files.tables.cells import Cell
from tools.files.tables.columns import ACCENTS, INTEGER, PLAIN
from tools.files.tables.grid import Row, Skipped, column_of, filled_rows
from tools.files.tables.table import Table
from tools.files.tables.totals import TOTAL

BLOCK_ROWS = 2_000
MIN_BLOCKS = 10
MAX_COLUMNS = 300  # The pattern for a wider row takes too much memory.
_GAP = "\ufdd0"  # This line stands for skipped rows. Unicode reserves it for such use.


@dataclass
class Shortened:
    text: str
    skipped: list[Skipped]
    sample: Table

    def rows(self, lines: list[list[Cell]]) -> list[Row]:
        """The rows of `text`, with their numbers in the whole file."""
        rows: list[Row] = []
        waiting, offset = iter(self.skipped), 0
        for row in filled_rows(enumerate(lines, 1)):
            if row.cells == [_GAP] and (skipped := next(waiting, None)):
                rows[-1] = rows[-1]._replace(skipped=skipped)
                offset += skipped.count - 1
            else:
                rows.append(Row(row.number + offset, row.cells))
        return rows

    def holds_for(self, tables: Sequence[Table]) -> bool:
        """Whether the skipped rows are still ordinary, now that the odd ones have been judged."""
        table, count = tables[0], len(self.sample.columns)
        if sum(1 for row in table.body.data if row.skipped) != len(self.skipped):
            return False
        return list(table.grid.columns[:count]) == list(self.sample.grid.columns) and all(
            column.type == "text"
            if before.type == "text"
            else not any(PLAIN.fullmatch(str(cell)) for cell in column.rewritten)
            for before, column in zip(self.sample.columns, table.columns, strict=False)
        )


def blocks_of(text: str) -> list[str]:
    """Cut a long text between lines, into blocks of about `BLOCK_ROWS`. A short one gives none."""
    size = max((line.end() for line in islice(re.finditer("\n", text), BLOCK_ROWS)), default=0)
    blocks, start = [], 0
    while start < len(text) and 0 < size * MIN_BLOCKS < len(text):
        end = text.find("\n", start + size - 1) + 1 or len(text)
        blocks.append(text[start:end])
        start = end
    return blocks


def shortened(blocks: list[str], sample: Table, separator: str) -> Shortened | None:
    """Leave out each ordinary block between two others. `sample` is the first block's table."""
    width = len(sample.columns)
    is_full = list(sample.grid.columns) == list(range(1, width + 1))
    # A row with only its first cell may be a title, so some later cell must always be there.
    has_later = any("" not in column_of(sample.body.data, index) for index in range(1, width))
    if not (is_full and has_later and width <= MAX_COLUMNS):
        return None
    ordinary = [False, False, *_are_ordinary(blocks[1:-1], sample, separator), False, False]
    is_number = [column.type == "number" for column in sample.columns]
    gaps = [gap for column in sample.columns for gap in column.gaps]
    kept, skipped = [], []
    for skips, run in groupby(range(len(blocks)), lambda index: all(ordinary[index : index + 3])):
        if skips:
            with_commas = [blocks[index].replace(separator, ",") for index in run]
            skipped.append(Skipped(with_commas, is_number, gaps))
            kept.append(f"{_GAP}\n")
        else:
            kept += [blocks[index] for index in run]
    return Shortened("".join(kept), skipped, sample) if skipped else None


def _are_ordinary(blocks: list[str], sample: Table, separator: str) -> Iterator[bool]:
    """pyarrow's regular expressions search a block many times faster than Python's."""
    import pyarrow
    from pyarrow import compute

    between = _literal(separator)
    row = between.join(_cell(sample, index, between) for index in range(len(sample.columns)))
    # A label may be anywhere in a block, so any edge of a word will do for the edge of its cell.
    odd = [re.sub(r"\\b|[$^]", "(?:^|$|[^a-z])", TOTAL.pattern)]
    for heading in sample.grid.rows[sample.header.start : sample.header.stop]:
        names = (_literal(str(name)) for name in heading.cells)
        odd.append('(?:^|\n)"?' + f'"?{between}"?'.join(names))
    for start in range(0, len(blocks), 100):
        texts = pyarrow.array(blocks[start : start + 100])
        fits = compute.match_substring_regex(texts, rf"\A(?:{row}\n)*\z")
        has_odd = compute.match_substring_regex(texts, "|".join(odd))
        yield from compute.and_not(fits, has_odd).to_pylist()


def _cell(sample: Table, index: int, separator: str) -> str:
    """A pattern for the cells of a column that are like its first ones, and need no rewriting."""
    cells = set(column_of(sample.body.data, index))
    if cells == {""}:
        return ""

    def text(banned: str) -> str:
        banned += f'"\n{ACCENTS}'
        edge = rf"{banned}\pZ\x00-\x20\x85"  # White space would be stripped.
        return rf"[^{edge}\-=_](?:[^{banned}]*[^{edge}])?"

    if (column := sample.columns[index]).type == "number":
        has_decimals = any("." in str(cell) for cell in cells.difference(column.gaps))
        forms = [(PLAIN if has_decimals else INTEGER).pattern, *map(_literal, column.gaps[1:])]
        bare = quoted = f"(?:{'|'.join(forms)})"
    else:
        bare = text(f",{separator}")
        quoted = text("" if separator == _literal(",") else separator)
    return f'(?:{bare}|"{quoted}"|""|)' if "" in cells else f'(?:{bare}|"{quoted}")'


def _literal(text: str) -> str:
    return "".join(rf"\x{{{ord(character):x}}}" for character in text)
