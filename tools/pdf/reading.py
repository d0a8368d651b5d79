"""Read a PDF's page: its text and tables in reading order, with its form fields and comments."""

import re
from collections.abc import Mapping
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from tools.pdf.content.annotations import Annotation, annotations
from tools.pdf.content.calls import Array
from tools.pdf.content.objects import PageObjects, placed
from tools.pdf.content.words import page_words
from tools.pdf.geometry.boxes import LINE_END_HYPHEN, Box, Words, around, lines_of, merged, overlap
from tools.pdf.geometry.lines import Phrase
from tools.pdf.geometry.rules import Rules
from tools.pdf.hyphens import with_whole_words
from tools.pdf.layout import Block, find_blocks, prose_lines, to_markdown
from tools.pdf.tables.cells import is_numeric
from tools.pdf.tables.grid import CAPTION, Band, Cells, Grid

_SMALLEST_DRAWING = 60  # Points.
_MARGIN_LINES = 3
_CAPTION_REACH = 7  # In multiples of the text height.
_TABLE_CAPTION = re.compile(rf"(?!(?i:fig|source|note|chart)|図)(?:{CAPTION.pattern})")
FIELD_HEIGHT = 11  # Points. A field is often much taller than its text.


class PageContent(NamedTuple):
    blocks: list[Block]
    """Those in the page's main direction come first."""
    notes: list[str]
    """Slanted text, such as a watermark, and comments."""
    picture_share: float
    has_drawing: bool = False
    """Whether it has a large drawing of curves or slanted lines, such as a chart."""

    @property
    def tables(self) -> list[Grid]:
        return [block for block in self.blocks if isinstance(block, Grid)]

    def to_markdown(self) -> str:
        return "\n\n".join(filter(None, [to_markdown(self.blocks), *self.notes]))

    def light_copy(self) -> "PageContent":
        """A copy for `to_markdown` and `carry_header`. It lacks the words, which take much room."""

        def cells(row: Cells) -> Cells:
            return [cell and Box._make(cell) for cell in row]

        def copy(block: Block) -> Block:
            if not isinstance(block, Grid):
                return [list(map(Phrase._make, line)) for line in block]
            bands = [Band(band.left, band.right, [], band.headers) for band in block.bands]
            return Grid(bands, [*map(cells, block.rows)], [], block.box, cells(block.header_cells))

        return self._replace(blocks=list(map(copy, self.blocks)))


class Part(NamedTuple):
    """A table, or as much of it as is on one page."""

    page: int
    grid: Grid
    title: str
    heading: list[str]
    """The lines just above it."""


def read_page(page: Any) -> PageContent:
    objects = PageObjects(page)
    objects.reveal_missing_glyphs()
    objects.drop_text_off_the_page()
    objects.drop_hidden_text()
    drawing = objects.drawing()
    written = list(annotations(page))
    strikes = [note.stroke for note in written if note.kind == "strike"]
    with closing(page.get_textpage()) as textpage:
        layers, aside = page_words(page, textpage, np.vstack([drawing.lines, *strikes]))
    if fields := [_field(note, layers[0].matrix) for note in written if note.kind == "field"]:
        layers[0] = layers[0]._replace(words=Words.of([*layers[0].words, *fields]))
    blocks: list[Block] = []
    for layer in layers:
        rules = (
            Rules.of(*(placed(part, layer.matrix) for part in drawing))
            if len(layer.words) > 3 and any(map(len, drawing))
            else Rules()
        )
        blocks += find_blocks(layer.words, rules)
    comments = [f"Comment: {note.text}" for note in written if note.kind == "comment"]
    sizes = drawing.shapes[:, 2:] - drawing.shapes[:, :2]
    has_drawing = bool((sizes.min(axis=1) > _SMALLEST_DRAWING).any())
    return PageContent(blocks, [aside, *comments], objects.picture_share(), has_drawing)


def carry_header(before: PageContent, after: PageContent) -> tuple[Grid, Grid] | None:
    """If a table runs from one page to the next, give the rest its header and return both parts."""
    if not (first := _edge_table(before.blocks, -1)):
        return None
    second = _edge_table(after.blocks, 0) or _last_row(first, after.blocks)
    if not (second and first.is_continued_by(second)):
        return None
    second.take_header_of(first)
    return first, second


