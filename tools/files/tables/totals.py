"""Separate a table's data rows from its totals and notes."""

import math
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from operator import eq

from tools.files.tables.cells import Cell, Kind, kind_of, text_of, value_of
from tools.files.tables.grid import Row, column_kinds, column_of, examples_of
from tools.files.tables.header import SAMPLE_ROWS

MIN_ROWS_ABOVE = 3
MAX_NOTE_ROWS = 15
MAX_SUBTOTALS = 5_000
TOTAL = re.compile(
    r"(?i)\b(?:(?:sub-?)?total(?:s|es?|t)?|sum(?:m[ae]|a)?|overall|altogether|totaal|totaux|somme"
    r"|(?:ins)?gesamt\w*|\w*summe|soma|razem|celkem|toplam|yhteensä|összesen|итого|всего)\b"
    r"|^all$|^all (?-i:[a-z])|[合小総总][計计]|^計$|합계"
)
_STATISTIC = re.compile(r"(?i)(?:average|avg|mean|median|m(?:in|ax)(?:imum)?|count|平均)\W*")
_NOTE = re.compile(r"(?i)[*†※#(]|(?:sources?|notes?|quelle)\b|出典|注|.*:(?: |$)|.* .* .* .*\.$")


@dataclass
class Body:
    data: list[Row]
    totals: list[Row] = field(default_factory=list)
    notes: list[Row] = field(default_factory=list)
    doubtful: list[Row] = field(default_factory=list)
    """Rows of `data` that look like totals or statistics, but could not be shown to be."""


def sort_rows(rows: list[Row], width: int) -> Body:
    """Sort rows into data, totals and notes. A total must equal the sum of the rows above it."""
    kinds = column_kinds(rows[:SAMPLE_ROWS])
    end = _end_of_table(rows, kinds, width)
    data, notes = rows[:end], rows[end:]
    if "number" not in kinds.values():
        return Body(data, notes=notes)
    labelled = _labelled(data, label_columns(kinds))
    totals = _proven_totals(data, labelled) if len(labelled) <= MAX_SUBTOTALS else []
    if totals and _are_notes(data[totals[-1] :], kinds):
        data, notes = data[: totals[-1] + 1], data[totals[-1] + 1 :] + notes
    # A single "Total" amid the data may be a brand name whose figure matches by chance.
    elif len(totals) == 1:
        totals = []
    # A last row that equals the sum above it may do so by chance, so more evidence is needed.
    unproven = []
    if not totals and (index := _unlabelled_sum(data, kinds)):
        if _is_surely_total(data[: index + 1], kinds):
            totals, data, notes = [index], data[: index + 1], data[index + 1 :] + notes
        else:
            unproven.append(index)
    left_out = set(totals)
    kept = [row for index, row in enumerate(data) if index not in left_out]
    body = Body(kept, [data[index] for index in totals], notes)
    if totals and len(data) - 1 not in left_out and _ends_in_sum(kept):
        if _is_surely_total(kept, kinds):
            body.totals.append(kept.pop())
        else:
            unproven.append(len(data) - 1)
    last = kept[-1].number if kept else 0
    suspects = {index for index in labelled + unproven if index < len(data)}
    suspects |= {i for i in range(len(data))[-5:] if _STATISTIC.fullmatch(label_of(data[i]))}
    # Rows between the last two totals may not be data, like the tax on an invoice.
    if len(totals) > 1:
        between = range(totals[-2] + 1, totals[-1])
        if not _is_sum(data[totals[-1]], data[between.start : between.stop]):
            suspects.update(between)
    elif not totals:
        suspects.update(_set_apart(data) or _unlabelled_subtotals(data, kinds))
    body.doubtful = [data[i] for i in sorted(suspects - left_out) if data[i].number <= last]
    return body


def label_of(row: Row) -> str:
    return next((text_of(cell) for cell in row.cells if kind_of(cell) == "text"), "")


