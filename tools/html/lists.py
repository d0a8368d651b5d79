"""Lists, numbered as a browser shows them."""

import re

from selectolax.lexbor import LexborNode

from tools.html.markers import SPACE, tidy

_INDENT = SPACE * 2
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def item_numbers(element: LexborNode) -> dict[int, str]:
    """The number of each item of an `ol`, by the item's `mem_id`."""
    items = [child for child in element.iter() if child.tag == "li"]
    step, kind = -1 if "reversed" in element.attrs else 1, element.attrs.sget("type")
    number, numbers = whole_number(element, "start", 1 if step > 0 else len(items)), {}
    for item in items:
        number = whole_number(item, "value", number)
        numbers[item.mem_id] = f"{_numeral(number, kind)}."
        number += step
    return numbers


def list_item(mark: str, text: str) -> str:
    lines = filter(None, tidy(text).split("\n"))
    return f"\n{mark} " + f"\n{_INDENT}".join(lines) + "\n" if text.strip() else ""


def whole_list(element: LexborNode, text: str) -> str:
    is_in_list = element.parent and element.parent.tag in ("ul", "ol")
    lines = filter(str.strip, tidy(text).split("\n"))
    return "\n\n" + "\n".join(_INDENT + line if is_in_list else line for line in lines) + "\n\n"


def whole_number(element: LexborNode, name: str, default: int) -> int:
    value = element.attrs.sget(name).strip()
    return int(value) if re.fullmatch(r"-?\d{1,9}", value) else default


def _numeral(number: int, kind: str) -> str:
    if kind.lower() == "a" and 1 <= number <= 26:
        return chr(ord(kind) + number - 1)
    if kind.lower() != "i" or not 1 <= number < 4000:
        return str(number)
    numeral = ""
    for letters, value in _ROMAN.items():
        times, number = divmod(number, value)
        numeral += letters * times
    return numeral.upper() if kind == "I" else numeral
