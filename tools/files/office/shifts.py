"""Raised and lowered text in doc and rtf files, which anydoc does not report.

It does report struck text. So a reader strikes out the raised text in one copy of the file and
the lowered text in another, and the copies tell which characters those are.
"""

from dataclasses import dataclass, field

import anydoc

from tools.files.document import Source
from tools.files.office.convert import END, Additions
from tools.files.office.render import Renderer


def with_shifts(
    parsed: anydoc.Document,
    copies: dict[str, anydoc.Document],
    source: Source,
    additions: Additions,
) -> Renderer:
    """`copies` has the copy for each mark, `RAISED` or `LOWERED`, that the file needs."""
    marks: dict[int, str] = {}
    plain = _struck(parsed, source) if copies else []
    for mark, copy in copies.items():
        struck = _struck(copy, source)
        if len(struck) == len(plain):
            marks |= {i: mark for i, is_struck in enumerate(struck) if is_struck and not plain[i]}
    if not marks:
        return Renderer(parsed, source, additions)
    return _Marking(parsed, source, additions, marks=marks)


def _struck(parsed: anydoc.Document, source: Source) -> list[bool]:
    recorder = _Recording(parsed, source)
    recorder.document("")
    return recorder.struck


@dataclass
class _Recording(Renderer):
    struck: list[bool] = field(default_factory=list)
    """For each character but spaces, since their number can differ between the copies."""

    def run(self, inline: anydoc.Inline) -> str:
        length = len("".join((inline.text or "").split()))
        self.struck += [bool(inline.style and inline.style.strike)] * length
        return ""

    def picture(self, index: int, description: str = "") -> str:
        return ""


@dataclass
class _Marking(Renderer):
    marks: dict[int, str] = field(default_factory=dict)
    """By the index into `_Recording.struck`."""
    done: int = 0

    def run(self, inline: anydoc.Inline) -> str:
        characters = list(inline.text or "")
        for place, character in enumerate(characters):
            if not character.isspace():
                if mark := self.marks.get(self.done):
                    characters[place] = f"{mark}{character}{END}"
                self.done += 1
        return "".join(characters)
