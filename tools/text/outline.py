"""The headings of a Markdown text: as an outline, and as sections that can be asked for."""

import difflib
import re
from bisect import bisect
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple

from tools.base.errors import InputError
from tools.text.matching import fold, plain_text

_HEADING = re.compile(r"(?m)^(?:(?P<fence>```)|(?P<marks>#{1,6}) (?P<title>.+))")
_BOLD_LINE = re.compile(r"(?m)(?<=\n\n)\*\*(?P<title>[^*\n]{3,100})\*\*$")
_PDF_PAGE = re.compile(r"Page \d+(?: \(printed .*\))?")
_BOLD_LEVEL = 7
PAGE_LEVEL = 8  # The deepest, so that a new page of a PDF does not end a section.
_FEW_HEADINGS = 3
_LONGEST_TITLE = 60
_PART_LABEL = len("\npart 100: ")


class Heading(NamedTuple):
    start: int
    level: int
    title: str


def headings_in(text: str) -> list[Heading]:
    """Find the headings. If there are few, as in filings and old pages, bold lines count too."""
    found, in_code = [], False
    for line in _HEADING.finditer(text):
        if line["fence"]:
            in_code = not in_code
        elif not in_code:
            title = plain_text(line["title"])
            level = PAGE_LEVEL if _PDF_PAGE.fullmatch(title) else len(line["marks"])
            found.append(Heading(line.start(), level, title))
    if len(found) <= _FEW_HEADINGS:
        bold = _BOLD_LINE.finditer(text)
        found += [Heading(line.start(), _BOLD_LEVEL, plain_text(line["title"])) for line in bold]
    return sorted(heading for heading in found if heading.title)


class Outline:
    """As many headings as fit in `room` characters. The deepest levels are left out first."""

    unit = "part"

    def __init__(self, every: list[Heading], room: int, parts: int) -> None:
        def size_of(headings: list[Heading]) -> int:
            titles = sum(len(_short(heading.title)) + len(" | ") for heading in headings)
            return titles + _PART_LABEL * min(parts, len(headings))

        shown = every
        for level in sorted({heading.level for heading in every}, reverse=True):
            higher = [heading for heading in shown if heading.level < level]
            if size_of(shown) > room and len(higher) > _FEW_HEADINGS:
                shown = higher
        if size_of(shown) > room:
            shown = shown[:: size_of(shown) // max(room, 1) + 1]
        while size_of(shown) > room:
            shown = shown[:-1]
        self._shown = shown if len(shown) > 1 else []
        some = f", {len(shown)} of {len(every)} headings" if len(shown) < len(every) else ""
        self._title = f"Outline{some}:"
        self.size = size_of(shown) + len(self._title) + 1 if self._shown else 0

    def text(self, part_at: Callable[[int], int]) -> str:
        lines = [
            f"{self.unit} {part}: {' | '.join(_short(heading.title) for heading in headings)}"
            for part, headings in groupby(self._shown, lambda heading: part_at(heading.start))
        ]
        return "\n".join([self._title, *lines]) if lines else ""


class PageOutline(Outline):
    """A long PDF's bookmarks by page, since their parts are not known before all of it is read."""

    unit = "page"

    def __init__(self, contents: str, room: int) -> None:
        every = headings_in(contents)
        self._pages = [heading.start for heading in every if heading.level == PAGE_LEVEL]
        titles = [heading for heading in every if heading.level != PAGE_LEVEL]
        super().__init__(titles, room, len(self._pages))

    def text(self, part_at: Callable[[int], int]) -> str:
        return super().text(partial(bisect, self._pages))


def section_of(text: str, name: str) -> str:
    """Each section with this heading, or else with these words in it, and its subsections."""
    headings, wanted = headings_in(text), _name(name).removesuffix("...")
    names = [_name(heading.title) for heading in headings]
    tests = (re.escape(wanted) + "$", rf".*(?<!\w){re.escape(wanted)}\b", f".*{re.escape(wanted)}")
    matching = ([i for i, name in enumerate(names) if re.match(test, name)] for test in tests)
    if not wanted or not (found := next(filter(None, matching), [])):
        titles = {_name(title): title for _, level, title in headings if level != PAGE_LEVEL}
        close = " | ".join(
            titles[match] for match in difflib.get_close_matches(wanted, titles, 15, 0)
        )
        advice = (
            f"Use search=, or a heading: {close}" if close else "It has no headings. Use search=."
        )
        raise InputError(f"There is no section {name!r}. {advice}")
    pages = [heading for heading in headings if heading.level == PAGE_LEVEL]
    sections, end = [], 0
    for index in found:
        start, level, _ = headings[index]
        if start >= end:
            later = (headings[i] for i in range(index + 1, len(headings)))
            if level == PAGE_LEVEL:
                later = (heading for heading in later if heading.level == PAGE_LEVEL)
            ends = (heading.start for heading in later if heading.level <= level)
            # If another title follows at once, as in a filing, include the text under that title.
            end = next((end for end in ends if "\n" in text[start:end].strip()), len(text))
            above = bisect(pages, headings[index]) if level != PAGE_LEVEL else 0
            page = f"## {pages[above - 1].title}\n" if above else ""
            sections.append(page + text[start:end].strip())
    return "\n\n".join(sections)


def _name(title: str) -> str:
    return " ".join(fold(plain_text(title)).lstrip("# ").split())


def _short(title: str) -> str:
    return title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}..."
