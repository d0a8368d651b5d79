"""Marks that add what is missed by anydoc, the library that parses these formats.

A reader first edits a copy of the file. It puts marks around raised text, and a
numbered mark where a chart stands. `Renderer` turns the marks into their final text.
"""

import re
from dataclasses import dataclass, field

# Unicode reserves these code points for a program's internal use, so no document holds them.
RAISED, LOWERED, END, INSERT, SLIDE = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
UNKNOWN_SIGN = "\ufdd5"
TICKED, UNTICKED = "☒", "☐"
_SHIFTED = re.compile(rf"([{RAISED}{LOWERED}])([^{RAISED}{LOWERED}{END}]*){END}")
_READS_WELL_UNMARKED = re.compile(r"st|nd|rd|th|e|er|re|ème|[oa®™©*†‡°\s]*|TM", re.IGNORECASE)


@dataclass
class Additions:
    """Text that anydoc would miss, which a reader took directly from the file."""

    inserts: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    """Blocks for the end: page headers, and the parts that could not be read."""

    def mark(self, text: str) -> str:
        """Store `text`, and return a numbered mark to put in the file where `text` belongs."""
        self.inserts.append(text)
        return f"{INSERT}{len(self.inserts) - 1}{INSERT}"


def shifted(text: str, mark: str) -> str:
    """`text` marked as `RAISED` or `LOWERED`, or as it is if `mark` is empty."""
    return f"{mark}{text}{END}" if mark else text


def checkbox(is_ticked: object) -> str:
    return TICKED if is_ticked else UNTICKED


def inline_comment(author: str | None, text: str) -> str:
    return f" [Comment by {author}: {text}]" if author else f" [Comment: {text}]"


def without_marks(text: str) -> str:
    """Raised text becomes `10^3`. Lowered text is marked only after a digit, so H2O stays whole."""
    text = text.replace(UNKNOWN_SIGN, "(symbol)")
    for mark in (RAISED, LOWERED):  # Join neighbouring runs that have the same mark.
        text = re.sub(rf"{mark}[^{END}]*(?:{END}{mark}[^{END}]*)+{END}", _joined, text)
    return re.sub(f"[{RAISED}{LOWERED}{END}]", "", _SHIFTED.sub(_written_out, text))


def _joined(runs: re.Match[str]) -> str:
    return runs[0].replace(END + runs[0][0], "")


def _written_out(found: re.Match[str]) -> str:
    text, start, end = found[2].strip(), found.start(), found.end()
    follows_digit = found.string[start - 1 : start].isdigit()
    if _READS_WELL_UNMARKED.fullmatch(text) or (found[1] == LOWERED and not follows_digit):
        return found[2]
    runs_on = found.string[end : end + 1].isalnum() and not found[2].endswith(" ")
    is_simple = re.fullmatch(r"[-+\u2212\u2013]?\w+|\[\w+\]|\(\w+\)", text) and not runs_on
    sign = "^" if found[1] == RAISED else "_"
    return found[2].replace(text, sign + (text if is_simple else f"({text})"))
