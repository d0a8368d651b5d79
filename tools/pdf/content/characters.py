"""A page's printed characters and their positions, as arrays in the order of the file."""

import re
import unicodedata
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from tools.pdf.content.calls import Array, address, of_characters, returned

_IS_SPACE = np.zeros(0x10000, bool)
_IS_SPACE[
    [0, 9, 10, 32, 0xA0, *range(0x2000, 0x200C), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF]
] = True
_ACCENTS = {
    accent: unicodedata.normalize("NFKD", accent)[-1]
    for accent in "\xb4\xa8\xaf\xb8\u02dc\u02d8\u02d9\u02da\u02dd"
} | {"`": "\u0300", "\u02c6": "\u0302", "\u02c7": "\u030c"}
_IS_ACCENT = np.isin(np.arange(0x10000), list(map(ord, _ACCENTS)))
_SOFT_HYPHEN = 0xAD
_HYPHEN = 0xFFFE  # PDFium's mark for one at the end of a line, and for an unknown glyph.
_RETURN = 13
_MOST_REPAIRS = 500  # A page that needs more has no real text.
# A font may give no character for a ligature. TeX's have theirs at known codes, in two encodings.
_TEX_LIGATURES = {first + index: 0xFB00 + index for first in (0x0B, 0x1B) for index in range(5)}
# In other fonts only the word can tell. `_` is the unknown glyph.
_LIGATURE_IN = {
    "\ufb03": r"(?:\b[eo]|su|di|tra|[no]e)_c|\ba_(?:li|n|rm)",
    "\ufb00": r"(?:\b|in|un)[ea]_(?:ect|or[dt]|air)|di_(?:er|us)"
    r"|(?:\bo|su|bu)_(?:er|set)|(?:sta|tari)_s?\b",
    "\ufb02": r"_(?:ow|u[iocex]|ex|oo|oat)|\b_(?:a[gtv]|ight)|re_ect|con_ict|in_a[mt]|brie_y",
    "\ufb01": r"(?:pro|bene|\bde|\bcon|satis|(?:gn|ec|nt|ss|od|rt|er|al|pl|st|ot|ar|ur|un)i)_[a-z]"
    r"|\b_(?:rst|n[ade]|eld|gur|l[elt]|t|x|ve|sh|r[me]|b|scal)",
}
_PUNCTUATION = {"\x10": "“", "\x11": "”", "\x15": "\u2013", "\x16": "—", "\x88": "•"}
_PUNCTUATION["\uf0b7"] = "•"  # In the Symbol font.
_SPECIAL = re.compile("[\x01-\x09\x0b-\x1f\x7f-\x9f\uf0b7\ufb00-\ufdff\ufe70-\ufefc]")


class Characters:
    def __init__(self, textpage: Any) -> None:
        self._textpage = textpage
        codes = _codes(textpage)
        ends_line = _ends_line(codes)
        is_space = _IS_SPACE.take(codes, mode="clip") | ends_line
        self._indexes = np.flatnonzero(~is_space)
        bounds = self._ask("FPDFText_GetLooseCharBox", slice(None), 4, "f4")[:, [0, 3, 2, 1]]
        inked = codes[self._indexes]
        is_hyphen = (inked == _SOFT_HYPHEN) | (inked == _HYPHEN)
        inked[is_hyphen] = ord("-")
        is_kept = np.ones(len(bounds), bool)
        # A soft hyphen may have no size, even after `reveal_missing_glyphs`.
        for at in np.flatnonzero(is_hyphen & (bounds[:, 3] - bounds[:, 1] < 1.01)).tolist():
            before, after = bounds[at - 1], bounds[(at + 1) % len(bounds)]
            # It is kept if it ends its line, in the middle of a word.
            is_kept[at] = after[2] < before[0] and not is_space[self._indexes[at] - 1]
            bounds[at] = before
        accents = _put_on_accents(inked, bounds)
        is_kept[accents] = False
        self._indexes, self.codes = self._indexes[is_kept], inked[is_kept]
        self.bounds = bounds.compress(is_kept, axis=0)
        """Left, bottom, right and top. A box is as high as its font, and grows with its glyph."""
        self.after_space = np.diff(np.cumsum(is_space)[self._indexes], prepend=-1) > 0
        self.may_be_false = self.after_space & ends_line[self._indexes - 2 * self.after_space]
        """Spaces that PDFium adds by mistake: after an accent, and as line breaks between
        characters that are placed one by one."""
        for accent in accents:
            self.may_be_false[max(is_kept[:accent].sum() - 2, 0) :][:4] = True

    def matrices(self, chosen: Array) -> Array:
        return self._ask("FPDFText_GetMatrix", chosen, 6, "f4")

    def origins(self, chosen: Array) -> Array:
        """Where the characters start on their baselines."""
        return self._ask("FPDFText_GetCharOrigin", chosen, 2, "f8")

    def _ask(self, name: str, chosen: Array | slice, width: int, dtype: str) -> Array:
        return of_characters(name, self._textpage, self._indexes[chosen].tolist(), width, dtype)


