"""The tables on one page."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tools.finance.tables.bands import figure_bands, header_of, zone_start
from tools.finance.tables.cells import figures_in
from tools.finance.tables.columns import describe, name_bands, says_note
from tools.finance.tables.margins import without_margin_numbers
from tools.finance.tables.panels import panels
from tools.finance.tables.repairs import (
    unstaggered,
    with_changes_marked,
    with_fiscal_year_ends,
    without_page_number,
)
from tools.finance.tables.rows import statement_rows
from tools.finance.tables.table import Table
from tools.finance.text.periods import western, year_in
from tools.finance.text.units import unit_in
from tools.finance.text.wording import pattern, plain, title_kind
from tools.pdf.geometry.boxes import Box, Line, merged
from tools.pdf.geometry.rules import Rules
from tools.pdf.tables.find import bodies, wrapped_below
from tools.pdf.tables.grid import TABLE_GAP, Band

# In multiples of the text height.
HEADER_GAP = 3
# In lines.
HEADING_LINES = 12
FIRST_LABEL_LINES = 7
_SPACED_OUT = ("金額", "科目", "区分")
_ENDS_IN_A_DATE = re.compile(r"^\w+ (?:\w+ )?ended \w+ \d\d?, \d{4}$")


def page_tables(
    lines: list[Line], page: int, carried: Sequence[str] = ()
) -> tuple[list[Table], list[str]]:
    """The tables and the text below the last one. `carried` is that text from the page before."""
    tables = []
    texts = [text_of(line) for line in lines]
    above = list(carried)
    for spaced in panels(without_margin_numbers(lines)):
        panel, done = list(map(_unspaced, spaced)), 0
        for start, end in _bodies(panel):
            if table := _table(panel[done:start], panel[start:end], page, above, texts):
                tables.append(table)
                done, above = end, []
        above += map(text_of, panel[done:])
    return tables, above[-HEADING_LINES:]


def text_of(line: Line) -> str:
    return plain(" ".join([cell.text for cell in line]))


def _unspaced(line: Line) -> Line:
    """Merge a letter-spaced title or section heading into one cell."""
    if len(line) < 3 or any(len(cell.text) > 1 for cell in line):
        return line
    whole = merged(line, "")
    return [whole] if title_kind(whole.text) or whole.text.endswith("の部") else line


def _bodies(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each table body: lines of figures with only labels between."""

    def interrupts(index: int, margin: float, edge: float) -> bool:
        line, figures = lines[index], figures_in(lines[index])
        if line[0].top - lines[index - 1][0].bottom > TABLE_GAP * line[0].height:
            # In a balance sheet with two sides, the shorter one has a gap above its total.
            return not (figures and pattern("grand_total").match(text_of(line)))
        if figures:
            return False
        if line[-1].right > edge and len(line[-1].text) > 1:
            return True
        text = text_of(line)
        heads_a_column = line[-1].left > (margin + edge) / 2 and year_in(western(text))
        return bool(heads_a_column or title_kind(text))

    for start, last, limit in bodies(lines, figures_in, interrupts):
        labels = Band(lines[last][0].left, figures_in(lines[last])[0].left, [])
        yield start, last + 1 + wrapped_below(lines[last:limit], [labels], Rules(), None)


def _table(
    lead: list[Line], body: list[Line], page: int, above: list[str], page_text: list[str]
) -> Table | None:
    if not (found := figure_bands(body)):
        return None
    zone = zone_start(found)
    first, last = _header_lines(lead, body[0], zone)
    lead = [
        _with_whole_headings(line) if first <= at < last else line for at, line in enumerate(lead)
    ]
    header = [[cell for cell in line if _is_over_columns(cell, zone)] for line in lead]
    bands = name_bands(found, header[first:last])
    has_periods = any(year_in(western(header_of(band))) for band in bands)
    is_per_share = pattern("earnings_per_share", "named").search(text_of(body[0]))
    may_be_one_row = (has_periods or is_per_share) and len(bands) > 1
    if sum(bool(figures_in(line)) for line in body) < 2 and not may_be_one_row:
        return None
    beside = [
        [cell for cell in line if cell not in over]
        for line, over in zip(lead[first:last], header[first:last], strict=True)
    ]
    own = [text_of(line) for line in lead[:first] + beside if line]
    heading = (above + own)[-HEADING_LINES:]
    columns = [describe(band, heading, page_text) for band in bands]
    rows = statement_rows(lead[last:] + body, bands, page)
    if not any(row.label for row in rows):
        return None
    table = Table(_title(heading), columns, rows, heading, has_notes=len(bands) < len(found))
    table.label_header = _label_header(beside)
    return with_fiscal_year_ends(with_changes_marked(unstaggered(without_page_number(table))))


