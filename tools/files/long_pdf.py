"""Read only as much of a long PDF as is to be shown."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from tools.base.document import Document, Source
from tools.base.errors import InputError
from tools.text.outline import section_of

FIRST_PAGES = 12
_PAGE = re.compile(r"(?m)^## Page (\d+)$")


def parse_as_needed(
    parse: Callable[[Source], Document], chars: float, section: str, source: Source
) -> Document:
    """Parse a file. Of a long PDF, give only `section`, or else a start of at least `chars`."""
    document = parse(replace(source, needed=()))
    if not (contents := document.contents):
        return document
    texts, count = list[str](), len(_PAGE.findall(contents))
    if section and (pages := _pages_of(section, contents)):
        document = parse(replace(source, needed=pages))
        text = "\n\n".join(document.parts)
        with suppress(InputError):  # The printed title may differ from its bookmark.
            text = section_of(text, section)
        return replace(document, text=text, parts=(), contents=contents)
    while len(texts) < count and (section or sum(map(len, texts)) < chars):
        # A page's hyphens depend on which other pages were read. So each page is always taken from
        # the same round, and a part starts at the same place however far the PDF has been read.
        end = max(2 * len(texts), FIRST_PAGES)
        with_next = range(1, min(end + 1, count) + 1)  # A word may end on the next page.
        document = parse(replace(source, needed=tuple(with_next)))
        texts += document.parts[len(texts) : end]
    text = section_of("\n\n".join(texts), section) if section else "\n\n".join(texts)
    return replace(document, text=text, parts=(), contents=contents, is_abridged=len(texts) < count)


def _pages_of(section: str, contents: str) -> tuple[int, ...]:
    """The pages of a section according to the bookmarks, or none if they do not name it."""
    try:
        return tuple(sorted(set(map(int, _PAGE.findall(section_of(contents, section))))))
    except InputError:
        return ()
