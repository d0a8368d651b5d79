"""Split a list into items, and check their order."""

import re

from agent.postprocess.strip import drop_full_stop, unwrap
from agent.postprocess.values import as_number
from agent.postprocess.wording import mentions, wants

# "Increasing trade" and "the reverse of the coin" ask for no order.
_AS_ORDER = r"(?! (?!order|numeric|alphabeti|and\b|by\b|with|separated|comma|sequence)\w)"
_BACKWARDS = (
    rf"(?:descending|decreasing|reversed?)\b{_AS_ORDER}|(?:larg|high|bigg)est to|\bz to a\b"
)
_SORTED = (
    rf"alphabeti|(?:ascending|increasing){_AS_ORDER}|\bsorted\b|(?:small|low)est to"
    rf"|numeric\w* order|{_BACKWARDS}"
)
_BULLET = re.compile(r"(?:[-*•]|\d{1,3}[.)]) +")
_PIECE = re.compile(
    r"""(?<!\w)"[^"\n]{0,200}"|(?<!\w)'[^'\n]{0,200}'(?!\w)|“[^“”\n]{0,200}”"""  # "Hale, P"
    r"|\([^()]{0,200}\)|\[[^\[\]]{0,200}\]"  # (3,4)
    r"|(?<![\d,])\d(?:,\d){1,5}-(?=[^\W\d])"  # 1,3-butadiene
    r"|(?P<grouped>(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?:,\d{3}){1,8}(?!,?\d))"  # 1,200
    r"|(?P<separator>[,;])"
)


def split_items(text: str, separator: str = ",") -> list[str]:
    """The items of `text`, without brackets, bullets and quotes. An item may hold a comma."""
    inner = text[1:-1]
    if text[:1] + text[-1:] in ("[]", "()", "{}") and not re.search(r"[\[\]{}]|\A[^(]*\)", inner):
        text = inner.strip().removesuffix(",")
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    bulleted = all(_BULLET.match(line) for line in lines)
    if len(lines) > 1 and (bulleted or separator not in text):
        items = [_BULLET.sub("", line, count=1) if bulleted else line for line in lines]
    else:
        items = _split(text, separator)
    items = [unwrap(item.strip()) for item in items]
    return [*items[:-1], drop_full_stop(items[-1])]


def asks_sorted(question: str) -> bool:
    """Whether the question asks for an order that code can check, unlike "north to south"."""
    by_something_else = mentions(
        question, r"(?:order|sorted|cally|[ds]ing) (?:of|by) (?!comma|semi)"
    )
    return bool(wants(question, _SORTED)) and not by_something_else


def is_sorted_as_asked(question: str, items: list[str]) -> bool:
    if not asks_sorted(question):
        return False
    backwards = bool(wants(question, _BACKWARDS))
    numbers = [number for item in items if (number := as_number(item)) is not None]
    if len(numbers) == len(items):
        return numbers == sorted(numbers, reverse=backwards)
    in_order = items == sorted(items, key=str.casefold, reverse=backwards)
    return in_order and bool(wants(question, "alphabeti"))


def _split(text: str, separator: str) -> list[str]:
    # In "1,200, 3,400" a space marks the comma between items. Without one, "112,245" is two items.
    spaced = ", " in text
    items, start = [], 0
    for piece in _PIECE.finditer(text):
        if piece["separator"] == separator:
            items.append(text[start : piece.start()])
            start = piece.end()
        elif piece["grouped"] and separator == "," and not spaced:
            *whole, last = text[start : piece.end()].split(",")
            items += whole
            start = piece.end() - len(last)
    return [*items, text[start:]]
