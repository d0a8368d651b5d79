"""The accounting identities, which catch a wrong row, a wrong column or a lost sign."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

from tools.finance.lines import last_digit
from tools.finance.record import Check, Value
from tools.finance.tables.table import Number
from tools.finance.vocabulary import IDENTITIES, Identity


def run_checks(values: Mapping[str, Value]) -> list[Check]:
    numbers = {k: v.value for k, v in values.items() if isinstance(v.value, int | float)}
    return [check for identity in IDENTITIES if (check := _check(identity, numbers))]


def suspects(checks: list[Check]) -> set[str]:
    """The keys of failed checks that no other check vouches for."""
    failed = {key for check in checks if not check.passed for key in check.keys}
    return failed - {key for check in checks if check.passed for key in check.keys}


def without_misreadings(values: dict[str, Value], checks: list[Check]) -> dict[str, Value]:
    """A figure from OCR that does not add up is likelier misread than misprinted."""
    doubtful = {key for key in suspects(checks) if key in values and values[key].source == "ocr"}
    return values | {
        key: replace(
            values[key], value=None, reason=f"OCR read {values[key].value}, which failed a check"
        )
        for key in doubtful
    }


def _check(identity: Identity, numbers: Mapping[str, Number]) -> Check | None:
    keys = (identity.total, *(part.lstrip("-") for part in identity.parts))
    if not all(key in numbers for key in keys):
        return None
    parts = [-numbers[p[1:]] if p.startswith("-") else numbers[p] for p in identity.parts]
    extras = [numbers[key] for key in identity.perhaps if key in numbers]
    sums = [
        (round(numbers[identity.total] - sum(parts) - sum(chosen), 6), len(parts) + size)
        for size in range(len(extras) + 1)
        for chosen in combinations(extras, size)
    ]
    difference, terms = min(sums, key=lambda pair: abs(pair[0]))
    # Japanese statements truncate, so each term may be short by up to one in its last digit.
    tolerance = terms * min(last_digit(numbers[key]) for key in keys)
    text = f"{identity.total} = {' + '.join(identity.parts)}".replace("+ -", "- ")
    return Check(text, keys, difference, abs(difference) <= tolerance + 1e-9)