def _with_whole_headings(line: Line) -> Line:
    """Join the parts of a heading that is spaced out, as in 金 額 or (単位: 円)."""
    cells = line[:1]
    for before, cell in pairwise(line):
        pair = plain(before.text + cell.text)
        is_open = pair.count("(") == pair.count(")") == 1 and plain(before.text).endswith(":")
        if pair in _SPACED_OUT or (is_open and cell.left - before.right < 5 * cell.height):
            cells[-1] = merged([cells[-1], cell], "")
        else:
            cells.append(cell)
    return cells


def _label_header(beside: list[Line]) -> str:
    """What stands beside the columns' headers, unless it is a title or only gives the unit."""
    texts = [text_of([cell for cell in line if not says_note(cell.text)]) for line in beside[-2:]]
    return plain(" ".join(text for text in texts if not (title_kind(text) or unit_in([text]))))


def _is_over_columns(cell: Box, zone: float) -> bool:
    # "Years ended December 31, 2025" can reach far to the left of its column.
    is_date = cell.right > zone + 4 * cell.height and _ENDS_IN_A_DATE.search(cell.text)
    inside = bool(is_date) or (cell.centre > zone and cell.left > zone - 4 * cell.height)
    return inside and not pattern("unit_note").search(plain(cell.text))


def _header_lines(lead: list[Line], first_row: Line, zone: float) -> tuple[int, int]:
    """The start and end of the column headers in `lead`. Later lines are the first row labels."""

    def is_over_columns(line: Line) -> bool:
        return any(_is_over_columns(cell, zone) for cell in line)

    def is_near(index: int) -> bool:
        below = lead[index + 1] if index + 1 < len(lead) else first_row
        return below[0].top - lead[index][0].bottom < HEADER_GAP * below[0].height

    last = len(lead)
    while last and len(lead) - last < FIRST_LABEL_LINES and is_near(last - 1):
        line = lead[last - 1]
        text = text_of(line)
        if is_over_columns(line) or title_kind(text) or unit_in([text]) or year_in(western(text)):
            break
        last -= 1
    # A first label with a date in it, such as "Cash at 1 July 2022", is under the header.
    over = [i for i in range(max(last - 3, 0), last) if is_over_columns(lead[i])]
    if over and not any(title_kind(text_of(line)) for line in lead[over[-1] + 1 : last]):
        last = over[-1] + 1
    elif last < len(lead) and not any(title_kind(text_of(line)) for line in lead):
        last = max(last, len(lead) - 2)
    first = last
    for index in reversed(range(last)):
        line = lead[index]
        if first - index > 2 or (index + 1 < last and not is_near(index)):
            break
        upper = (text_of(higher) for higher in lead[max(index - 2, 0) : index + 1])
        is_title = title_kind(text_of(line)) and not any(
            map(pattern("header_with_a_title").search, upper)
        )
        if is_over_columns(line) and not (is_title and title_kind(plain(line[-1].text))):
            first = index
        # Above a Japanese table's unit there is only its title or the page's running head.
        if is_title or (first < last and text_of(line).startswith("(単位")):
            break
    return first, last


def _title(heading: list[str]) -> str:
    """The nearest line that names a statement, or else the nearest that names anything."""
    for index in reversed(range(len(heading))):
        line, wrapped = heading[index], " ".join(heading[max(index - 1, 0) : index + 1])
        opens = index and pattern("unfinished_title").search(heading[index - 1])
        if opens and title_kind(wrapped):
            return wrapped
        if title_kind(line):
            return line
    names = [line for line in heading if not pattern("table_furniture").search(line)]
    return next((line for line in reversed(names) if not unit_in([line])), "")
