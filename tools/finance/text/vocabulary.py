"""The fields and their labels: those of labels.yaml, and a user's own."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, model_validator
from pydantic import Field as Constraint

from tools import finance
from tools.base.errors import InputError
from tools.base.settings import package_data, read_yaml
from tools.finance.text.wording import fold

Kind = Literal["income", "balance", "cash_flow"]
COMPANY, PERIOD, SPLIT, REVISION = "会社名", "決算期", "株式分割の有無", "予想修正の有無"
ORDINARY_PROFIT = "経常利益"
UNIT, CURRENCY, MONTHS, STANDARD, SOURCE = "Unit", "Currency", "Months", "Standard", "Source"
END, NOTES = "Period end", "Notes"
STATEMENT_NAMES: dict[Kind, str] = {
    "income": "income statement",
    "balance": "balance sheet",
    "cash_flow": "cash-flow statement",
}
_DATA = package_data(finance.__file__, "labels.yaml")
_LINE_DATA = package_data(__file__, "lines.yaml")


def _compiled(label: object) -> re.Pattern[str]:
    """Compile a label to a regex. A plain label also matches its total, and 利益 also 損失."""
    if isinstance(label, str) and re.fullmatch("/.+/", label):
        source = re.sub(r"(?<!\?P)<(\w+)>", lambda name: _phrase(name[1]), label[1:-1])
    elif isinstance(label, str) and fold(label):
        source = f"(total)?{fold(label).replace('利益', '(利益|損失|損益)')}(合計)?"
    else:
        raise ValueError("a label is text with letters in it")
    try:
        return re.compile(source)
    except re.error as error:
        raise ValueError(f"{label} is not a regular expression: {error}") from None


def _phrase(name: str) -> str:
    if name not in _DATA["phrases"]:
        raise ValueError(f"there is no phrase <{name}>")
    return f"(?:{_DATA['phrases'][name]})"


def _as_labels(value: Any) -> Any:
    items = value if isinstance(value, list) else [value]
    return [item if isinstance(item, dict) else {"label": item} for item in items]


Pattern = Annotated[re.Pattern[str], BeforeValidator(_compiled)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Label(_Strict):
    label: Pattern
    unless: Pattern | None = None
    """The label is ignored if another line of the statement matches this."""
    unless_above: Pattern | None = None
    unless_below: Pattern | None = None
    under: Pattern | None = None
    """The label matches only below this heading, as "Current" does below "Assets"."""
    above: Pattern | None = None
    """The label matches only if the next row matches this."""
    between: tuple[Pattern, Pattern] | None = None
    """The label matches only if it is the one line between these two."""


Labels = Annotated[list[Label], BeforeValidator(_as_labels)]


class Field(_Strict):
    statement: Kind
    labels: Annotated[Labels, Constraint(min_length=1)]
    headings: Labels = []
    """Headings whose subtotal has no label."""
    otherwise: Labels = []
    """Labels to try last."""
    positive: bool = False
    """Always return a positive value. Some statements print costs and liabilities in brackets."""
    first: bool = False
    last: bool = False
    """If several rows match, take the first or the last, whatever they add up to."""
    parts: Labels = []
    """Its parts. A subtotal of nothing else is the field, whatever that subtotal's label."""
    least_parts: int = 1
    joins: Labels = []
    """Rows that complete it, such as an allowance. A subtotal that adds only these to it wins."""
    similar: Labels = []
    """Rows that may belong to it. One that is left out but in the same sum gets a warning."""
    outside: Pattern | None = None
    """Rows that it never adds up. Its heading names the widest subtotal that has none of them."""
    followed_by: Pattern | None = None
    """The row after a subtotal that a heading names must match this."""
    part_of: str | None = None
    """The standard line that adds other sections to it, and may have no label either."""
    adds_up: list[str] = []
    """The keys or standard lines whose subtotal it is, if that has no label."""

    @model_validator(mode="after")
    def _names_known_lines(self) -> Self:
        for name in filter(None, [self.part_of, *self.adds_up]):
            if name not in _LINE_DATA and (name == self.part_of or name not in _DATA["fields"]):
                raise ValueError(f"there is no standard line {name}")
        return self


class Line(Field):
    """A standard line. Unlike a key, it is the sum of its parts if no total is printed."""

    like: str | None = None
    """A key whose labels are tried after these, and whose other entries apply too."""
    within: str | None = None
    """The key for the total of its section."""
    anywhere: Labels = []
    """Labels to try in the whole statement, if its section has no such row."""
    below: str | None = None
    """A standard line that stands above it."""
    signed_parts: bool = False
    """Whether a part may be taken off, so that only a subtotal can show how the parts add up."""
    paid: bool = False
    """Whether it is a payment, so that a row of money received is another line."""


class Identity(_Strict):
    total: str
    parts: list[str]


class Outline(_Strict):
    signs: list[Pattern]
    ends: list[Pattern]
    last_lines: list[str]


def _line(entry: dict[str, Any]) -> Line:
    key = _DATA["fields"].get(entry.get("like"), {})
    labels = [*entry.get("labels", []), *key.get("labels", [])]
    return Line.model_validate(key | entry | {"labels": labels})


Fields = Mapping[str, Field]
FIELDS = TypeAdapter(dict[str, Field]).validate_python(_DATA["fields"])
SUPPORTING = TypeAdapter(dict[str, Field]).validate_python(_DATA["supporting"])
LINES = {name: _line(entry) for name, entry in _LINE_DATA.items()}
_AFTER_INCOME = list(LINES).index("cash")
PER_SHARE_LINES = ("eps_basic", "eps_diluted")
LINE_NAMES = [*list(LINES)[:_AFTER_INCOME], *PER_SHARE_LINES, *list(LINES)[_AFTER_INCOME:]]
LINE_KINDS = {name: LINES[name].statement if name in LINES else "income" for name in LINE_NAMES}
ENGLISH: dict[str, str] = _DATA["english"]
IDENTITIES = TypeAdapter(list[Identity]).validate_python(_DATA["identities"])
OUTLINES = TypeAdapter(dict[Kind, Outline]).validate_python(_DATA["statements"])


def load_fields(path: str | Path | None) -> Fields:
    """The built-in fields, then those of a user's file, which may replace them."""
    if path is None:
        return FIELDS
    own = read_yaml(Path(path), TypeAdapter(dict[str, Field]))
    if taken := own.keys() & {COMPANY, PERIOD, SPLIT, REVISION}:
        raise InputError(f"{path}: {min(taken)} is not a line of a statement. Use another name.")
    if taken := own.keys() & {UNIT, CURRENCY, MONTHS, STANDARD, SOURCE, END, NOTES}:
        raise InputError(f"{path}: {min(taken)} is a column of the workbook. Use another name.")
    return FIELDS | own
