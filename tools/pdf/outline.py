"""A PDF's bookmarks as headings in its text, and the numbers that are printed on its pages."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from tools.pdf.layout import Block, box_of
from tools.pdf.tables.grid import CAPTION

_DEEPEST = 6
_TITLE_LINES = 3
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_SECTION_NUMBER = re.compile(r"(?:(?:Chapter|Appendix|Part|Section|[A-Z]|[IVX]+|\d+)[.:\d]*\s+)+")
_ANCHOR = re.compile(r"[A-Za-z]+_?\d+|\w+_\w+")  # A typesetter's name for a place, as in Section_7.
_AT_AN_END = re.compile(r"^\W{0,2}(\d{1,4})(?![\w.,/])|(?<![\w.,/:-])(\d{1,4})\W{0,2}$")
_MIN_NUMBERED_PAGES = 3


class Bookmark(NamedTuple):
    level: int
    title: str


def bookmarks(pdf: Any) -> dict[int, list[Bookmark]]:
    """The bookmarks of each page's sections, counting from 1."""
    found: dict[int, list[Bookmark]] = {}
    for item in pdf.get_toc():
        place, title = item.get_dest(), " ".join(item.get_title().split())
        is_section = title and not (CAPTION.match(title) or _ANCHOR.fullmatch(title))
        if place and is_section and (index := place.get_index()) is not None:
            found.setdefault(index + 1, []).append(Bookmark(min(item.level + 1, _DEEPEST), title))
    return found


def with_headings(text: str, marks: list[Bookmark]) -> str:
    """Make a heading of each title. One that is not on the page goes before the next that is."""
    lines = text.split("\n")
    keys = [_key(line) for line in lines]
    waiting: list[str] = []
    for level, title in marks:
        wanted = _key(title)
        start, end = _place_of(wanted, keys)
        printed = " ".join(" ".join(lines[start:end]).split()) or title
        heading = f"{'#' * level} {printed}"
        if start < 0:
            waiting.append(heading)
            continue
        lines[start:end] = [*waiting, heading]
        keys[start:end] = [""] * (len(waiting) + 1)
        waiting = []
    return "\n".join([*waiting, *lines])


def _key(line: str) -> str:
    if line.startswith("|"):
        return ""
    number = _SECTION_NUMBER.match(line)
    title = line[number.end() if number else 0 :].replace(" ", "")  # Quicker than the pattern.
    return _NOT_A_LETTER.sub("", title).casefold()


def _place_of(wanted: str, keys: list[str]) -> tuple[int, int]:
    """The lines that are the title, or else the empty place before a line that starts with it."""
    for start, key in enumerate(keys):
        if key and wanted.startswith(key):
            for end in range(start + 1, start + _TITLE_LINES + 1):
                if "".join(keys[start:end]) == wanted:
                    return start, end
    start = next((at for at, key in enumerate(keys) if wanted and key.startswith(wanted)), -1)
    return start, start


def margin_numbers(blocks: list[Block]) -> set[int]:
    """The numbers at the ends of a page's highest and lowest lines."""
    short = [block for block in blocks if isinstance(block, list) and len(block) < 3]
    phrases = [phrase for block in short for line in block for phrase in line]
    if not phrases:
        return set()
    boxes = list(map(box_of, blocks))
    top, bottom = min(box.top for box in boxes), max(box.bottom for box in boxes)
    outer = [p.text for p in phrases if p.top < top + p.height or p.bottom > bottom - p.height]
    return {int(a or b) for text in outer for a, b in _AT_AN_END.findall(text)}


def printed_numbers(candidates: Mapping[int, set[int]]) -> dict[int, int]:
    """The printed number of each page, if most pages have one that counts up with the pages."""
    offsets = Counter(number - page for page, numbers in candidates.items() for number in numbers)
    for offset, count in offsets.most_common(1):
        if count >= max(_MIN_NUMBERED_PAGES, len(candidates) / 2):
            return {
                page: page + offset
                for page, numbers in candidates.items()
                if page + offset in numbers
            }
    return {}
