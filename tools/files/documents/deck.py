"""A presentation's text, slide by slide. anydoc returns one flat list of blocks for all slides."""

import re
from dataclasses import dataclass, field

import anydoc

from tools.base.document import Document, Source
from tools.files.documents.marks import SLIDE, Additions
from tools.files.documents.render import Renderer


@dataclass
class Slide:
    title: str = ""
    hidden: bool = False
    after: list[str] = field(default_factory=list)
    """The slide's footer, its comments, and notes on what could not be read."""

    def text(self, number: int, body: str) -> str:
        heading = f"## Slide {number} (hidden)" if self.hidden else f"## Slide {number}"
        heading += f": {self.title}" if self.title else ""
        return "\n\n".join(filter(None, [heading, body, *self.after]))


def deck(
    parsed: anydoc.Document | None,
    source: Source,
    additions: Additions,
    slides: dict[int, Slide],
    count: int,
) -> Document:
    """Split `parsed` into slides. Each starts with a paragraph of `SLIDE` and its number."""
    kind = f"presentation of {count} slides"
    if parsed is None:
        return Document("\n\n".join(slide.text(n, "") for n, slide in slides.items()), kind)
    blocks: dict[int, list[anydoc.Block]] = {}
    number = 0
    for block in parsed.blocks:
        text = "".join(inline.text or "" for inline in block.content or [])
        if start := re.fullmatch(rf"{SLIDE}(\d+)", text):
            number = int(start[1])
        blocks.setdefault(number, []).extend([] if start else [block])
    renderer = Renderer(parsed, source, additions, quote="Notes: ")
    sections = []
    for number, slide in slides.items():
        renderer.label = str(number)
        if number not in blocks and not slide.after:
            slide.after.append("(This slide could not be read.)")
        sections.append(slide.text(number, renderer.text(blocks.get(number, []))))
    return renderer.document(kind, "\n\n".join(sections))
