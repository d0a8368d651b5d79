"""Choosing a field's row. Labels propose rows, and the statement's arithmetic decides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, takewhile

from tools.finance.statements.measures import MONEY
from tools.finance.statements.statement import Statement
from tools.finance.tables.table import Number, Row
from tools.finance.text.vocabulary import FIELDS, LINES, Field, Label, Line
from tools.finance.text.wording import fold, pattern, plain

_BUILT_IN = {**FIELDS, **LINES}


@dataclass(frozen=True)
class Choice:
    rows: list[int]
    """The index of the field's row, or of each part if the statement prints no total."""
    rival: int | None = None
    """Another row that fits as well, and has another figure."""


def choose(statement: Statement, field: Field) -> Choice | None:
    if id(field) not in statement.choices:  # Sections and sums ask for the same fields again.
        statement.choices[id(field)] = field, _Chooser(statement, field).choice()
    choice: Choice | None = statement.choices[id(field)][1]
    if not choice and isinstance(field, Line) and field.anywhere:
        return choose(
            statement, Line.model_construct(statement=field.statement, labels=field.anywhere)
        )
    return choice


def find_row(statement: Statement, field: Field) -> int | None:
    """The index of the one row that holds the whole field."""
    choice = choose(statement, field)
    return choice.rows[0] if choice and len(choice.rows) == 1 else None


def find_all(statement: Statement, labels: list[Label]) -> list[Row]:
    """Every row with one of the labels and a figure for the current period, from the top."""
    rows = statement.table.rows
    found = sorted({at for label in labels for at in _matches(statement, range(len(rows)), label)})
    return [rows[at] for at in found if rows[at].cells[statement.index or 0]]


def signed(value: Number, label: str, field: Field) -> Number:
    """Return `value` with the right sign. Statutory accounts may show a loss only by its label."""
    if field.positive:
        return abs(value)
    return -abs(value) if pattern("unsigned_loss").fullmatch(plain(label)) else value


