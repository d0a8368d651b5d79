"""Show a long text in pieces that fit a model's context: one part, or the matching passages."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import attrgetter

from tools.base.document import Document
from tools.base.errors import InputError
from tools.text.matching import fold, places_of
from tools.text.outline import PAGE_LEVEL, Heading, Outline, PageOutline, headings_in, section_of
from tools.text.passages import Passage, header_rows, passages_in
from tools.text.ranking import WordIndex, keywords, near_best

MAX_RANKED = 8
MAX_INDEXED = 50_000
_MAX_FOR_OTHER_WORDS = 3
_AROUND_A_MATCH = 300
_LONGEST_HEADER = 600
_LONGEST_FOOTER = 150
_LAST_LINE = 150
_PARTS_LISTED = 12
_TEXTS_KEPT = 4
_START = attrgetter("start")
_ENDING = re.compile(r"(?<=[a-z]{4})(?:i?es?|s|i?ed|ing|y)$")
# Matches a table row that holds only a picture, as the first row of an infobox often does.
_ONLY_A_PICTURE = re.compile(r"\| \[?!\[[^|]*[\])] \|[ |]*")


class LongText:
    """A text in parts of `size` characters. Part 1 starts with an outline.

    For a long PDF, the outline is made of its `contents`. If `text` `is_start`, as when only its
    first pages have been read, the last part is incomplete and must not be asked for.
    """

    def __init__(self, text: str, size: int, contents: str = "", *, is_start: bool = False) -> None:
        self.text, self._size, self._contents, self._is_start = text, size, contents, is_start

    def part(self, number: int) -> str:
        self.span_of(number)  # Raises if there is no such part.
        outline = self._outline.text(self._part_at) if number == 1 else ""
        if self._is_start:
            whole = "a long PDF, which goes on. section='Page 7' gives one page"
        else:
            whole = f"{len(self._parts)}, {len(self.text):,} characters in all"
        lines = [outline, f"[Part {number} of {whole}]", "".join(self._parts[number - 1])]
        return "\n".join(filter(None, lines))

    def span_of(self, number: int) -> tuple[int, int]:
        """Where a part starts and ends."""
        count = len(self._ends)
        if not 1 <= number <= count:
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
        where = f"for {phrase!r} in {len(self.text):,} characters"
        if places := self.matches(phrase):
            found = self._holding(places, self._passages)
            return self._listed(f"[{len(places):,} matches {where}]", found)
        found = self._closest(" ".join(_phrases(phrase)))
        closest = ". These passages have some of its words, the best first" if found else ""
        return self._listed(f"[0 matches {where}{closest}]", found)

    def matches(self, phrase: str | Sequence[str]) -> list[tuple[int, int]]:
        """The start and end of each match. Models may write several as "a|b" or "a OR b"."""
        phrases = _phrases(phrase)
        either = [choice for given in phrases for choice in re.split(r"\|| OR ", given)]
        places = places_of(phrases, self._folded)
        return places or (places_of(either, self._folded) if either != phrases else [])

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
        later = bisect_left(self._pages, end, key=_START)
        page = self._pages[later].start if later < len(self._pages) else None
        if page is None or page - end > _LONGEST_FOOTER:
            return end
        if not re.search(r"[^\W\d]{2},?\s*\Z", self.text[max(end - 9, 0) : end]):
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

    def _closest(self, query: str) -> list[Passage]:
        """The best passages, and then the best ones for the words that those lack.

        A query often repeats the page's title, which would otherwise crowd out the fact.
        """
        is_long = len(self._passages) > MAX_INDEXED
        passages, word_index = self._index(self._likeliest(query)) if is_long else self._indexed
        points = word_index.points(query)
        best = near_best([sum(words.values()) for words in points])[:MAX_RANKED]
        shown = {word for index in best for word in points[index]}
        rest = [sum(words[word] for word in words if word not in shown) for words in points]
        return [passages[index] for index in best + near_best(rest)[:_MAX_FOR_OTHER_WORDS]]

    def _likeliest(self, query: str) -> list[Passage]:
        """The passages with the most of the query's words, where there are too many to index."""
        starts, counts = list(map(_START, self._passages)), Counter[int]()
        found = [places_of([_ENDING.sub("", word)], self._folded) for word in keywords(query)]
        for places in sorted(found, key=len):  # Among equal counts, the rarer word wins.
            counts.update({bisect_right(starts, start, 1) - 1 for start, _ in places})
        return [self._passages[index] for index, _ in sorted(counts.most_common(MAX_INDEXED))]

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
        kinds = self._titles, self._pages
        found = [(kind, bisect_right(kind, position, key=_START)) for kind in kinds]
        return [kind[count - 1].title[:80] for kind, count in found if count]

    def _part_at(self, position: int) -> int:
        return min(bisect_right(self._ends, position) + 1, len(self._ends))

    @cached_property
    def _outline(self) -> Outline:
        if self._contents:
            return PageOutline(self._contents, self._size // 5)
        headings = self._headings if len(self.text) > self._size else []
        return Outline(headings, self._size // 5, len(self.text) // self._size + 2)

    @cached_property
    def _parts(self) -> list[tuple[str, str]]:
        return split_text(self.text, self._size, self._outline.size)

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(len(piece) for _, piece in self._parts))

    @cached_property
    def _headings(self) -> list[Heading]:
        return headings_in(self.text)

    @cached_property
    def _pages(self) -> list[Heading]:
        return [heading for heading in self._headings if heading.level == PAGE_LEVEL]

    @cached_property
    def _titles(self) -> list[Heading]:
        return [heading for heading in self._headings if heading.level != PAGE_LEVEL]

    @cached_property
    def _folded(self) -> str:
        return fold(self.text)

    @cached_property
    def _passages(self) -> list[Passage]:
        return passages_in(self.text, max(self._size * 2 // 3, 50))

    @cached_property
    def _indexed(self) -> tuple[list[Passage], WordIndex]:
        return self._index(self._passages)

    def _index(self, passages: list[Passage]) -> tuple[list[Passage], WordIndex]:
        found = [passage for passage in passages if passage.kind != "heading"]
        texts = [(self.text[passage.start : passage.end], context_of(passage)) for passage in found]
        return found, WordIndex(texts)


# A model asks for each part and search with a call of its own.
_kept = lru_cache(_TEXTS_KEPT)(LongText)


def text_of(document: Document, section: str, size: int) -> LongText:
    """A document, or one section, in parts. A long PDF has already been cut to its section."""
    if not section:
        is_start = bool(document.contents) and document.is_abridged
        return _kept(document.text, size, document.contents, is_start=is_start)
    return _kept(document.text if document.contents else section_of(document.text, section), size)


def chars_up_to(part: int, size: int) -> float:
    """How much of a text's start is sure to hold this part whole. Part 0 stands for all of it."""
    return part * size + 1 if part > 0 else math.inf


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