def label_columns(kinds: dict[int, Kind]) -> set[int]:
    return {0, *sorted(index for index in kinds if kinds[index] == "text")[:3]}


def is_label(cell: Cell) -> bool:
    """Whether the cell has a word such as Total."""
    return isinstance(cell, str) and not cell.isdecimal() and bool(TOTAL.search(cell[:60]))


def _labelled(rows: Sequence[Row], columns: set[int]) -> list[int]:
    """The indexes of the rows with a label in one of `columns`, or in the last row."""
    cells = chain(*(column_of(rows, index) for index in columns), *(r.cells for r in rows[-1:]))
    labels = set(filter(is_label, set(cells)))
    if not labels:
        return []
    return [index for index, row in enumerate(rows) if not labels.isdisjoint(row.cells)]


def _proven_totals(rows: list[Row], labelled: list[int]) -> list[int]:
    """The `labelled` rows that sum the rows since the previous total, or at the end all rows."""
    totals: list[int] = []
    data: list[Row] = []
    start = 0
    for position, index in enumerate(labelled):
        # Adding up a long run again for each of many labels would take quadratic time.
        if index - start > 1000 and position < len(labelled) - 5 and position > len(totals) + 5:
            continue
        group = rows[start:index]
        is_late = position >= len(labelled) - 2
        if _is_sum(rows[index], group) or (is_late and data and _is_sum(rows[index], data + group)):
            totals.append(index)
            data += group
            start = index + 1
    return totals


def _unlabelled_sum(rows: list[Row], kinds: dict[int, Kind]) -> int:
    """The index of a sum that has no label such as "Total" and only notes after it, or 0."""
    for index in reversed(range(len(rows))[-MAX_NOTE_ROWS:]):
        if _fits(rows[index], kinds) and not _STATISTIC.fullmatch(label_of(rows[index])):
            # A later row with a short name and no figures may be data, unless the sum has no name.
            after = (_fits(row, kinds) or row.text.count(" ") > 1 for row in rows[index + 1 :])
            is_end = not label_of(rows[index]) or all(after)
            return index if is_end and _ends_in_sum(rows[: index + 1]) else 0
    return 0


def _set_apart(rows: list[Row]) -> range:
    """The last row or two, if the table's only empty row comes before them."""
    gaps = [i for i in range(1, len(rows)) if not rows[i].follows(rows[i - 1])]
    is_apart = len(gaps) == 1 and gaps[0] >= max(len(rows) - 2, MIN_ROWS_ABOVE)
    return range(gaps[0], len(rows)) if is_apart else range(0)


def _unlabelled_subtotals(rows: list[Row], kinds: dict[int, Kind]) -> list[int]:
    """Find subtotals such as Q1 and Q2 among months. Every group must end in its sum."""
    if len(rows) > MAX_SUBTOTALS or any(row.skipped for row in rows):
        return []
    column = max(index for index, kind in kinds.items() if kind == "number")
    found, start, running = [], 0, 0.0
    for index, row in enumerate(rows):
        value = value_of(row.at(column)) or 0
        is_close = index - start > 1 and value and math.isclose(value, running)
        if is_close and _is_sum(row, rows[start:index], is_labelled=False):
            found.append(index)
            start, running = index + 1, 0.0
        else:
            running += value
    return found if len(found) > 1 and start >= len(rows) - 1 else []


def _ends_in_sum(rows: list[Row]) -> bool:
    return len(rows) > 2 and _is_sum(rows[-1], rows[:-1], is_labelled=False)


def _is_surely_total(rows: list[Row], kinds: dict[int, Kind]) -> bool:
    """Whether the sum that ends `rows` alone lacks a label, or matches in several columns."""
    *above, last = rows
    own = set(map(kind_of, last.cells))
    if own.isdisjoint({"text", "date"}):
        for index in {0, *(index for index in kinds if kinds[index] != "number")}:
            if not kind_of(last.at(index)) and "" not in examples_of(above, index):
                return True
    sums = sum(bool(value_of(cell)) for cell in last.cells)
    return sums > 1 and len(above) >= MIN_ROWS_ABOVE and "date" not in own