class _Chooser:
    def __init__(self, statement: Statement, field: Field) -> None:
        self._statement, self._field = statement, field
        self._rows, self._structure = statement.table.rows, statement.structure
        self._names = statement.names
        self._allowed = self._section()
        self._parts = [at for at in self._labelled(field.parts) if not self._rows[at].is_heading]
        self._related = {*self._parts, *self._labelled(field.joins)}

    def choice(self) -> Choice | None:
        field = self._field
        choice = (
            self._by_label(field.labels)
            or self._by_heading()
            or self._by_terms()
            or self._by_label(field.otherwise)
            or self._from_parts(self._parts, field.least_parts)
        )
        if choice and choice.rival is None:
            return Choice(choice.rows, self._left_out(choice.rows))
        return choice

    def _left_out(self, chosen: list[int]) -> int | None:
        """A similar row that goes into the same sum in the same direction, and so may be a part."""
        structure, first = self._structure, chosen[0]
        total = structure.parents.get(first)
        terms = {} if total is None else structure.subtotals[total].terms
        effects = {at: sign * (self._figure(at) or 0) for at, sign in terms.items()}
        for at in self._labelled(self._field.similar):
            row = at + 1 if self._rows[at].is_heading else at
            if row not in chosen and effects.get(row, 0) * effects.get(first, 0) > 0:
                return row
        return None

    def _section(self) -> list[int]:
        """The rows in which to look, which leaves out lines such as non-current receivables."""
        field, every = self._field, range(len(self._rows))
        if not isinstance(field, Line):
            return list(every)
        span = _span(self._statement, FIELDS[field.within]) if field.within else every
        if field.below and (above := find_row(self._statement, LINES[field.below])) is not None:
            span = range(above + 1, span.stop)
        money = [at for at in span if self._rows[at].measure == MONEY]
        return [at for at in money if not (field.paid and self._is_received(at))]

    def _is_received(self, at: int) -> bool:
        """Whether the row adds to cash in every period, in a sum that has payments too."""
        values = list(filter(None, self._rows[at].values))
        total = self._structure.parents.get(at)
        if total is None or not values or min(values) < 0 or self._structure.sign(at, total) < 0:
            return False
        terms = self._structure.subtotals[total].terms
        return any(value < 0 for term in terms for value in self._rows[term].values if value)

    def _labelled(self, labels: list[Label]) -> list[int]:
        return sorted(
            {at for label in labels for at in _matches(self._statement, self._allowed, label)}
        )

    def _figure(self, at: int) -> Number | None:
        cell = self._rows[at].cells[self._statement.index or 0]
        return cell.value if cell else None

    def _by_label(self, labels: list[Label]) -> Choice | None:
        for label in labels:
            found = [at for at in self._labelled([label]) if self._figure(at) is not None]
            if found and (self._field.first or self._field.last):
                return Choice(found[-1:] if self._field.last else found[:1])
            if found:
                return self._decide(found)
        return None

    def _decide(self, found: list[int]) -> Choice | None:
        """Of rows with one label, a sum wins over its terms, and a figure over a dash."""
        structure = self._structure
        found = [at for at in found if not self._adds_other_lines(at)] or found
        rows = self._outermost([self._whole(at) for at in found])
        rows = [at for at in rows if pattern("is_total").search(self._names[at])] or rows
        rows = [at for at in rows if self._figure(at)] or rows
        if summed := [at for at in rows if at in structure.parents or at in structure.subtotals]:
            # A row that no sum ties to the first one is in a footnote below the statement.
            rows = [
                at for at in summed if at == summed[0] or structure.common_total([summed[0], at])
            ]
        first = rows[0]
        together = self._with_neighbours(first)
        if not isinstance(self._field, Line):
            if len(set(together) & set(rows)) > 1:
                return None  # Each is a part, and a key is never a sum.
            together = [first]
        size = abs(self._figure(first) or 0)
        rivals = (at for at in rows if at not in together and abs(self._figure(at) or 0) != size)
        return Choice(together, next(rivals, None))

    def _outermost(self, rows: list[int]) -> list[int]:
        covers = self._structure.covers
        return [at for at in sorted(set(rows)) if not any(covers(other, at) for other in rows)]

    def _whole(self, at: int) -> int:
        """Go from a gross amount or a part to the subtotal that adds the rest of the field."""
        within = self._field.within if isinstance(self._field, Line) else None
        section_total = find_row(self._statement, FIELDS[within]) if within else None
        for total in takewhile(lambda row: row != section_total, self._structure.totals_of(at)):
            terms = self._structure.subtotals[total].terms
            others = [term for term in terms if term != at]
            is_related = bool(others) and all(map(self._is_related, others))
            goes_on = self._is_bare(at) and self._is_bare(total) and at == min(terms)
            is_whole = is_related or self._is_its_total(total) or (goes_on and self._fits(total))
            if self._figure(total) is None or not is_whole:
                break
            at = total
        return at

    def _is_its_total(self, at: int) -> bool:
        """Whether the row is called the total of a standard line, whatever else it adds in."""
        is_total = isinstance(self._field, Line) and pattern("is_total").search(self._names[at])
        return bool(is_total) and at in self._labelled(self._field.labels)

    def _is_related(self, at: int) -> bool:
        subtotal = self._structure.subtotals.get(at)
        return at in self._related or bool(subtotal and all(map(self._is_related, subtotal.terms)))

    def _with_neighbours(self, at: int) -> list[int]:
        """The row with the parts next to it that go into the same sum, less any allowance."""
        parents = self._structure.parents
        if at not in parents:
            return [at]
        terms = list(self._structure.subtotals[parents[at]].terms)
        above, below = terms[: terms.index(at)], terms[terms.index(at) + 1 :]
        if at in self._parts:
            before = list(takewhile(self._parts.__contains__, reversed(above)))
            return [*reversed(before), at, *takewhile(self._parts.__contains__, below)]
        is_deduction = pattern("deduction").match
        return [at, *(t for t in below[:1] if t in self._related and is_deduction(self._names[t]))]

    def _by_heading(self) -> Choice | None:
        """The subtotal of the rows under one of the field's headings, or else those rows."""
        for label in self._field.headings:
            headings = [at for at in self._labelled([label]) if self._rows[at].is_heading]
            if totals := [at for at in map(self._total_under, headings) if at is not None]:
                return self._decide(totals)
            lines = [at for heading in headings for at in self._indented(heading)]
            if choice := self._from_parts(lines, 1):
                return choice
        return None

    def _total_under(self, heading: int) -> int | None:
        below = range(heading, len(self._rows))
        first = next((at for at in below if any(self._rows[at].values)), heading)
        totals = [
            total
            for total in self._structure.totals_of(first)
            if self._structure.start(total) > heading and self._figure(total) is not None
        ]
        if self._field.outside:
            totals = [at for at in totals if self._fits(at) and not self._is_another_line(at)]
        else:
            totals = list(filter(self._is_bare, totals))[:1]
        # A part below the subtotal, such as minority interests, makes the subtotal a part too.
        if not totals or (totals[-1] + 1 in self._parts and self._figure(totals[-1] + 1)):
            return None
        return totals[-1]

    def _indented(self, heading: int) -> list[int]:
        """The lines that are indented under a heading, with no total. A section is no such line."""
        is_a_section = self._field.statement != "income" and self._field.outside
        margin = self._rows[heading].indent + 1
        below = range(heading + 1, len(self._rows))
        lines = list(takewhile(lambda at: self._rows[at].indent > margin, below))
        after = heading + len(lines) + 1
        if is_a_section or after not in below or not self._names[after]:
            return []
        if any(at in self._structure.subtotals or self._is_outside(at) for at in lines):
            return []
        return [at for at in lines if not self._rows[at].is_heading]

    def _fits(self, total: int) -> bool:
        """Whether a subtotal can be the field, by the rows that it adds up and by what follows."""
        field, start = self._field, self._structure.start(total)
        if not field.outside or self._adds_other_lines(total):
            return False
        if field.followed_by:
            return any(map(field.followed_by.fullmatch, self._names[total + 1 : total + 2]))
        is_nested = min(self._structure.subtotals[total].terms) != start
        if is_nested and field.part_of and total == find_row(self._statement, LINES[field.part_of]):
            return all(map(self._is_related, list(self._structure.subtotals[total].terms)[1:]))
        return True

    def _adds_other_lines(self, at: int) -> bool:
        return any(map(self._is_outside, range(self._structure.start(at), at)))

    def _is_outside(self, at: int) -> bool:
        return bool(self._field.outside and self._field.outside.fullmatch(self._names[at]))

    def _is_bare(self, at: int) -> bool:
        return bool(pattern("bare_total").fullmatch(self._names[at]))

    def _is_another_line(self, at: int) -> bool:
        """Whether the row's label, which did not make it this field, makes it something else.

        Sums of income differ too finely to go by the heading, and elsewhere known labels count.
        """
        return not self._is_bare(at) and (self._field.statement == "income" or self._is_known(at))

    def _is_known(self, at: int) -> bool:
        labels = (label.label for field in _BUILT_IN.values() for label in field.labels)
        return any(label.fullmatch(self._names[at]) for label in labels)

    def _by_terms(self) -> Choice | None:
        """The subtotal of just the lines that the field is made of, unless it is another line."""
        terms = {find_row(self._statement, _BUILT_IN[name]) for name in self._field.adds_up}
        for at, subtotal in self._structure.subtotals.items():
            is_free = subtotal.terms.keys() == terms and (
                self._is_bare(at) or not self._is_known(at)
            )
            if is_free and self._figure(at) is not None:
                return Choice([at])
        return None

    def _from_parts(self, parts: list[int], least: int) -> Choice | None:
        """The parts' printed total. A standard line that has none is the parts together."""
        rows = self._outermost(list(map(self._whole, parts)))
        if not any(self._figure(at) is not None for at in rows):
            return None
        structure, parents, rival = self._structure, self._structure.parents, None
        if rows[0] in parents:
            total = parents[rows[0]]
            apart = [at for at in rows if at in parents and not structure.covers(total, at)]
            rows = [at for at in rows if at not in apart]
            tied = (at for at in apart if structure.common_total([rows[0], at]))
            rival = next(filter(self._figure, tied), None)
        if len(rows) == 1 and rows[0] not in parts:
            return Choice(rows, rival)
        may_add = isinstance(self._field, Line) and (
            not self._field.signed_parts or structure.common_total(rows) is not None
        )
        return Choice(rows, rival) if (may_add or len(rows) == 1) and len(rows) >= least else None


