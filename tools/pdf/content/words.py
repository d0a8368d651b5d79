"""From a page's characters to its words, apart for each direction in which text runs.

Raised text gets a `^` before it, as in 10^3, and struck text `~~` around it.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tools.pdf.content.calls import Array
from tools.pdf.content.characters import Characters, decoded, readable
from tools.pdf.content.objects import placed
from tools.pdf.geometry.boxes import Words, around_runs
from tools.pdf.geometry.rules import THIN

# In multiples of the text height.
_TOUCHING = 0.05
_OVERHANG = 0.5
_NARROW_SPACE = 0.15
_STEP = 0.18
_CELL_GAP = 0.3
_LETTER_SPACING = 1.0
_WATERMARK_HEIGHT = 2.5

_SLANTED = 4  # After the four quarter turns.
_CJK = 0x2E80
_READS_WELL_UNMARKED = re.compile(r"st|nd|rd|th|[^\w(\[+\u2212\u2013-]")
_NOTE_SIGN = re.compile(r"[※*\uff0a]")


class Layer(NamedTuple):
    """The words that run in one direction, in the order of the file."""

    words: Words
    """In points from the top left of the page, held so that they are upright."""
    matrix: Array
    """From the file's coordinates to those of the words."""
    rotation: int
    """The degrees by which to turn the page clockwise to read the words."""


class PageWords(NamedTuple):
    layers: list[Layer]
    """The one with the most words comes first."""
    aside: str
    """Watermarks, and other slanted text."""


def page_words(page: Any, textpage: Any, strokes: Array | None = None) -> PageWords:
    """`strokes` are the bounds of the page's straight lines, which may strike out text."""
    characters = Characters(textpage)
    if not len(characters.codes):
        return PageWords(
            [Layer(Words.of([]), _upright(page, 0, False), -page.get_rotation() % 360)], ""
        )
    turns, is_mirrored = _directions(characters)
    layers, aside = [], []
    for turn in np.flatnonzero(np.bincount(turns)).tolist():
        chosen = np.flatnonzero(turns == turn)
        if turn == _SLANTED:
            starts = np.flatnonzero(characters.after_space[chosen])
            aside.append(readable(decoded(np.insert(characters.codes[chosen], starts, 32))).strip())
            continue
        matrix = _upright(page, turn, False)
        if 2 * is_mirrored[chosen].sum() > len(chosen) and _runs_up(characters, chosen, matrix):
            matrix = _upright(page, turn, True)
        words, watermark = _Text(characters, chosen, matrix).words(strokes)
        layers.append(Layer(words, matrix, (90 * turn - page.get_rotation()) % 360))
        aside += watermark
    layers.sort(key=lambda layer: -len(layer.words))
    return PageWords(layers or [Layer(Words.of([]), _upright(page, 0, False), 0)], " ".join(aside))


def _directions(characters: Characters) -> tuple[Array, Array]:
    """For each character, its quarter turns to the left, and whether it is a mirror image."""
    # A character that follows another on its level runs the same way, so few need to be asked.
    left, bottom, right, top = edges = np.ascontiguousarray(characters.bounds.T)
    last_left, last_bottom, last_right, last_top = map(_before, edges)
    is_level = (bottom == last_bottom) & (top == last_top)
    starts = ~(is_level & (left > last_left) & (left < last_right + top - bottom))
    distance = np.max(
        [left - last_right, last_left - right, bottom - last_top, last_bottom - top], 0
    )
    starts &= characters.after_space | (distance > THIN)
    starts[0] = True
    a, b, c, d = characters.matrices(np.flatnonzero(starts)).T[:4]
    angles = np.arctan2(b, a) / (np.pi / 2)
    turns = np.where(abs(angles - angles.round()) < 0.12, angles.round() % 4, _SLANTED)
    piece = np.cumsum(starts) - 1
    return turns.astype(int)[piece], (a * d < b * c)[piece]


def _upright(page: Any, turn: int, is_mirrored: bool) -> Array:
    """The matrix after which text runs left to right, and y runs down from the page's corner."""
    cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[turn]
    down = 1 if is_mirrored else -1
    matrix = np.array([[cos, -sin * down, 0], [sin, cos * down, 0], [0, 0, 1]], float)
    matrix[2, :2] = -placed(np.array([page.get_bbox()]), matrix)[0, :2]
    return matrix


def _runs_up(characters: Characters, chosen: Array, matrix: Array) -> bool:
    """Whether the lines follow each other upwards. Some fonts undo a mirroring in their glyphs."""
    _, top, _, bottom = placed(characters.bounds.take(chosen, 0), matrix).T
    steps = np.diff(top + bottom) / (bottom - top)[1:].clip(1)
    return bool((steps < -1).sum() > (steps > 1).sum())


