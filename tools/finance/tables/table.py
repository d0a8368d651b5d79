"""A table with the meaning of its cells and columns, as `extract_tables` returns it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic

from typing_extensions import TypeVar

from tools.base.markdown import markdown_table
from tools.finance.text.periods import Period
from tools.pdf.geometry.boxes import Box

Number = int | float
Content = TypeVar("Content", default=Number)
"""What cells hold. A statement has only numbers, and another table may also have text."""
Bounds = tuple[float, float, float, float]
"""Left, top, right and bottom, in points from the top left of the page held upright."""


def bounds_of(box: Box) -> Bounds:
    return round(box.left, 1), round(box.top, 1), round(box.right, 1), round(box.bottom, 1)


@dataclass(frozen=True)
class Cell(Generic[Content]):
    value: Content
    """Signed, in the table's unit. Among amounts of money, a dash is 0."""
    text: str
    box: Bounds
    corrected: bool = False
    """Whether `value` is a user's correction of `text`."""


@dataclass(frozen=True)
class Column:
    header: str
    period: Period
    role: str = "amount"
    """`amount`, `change`, `percent`, `forecast` or `text`."""
    unit: int | None = None
    currency: str | None = None


@dataclass(frozen=True)
class Row(Generic[Content]):
    label: str
    """Empty for a subtotal that has none."""
    cells: tuple[Cell[Content] | None, ...]
    """One for each column. A heading has only None."""
    page: int
    indent: float = 0
    measure: str = "money"
    """`money`. In `Financials.statements` it can also be `per_share`, `shares` or `ratio`."""
    unit: Number | None = None
    """The unit of a row that is not money. The columns' unit does not apply to such a row."""

    @property
    def values(self) -> list[Content | None]:
        return [cell.value if cell else None for cell in self.cells]

    @cached_property
    def is_heading(self) -> bool:
        return not any(self.cells)

    def to_dict(self) -> dict[str, Any]:
        own_unit = {"measure": self.measure, "unit": self.unit} if self.measure != "money" else {}
        return {"label": self.label, "values": self.values, "page": self.page, **own_unit}


@dataclass
class Table(Generic[Content]):
    title: str
    columns: list[Column]
    rows: list[Row[Content]]
    heading: list[str] = field(default_factory=list)
    """The lines above the columns' headers."""
    has_notes: bool = False
    """Whether it had a column of references to notes, which is left out."""
    ocr: bool = False
    label_header: str = ""
    """The heading above the row labels."""

    @property
    def page(self) -> int:
        """The page on which the table starts, counting from 1."""
        return self.rows[0].page

    @property
    def pages(self) -> list[int]:
        return sorted({row.page for row in self.rows})

    @property
    def unit(self) -> int | None:
        """1000 for 千円 or "in thousands". None if the page does not say."""
        return next((column.unit for column in self.columns if column.unit), None)

    @property
    def currency(self) -> str | None:
        return next((column.currency for column in self.columns if column.currency), None)

    def to_dict(self) -> dict[str, Any]:
        """The table as JSON-compatible data, without positions."""
        return {
            "title": self.title,
            "pages": self.pages,
            "unit": self.unit,
            "currency": self.currency,
            "ocr": self.ocr,
            "label_header": self.label_header,
            "columns": [column.header for column in self.columns],
            "rows": [row.to_dict() for row in self.rows],
        }

    def to_markdown(self) -> str:
        header = [self.label_header, *(column.header for column in self.columns)]
        body = [[r.label, *("" if v is None else str(v) for v in r.values)] for r in self.rows]
        return markdown_table([header, *body])
