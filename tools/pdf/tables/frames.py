"""The parts of a page that ruling lines mark off, each of which may hold a table."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from tools.pdf.geometry.boxes import Box, around, lines_of, overlap
from tools.pdf.geometry.lines import LIST_MARK, Phrase, TextLine, is_wordy
from tools.pdf.geometry.rules import Rule, Rules
from tools.pdf.tables.cells import SIGNS, is_amount, is_numeric
from tools.pdf.tables.grid import CAPTION, TABLE_GAP

_NEAR = 3  # Points.
_MOST_RULES = 600
_LONG_PARAGRAPH = 10  # Lines.


class Frame(NamedTuple):
    box: Box
    rules: Rules

    @property
    def is_closed(self) -> bool:
        """Whether it has a rule down each side."""
        sides = self.rules.beside(self.box.middle)
        return (
            bool(sides) and sides[0] < self.box.left + _NEAR and sides[-1] > self.box.right - _NEAR
        )


def find_frames(rules: Rules, phrases: Sequence[Phrase], prose: list[list[Phrase]]) -> list[Frame]:
    """Groups of rules that touch or are stacked with the same width, the smallest first."""
    if not 2 <= len(rules.horizontal) <= _MOST_RULES:
        return []
    groups = {rule: [rule] for rule in rules.horizontal}

    def link(a: Rule, b: Rule) -> None:
        if groups[a] is not groups[b]:
            groups[a] += groups[b]
            groups.update(dict.fromkeys(groups[b], groups[a]))

    for upright in rules.vertical[:_MOST_RULES]:
        near = rules.between(upright.start - _NEAR, upright.end + _NEAR)
        for a, b in pairwise(r for r in near if r.start - _NEAR < upright.at < r.end + _NEAR):
            link(a, b)
    by_middle = sorted(phrases, key=attrgetter("middle"))
    middles = [phrase.middle for phrase in by_middle]
    columns = [(around(run), len(run)) for run in prose]
    for index, upper in enumerate(rules.horizontal):
        lower = next((r for r in rules.horizontal[index + 1 :] if _is_as_wide(r, upper)), None)
        if lower and groups[upper] is not groups[lower]:
            strip = Box("", upper.start, upper.at, upper.end, lower.at)
            level = by_middle[bisect(middles, upper.at) : bisect(middles, lower.at)]
            if _may_be_rows(strip, rules, level) and not _has_prose(strip, columns):
                link(upper, lower)
    unique = {id(group): group for group in groups.values() if len(group) > 1}
    frames = [_frame(group, rules) for group in unique.values()]
    return sorted(frames, key=lambda frame: frame.box.width * frame.box.height)


def text_in(frame: Frame, free: list[Phrase], lines: Sequence[TextLine]) -> list[Phrase]:
    """The text in a frame, and the rows that go on above and below an open one."""
    box = frame.box
    inside = [phrase for phrase in free if is_inside(phrase, box)]
    if len(inside) < 2 or frame.is_closed:
        return inside
    level = [phrase for phrase in free if overlap(phrase, box) > 0]
    above = lines_of([phrase for phrase in level if phrase.middle <= box.top])
    below = lines_of([phrase for phrase in level if phrase.middle >= box.bottom])
    inside = [*_adjoining(above[::-1], box, inside), *inside, *_adjoining(below, box, inside)]
    if any(_has_more_rows(outward, inside) for outward in (above[::-1], below)):
        return []  # The rules are those of a few sums in a longer table.
    # The rules may be under only some of a table's columns.
    own = [lines[order] for order in {phrase.order for phrase in inside}]
    wider = sum(line[0].left < box.left - 6 or line[-1].right > box.right + 20 for line in own)
    before = [phrase for phrase in free if phrase.right < box.left]
    return [] if 2 * wider > len(own) or _lacks_its_labels(inside, before) else inside


def _has_more_rows(outward: list[list[Phrase]], inside: list[Phrase]) -> bool:
    """Whether a row of amounts in the same columns comes next, after labels at most."""
    edge, taken = around(inside), set(inside)
    width = edge.width
    for line in [line for line in outward if line[0] not in taken][:4]:
        first, last = line[0], line[-1]
        gap = max(first.top - edge.bottom, edge.top - first.bottom)
        if gap > TABLE_GAP * first.height or CAPTION.match(first.text):
            return False
        if len(line) > 1:
            return is_amount(last.text) and any(
                is_amount(other.text) and abs(other.right - last.right) < last.height
                for other in inside
            )
        if is_wordy(first) and first.width > 0.8 * width:
            return False
        edge = first
    return False


def _lacks_its_labels(inside: list[Phrase], before: list[Phrase]) -> bool:
    """Whether the rows start with amounts, and have text on their level to the left."""
    firsts = [line[0] for line in lines_of(inside) if len(line) > 1] if before else []
    labelled = sum(
        (is_amount(first.text) or first.text in SIGNS)
        and any(abs(first.bottom - label.bottom) < first.height / 2 for label in before)
        for first in firsts
    )
    return labelled > len(firsts) / 3


def _adjoining(lines: list[list[Phrase]], frame: Box, inside: list[Phrase]) -> Iterator[Phrase]:
    """The lines outside a frame, from the nearest, for as long as they may be the same table's."""
    edge, single = frame, 0
    for line in lines:
        first = line[0]
        is_far = max(first.top - edge.bottom, edge.top - first.bottom) > 1.2 * first.height
        is_wider = first.left < frame.left - 20 or line[-1].right > frame.right + 20
        single = single + 1 if len(line) == 1 else 0
        if is_far or is_wider or CAPTION.match(first.text) or single > 4:
            return
        if len(line) == 1:
            fits = first.width < frame.width / 2
        elif first.top < frame.top or any(is_numeric(phrase.text) for phrase in line[1:]):
            fits = not all(map(is_wordy, line))
        else:
            fits = (
                not LIST_MARK.fullmatch(first.text)
                and not is_wordy(first)
                and all(_lines_up(p, inside) for p in line)
            )
        if not fits:
            return
        yield from line
        edge = first


