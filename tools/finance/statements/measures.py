"""Which rows of a statement are not money: amounts per share, counts of shares, and rates."""

import re
from dataclasses import replace

from tools.finance.tables.table import Number, Row, Table
from tools.finance.text.wording import first_named, pattern, plain

MONEY, PER_SHARE, SHARES, RATIO = "money", "per_share", "shares", "ratio"
_ASIDE_WITH_FIGURES = re.compile(r"\([^()]*\d[^()]*\)")


def measured_rows(table: Table, kind: str) -> list[Row]:
    """The table's rows, each with its `measure` and `unit`."""
    if kind == "cash_flow":  # Its "Shares issued" are the money that they raised.
        return list(table.rows)
    is_income = kind == "income"
    rows: list[Row] = []
    section, heading = MONEY, ""
    for row in table.rows:
        label = _ASIDE_WITH_FIGURES.sub("", plain(row.label))
        named = _named_in(label) if is_income else first_named("measures_elsewhere", label)
        goes_on = is_income and pattern("under_a_measure").search(label)
        if row.is_heading:
            # The heading "Shares used for net income (loss) per share" may have wrapped.
            is_wrapped = section == SHARES and rows[-1].is_heading and re.match("[(a-z]", label)
            if not is_wrapped and (named or not goes_on):
                section, heading = named or MONEY, label
            rows.append(row)
            continue
        measure = _measure(row, named, section if goes_on else MONEY, is_income)
        if measure == MONEY:
            section, heading = MONEY, ""
        elif section == MONEY:
            section, heading = measure, label
        words = " ".join([label, heading, *(cell.text for cell in row.cells if cell)])
        rows.append(replace(row, measure=measure, unit=_unit(measure, words, table)))
    return rows


def _named_in(label: str) -> str | None:
    """The measure that `label` names first: "Shares used for earnings per share" is `shares`."""
    found = {name: pattern("measures", name).search(label) for name in (PER_SHARE, SHARES, RATIO)}
    starts = {name: match.start() for name, match in found.items() if match}
    return min(starts, key=starts.__getitem__, default=None)


def _measure(row: Row, named: str | None, section: str, is_income: bool) -> str:
    texts = [cell.text for cell in row.cells if cell and cell.value]
    if texts and all("%" in text for text in texts):
        return RATIO
    has_cents = any(re.search(r"[.,]\d\d(?!\d)|\.\d{3,4}\b", text) for text in texts)
    is_whole = bool(texts) and not any(isinstance(value, float) for value in row.values)
    if named:
        # Under "Shares used in computing:", the rows may be called "Basic earnings per share".
        return SHARES if named == PER_SHARE and section == SHARES and not has_cents else named
    if is_income and pattern("basic_or_diluted").search(row.label) and len(row.label) < 20:
        if has_cents and section == MONEY:
            return PER_SHARE
        return SHARES if is_whole and section != PER_SHARE else section
    is_money = is_whole if section == PER_SHARE else not pattern("kind_of_share").search(row.label)
    return MONEY if is_money else section


def _unit(measure: str, words: str, table: Table) -> Number | None:
    if measure == PER_SHARE:
        headers = " ".join(column.header for column in table.columns)
        return 0.01 if pattern("in_cents").search(f"{words} {headers}") else 1
    if measure == SHARES:
        above = " ".join([*table.heading[-4:], *(column.header for column in table.columns)])
        own = pattern("share_unit").search(above)
        if unit := first_named("units", words) or (own and first_named("units", own[0])):
            return int(unit)
        return 1 if pattern("shares_excepted").search(above) else table.unit
    return 1 if measure == RATIO else None
