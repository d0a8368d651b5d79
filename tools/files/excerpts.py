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
    pattern = re.compile(r"\s+".join(map(re.escape, phrase.split())), re.IGNORECASE)
    hits = [match.span() for match in pattern.finditer(text)]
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
        first = max(line_start, start - 3 * CONTEXT, shown_to)
        shown_to = min(line_end if line_end >= 0 else len(text), end + 3 * CONTEXT)
        place = ", ".join(filter(None, [f"part {part}", _heading_before(text, start)]))
        lines.append(f"({place}) {text[first:shown_to].strip()}")
        if sum(map(len, lines)) > size - 100 and index:
            lines[-1] = f"[{len(hits) - index:,} more. Search for something narrower.]"
            break
    return "\n\n".join(lines)


def _heading_before(text: str, position: int) -> str:
    start = text.rfind("\n## ", 0, position) + 1
    heading = re.match(r"## (.{1,60})", text[start : start + 70])
    return heading[1] if heading else ""