def _is_sum(row: Row, above: Sequence[Row], is_labelled: bool = True) -> bool:
    """Whether `row` is the sum of the rows `above`.

    A labelled total may be rounded, and may have an average in a column of prices or rates.
    """
    has_sum = False
    for index, cell in enumerate(row.cells):
        if value_of(cell) is None:
            continue
        for mark in ".," if isinstance(cell, str) and not cell.isdecimal() else ".":
            figure = value_of(cell, mark) or 0
            column = _numbers(above, index, mark)
            if _adds_up(figure, column, is_labelled):
                has_sum = has_sum or is_labelled or figure != 0
                break
            if is_labelled and _is_average(figure, column):
                break
            if is_labelled and not index and all(map(eq, chain(column, [figure]), count(1))):
                break  # The rows are numbered.
        else:
            return False
    return has_sum


def _numbers(rows: Sequence[Row], index: int, decimal_mark: str) -> Sequence[float]:
    numbers = array("d")
    for row in rows:
        if (value := value_of(row.at(index), decimal_mark)) is not None:
            numbers.append(value)
        if row.skipped:
            numbers.frombytes(row.skipped.numbers(index, decimal_mark))
    return numbers


def _adds_up(figure: float, column: Sequence[float], is_labelled: bool) -> bool:
    has_two = any(islice(filter(None, column), 1, None))
    if not column or (not is_labelled and figure and not has_two):
        return False
    places = max(len(f"{value:.10g}".partition(".")[2]) for value in [figure, *column[:100]])
    rounding = math.sqrt(len(column)) * 10.0**-places if places and is_labelled else 0
    return math.isclose(figure, sum(column), rel_tol=1e-9, abs_tol=rounding + 1e-9)


def _is_average(figure: float, column: Sequence[float]) -> bool:
    if not column or not min(column) <= figure <= max(column):
        return False
    return figure % 1 != 0 or abs(figure - sum(column) / len(column)) <= 0.5


def _end_of_table(rows: list[Row], kinds: dict[int, Kind], width: int) -> int:
    """The index of the first row of the notes under the table, or else the number of rows."""
    end = len(rows)
    for index in range(len(rows) - 1, max(len(rows) - 1 - MAX_NOTE_ROWS, 0), -1):
        row = rows[index]
        has_figures = set(kinds.values()) != {"text"}
        is_lone_text = row.filled == 1 and kind_of(row.cells[-1]) == "text"
        if _fits(row, kinds) or not (has_figures or (is_lone_text and width > 1)):
            break
        is_apart = not row.follows(rows[index - 1])
        # A name without its figures is data, unless it stands apart or reads like a note.
        could_be_data = row.filled > 2 or (row.filled == 2 and not is_apart)
        if could_be_data and not text_of(row.cells[0]).endswith(":"):
            break
        if is_apart or _NOTE.match(row.text[:300]) or (is_lone_text and TOTAL.match(row.text)):
            end = index
    return end


def _fits(row: Row, kinds: dict[int, Kind]) -> bool:
    """Whether the row has a number in a column of numbers, or a date in a column of dates."""
    return any(kinds.get(index) == kind_of(cell) != "text" for index, cell in enumerate(row.cells))


def _are_notes(rows: Sequence[Row], kinds: dict[int, Kind]) -> bool:
    """Whether no more data follow the total that is the first of `rows`."""
    total, *after = rows
    if len(after) > MAX_NOTE_ROWS:
        return False
    for number, row in enumerate(after, total.number + 1):
        is_remark = _STATISTIC.fullmatch(label_of(row)) or _NOTE.match(label_of(row)[:300])
        is_apart = row.number > number and (row.filled < total.filled or len(after) < 3)
        if _fits(row, kinds) and not is_remark and not is_apart:
            return False
    return True