class _Text:
    """The characters of one direction. An array about a pair of them has the second's index."""

    def __init__(self, characters: Characters, chosen: Array, matrix: Array) -> None:
        self._characters, self._chosen, self._matrix = characters, chosen, matrix
        self._codes = characters.codes[chosen]
        self._text = decoded(self._codes)
        self._edges = placed(characters.bounds.take(chosen, 0), matrix).T
        self._left, self._top, self._right, self._bottom = self._edges
        self._height = self._bottom - self._top
        self._size = np.maximum(self._height, _before(self._height))
        self._gap = self._left - _before(self._right)
        self._rise = _before(self._bottom) - self._bottom
        self._is_digit = (self._codes >= ord("0")) & (self._codes <= ord("9"))
        self._starts = self._word_starts()
        self._opening: list[tuple[int, int]] = []
        self._closing: list[tuple[int, int]] = []

    def words(self, strokes: Array | None) -> tuple[Words, list[str]]:
        """The words, and those of a watermark."""
        self._part_note_signs()
        self._mark_raised()
        if strokes is not None and len(strokes):
            self._mark_struck(placed(strokes, self._matrix))
        starts = np.flatnonzero(self._starts)
        texts = readable(self._with_signs(starts)).split("\n")[1:]
        words = Words(texts, around_runs(self._edges, starts))
        watermark = list(_watermark(words))
        if dropped := {*watermark, *_repeats(words)}:
            kept = [text for index, text in enumerate(texts) if index not in dropped]
            edges = np.delete(words.edges, list(dropped), axis=1)
            return Words(kept, edges), [texts[index] for index in watermark]
        return words, []

    def _word_starts(self) -> Array:
        gap, size = self._gap, self._size
        shared = np.minimum(self._bottom, _before(self._bottom)) - np.maximum(
            self._top, _before(self._top)
        )
        # Boxes of neighbouring lines may overlap, but then the text has gone back to the margin.
        is_level = shared > np.where(gap < -3 * size, size / 2, 0)
        shift = abs(self._left - _before(self._left)) + abs(self._right - _before(self._right))
        touching = _TOUCHING * size
        is_cut = self._characters.may_be_false[self._chosen] & (abs(self._rise) < touching)
        is_cut &= (gap > -_OVERHANG * size) & (gap < touching)
        starts = (self._characters.after_space[self._chosen] & ~is_cut) | (~is_level & (shift > 2))
        are_digits = self._is_digit & _before(self._is_digit)
        starts[self._missing_spaces(np.where(starts, -np.inf, gap), are_digits)] = True
        starts |= are_digits & is_level & (self._rise < -_STEP * size)
        starts |= np.diff(self._chosen, prepend=-2) > 1
        starts[1:] &= (self._codes[1:] & 0xFFFFFC00) != 0xDC00  # The second half of a character.
        return np.asarray(starts)

    def _missing_spaces(self, gaps: Array, are_digits: Array) -> Array:
        """Where one of the gaps within words parts cells that are placed by character spacing."""
        at = np.flatnonzero(gaps > _NARROW_SPACE * self._size)
        if not len(at):
            return at
        gap, size = gaps[at], self._size[at]
        beside = gaps.take([at - 1, at + 1], mode="clip")
        codes = self._codes.take([at - 1, at], mode="clip")
        is_even = abs(gap - beside).min(axis=0) < 0.1 * size
        is_tight = beside.max(axis=0) < _TOUCHING * size
        is_latin = (codes < _CJK).all(axis=0)
        are_letters = (((codes | 32) - ord("a") < 26) | (codes >= 0xC0)).all(axis=0)
        is_space = is_latin & ((gap > _LETTER_SPACING * size) | (are_letters & is_tight))
        is_space |= are_digits[at] & (gap > _CELL_GAP * size) & ~is_even
        return np.extract(is_space, at)

    def _part_note_signs(self) -> None:
        """Start a word after a note's number. Only size and position tell ※1 2,936 from ※12,936."""
        for sign in _NOTE_SIGN.finditer(self._text):
            start, end = sign.end(), self._end_of_word(sign.start())
            if self._starts[sign.start()] and end > start:
                steps = (
                    self._gap[start:end],
                    self._rise[start:end],
                    np.diff(self._top[start - 1 : end]),
                )
                shifts = np.maximum(steps[0], np.maximum(abs(steps[1]), abs(steps[2])))
                after_digit = shifts * [self._text[at - 1].isdigit() for at in range(start, end)]
                if after_digit.max() > np.median(shifts) + 0.3:
                    self._starts[start + after_digit.argmax()] = True

    def _mark_raised(self) -> None:
        """Mark a power or a footnote's mark, if it has a digit or follows one."""
        base = _before(self._height)
        likely = (self._rise > 0.1 * base) & (self._rise < base) & (abs(self._gap) < 0.2 * base)
        found = np.flatnonzero(likely & (self._height < 1.05 * base))
        if not len(found):
            return
        # A box also rises when the font changes, so the baselines decide.
        rises = self._baselines(found - 1) - self._baselines(found)
        for start in found[(rises > _STEP * base[found]) & (found > 0)].tolist():
            end = self._end_of_word(start)
            drops = np.flatnonzero(-self._rise[start + 1 : end] > _STEP * base[start])
            end = start + 1 + int(drops[0]) if len(drops) else end
            if not self._is_digit[start - 1 : end].any() or _NOTE_SIGN.match(self._text, start):
                continue
            if not _READS_WELL_UNMARKED.match(self._text, start):
                self._opening.append((start, ord("^")))
            self._starts[start] = False
            if end < len(self._text) and abs(self._gap[end]) < 0.1 * base[start]:
                self._starts[end] = self._text[end].isalnum()
            self._top[start:end] = self._top[start - 1]

    def _mark_struck(self, strokes: Array) -> None:
        is_level = (strokes[:, 3] - strokes[:, 1] <= THIN) & (strokes[:, 2] - strokes[:, 0] > THIN)
        if not is_level.any():
            return
        left, top, right, bottom = strokes[is_level].T
        middles = self._top + 0.55 * self._height
        order = np.argsort(middles, kind="stable")
        y, reach = (top + bottom) / 2, 0.15 * self._height[order[len(order) // 2]] + 0.5
        firsts, lasts = (np.searchsorted(middles[order], y + side) for side in (-reach, reach))
        struck = np.zeros(len(order), bool)
        is_covered = (lasts - firsts) * 8 * reach > right - left  # If all were on the line.
        for index in np.flatnonzero(is_covered)[:500]:
            near = order[firsts[index] : lasts[index]]
            struck[self._under(np.sort(near), left[index], right[index], y[index])] = True
        for at in np.flatnonzero(struck).tolist():
            if self._starts[at] or not struck[at - 1]:
                self._opening += [(at, ord("~"))] * 2
            if at + 1 == len(struck) or self._starts[at + 1] or not struck[at + 1]:
                self._closing += [(at + 1, ord("~"))] * 2
                self._starts[at + 1 : at + 2] |= self._text[at + 1 : at + 2].isalnum()

    def _under(self, near: Array, left: float, right: float, y: float) -> Array:
        """Those of the characters `near` that a line strikes out. A chart's lines run on."""
        covered = np.minimum(self._right[near], right) - np.maximum(self._left[near], left)
        is_whole = covered > 0.9 * (self._right[near] - self._left[near])
        whole = near[is_whole]
        if covered.clip(0).sum() < 0.6 * (right - left) or not any(
            self._text[at].isalnum() for at in whole
        ):
            return near[:0]
        if not 0.12 < (self._baselines(whole[:1])[0] - y) / self._height[whole[0]] < 0.42:
            return near[:0]
        is_beside = (np.isin(near - 1, whole) & ~self._starts[near]) | np.isin(
            near + 1, whole[~self._starts[whole]]
        )
        return np.asarray(near[is_whole | (is_beside & (covered > 0.11 * self._height[near]))])

    def _with_signs(self, starts: Array) -> str:
        """The text with a line break before each word, and the signs for raised and struck text."""
        closing, opening = (
            np.array(signs, int).reshape(-1, 2) for signs in (self._closing, self._opening)
        )
        breaks = np.column_stack([starts, np.full(len(starts), ord("\n"))])
        return decoded(np.insert(self._codes, *np.concatenate([closing, breaks, opening]).T))

    def _end_of_word(self, at: int) -> int:
        later = self._starts[at + 1 : at + 100]
        return at + 1 + int(later.argmax() if later.any() else len(later))

    def _baselines(self, indexes: Array) -> Array:
        origins = self._characters.origins(self._chosen[indexes])
        return np.asarray(origins @ self._matrix[:2, 1] + self._matrix[2, 1])


def _before(values: Array) -> Array:
    return np.concatenate((values[:1], values[:-1]))


def _watermark(words: Words) -> Iterator[int]:
    """The indexes of very large words that lie across others."""
    left, top, right, bottom = words.edges
    heights = bottom - top
    x, y = (left + right) / 2, (top + bottom) / 2
    is_large = heights > _WATERMARK_HEIGHT * np.sort(heights)[len(words) // 2]
    for index in np.flatnonzero(is_large & (right - left > heights)).tolist():
        is_within = (left[index] < x) & (x < right[index])
        under = is_within & (abs(y - y[index]) < heights[index] / 4)
        if len(words.texts[index]) > 2 and (under & ~is_large).any():
            yield index


def _repeats(words: Words) -> Iterator[int]:
    """The indexes of words that are printed again, to look bold or to have a shadow."""
    left, top, right, bottom = words.edges
    order = np.argsort(bottom)
    lines = np.cumsum(np.diff(bottom[order], prepend=0) > 0.25 * (bottom - top)[order])
    order = order[np.lexsort((left[order], lines))]
    a, b = order[:-1], order[1:]
    overlap = np.minimum(right[a], right[b]) - np.maximum(left[a], left[b])
    is_level = abs(bottom[a] - bottom[b]) < 0.25 * (bottom - top)[a]
    is_over = is_level & (overlap > 0.55 * np.minimum((right - left)[a], (right - left)[b]))
    for pair in zip(a[is_over].tolist(), b[is_over].tolist(), strict=True):
        short, long = sorted(pair, key=lambda index: (len(words.texts[index]), -index))
        if words.texts[short] in words.texts[long]:
            yield short
