"""Show a long text in pieces that fit a model's context: one part, or the matching passages."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from tools.base.errors import InputError
from tools.text.matching import places_of
from tools.text.outline import PAGE_LEVEL, Heading, Outline, headings_in
from tools.text.passages import Passage, header_rows, passages_in
from tools.text.ranking import near_best, word_scores

MAX_RANKED = 8
_MAX_FOR_OTHER_WORDS = 3
_AROUND_A_MATCH = 300
_LONGEST_HEADER = 600
_LONGEST_FOOTER = 150
_LAST_LINE = 150
_PARTS_LISTED = 12
# Matches a table row that holds only a picture, as the first row of an infobox often does.
_ONLY_A_PICTURE = re.compile(r"\| \[?!\[[^|]*[\])] \|[ |]*")


class LongText:
    """A text in parts of `size` characters. With `outline`, part 1 starts with the headings."""

    def __init__(self, text: str, size: int, *, outline: bool = False) -> None:
        self.text, self._size = text, size
        has_outline = outline and len(text) > size
        self._outline = Outline(text if has_outline else "", size // 5, len(text) // size + 2)
        self._parts = split_text(text, size, self._outline.size)
        self._ends = list(accumulate(len(piece) for _, piece in self._parts))

    def part(self, number: int) -> str:
        self.span_of(number)  # Raises if there is no such part.
        count = len(self._parts)
        outline = self._outline.text(self._part_at) if number == 1 else ""
        first_line = f"[Part {number} of {count}, {len(self.text):,} characters in all]"
        return "\n".join(filter(None, [outline, first_line, "".join(self._parts[number - 1])]))

    def span_of(self, number: int) -> tuple[int, int]:
        """Where a part starts and ends."""
        if not 1 <= number <= (count := len(self._ends)):
            raise InputError(f"There is no part {number}: the parts go from 1 to {count}.")
        return [0, *self._ends][number - 1], self._ends[number - 1]

    def parts_between(self, start: int, end: int) -> str:
        first, last = self._part_at(start), self._part_at(end - 1)
        return f"part {first}" if first == last else f"parts {first}-{last}"

    def place_of(self, position: int) -> str:
        """The part, the heading and any page of a PDF, such as "part 2, Methods, Page 4"."""
        return ", ".join([f"part {self._part_at(position)}", *self._titles_above(position)])

    def context_at(self, position: int) -> str:
        """What a reader who starts at `position` has missed: headings and a table's header."""
        titles = ", ".join(self._titles_above(position - 1))
        header = _last_header(self.text[:position]) if self.text.startswith("|", position) else ""
        return "\n".join(filter(None, [titles and f"(Continued: {titles})", header.strip()]))

    def middle_of(self, start: int, end: int) -> int:
        """Where to cut a stretch in two: between parts if it has several, or else between lines."""
        if between := [cut for cut in self._ends if start < cut < end]:
            return min(between, key=lambda cut: abs(cut - (start + end) // 2))
        return _last_break(self.text, start + (end - start) // 3, start + (end - start) * 3 // 5)

    def search(self, phrase: str | Sequence[str]) -> str:
        """List the passages that contain `phrase` (or any of several), or else the closest ones.

        Case, accents and the shape of quotation marks do not matter.
        """
        passages = passages_in(self.text, max(self._size * 2 // 3, 50))
        where = f"for {phrase!r} in {len(self.text):,} characters"
        if places := matches(self.text, phrase):
            found = self._holding(places, passages)
            return self._listed(f"[{len(places):,} matches {where}]", found)
        found = self._closest(" ".join(_phrases(phrase)), passages)
        closest = ". These passages have some of its words, the best first" if found else ""
        return self._listed(f"[0 matches {where}{closest}]", found)

    def _holding(self, places: list[tuple[int, int]], passages: list[Passage]) -> list[Passage]:
        starts = [passage.start for passage in passages]
        found: list[Passage] = []
        for start, end in places:
            shown_to = found[-1].end if found else 0
            if end <= shown_to:
                continue
            first, last = (max(bisect_right(starts, at) - 1, 0) for at in (start, end - 1))
            if passages[last].kind == "heading":  # The useful text is below the heading.
                last = min(last + 1, len(passages) - 1)
            if passages[first].kind == "piece":
                start, end = self._around(start, end)
            else:
                start, end = passages[first].start, max(passages[last].end, end)
            end = self._past_page_break(end)
            found.append(passages[first]._replace(start=max(start, shown_to), end=end))
        return found

    def _past_page_break(self, end: int) -> int:
        """If a PDF's page ends within the sentence at `end`, take in the start of the next page."""
        reach = min(_AROUND_A_MATCH * 2, self._size // 4)
        pages = (heading.start for heading in self._headings if heading.level == PAGE_LEVEL)
        page = next((start for start in pages if 0 <= start - end <= _LONGEST_FOOTER), None)
        if page is None or not re.search(r"[^\W\d]{2},?\s*\Z", self.text[max(end - 9, 0) : end]):
            return end
        return _last_break(self.text, page + reach // 2, page + reach)

    def _around(self, start: int, end: int) -> tuple[int, int]:
        """Whole lines or sentences on both sides of a match in a very long paragraph."""
        reach = min(_AROUND_A_MATCH, self._size // 4)
        first = max(start - reach, 0)
        before = re.search(r"(?s).*\n\n|.*?(?:\n|[.!?] )", self.text[first:start])
        after = re.match(r"(?s).*?\n\n|.*(?:\n|[.!?] )", self.text[end : end + reach])
        is_near_end = end + reach >= len(self.text)
        return (
            first + before.end() if before and first else first,
            end + after.end() if after and not is_near_end else end + reach,
        )

    def _closest(self, query: str, passages: list[Passage]) -> list[Passage]:
        """The best passages, and then the best ones for the words that those lack.

        A query often repeats the page's title, which would otherwise crowd out the fact.
        """
        passages = [passage for passage in passages if passage.kind != "heading"]
        texts = [
            (self.text[passage.start : passage.end], context_of(passage)) for passage in passages
        ]
        points = word_scores(query, texts)
        best = near_best([sum(words.values()) for words in points])[:MAX_RANKED]
        shown = {word for index in best for word in points[index]}
        rest = [sum(words[word] for word in words if word not in shown) for words in points]
        return [passages[index] for index in best + near_best(rest)[:_MAX_FOR_OTHER_WORDS]]

    def _listed(self, first_line: str, passages: list[Passage]) -> str:
        entries, above, room = [first_line], "", self._size - len(first_line) - _LAST_LINE
        for index, passage in enumerate(passages):
            place = self.place_of(passage.start)
            entry = f"({place}) {self.text[passage.start : passage.end].strip()}"
            header = "" if _ONLY_A_PICTURE.fullmatch(passage.header) else passage.header
            leads = "\n".join(filter(None, [passage.lead, header]))
            if leads and leads != above:
                entry = f"{leads[: min(_LONGEST_HEADER, self._size // 4)]}\n\n{entry}"
            above, room = leads, room - len(entry) - 2
            if room < 0 and index:
                entries.append(self._left_out(passages[index:]))
                break
            entries.append(entry)
        return "\n\n".join(entries)

    def _left_out(self, passages: list[Passage]) -> str:
        parts = sorted({self._part_at(passage.start) for passage in passages})
        listed = ", ".join(map(str, parts[:_PARTS_LISTED]))
        if len(parts) > _PARTS_LISTED:
            listed += " and later"
        return f"[{len(passages):,} more, in part {listed}. Search for something narrower.]"

    def _titles_above(self, position: int) -> list[str]:
        nearest = {
            heading.level == PAGE_LEVEL: heading.title[:80]
            for heading in self._headings
            if heading.start <= position
        }
        return [nearest[is_page] for is_page in sorted(nearest)]

    @cached_property
    def _headings(self) -> list[Heading]:
        return headings_in(self.text)

    def _part_at(self, position: int) -> int:
        return min(bisect_right(self._ends, position) + 1, len(self._ends))


def matches(text: str, phrase: str | Sequence[str]) -> list[tuple[int, int]]:
    """The start and end of each match. Models may write several phrases as "a|b" or "a OR b"."""
    phrases = _phrases(phrase)
    either = [choice for given in phrases for choice in re.split(r"\|| OR ", given)]
    return places_of(phrases, text) or (places_of(either, text) if either != phrases else [])


def context_of(passage: Passage) -> str:
    return "\n".join([*passage.headings, passage.lead, passage.header[:_LONGEST_HEADER]])


def _phrases(phrase: str | Sequence[str]) -> list[str]:
    return list(map(str, phrase)) if isinstance(phrase, list | tuple) else [str(phrase)]


def split_text(text: str, size: int, reserved: int = 0) -> list[tuple[str, str]]:
    """Split `text` into (table header to repeat, piece), at a line's end where possible.

    The first piece is shorter by `reserved`.
    """
    parts, start, header = [], 0, ""
    while len(text) - start > (room := size - len(header) - reserved):
        end = _last_break(text, start + room // 2, start + room)
        parts.append((header, text[start:end]))
        header = _last_header(header + text[start:end]) if text.startswith("|", end) else ""
        header = header if len(header) < size // 4 else ""
        start, reserved = end, 0
    return [*parts, (header, text[start:])]


def _last_break(text: str, start: int, end: int) -> int:
    """The last end of a line in this stretch, or else of a sentence, or else the stretch's end."""
    return text.rfind("\n", start, end) + 1 or text.rfind(". ", start, end) + 1 or end


def _last_header(text: str) -> str:
    """The header lines of the table at the end of `text`, or "" if there is none."""
    rule = text.rfind("\n|---|")
    if rule < 0 or "\n\n" in text[rule:]:
        return ""
    lines = text[text.rfind("\n", 0, rule) + 1 :].split("\n", 5)[:5]
    count = header_rows([lines[0], *lines[2:]])
    return "\n".join(lines[: count + 1]) + "\n"
