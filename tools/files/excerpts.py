"""A long text in pieces that a model can take in: one part, or the passages that match."""

import re
import unicodedata
from collections.abc import Sequence

from tools.base.errors import InputError

CONTEXT = 150
# Signs that a model types more plainly, and letters whose stroke Unicode does not split off.
_PLAIN = str.maketrans(
    "\u2018\u2019\u02bc\u201c\u201d\u2010\u2011\u2013\u2014\u2212\u0142\xf8\u0111\u0131",
    "'''\"\"-----lodi",
)
_ACCENTS = "[\u0300-\u036f]"
# Within a phrase there may be emphasis, or the end of a link with its address.
_MARKS = r"(?:\]\(\S{0,500}\)|[*`\[\u0300-\u036f])*"
_GAP = rf"{_MARKS}(?:\s|<br>)+{_MARKS}"


def split_parts(text: str, size: int) -> list[str]:
    """Pieces of up to `size` characters that end at a line's end where they can.

    One that starts within a table repeats the table's header.
    """
    return [header + piece for header, piece in _pieces(text, size)]


def _pieces(text: str, size: int) -> list[tuple[str, str]]:
    parts, start, header = [], 0, ""
    while len(text) - start > (room := size - len(header)):
        end = text.rfind("\n", start + room // 2, start + room) + 1 or start + room
        parts.append((header, text[start:end]))
        above = header + text[start:end]
        header = _header_of(above, len(above)) if text.startswith("|", end) else ""
        rule = "|" + "---|" * header.count(" |")
        header = f"{header}\n{rule}\n" if 0 < len(header) < size // 4 else ""
        start = end
    return [*parts, (header, text[start:])]


def part_of(text: str, number: int, size: int) -> str:
    parts = split_parts(text, size)
    if not 1 <= number <= len(parts):
        raise InputError(f"There is no part {number}: the parts go from 1 to {len(parts)}.")
    return f"[Part {number} of {len(parts)}, {len(text):,} characters in all]\n{parts[number - 1]}"


def search_in(text: str, phrase: str | Sequence[str], size: int) -> str:
    """The passages that hold `phrase`, or one of several, each with its part and its page or sheet.

    Case, accents and the shape of quotation marks do not matter.
    """
    folded = _fold(text)
    phrases = list(map(str, phrase)) if isinstance(phrase, list | tuple) else [str(phrase)]
    either = [choice for each in phrases for choice in re.split(r"\|| OR ", each)]
    hits = _matches(folded, phrases) or (_matches(folded, either) if either != phrases else [])
    parts = [piece for _, piece in _pieces(text, size)]
    lines = [f"[{len(hits):,} matches for {phrase!r} in {len(text):,} characters]"]
    shown_to = part = part_end = 0
    for index, (start, end) in enumerate(hits):
        if end <= shown_to:
            continue
        while part_end <= start:
            part, part_end = part + 1, part_end + len(parts[part])
        line_start, line_end = text.rfind("\n", 0, start) + 1, text.find("\n", end)
        if not text.startswith("|", line_start):  # A table's row stands alone, and prose does not.
            line_start, line_end = start - CONTEXT, end + CONTEXT
        elif (header := _header_of(text, line_start)[: 3 * CONTEXT]) and header not in lines:
            lines.append(header)
        first = max(line_start, start - 3 * CONTEXT, shown_to)
        shown_to = min(line_end if line_end >= 0 else len(text), end + 3 * CONTEXT)
        place = ", ".join(filter(None, [f"part {part}", _heading_before(text, start)]))
        lines.append(f"({place}) {text[first:shown_to].strip()}")
        if sum(map(len, lines)) > size - 100 and index:
            lines[-1] = f"[{len(hits) - index:,} more. Search for something narrower.]"
            break
    return "\n\n".join(lines)


def _fold(text: str) -> str:
    """Letter for letter, so that a place in the result is the same place in `text`."""

    def plain(letter: str) -> str:
        bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", letter).lower())
        return (bare if len(bare) == 1 else letter).translate(_PLAIN)

    return text.translate({ord(letter): plain(letter) for letter in set(text)})


def _matches(folded: str, phrases: list[str]) -> list[tuple[int, int]]:
    wanted = (re.sub(_ACCENTS, "", _fold(phrase)).split() for phrase in phrases)
    return sorted({span for words in wanted if words for span in _places(folded, words)})


def _places(text: str, words: list[str]) -> list[tuple[int, int]]:
    """Where the phrase stands. Failing that, its longest word with all the others near it."""

    def spans(pattern: str) -> list[tuple[int, int]]:
        return [match.span() for match in re.finditer(pattern, text)]

    def has_all(start: int, end: int) -> bool:
        near = text[max(start - CONTEXT, 0) : end + CONTEXT]
        return all(re.search(pattern, near) for pattern in patterns)

    patterns = [_MARKS.join(map(re.escape, word)) for word in words]
    exact = spans(_GAP.join(patterns))
    return exact or [span for span in spans(max(patterns, key=len)) if has_all(*span)]


def _header_of(text: str, row_start: int) -> str:
    """A row means little without its table's first line."""
    rule = text.rfind("\n|---|", 0, row_start)
    if rule < 0 or "\n\n" in text[rule:row_start]:
        return ""
    return text[text.rfind("\n", 0, rule) + 1 : rule]


def _heading_before(text: str, position: int) -> str:
    start = max(text.rfind(mark, 0, position) for mark in ("\n## ", "\n### ")) + 1
    heading = re.match(r"###? (.{1,60})", text[start : start + 70])
    return heading[1] if heading else ""
