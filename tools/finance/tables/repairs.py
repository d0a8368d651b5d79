"""Fixing a table's columns and rows where the headers alone are not enough."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, dropwhile
from statistics import median

from tools.finance.tables.table import Content, Row, Table
from tools.finance.text.periods import as_date, days_in, western
from tools.finance.text.wording import pattern

MIN_DIFFERENCES = 3


def with_changes_marked(table: Table[Content]) -> Table[Content]:
    """Mark a column as `change` if it is the difference of two to its left, whatever its header."""
    amounts = [index for index, column in enumerate(table.columns) if column.role == "amount"]
    rows = [[v if isinstance(v, int | float) else None for v in row.values] for row in table.rows]
    for first, second, third in combinations(amounts, 3):
        triples = [
            (a, b, c)
            for row in rows
            if (a := row[first]) and (b := row[second]) and (c := row[third])
        ]
        is_change = all(abs(abs(a - b) - abs(c)) <= 1 for a, b, c in triples)
        # A total after a column of deductions is a difference too, but larger than they are.
        is_small = sum(abs(c) < min(abs(a), abs(b)) for a, b, c in triples) > len(triples) / 2
        if len(triples) >= MIN_DIFFERENCES and is_change and is_small:
            table.columns[third] = replace(table.columns[third], role="change")
    return table


def with_fiscal_year_ends(table: Table) -> Table:
    """Take end dates from the lines above the table: a column headed 2015 may end in 2016."""
    years = sorted({column.period.year for column in table.columns if column.period.year})
    if not years or any(days_in(western(column.header)) for column in table.columns):
        return table
    days = days_in(western(" ".join(table.heading[-4:])))
    dates = sorted({as_date(year, month, day) for year, month, day in days if year and day})
    if not dates or (dates[-1].year != years[-1] + 1 and len(dates) != len(years)):
        return table
    ends = dict(zip(reversed(years), reversed(dates), strict=False))
    if all(0 <= end.year - year <= (end.month <= 3) for year, end in ends.items()):
        table.columns = [
            replace(column, period=replace(column.period, end=ends.get(column.period.year or 0)))
            for column in table.columns
        ]
    return table


def without_page_number(table: Table) -> Table:
    """Drop a last row that is really a page number, alone or after the page's footer."""
    *above, last = table.rows
    cells = [cell for cell in last.cells if cell]
    is_number = len(cells) == 1 and re.fullmatch(r"\d{1,3}", cells[0].text)
    filled = [sum(map(bool, row.cells)) for row in above if not row.is_heading]
    is_footer = not last.label or pattern("footer").search(last.label)
    is_below_notes = any(pattern("refers_to_notes").search(row.label) for row in above[-1:])
    if is_number and len(filled) > 2 and (is_below_notes or (is_footer and median(filled) > 1)):
        table.rows = list(dropwhile(lambda row: row.is_heading, reversed(above)))[::-1]
    return table


def unstaggered(table: Table) -> Table:
    """Merge the two columns of older accounts: an inner one for items, an outer one for sums."""
    for index in reversed(range(len(table.columns) - 1)):
        inner, outer = table.columns[index : index + 2]
        pairs = [row.cells[index : index + 2] for row in table.rows if not row.is_heading]
        same = (inner.period, inner.role) == (outer.period, outer.role) and inner.period.year
        has_items = any(item and not total for item, total in pairs)
        own_words = [set(re.findall(r"[a-z]{3,}", c.header.lower())) for c in (inner, outer)]
        same = same and not (own_words[0] - own_words[1] and own_words[1] - own_words[0])
        if same and has_items and sum(map(all, pairs)) < len(pairs) * 0.4:
            table.columns[index : index + 2] = [outer if outer.header else inner]
            table.rows = [part for row in table.rows for part in _in_one_column(row, index)]
    return table


def _in_one_column(row: Row, index: int) -> Iterator[Row]:
    before, after = row.cells[:index], row.cells[index + 2 :]
    inner, outer = row.cells[index : index + 2]
    yield replace(row, cells=(*before, inner or outer, *after))
    if inner and outer:
        yield Row("", (*[None] * len(before), outer, *[None] * len(after)), row.page)