def whole_tables(pages: Mapping[int, PageContent]) -> list[list[Part]]:
    """The parts of each table on the pages, which are given by number in ascending order."""
    tables: dict[int, list[Part]] = {}
    for number, page in pages.items():
        pair = carry_header(pages[number - 1], page) if number - 1 in pages else None
        for grid in page.tables:
            parts = tables[id(pair[0])] if pair and pair[1] is grid else []
            parts.append(Part(number, grid, *_title_and_heading(grid, page.blocks)))
            tables[id(grid)] = parts
    _join_words(list(pages.values()))
    return list({id(parts): parts for parts in tables.values()}.values())


def _join_words(pages: list[PageContent]) -> None:
    """Decide the hyphens at the ends of the lines in the tables' cells."""
    grids = [grid for page in pages for grid in page.tables]
    texts = [cell.text for grid in grids for row in grid.rows for cell in row if cell]
    texts += [band.header for grid in grids for band in grid.bands]
    if broken := [text for text in texts if LINE_END_HYPHEN in text]:
        prose = [page.to_markdown() for page in pages]
        whole = dict(zip(broken, with_whole_words(broken + prose), strict=False))
        for grid in grids:
            grid.rows = [
                [c and c._replace(text=whole.get(c.text, c.text)) for c in row] for row in grid.rows
            ]
            for band in grid.bands:
                band.headers = {0: whole.get(band.header, band.header)} if band.headers else {}


def _title_and_heading(grid: Grid, blocks: list[Block]) -> tuple[str, list[str]]:
    """The caption above or below the table, or else the line above it, and all lines near above."""
    box = grid.box
    phrases = [phrase for line in prose_lines(blocks) for phrase in line]
    lines = lines_of(phrase for phrase in phrases if overlap(phrase, box) > -50)
    reach = _CAPTION_REACH * grid.phrases[0].height
    above = [merged(line) for line in lines if box.top - reach < line[0].middle < box.top]
    below = [merged(line).text for line in lines if 0 < line[0].middle - box.bottom < reach / 3]
    heading = [line.text for line in above]
    starts = [at for at, text in enumerate(heading) if _TABLE_CAPTION.match(text)]
    if starts:
        return " ".join(heading[starts[-1] :]), heading[starts[-1] :]
    is_title = bool(above) and not above[-1].text.endswith(".")
    return next(filter(_TABLE_CAPTION.match, below), heading[-1] if is_title else ""), heading[-2:]


def _last_row(table: Grid, blocks: list[Block]) -> Grid | None:
    """Make a table of a line at the top of a page, if it is all that was left of `table`."""
    for index, block in enumerate(blocks[:2]):
        line = block[0] if isinstance(block, list) else []
        if len(line) == len(table.bands) and isinstance(block, list):
            above = zip(line, table.rows[-1], strict=True)
            is_alike = all(
                cell and is_numeric(cell.text) == is_numeric(own.text) for own, cell in above
            )
            is_aligned = all(
                b.left - 3 < c.centre < b.right + 3 for c, b in zip(line, table.bands, strict=True)
            )
            if is_aligned and is_alike:
                bands = [Band(cell.left, cell.right, [cell]) for cell in line]
                grid = Grid(bands, [[*line]], line, around(line), [])
                blocks[index : index + 1] = [grid, block[1:]] if block[1:] else [grid]
                return grid
    return None


def _edge_table(blocks: list[Block], edge: int) -> Grid | None:
    """The first (0) or last (-1) table, if no more than a running head lies beyond it."""
    grids = sorted((block for block in blocks if isinstance(block, Grid)), key=lambda g: g.box.top)
    if not grids:
        return None
    box = grids[edge].box
    lines = [line[0] for line in prose_lines(blocks)]
    beyond = [line for line in lines if (line.top > box.bottom if edge else line.bottom < box.top)]
    is_new = not edge and any(
        CAPTION.match(line.text) and "cont" not in line.text.lower() for line in beyond
    )
    return None if is_new or len(lines_of(beyond)) > _MARGIN_LINES else grids[edge]


def _field(field: Annotation, matrix: Array) -> Box:
    """A box for a form field's text, on the field's first line and about as wide as the text."""
    left, top, right, bottom = placed(np.array([field.bounds]), matrix)[0].tolist()
    middle = min((top + bottom) / 2, top + FIELD_HEIGHT)
    right = min(right, left + len(field.text) * FIELD_HEIGHT / 2)
    return Box(field.text, left, middle - FIELD_HEIGHT / 2, right, middle + FIELD_HEIGHT / 2)
