"""A table as the finder returns it: the text of its cells, with no meaning given to them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tools.base.markdown import markdown_table
from tools.pdf.geometry.boxes import Box, unwrapped_text
from tools.pdf.geometry.lines import Phrase
from tools.pdf.tables.cells import is_amount

CAPTION = re.compile(
    r"(?i:(?:supplementary |appendix )?(?:table|tab\.|tabelle|tableau|tabla|figure|fig\.|exhibit"
    r"|chart) ?[A-Z]{0,3}[-.]?(?:\d|[IVX]+\b)"
    r"|(?:sources?|notes?) ?:|n[/.]?[ma]\.?\W+not\b)|[表図] ?\d"
)
"""The start of a caption, or of a note under a table."""

TABLE_GAP = 4.5
"""The widest gap between two rows of figures, in multiples of the text height."""

Cells = list[Box | None]
"""A line or a row, with a place for each column."""


@dataclass(eq=False)
class Band:
    """The strip of the page that a column takes."""

    left: float
    right: float
    cells: list[Box]
    headers: dict[int, str] = field(default_factory=dict)
    """The column's header texts, by line number within the table's header."""

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def is_under(self, cell: Box, slack: float = 0) -> bool:
        return cell.left < self.right + slack and self.left - slack < cell.right

    @property
    def header(self) -> str:
        return unwrapped_text([text.strip() for _, text in sorted(self.headers.items())])


@dataclass
class Grid:
    bands: list[Band]
    """The columns, starting with that of the row labels."""
    rows: list[Cells]
    """A cell that is merged over several rows is in each of them."""
    phrases: Sequence[Phrase]
    """The page's text that the table was made of."""
    box: Box
    header_cells: Cells
    """The header as a row, which is what it is if the table began on the page before."""
    is_ruled: bool = False
    """Whether rules run down between its columns, through the header too."""

    @property
    def has_header(self) -> bool:
        return any(band.headers for band in self.bands)

    def is_continued_by(self, other: "Grid") -> bool:
        """Whether a table at the top of the next page has the same columns, and no new header."""
        if len(self.bands) != len(other.bands):
            return False
        pairs = list(zip(self.bands, other.bands, strict=True))
        if other.has_header and all(a.header == b.header for a, b in pairs):
            return True
        shift = other.box.left - self.box.left  # Facing pages have different margins.
        if not other.has_header:
            return all(a.left + shift < b.right and b.left < a.right + shift for a, b in pairs)
        # In a table of text, any first row looks like a header.
        is_text = not any(cell and is_amount(cell.text) for cell in other.rows[0][1:])
        return is_text and all(
            abs(a.left + shift - b.left) < 1 or abs(a.centre + shift - b.centre) < 1
            for a, b in pairs
        )

    def take_header_of(self, other: "Grid") -> None:
        pairs = list(zip(self.bands, other.bands, strict=True))
        if self.has_header and any(own.header != named.header for own, named in pairs):
            self.rows.insert(0, self.header_cells)
        for own, named in pairs:
            own.headers = named.headers

    def to_markdown(self) -> str:
        header = [[band.header for band in self.bands]] if self.has_header else []
        return markdown_table(
            [*header, *([cell.text if cell else "" for cell in row] for row in self.rows)]
        )
