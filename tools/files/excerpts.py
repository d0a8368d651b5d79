"""A long text in pieces that a model can take in: one part, or the passages that match."""

import re

from tools.base.errors import InputError

CONTEXT = 150


def split_parts(text: str, size: int) -> list[str]:
    """Pieces of up to `size` characters that end at a line's end where they can."""
    parts, start = [], 0
    while len(text) - start > size:
        end = text.rfind("\n", start + size // 2, start + size) + 1 or start + size
        parts.append(text[start:end])
        start = end
    return [*parts, text[start:]]


def part_of(text: str, number: int, size: int) -> str:
    parts = split_parts(text, size)
    if not 1 <= number <= len(parts):
        raise InputError(f"There is no part {number}: the parts go from 1 to {len(parts)}.")
    return f"[Part {number} of {len(parts)}, {len(text):,} characters in all]\n{parts[number - 1]}"


def search_in(text: str, phrase: str, size: int) -> str:
    """The passages that hold `phrase`, in any case, each with its part and its page or sheet."""
    hits = _matches(text, phrase.split())
    parts = split_parts(text, size)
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
        elif (header := _header_of(text, line_start)) and header not in lines:
            lines.append(header)
        first = max(line_start, start - 3 * CONTEXT, shown_to)
        shown_to = min(line_end if line_end >= 0 else len(text), end + 3 * CONTEXT)
        place = ", ".join(filter(None, [f"part {part}", _heading_before(text, start)]))
        lines.append(f"({place}) {text[first:shown_to].strip()}")
        if sum(map(len, lines)) > size - 100 and index:
            lines[-1] = f"[{len(hits) - index:,} more. Search for something narrower.]"
            break
    return "\n\n".join(lines)


def _matches(text: str, words: list[str]) -> list[tuple[int, int]]:
    """Where the phrase stands. Failing that, its longest word with all the others near it."""

    def spans(pattern: str) -> list[tuple[int, int]]:
        return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]

    def has_all(start: int, end: int) -> bool:
        near = text[max(start - CONTEXT, 0) : end + CONTEXT].lower()
        return all(word.lower() in near for word in words)

    exact = spans(r"\s+".join(map(re.escape, words)))
    return exact or [span for span in spans(re.escape(max(words, key=len))) if has_all(*span)]


def _header_of(text: str, row_start: int) -> str:
    """A row means little without its table's first line."""
    rule = text.rfind("\n|---|", 0, row_start)
    if rule < 0 or "\n\n" in text[rule:row_start]:
        return ""
    return text[text.rfind("\n", 0, rule) + 1 : rule][: 3 * CONTEXT]


def _heading_before(text: str, position: int) -> str:
    start = max(text.rfind(mark, 0, position) for mark in ("\n## ", "\n### ")) + 1
    heading = re.match(r"###? (.{1,60})", text[start : start + 70])
    return heading[1] if heading else ""
