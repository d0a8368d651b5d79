"""From a page's words to lines of cells, each of them text or a figure."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from tools.finance.tables.table import Number
from tools.finance.text.wording import is_japanese
from tools.pdf.geometry.boxes import Box, Line, lines_of, merged
from tools.pdf.tables.cells import Figure

# In multiples of the text height.
WORD_GAP = 0.62
DIGIT_GAP = 0.42

_DASH = "\\-\u2010-\u2015\u2212─━ー"
_SIGN = r"(?:[A-Z]{0,3}[$€£¥₹₩]|RMB|CHF)"
_DIGITS = r"[1-9]\d{0,2}(?:[,.' \u2019]\d{2,3})*[,.' \u2019]\d{3}|[1-9]\d{0,17}|0"
_AFTER = r"(?:%|(?:(?<=\.\d)|(?<=\.\d\d)|(?<=\)))[p¢])?"  # A rate, or pence or cents a share.
_FIGURE = re.compile(
    rf"{_SIGN}?(?:(?P<minus>[△▲({_DASH}])|\+)?{_SIGN}?"
    rf"(?P<digits>(?:{_DIGITS})(?:[.,]\d{{1,4}})?|\.\d+){_AFTER}(?(minus)\)?){_AFTER}\*?"
)
_SMALL_COINS = {"pence": "p", "cents": "¢"}
_NIL = re.compile(rf"{_SIGN}?(?:[{_DASH}]{{1,3}}|[Nn]il)%?")
_OPENS = re.compile(rf"{_SIGN}\(?|[△▲(]")
_MARK = re.compile(r"(?:[※*\uff0a]\d{0,2}[,、\uff0c]?)+(?:[,、\uff0c]\d\d?)*|\(注\d*\)")
_AMOUNT = re.compile(r"[△▲(-]?\d+(?:,\d\d)*(?:,\d{3})+\)?|\(\d{3}\)")  # Never a date or a note.
_YEAR = re.compile(r"(?:19[89]|20[0-6])\d\*?")
_BESIDE_YEARS = re.compile(rf"{_SIGN}1[,.' \u2019]000|\(\d\)")  # A unit, or a footnote's mark.
# A subtotal in square brackets, or yen per share.
_WRAPPED = re.compile(r"[【\u3014\[]([△▲]?[\d,]{3,})[】\u3015\]]|(△?[\d,]+\.\d\d)円")
# A footnote's mark at the end of a word.
_RAISED = re.compile(r"(?<=\S)(?:\^\S*|(?<=[\d)%])[⁰¹²³⁴-⁹⁽⁾]+)$")
# Where to split a word: at dot leaders, a full-width note mark, or a figure touching other text.
_SEAM = re.compile(
    r"\s+|[.…·_]{3,}|…+|(?<=[\d)])(?=[△▲$※])"
    r"|(?<=[\uff10-\uff19])(?=[△▲]?[0-9][0-9,]*$)"
    r"|(?<=※)(?=[△▲]|[0-9](?:,[0-9]{3})+$)"  # But ※12,936 may be note 1 and 2,936.
    r"|(?<=[ぁ-鿿])(?=[△▲]?[0-9]{1,3}(?:,[0-9]{3})+$)"
)


def cell_lines(words: Iterable[Box]) -> list[Line]:
    pieces = (piece for word in words for piece in _pieces(word))
    return [cells for line in lines_of(pieces) if (cells := _cells(_whole_figures(line)))]


def figures_in(line: Line) -> list[Box]:
    return [cell for cell in line if isinstance(cell, Figure)]


def value_of(text: str, decimal_comma: bool = False) -> Number:
    """Parse the text of a `Figure` as a number. A dash is 0."""
    if not (match := _FIGURE.fullmatch(text)):
        return 0
    digits = re.sub(r"[' \u2019]", "", match["digits"])
    if decimal_comma or digits.count(".") > 1 or re.search(r",\d\d?$|\.\d+,", digits):
        digits = digits.replace(".", "").replace(",", ".", 1)
    digits = digits.replace(",", "")
    value = float(digits) if "." in digits else int(digits)
    return -value if match["minus"] and value else value


def figure_in(cell: Box) -> str | None:
    """The figure that is all of a cell, apart from its note marks, as `value_of` takes it."""
    words = [word for word in cell.text.split() if not word.startswith("~~")]
    text = " ".join(_narrow(_RAISED.sub("", word)) for word in words)
    text = re.sub(r"(?<!\d) | (?!\d)", "", re.sub(rf"^{_MARK.pattern} ", "", text))
    return text if is_figure(text) else None


def has_decimal_commas(figures: Iterable[Box]) -> bool:
    """Whether a table writes a thousand as 1.000."""
    text = "\n".join(figure.text for figure in figures)
    dots, commas = (len(re.findall(rf"[1-9]\d*[{mark}]\d{{3}}\b", text)) for mark in ".,")
    return dots > max(2 * commas, text.count("\n") / 5)


def _pieces(word: Box) -> Iterator[Box]:
    """Split a word or an OCR phrase at `_SEAM`, estimating positions from character widths."""
    if word.text.isascii() and word.text.isalnum():
        yield word
        return
    if mark := _RAISED.search(word.text):
        width = word.width * mark.start() / (mark.start() + 0.6 * len(mark[0].lstrip("^")))
        word = word._replace(text=word.text[: mark.start()], right=word.left + width)
    text = word.text
    seams = [seam.span() for seam in _SEAM.finditer(text)]
    if not seams:
        yield word
        return
    widths = [0, *accumulate(1 + (unicodedata.east_asian_width(c) in "WFA") for c in text)]
    step = (word.right - word.left) / widths[-1]
    for (_, start), (end, _) in zip([(0, 0), *seams], [*seams, (len(text), 0)], strict=True):
        if start < end:
            left, right = (word.left + step * widths[index] for index in (start, end))
            yield Box(text[start:end], left, word.top, right, word.bottom)


def _whole_figures(line: Line) -> Line:
    """Join signs, brackets and digit groups into whole figures, and drop footnote marks."""
    words: Line = []
    after_mark = False
    for word in line:
        text = _narrow(word.text)
        if _MARK.fullmatch(text) or (after_mark and re.fullmatch(r"[\uff10-\uff19]+", word.text)):
            after_mark = True
            continue
        after_mark = False
        if text == "." or (words and _is_footnote(word, words[-1])):
            continue
        if words and (whole := _joined(words[-1], word)):
            words[-1] = whole
        else:
            words.append(word)
    return words


def _joined(first: Box, second: Box) -> Box | None:
    a, b = _narrow(first.text), _narrow(second.text)
    if a[-1].isalpha() and a not in ("RMB", "CHF"):
        return None
    gap = (second.left - first.right) / max(second.height, 1)
    if _OPENS.fullmatch(a):
        if is_figure(a + b) and (gap < 1 or a != "(") and not _YEAR.fullmatch(b):
            return second._replace(text=a + b)  # A sign can be far left of its figure.
        return second._replace(text=a + b) if b in "(△▲" and a != "(" else None
    if b in (")", "%", ")%", "%)"):
        return first._replace(text=a + b) if gap < 2 and is_figure(a + b) else None
    if b.rstrip(")") in _SMALL_COINS and gap < 1:
        whole = a + _SMALL_COINS[b.rstrip(")")] + ")" * b.endswith(")")
        return merged([first, second])._replace(text=whole) if is_figure(whole) else None
    if a[-1] == "," and _YEAR.match(b):
        return None  # December 31, 2025
    if gap < DIGIT_GAP and re.match(r"[,.]?\d", b):
        grouped = a[-1].isdigit() and re.match(r"\d{3}(?!\d)", b) and not re.search("[,.]", a)
        split = a[-1] == "," or b[0] in ",." or (_NIL.fullmatch(a) and not _YEAR.match(b))
        whole = f"{a} {b}" if grouped else a + b
        if (grouped or (split and re.search(r"\d{3}|^\W*\d*\.?\d+$", whole))) and is_figure(whole):
            return merged([first, second])._replace(text=whole)
    return None


def _is_footnote(word: Box, before: Box) -> bool:
    small = word.height < before.height * 0.75 and word.left - before.right < before.height / 2
    return small and bool(re.fullmatch(r"\(?\d\)?", word.text))


def _cells(words: Line) -> Line:
    """Group words into cells. A number is a figure unless it is in a phrase or a year header."""
    numeric = [is_figure(_narrow(word.text)) for word in words]
    near = [b.left - a.right < WORD_GAP * max(a.height, b.height) for a, b in pairwise(words)]
    for i in reversed(range(len(words) - 1)):
        follows_figure = i > 0 and numeric[i - 1] and _AMOUNT.fullmatch(words[i].text)
        if numeric[i] and not numeric[i + 1] and not follows_figure:
            numeric[i] = not _leads_into(words[i], words[i + 1].text, near[i], first=i == 0)
    for i in range(1, len(words)):
        numeric[i] &= numeric[i - 1] or not near[i - 1] or _ends_a_row(words, numeric, near, i)
    if _are_headers([_narrow(w.text) for w, n in zip(words, numeric, strict=True) if n], words):
        numeric = [False] * len(words)

    groups: list[Line] = []
    for i, word in enumerate(words):
        if i and near[i - 1] and not numeric[i] and not numeric[i - 1]:
            groups[-1].append(word)
        else:
            groups.append([Figure(_narrow(word.text), *word[1:]) if numeric[i] else word])
    return [group[0] if len(group) == 1 else merged(group) for group in groups]


def _are_headers(numbers: list[str], line: Line) -> bool:
    others = [text for text in numbers if not _YEAR.fullmatch(text)]
    if not others or not all(map(_BESIDE_YEARS.fullmatch, others)):
        return not others
    return any(_YEAR.fullmatch(word.text[-4:]) for word in line[-2:])


def _leads_into(number: Box, word: str, near: bool, first: bool) -> bool:
    """Whether `number` is part of a phrase with the next word, and so is not a figure.

    Being near is not enough: in a Japanese balance sheet with two sides, a label on the right
    can touch a figure on the left.
    """
    if word[0] in "年月日期四ヶヵ":
        return len(number.text) <= 4 and (near or len(word) == 1 or word[0] in "年四")
    is_numbering = first and len(number.text) <= 2 and number.text.isdigit()
    return is_numbering or (near and (first or not is_japanese(word)))


def _ends_a_row(words: Line, numeric: list[bool], near: list[bool], i: int) -> bool:
    """Whether word `i` is an amount in a column, although a long label nearly touches it."""
    apart = i + 1 < len(words) and numeric[i + 1] and not near[i]
    last = i + 1 == len(words) and is_japanese(words[i - 1].text)
    return (apart or last) and bool(_AMOUNT.fullmatch(words[i].text))


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text) or _NIL.fullmatch(text)) and (
        text.count("(") >= text.count(")")
    )


def _narrow(text: str) -> str:
    if text.isascii() and text[0] != "[":
        return text
    if inner := _WRAPPED.fullmatch(text):
        return inner[1] or inner[2]
    if "①" <= text[0] <= "⒛":  # These would turn into plain digits.
        return text
    return unicodedata.normalize("NFKC", text) or text
