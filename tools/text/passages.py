"""Split Markdown into paragraphs, list items and table rows, each with its headings and context."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tools.text.outline import Heading, headings_in

_ITEM = re.compile(r" *(?:[-*\u2022]|\d{1,9}\.|[a-zA-Z]\.|[ivxIVX]{2,5}\.) ")
_RULE = re.compile(r"\|(?: ?:?-{3,}:? ?\|)+")
_BAR = re.compile(r"(?<!\\)\|")
_SENTENCE_END = re.compile(r"[.!?](?:\[\w{1,4}\]|[\"')\u201d])*\s(?![a-z])|\u3002")
_LONGEST_CAPTION = 150
_LONGEST_BLOCK = 1500  # A longer block of several lines is probably a log or a PDF page.
_MAX_HEADER_ROWS = 3


class Passage(NamedTuple):
    start: int
    end: int
    headings: tuple[str, ...]
    """The headings above the passage, outermost first."""
    lead: str = ""
    """A table's caption, the line that introduces a list, or the item above a nested one."""
    header: str = ""
    """The rows that name a table's columns."""
    kind: str = "text"
    """One of "text", "heading", "row", or "piece" (a part of a paragraph that was too long)."""


def passages_in(text: str, longest: int) -> list[Passage]:
    """Split `text` into passages. A paragraph of over `longest` characters is cut into pieces."""
    headings = {heading.start: heading for heading in headings_in(text)}
    above: list[Heading] = []
    passages: list[Passage] = []
    titles: tuple[str, ...] = ()
    for start, end, kind, lead, header in _units(text, headings):
        if kind == "heading":
            above = [outer for outer in above if outer.level < headings[start].level]
            above.append(headings[start])
            titles = tuple(heading.title for heading in above)
        whole = Passage(start, end, titles, lead, header, kind)
        limit = min(longest, _LONGEST_BLOCK) if "\n" in text[start:end] else longest
        if end - start <= limit:
            passages.append(whole)
        else:
            cuts = pairwise(_cuts(text, start, end, min(limit, _LONGEST_BLOCK // 2)))
            passages += [whole._replace(start=a, end=b, kind="piece") for a, b in cuts]
    return passages


def sentence_groups(paragraph: str, size: int) -> list[str]:
    """Split a paragraph between sentences, into groups of at most `size` where possible."""
    ends = [match.end() for match in _SENTENCE_END.finditer(paragraph)]
    groups = [""]
    for start, end in pairwise([0, *ends, len(paragraph)]):
        # A very short start is more likely an abbreviation, such as "Mr.", than a sentence.
        if len(groups[-1]) > size // 6 and len(groups[-1]) + end - start > size:
            groups.append("")
        groups[-1] += paragraph[start:end]
    return [group.strip() for group in groups if group.strip()]


def cells_of(row: str) -> list[str]:
    return [cell.strip() for cell in _BAR.split(row.strip())[1:-1]]


def header_rows(rows: list[str]) -> int:
    """How many of a table's first rows name its columns.

    A title that spans columns is repeated in each of them, so the row below is a header row too.
    """
    for count, row in enumerate(rows[: min(_MAX_HEADER_ROWS, len(rows) - 1)], 1):
        cells = cells_of(row)
        if len(cells) < 3 or not any(left and left == right for left, right in pairwise(cells)):
            return count
    return max(min(_MAX_HEADER_ROWS, len(rows) - 1), 1)


def _units(text: str, headings: dict[int, Heading]) -> Iterator[tuple[int, int, str, str, str]]:
    """Yield the start, end, kind, lead and header of each paragraph, item, row and heading."""
    before = ""
    for kind, lines in _runs(text, headings):
        start, end = lines[0][0], lines[-1][0] + len(lines[-1][1])
        if kind == "row":
            rows = [(at, line) for at, line in lines if not _RULE.fullmatch(line)]
            count = header_rows([line for _, line in rows]) if len(rows) < len(lines) else 0
            header = "\n".join(line for _, line in rows[:count])
            for index, (at, line) in enumerate(rows):
                yield at, at + len(line), kind, before, header if index >= count else ""
        elif kind == "item":
            yield from _items(lines, before if before.rstrip("*").endswith(":") else "")
        else:
            yield start, end, kind, "", ""
        before = text[start:end] if kind == "text" and end - start <= _LONGEST_CAPTION else ""


def _runs(text: str, headings: dict[int, Heading]) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Group consecutive lines of the same kind. Each line comes with its offset in `text`."""
    kind, at = "", 0
    run: list[tuple[int, str]] = []
    for line in [*text.split("\n"), ""]:
        if at in headings or not line.strip():
            this = "heading" if at in headings else ""
        elif line.startswith("|"):
            this = "row"
        else:
            this = "item" if kind == "item" or _ITEM.match(line) else "text"
        if run and (this != kind or this == "heading"):
            yield kind, run
            run = []
        if kind := this:
            run.append((at, line))
        at += len(line) + 1


def _items(lines: list[tuple[int, str]], lead: str) -> Iterator[tuple[int, int, str, str, str]]:
    """Yield each list item with its continuation lines. A nested item's lead is its parent."""
    firsts = [(at, line) for at, line in lines if _ITEM.match(line)]
    ends = [at - 1 for at, _ in firsts[1:]] + [lines[-1][0] + len(lines[-1][1])]
    parents = [(-1, lead)]
    for (at, line), end in zip(firsts, ends, strict=True):
        indent = len(line) - len(line.lstrip())
        parents = [parent for parent in parents if parent[0] < indent]
        yield at, end, "text", parents[-1][1], ""
        parents.append((indent, line.strip()[:_LONGEST_CAPTION]))


def _cuts(text: str, start: int, end: int, size: int) -> Iterator[int]:
    """Yield the offsets at which to cut: at the end of a sentence, or else of a line or word."""
    while end - start > size:
        yield start
        least, most = start + size // 3, start + size
        sentences = [match.end() for match in _SENTENCE_END.finditer(text, least, most)]
        breaks = (text.rfind(sign, least, most) + 1 for sign in "\n ")
        start = sentences[-1] if sentences else next(filter(None, breaks), most)
    yield from (start, end)
