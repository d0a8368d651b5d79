"""Raised and lowered text in doc and rtf files, which anydoc does not report.

anydoc does report strikethrough. So a reader strikes out the raised text in one copy of the file,
and the lowered text in another. Comparing each copy with the original finds those characters.
"""

from dataclasses import dataclass, field

import anydoc

from tools.base.document import Source
from tools.files.documents.marks import Additions, shifted
from tools.files.documents.render import Renderer


def with_shifts(
    parsed: anydoc.Document,
    copies: dict[str, anydoc.Document],
    source: Source,
    additions: Additions,
) -> Renderer:
    """A renderer that marks raised and lowered text. `copies` maps each mark to its copy."""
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
    """Whether each character is struck out. Spaces are skipped, as the copies can differ there."""

    def run(self, inline: anydoc.Inline) -> str:
        length = len("".join((inline.text or "").split()))
        self.struck += [bool(inline.style and inline.style.strike)] * length
        return ""

    def picture(self, index: int, description: str = "") -> str:
        return ""


@dataclass
class _Marking(Renderer):
    marks: dict[int, str] = field(default_factory=dict)
    """The mark for each raised or lowered character, by its index in `_Recording.struck`."""
    done: int = 0

    def run(self, inline: anydoc.Inline) -> str:
        characters = list(inline.text or "")
        for place, character in enumerate(characters):
            if not character.isspace():
                characters[place] = shifted(character, self.marks.get(self.done, ""))
                self.done += 1
        return "".join(characters)