def _lines_up(box: Box, others: list[Phrase]) -> bool:
    return any(
        min(
            abs(box.left - other.left), abs(box.centre - other.centre), abs(box.right - other.right)
        )
        < 1
        for other in others
    )


def is_inside(box: Box, frame: Box) -> bool:
    _, left, top, right, bottom = box
    return (
        frame.top < (top + bottom) / 2 < frame.bottom
        and frame.left < (left + right) / 2 < frame.right
    )


def _is_as_wide(a: Rule, b: Rule) -> bool:
    return abs(a.start - b.start) < _NEAR and abs(a.end - b.end) < _NEAR


def _may_be_rows(strip: Box, rules: Rules, phrases: Sequence[Phrase]) -> bool:
    """Whether the strip between two rules is part of a table, and not the space between two."""
    if strip.height < 2 * _NEAR:
        return True
    for y in (strip.top - _NEAR, strip.bottom + _NEAR):
        if any(abs(x - strip.left) < _NEAR for x in rules.beside(y)):
            return False
    inside = [phrase for phrase in phrases if is_inside(phrase, strip)]
    if not inside:
        return strip.height < 5 * _NEAR
    lines = lines_of(inside)
    if any(CAPTION.match(line[0].text) for line in lines):
        return False
    spare = strip.height - around(inside).height
    return len(lines) < len(inside) or spare < 2.2 * inside[0].height


def _has_prose(strip: Box, columns: list[tuple[Box, int]]) -> bool:
    """Whether the strip holds a column of the page's prose, as opposed to a cell's long text."""
    return any(
        is_inside(box, strip)
        and overlap(box, strip) > 0.4 * strip.width
        and (lines >= _LONG_PARAGRAPH or box.left < strip.left + 0.05 * strip.width)
        for box, lines in columns
    )


def _frame(group: list[Rule], rules: Rules) -> Frame:
    box = around([Box("", rule.start, rule.at, rule.end, rule.at) for rule in group])
    vertical = [
        rule
        for rule in rules.vertical
        if box.left - _NEAR < rule.at < box.right + _NEAR
        and min(rule.end, box.bottom) - max(rule.start, box.top) > _NEAR
    ]
    box = around([box, *(Box("", rule.at, rule.start, rule.at, rule.end) for rule in vertical)])
    horizontal = [r for r in rules.horizontal if r.start < box.right and box.left < r.end]
    return Frame(box, Rules(horizontal, vertical, rules.shapes))
