"""Which rows of a statement add up to which subtotal.

A statement does not say so, and its indentation is unreliable. But a subtotal equals the rows just
above it in every period, with some signs, and then stands in for them in later sums.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product, takewhile
from math import gcd, inf, prod
from operator import mul

from tools.finance.tables.table import Number, Row
from tools.finance.text.wording import fold, pattern

MAX_TERMS = 60
MAX_MIXED_TERMS = 9
"""The most rows for which every choice of signs is tried."""
# The highest chance of a coincidence at which a sum is believed.
IF_CALLED_A_TOTAL, IF_NOT_CALLED_ONE, IF_A_PERIOD_FAILS = 0.6, 1e-4, 2e-3
MID_SECTION = 10
"""How much less likely a sum is to start in the middle of a section than at its top."""

Signs = tuple[int, ...]
_EVERY_CHOICE = [list(product((1, -1), repeat=size + 1)) for size in range(MAX_MIXED_TERMS)]


@dataclass(frozen=True)
class Subtotal:
    terms: dict[int, int]
    """The index of each row that it adds up, with 1 for added or -1 for subtracted."""
    misses: dict[int, Number]
    """The difference in each column in which it does not add up."""


class Structure:
    """The subtotals among the rows of money. Rows and columns are named by their indexes."""

    def __init__(self, rows: Sequence[Row], columns: Sequence[int]) -> None:
        self.subtotals = _Finder(rows, columns).subtotals()
        self.parents = {term: at for at, found in self.subtotals.items() for term in found.terms}
        """The subtotal that each row is a term of."""

    def start(self, row: int) -> int:
        """The first row that goes into `row`, which is itself unless it is a subtotal."""
        return self.start(min(self.subtotals[row].terms)) if row in self.subtotals else row

    def covers(self, total: int, row: int) -> bool:
        return self.start(total) <= row < total

    def totals_of(self, row: int) -> Iterator[int]:
        """The subtotals that `row` goes into, the nearest first."""
        while row in self.parents:
            row = self.parents[row]
            yield row

    def sign(self, row: int, total: int) -> int:
        """1 if `row` is added in a total that covers it, or -1 if it is subtracted."""
        path = takewhile(lambda at: at != total, [row, *self.totals_of(row)])
        return prod(self.subtotals[self.parents[at]].terms[at] for at in path)

    def common_total(self, rows: Sequence[int]) -> int | None:
        """The nearest subtotal that covers all of `rows`."""
        totals = self.totals_of(rows[0])
        return next((at for at in totals if all(self.covers(at, row) for row in rows)), None)


class _Finder:
    """Counts in units of the statement's last digit, so that all sums are of integers."""

    def __init__(self, rows: Sequence[Row], columns: Sequence[int]) -> None:
        self._rows = rows
        self._money = [
            at for at, row in enumerate(rows) if row.measure == "money" and not row.is_heading
        ]
        values = {at: rows[at].values for at in self._money}
        printed = (row[column] or 0 for row in values.values() for column in columns)
        self._step = min(map(last_digit, printed), default=1)
        self._columns = {
            column: {at: round((row[column] or 0) / self._step) for at, row in values.items()}
            for column in columns
        }
        self._deductions = {at for at in values if pattern("deduction").match(fold(rows[at].label))}
        self._found: dict[int, Subtotal] = {}

    def subtotals(self) -> dict[int, Subtotal]:
        open_rows: list[int] = []
        for at in self._money:
            if subtotal := self._subtotal(at, open_rows):
                self._found[at] = subtotal
                del open_rows[-len(subtotal.terms) :]
            open_rows.append(at)
        return self._found

    def _subtotal(self, at: int, open_rows: list[int]) -> Subtotal | None:
        """Try the usual signs, then any signs, and only then a sum that fails in one period."""
        runs = [open_rows[-size:] for size in range(1, min(len(open_rows), MAX_TERMS) + 1)]
        added = [(run, self._added(run)) for run in runs]
        name = fold(self._rows[at].label)
        is_total = pattern("total").search(name)
        if not is_total and not pattern("result").search(name):
            # Any term is a total less the others, so such a row is never taken for a difference.
            return self._likeliest(at, added, IF_NOT_CALLED_ONE)
        usual = [
            (run, sorted({*signs, (1, *(-1,) * (len(run) - 1))})[::-1]) for run, signs in added
        ]
        if plain := self._likeliest(at, added, IF_CALLED_A_TOTAL):
            # A very small term seems to add up with either sign, so see which is closer.
            return self._likeliest(at, [usual[len(plain.terms) - 1]], inf)
        mixed = list(zip(runs, _EVERY_CHOICE, strict=False))
        return (
            self._likeliest(at, usual, IF_CALLED_A_TOTAL)
            or self._likeliest(at, mixed, IF_A_PERIOD_FAILS)
            or (self._likeliest(at, usual, IF_A_PERIOD_FAILS, may_miss=1) if is_total else None)
        )

    def _added(self, run: list[int]) -> list[Signs]:
        """The signs of a plain sum, in which a row labelled "less" may be printed positive."""
        added = (1,) * len(run)
        if self._deductions.isdisjoint(run):
            return [added]
        return [added, tuple(-1 if at in self._deductions else 1 for at in run)]

    def _likeliest(
        self, at: int, trials: list[tuple[list[int], list[Signs]]], limit: float, may_miss: int = 0
    ) -> Subtotal | None:
        """The sum for row `at` that is least likely to be a coincidence, if under `limit`."""
        columns = {i: column for i, column in self._columns.items() if self._rows[at].cells[i]}
        best = None
        for run, choices in trials if any(column[at] for column in columns.values()) else ():
            # Each term may be rounded or truncated, but a repeated line is repeated exactly.
            slack = len(run) if len(run) > 1 else 0
            for signs in choices:
                gaps: dict[int, int] = {}
                misses: dict[int, int] = {}
                for index, column in columns.items():
                    gap = column[at] - sum(map(mul, signs, map(column.__getitem__, run)))
                    (gaps if abs(gap) <= slack else misses)[index] = gap
                    if len(misses) > may_miss:
                        break
                else:
                    chance = prod(
                        _chance([columns[index][row] for row in (at, *run)], gap)
                        for index, gap in gaps.items()
                    )
                    chance *= len(choices) * (1 if self._opens_a_section(run[0]) else MID_SECTION)
                    if chance < limit and not self._has_other_terms(at, run, misses):
                        differences = {i: self._as_printed(gap) for i, gap in misses.items()}
                        best = Subtotal(dict(zip(run, signs, strict=True)), differences)
                        limit = chance
        return best

    def _opens_a_section(self, at: int) -> bool:
        above = at - 1
        return at in self._found or above in self._found or above not in self._money

    def _has_other_terms(self, at: int, run: list[int], misses: dict[int, int]) -> bool:
        """Whether a sum that fails in one period holds in the rest only because rows are empty."""
        for index, gap in misses.items():
            column = self._columns[index]
            others = [other for other in self._columns.values() if other is not column]
            empty = [row for row in self._money if not any(other[row] for other in others)]
            amounts = [abs(column[row]) for row in empty]
            reversed_terms = [2 * abs(column[row]) for row in empty if row in run]
            if len(set(run) - set(empty)) < 2 or any(
                amount and abs(abs(gap) - amount) <= len(run) for amount in amounts + reversed_terms
            ):
                return True
        return bool(misses) and any(row.measure != "money" for row in self._rows[run[0] : at])

    def _as_printed(self, steps: int) -> Number:
        return steps if self._step == 1 else round(steps * self._step, 6)


def _chance(figures: list[int], gap: int) -> float:
    """How likely figures of this size are to come within `gap` of a sum. Round ones often do."""
    if not (largest := max(map(abs, figures))):
        return 1
    grain = gcd(*figures, 10**18)
    return min((2 * abs(gap) + grain) / (2 * largest), 1)


def last_digit(value: Number) -> float:
    """The place value of the last digit, and so the truncation error: 1 for 25, 0.1 for 2.5."""
    return 10.0 ** -len(str(value).partition(".")[2])