def _span(statement: Statement, section: Field) -> range:
    """The rows of a section such as current assets: from its heading to its total."""
    rows = statement.table.rows
    every = range(len(rows))
    totals = [
        find_row(statement, key) for key in FIELDS.values() if key.statement == statement.kind
    ]
    headings = {
        at: key
        for key in FIELDS.values()
        if key.statement == statement.kind
        for label in key.headings
        for at in _matches(statement, every, label)
        if rows[at].is_heading or statement.kind == "balance"
    }
    edges = sorted({*headings, *(at for at in totals if at is not None)})
    own = [at for at, key in sorted(headings.items()) if key is section]
    total = find_row(statement, section)
    is_listed_below = statement.kind == "balance" and total not in statement.structure.subtotals
    if total is not None and not (is_listed_below and own[:1] == [total]):
        above = [at for at in own if at < total][:1] or [at for at in edges if at < total][-1:]
        return range(above[0] + 1 if above else 0, total + 1)
    if own:  # The total is missing, or stands in the heading's own row.
        return range(own[0] + 1, next((at for at in edges if at > own[0]), len(rows)))
    return every


def _matches(statement: Statement, allowed: Sequence[int], label: Label) -> Iterator[int]:
    """The allowed rows that have the label, and meet its conditions among the allowed rows."""
    rows, names = statement.table.rows, statement.names

    def any_is(wanted: re.Pattern[str] | None, indexes: Sequence[int]) -> bool:
        return wanted is not None and any(wanted.fullmatch(names[i]) for i in indexes)

    for at in compress(allowed, map(label.label.fullmatch, map(names.__getitem__, allowed))):
        lines = [i for i in allowed if not rows[i].is_heading]
        above, below = [i for i in lines if i < at], [i for i in lines if i > at]
        if any_is(label.unless, above + below) or any_is(label.unless_below, below):
            continue
        if any_is(label.unless_above, above):
            continue
        if label.above and not any_is(label.above, range(len(rows))[at + 1 : at + 2]):
            continue
        headings = [i for i in range(at) if rows[i].is_heading and not _is_term(rows[i])]
        if label.under and not any_is(label.under, headings[-1:]):
            continue
        first, second = label.between or (None, None)
        if not label.between or (any_is(first, above[-1:]) and any_is(second, below[:1])):
            yield at


def _is_term(row: Row) -> bool:
    return bool(pattern("bare_term").fullmatch(fold(row.label)))