def _put_on_accents(codes: Array, bounds: Array) -> list[int]:
    """TeX draws é as two glyphs. Give each letter its accent, and return where the accents were."""
    used = []
    for index in np.flatnonzero(_IS_ACCENT.take(codes, mode="clip"))[:_MOST_REPAIRS].tolist():
        centre = (bounds[index, :2] + bounds[index, 2:]) / 2
        near = bounds[(start := max(index - 150, 0)) : index + 150]
        for at in (
            np.flatnonzero(((near[:, :2] < centre) & (centre < near[:, 2:])).all(axis=1)) + start
        ):
            letter = chr(codes[at]).replace("\u0131", "i")
            whole = unicodedata.normalize("NFC", letter + _ACCENTS[chr(codes[index])])
            if letter.isalpha() and len(whole) == 1:
                codes[at] = ord(whole)
                used.append(index)
                break
    return used


def decoded(codes: Array) -> str:
    """One character for each code, so that they share their indexes."""
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def readable(text: str) -> str:
    """Spell out ligatures, and put U+FFFD for a glyph whose meaning the file does not give."""

    def spelled(match: re.Match[str]) -> str:
        if match[0] >= "\ufb00":
            return unicodedata.normalize("NFKC", match[0])
        return _PUNCTUATION.get(match[0], "\ufffd")

    # PDFium returns a character above U+FFFF in two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _SPECIAL.sub(spelled, text)


def _codes(textpage: Any) -> Array:
    count, handle = textpage.count_chars(), address(textpage.raw)
    buffer = np.zeros(2 * count + 1, np.uint16)
    # One call gives all the text, but may leave out some characters, which shifts the indexes.
    if returned("FPDFText_GetText", [handle], [0], [count], [buffer.ctypes.data]) == [count + 1]:
        codes = buffer[:count].astype(np.uint32)
    else:
        codes = np.array(returned("FPDFText_GetUnicode", repeat(handle), range(count)), np.uint32)
        codes[codes > 0x10FFFF] = 0xFFFD
    for index in np.flatnonzero((codes == 2) | (codes == _HYPHEN)).tolist():
        is_hyphen = pdfium.FPDFText_IsHyphen(textpage.raw, index)
        codes[index] = _HYPHEN if is_hyphen else 0
    is_line_end = (codes == 10) | _ends_line(codes)
    for index in np.flatnonzero((codes < 32) & ~is_line_end)[:_MOST_REPAIRS].tolist():
        before, after = (
            decoded(codes[max(index - 6, 0) : index]),
            decoded(codes[index + 1 : index + 6]),
        )
        codes[index] = _ligature(before, int(codes[index]), after)
    return codes


def _ends_line(codes: Array) -> Array:
    return np.asarray((codes == _RETURN) & np.append(codes[1:] == 10, False)[: len(codes)])


def _ligature(before: str, code: int, after: str) -> int:
    """The ligature that a control code stands for, or else the code."""
    if not re.search("[A-Za-z]{2}_|_[a-z]{2}|[a-z]_[a-z]|_[tx] ", word := f"{before}_{after}"):
        return code
    if code in _TEX_LIGATURES and (
        before[-1:].isalpha() or chr(_TEX_LIGATURES[code]) in "\ufb01\ufb02"
    ):
        return _TEX_LIGATURES[code]
    found = (sign for sign, words in _LIGATURE_IN.items() if re.search(words, word, re.IGNORECASE))
    return ord(next(found, chr(code))) if code != ord("\t") else code
