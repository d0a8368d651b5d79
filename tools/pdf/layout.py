"""From words and their positions to Markdown in reading order, for PDF pages and for OCR.

The order of the file is kept, since it is nearly always right. Only what is shown to be a table
or out of order is rebuilt.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from tools.pdf.geometry.boxes import LINE_END_HYPHEN, Box, around, is_broken, lines_of, overlap
from tools.pdf.geometry.lines import (
    LEADER,
    Phrase,
    TextLine,
    follows,
    has_leader,
    is_prose,
    is_wordy,
    text_lines,
)
from tools.pdf.geometry.rules import Rules
from tools.pdf.hyphens import with_whole_words
from tools.pdf.tables.find import find_tables
from tools.pdf.tables.grid import Grid

PARAGRAPH_GAP = 0.7  # In multiples of the text height.
_COLUMN_LINES = 4
_MOST_BLOCKS = 300
_LOOKS_LIKE_MARKDOWN = re.compile(r"^(?=#+ |```)", re.MULTILINE)

Block = list[TextLine] | Grid
"""Lines that follow each other down a column, or a table."""


def ocr_markdown(phrases: Iterable[Box]) -> str:
    """The text of phrases that come in no order."""
    blocks = find_blocks([phrase for line in lines_of(phrases) for phrase in line], Rules())
    return with_whole_words([to_markdown(blocks)])[0]


def find_blocks(words: Iterable[Box], rules: Rules) -> list[Block]:
    lines = text_lines(words)
    phrases = [phrase for line in lines for phrase in line]
    if (ordered := _down_columns(phrases, rules)) != phrases:
        lines = text_lines(word for phrase in ordered for word in phrase.words)
    grids = find_tables(lines, rules)
    table_of = {id(phrase): grid for grid in grids for phrase in grid.phrases}
    blocks: list[Block] = []
    shown: set[int] = set()
    for line in lines:
        if grids:
            for phrase in line:
                if (grid := table_of.get(id(phrase))) and id(grid) not in shown:
                    shown.add(id(grid))
                    blocks.append(grid)
            line = [phrase for phrase in line if id(phrase) not in table_of]
        if line:
            last = blocks[-1] if blocks else None
            if isinstance(last, list) and follows(around(last[-1]), around(line)):
                last.append(line)
            else:
                blocks.append([line])
    return _in_order(_footer_last(blocks)) if len(blocks) < _MOST_BLOCKS else blocks


def to_markdown(blocks: Iterable[Block]) -> str:
    """Hyphens at the ends of lines are left for `with_whole_words` to decide."""
    texts: list[str] = []
    for block in blocks:
        text = block.to_markdown() if isinstance(block, Grid) else _text(block)
        if texts and text[0].islower() and is_broken(texts[-1], text):
            text = texts.pop()[:-1] + LINE_END_HYPHEN + text
        texts.append(text)
    return "\n\n".join(texts)


def prose_lines(blocks: Iterable[Block]) -> list[TextLine]:
    return [line for block in blocks if isinstance(block, list) for line in block]


def box_of(block: Block) -> Box:
    return block.box if isinstance(block, Grid) else around([p for line in block for p in line])


def _text(lines: list[TextLine]) -> str:
    gaps = [(b[0].top - a[0].bottom) / max(b[0].height, 1) for a, b in pairwise(lines)]
    # Double spacing is no sign of a new paragraph.
    usual = sorted(gaps)[len(gaps) // 3] if len(gaps) > 3 else 0
    text, *rest = ["  ".join([phrase.text for phrase in line]) for line in lines]
    for gap, line in zip(gaps, rest, strict=True):
        if is_broken(text, line):
            end, _, line = line.partition(" ")
            text = f"{text[:-1]}{LINE_END_HYPHEN}{end}"
        if line:
            text += ("\n\n" if gap > max(PARAGRAPH_GAP, usual + 0.4) else "\n") + line.lstrip()
    text = text.replace("~~ ~~", " ")
    if has_leader(text):
        text = LEADER.sub(" ... ", text)
    return _LOOKS_LIKE_MARKDOWN.sub(r"\\", text) if "#" in text or "`" in text else text


def _down_columns(phrases: list[Phrase], rules: Rules) -> list[Phrase]:
    """Where the file goes back and forth between two columns of prose, put the left one first."""
    wordy = [phrase for phrase in phrases if len(phrase.text) > 14]
    crossings = [
        b.left - 1
        for a, b in pairwise(wordy)
        if a.right < b.left and abs(a.top - b.top) < 2 * a.height
    ]
    if len(crossings) < _COLUMN_LINES:
        return phrases
    gutter = min(crossings, key=lambda x: (sum(p.left < x < p.right for p in phrases), -x))
    ordered: list[Phrase] = []
    for crosses, group in groupby(phrases, lambda phrase: phrase.left < gutter < phrase.right):
        run = list(group)
        left = [phrase for phrase in run if phrase.right <= gutter]
        right = [phrase for phrase in run if phrase.right > gutter]
        is_mixed = sum(a.right <= gutter < b.right for a, b in pairwise(run)) >= _COLUMN_LINES
        if not crosses and is_mixed and _are_columns(left, right, rules):
            run = _down_columns(left, rules) + _down_columns(right, rules)
        ordered += run
    return ordered


def _are_columns(left: list[Phrase], right: list[Phrase], rules: Rules) -> bool:
    """Whether one side is a column of prose. In a table, the two sides start afresh together."""
    box = around(left + right)
    rows = [
        rule
        for rule in rules.between(box.top, box.bottom)
        if rule.covers(left[0].centre) and rule.covers(right[0].centre)
    ]
    tops = {round(phrase.top) for phrase in left if phrase.text[0].isupper()}
    fresh = len({round(phrase.top) for phrase in right if phrase.text[0].isupper()} & tops)
    if len(rows) > 1 or fresh >= max(3, len(lines_of(left)) / 6):
        return False
    return is_prose(left) and is_prose(right) and sum(map(is_wordy, left)) >= _COLUMN_LINES


def _footer_last(blocks: list[Block]) -> list[Block]:
    """Many files have the footer first, and then the text would be sorted around it."""
    lowest = max((line[0].top for line in prose_lines(blocks)), default=0)
    below = [block for block in blocks if box_of(block).bottom > lowest]
    if not all(isinstance(block, list) and len(block) == 1 for block in below):
        return blocks
    return sorted(blocks, key=lambda block: any(block is other for other in below))


def _in_order(blocks: list[Block]) -> list[Block]:
    """Move what was added to the page later to where it stands, such as the entries in a form."""
    placed: list[tuple[Block, Box]] = []
    place = 0
    for block in blocks:
        if isinstance(block, list):
            if len(block) < 30 and not any(is_wordy(line[0]) for line in block[1:]):
                earlier = prose_lines(other for other, _ in placed)
                block = [line for line in block if not _fills_in(line, earlier)]
            if not block:
                continue
        box = box_of(block)
        under = (
            index
            for index, (other, at) in enumerate(placed)
            if _comes_before(box, at, other, index)
        )
        # What follows a moved block stays with it, such as the second column above a footer.
        is_above_next = place < len(placed) and box.bottom < placed[place][1].top + 2
        place = min(next(under, len(placed)), place if is_above_next else len(placed))
        placed.insert(place, (block, box))
        place += 1
    return [block for block, _ in placed]


def _fills_in(line: TextLine, earlier: Sequence[TextLine]) -> bool:
    """Add a line to an earlier one on its level, if it stands in a gap there or after a colon."""
    box = around(line)
    middle = box.middle
    for other in earlier:
        if not other[0].top < middle < other[0].bottom or box.left < other[0].left:
            continue
        last = other[-1]
        is_prompted = (
            last.text.rstrip(" _.").endswith(":") and box.left - last.right < 20 * box.height
        )
        if box.left < last.right + 0.5 * box.height or is_prompted:
            words = sorted(
                (word for phrase in other + line for word in phrase.words),
                key=lambda word: word.left,
            )
            other[:] = [phrase for part in text_lines(words) for phrase in part]
            return True
    return False


def _comes_before(box: Box, other: Box, block: Block, index: int) -> bool:
    """Whether `box` is above an earlier block, which does not go on from the one before that."""
    goes_on = isinstance(block, list) and not block[0][0].text[0].isupper() and len(block) > 1
    return box.bottom < other.top + 2 and overlap(box, other) > 0 and not (index and goes_on)
