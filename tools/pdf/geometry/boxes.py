"""From words and their positions to Markdown in reading order, for PDF pages and for OCR."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tools.base.markdown import markdown_table

# In multiples of the text height.
GUTTER = 0.5
CELL_GAP = 0.7
PARAGRAPH_GAP = 0.7
TABLE_GAP = 2.5
PROSE_WORDS = 4
PROSE_LINES = 4
CELL_END = "\t"  # At the end of a box's text, it keeps the next box from being joined to it.


class Box(NamedTuple):
    """Text and its position, with y increasing down the page."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


Line = list[Box]
Span = tuple[float, float]


def to_markdown(words: Iterable[Box]) -> str:
    return "\n\n".join(_blocks(words))


def lines_of(boxes: Iterable[Box]) -> list[Line]:
    """Group boxes into lines by vertical position, each sorted from left to right."""
    rows: list[Line] = []
    for box in sorted(boxes, key=lambda box: box.top + box.bottom):
        first = rows[-1][0] if rows else None
        overlap = min(first.bottom, box.bottom) - max(first.top, box.top) if first else 0
        if first and overlap > min(first.height, box.height) / 2:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def merged(boxes: Sequence[Box], separator: str = " ") -> Box:
    texts, lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(separator.join(texts), min(lefts), min(tops), max(rights), max(bottoms))


def _join(row: Line, gap: float) -> Line:
    """Boxes that are less than `gap` apart become one."""
    cells = row[:1]
    for box in row[1:]:
        last = cells[-1]
        # A currency sign or a bullet belongs to what follows it, however far that is.
        leads = last.text in ("$", "€", "£", "¥", "•", "△") and last.right <= box.left
        is_close = box.left - last.right < gap * max(last.height, box.height)
        if leads or (is_close and not last.text.endswith(CELL_END)):
            # The same as `merged`, which is too slow to call for every word of a long file.
            top, bottom = min(last.top, box.top), max(last.bottom, box.bottom)
            left, right = min(last.left, box.left), max(last.right, box.right)
            cells[-1] = Box(f"{last.text} {box.text}", left, top, right, bottom)
        else:
            cells.append(box)
    return cells


def _blocks(boxes: Iterable[Box]) -> Iterator[str]:
    """Columns of prose are read down one after the other. Anything else is read across."""
    lines = [_join(line, GUTTER) for line in lines_of(boxes)]
    gutter = _gutter(lines)
    if gutter is None:
        yield from _tables_and_text(lines)
        return
    across: list[Line] = []
    for crosses, group in groupby(lines, lambda line: any(b.left < gutter < b.right for b in line)):
        run = list(group)
        left = [box for line in run for box in line if box.right <= gutter]
        right = [box for line in run for box in line if box.right > gutter]
        if crosses or not (_is_prose(left) and _is_prose(right)) or _has_rows(run, gutter):
            across += run
            continue
        yield from _tables_and_text(across)
        across = []
        yield from _blocks(left)
        yield from _blocks(right)
    yield from _tables_and_text(across)


def _gutter(lines: list[Line]) -> float | None:
    """The x position of the gap between two columns of prose, or None if there is no such gap."""
    prose = [box for line in lines for box in line if _is_wordy(box)]
    best, most = None, PROSE_LINES - 1
    for start in sorted({round(box.left) for box in prose}):
        gutter = start - 2
        starting = sum(abs(box.left - start) <= 1.5 for box in prose)
        if starting > most and sum(box.right < gutter for box in prose) >= PROSE_LINES:
            best, most = gutter, starting
    return best


def _is_wordy(box: Box) -> bool:
    words = [word for word in box.text.split() if word[0].isalpha()]
    return len(words) >= PROSE_WORDS or (len(box.text) > 14 and not box.text.isascii())


def _is_prose(boxes: list[Box]) -> bool:
    """Whether the boxes are prose: unlike table cells, many are long and start mid-sentence."""
    wordy = [box for box in boxes if _is_wordy(box)]
    runs_on = sum(not (box.text[0].isupper() or box.text[0].isdigit()) for box in wordy)
    return len(wordy) >= max(PROSE_LINES, len(boxes) / 4) and runs_on >= len(wordy) / 4


def _has_rows(lines: list[Line], gutter: float) -> bool:
    """Whether this is a table of wrapped text: both sides often start with a capital together."""
    fresh = [[box for box in line if box.text[0].isupper()] for line in lines]
    rows = sum(bool(boxes) and boxes[0].right <= gutter < boxes[-1].right for boxes in fresh)
    return rows >= max(3, len(lines) / 6)


def _tables_and_text(lines: list[Line]) -> Iterator[str]:
    lines = [_join(line, CELL_GAP) for line in lines]
    text: list[Line] = []
    start = 0
    while start < len(lines):
        end, columns = _table_at(lines, start)
        if end - start < 2:
            text.append(lines[start])
            start += 1
            continue
        yield from _paragraphs(text)
        yield markdown_table(_under_headers([_cells(line, columns) for line in lines[start:end]]))
        text, start = [], end
    yield from _paragraphs(text)


def _table_at(lines: list[Line], start: int) -> tuple[int, list[Span]]:
    """Where the table that begins at `start` ends, and its columns.

    A line belongs to it while each of its boxes keeps to a column of its own.
    """
    end = start
    kept: list[Span] = []
    columns: list[Span] = []
    if len(lines[start]) < 2:
        return end, kept
    for index in range(start, len(lines)):
        line = lines[index]
        if index > start and _gap(lines[index - 1], line) > TABLE_GAP:
            break
        spans = [(box.left, box.right) for box in line]
        widened = union(columns + spans)
        if _share_a_column(columns, widened) or _share_a_column(spans, widened):
            break
        columns = widened
        if len(line) > 1:  # A line with one box is part of the table only between two rows.
            end, kept = index + 1, columns
    return end, kept


def union(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for left, right in sorted(spans):
        if merged and left <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def _share_a_column(spans: list[Span], columns: list[Span]) -> bool:
    return len({_column_at(left, columns) for left, _ in spans}) < len(spans)


def _column_at(x: float, columns: list[Span]) -> int:
    return next(index for index, (_, right) in enumerate(columns) if x <= right)


def _cells(line: Line, columns: list[Span]) -> list[str]:
    texts = {_column_at(box.left, columns): box.text for box in line}
    return [texts.get(index, "") for index in range(len(columns))]


def _under_headers(rows: list[list[str]]) -> list[list[str]]:
    """Merge a left-aligned header with its right-aligned figures, which look like two columns."""
    header, *body = rows
    for index in reversed(range(len(header) - 1)):
        if not header[index + 1] and not any(row[index] for row in body):
            del header[index + 1]
            for row in body:
                del row[index]
    return rows


def _paragraphs(lines: list[Line]) -> Iterator[str]:
    text = ""
    for previous, line in zip([None, *lines], lines, strict=False):
        text += "\n\n" if previous and _gap(previous, line) > PARAGRAPH_GAP else "\n"
        text += "  ".join(box.text.removesuffix(CELL_END) for box in line)
    if text:
        yield text.strip()


def _gap(above: Line, below: Line) -> float:
    return (below[0].top - above[0].bottom) / max(below[0].height, 1)
