"""Decide whether the texts of two elements that touch are two values, or two parts of one word.

Only a style sheet knows, and we seldom have it. So the elements and the texts' ends are the signs.
"""

import re
from typing import Literal

from tools.html.styles import Attributes

Boundary = Literal["", "edge", "neighbours", "peers"]
"""What lies between two texts: the edge of one element with a class, two elements, or two elements
of one kind, such as two links."""

_EMPHASIS = ("b", "strong", "i", "em", "u", "font", "mark")
_PART_OF_A_WORD = ("sup", "sub", "wbr", "ruby", "rb", "rt", "font")
# A word processor starts a new element wherever someone edited, even within a number.
_FROM_AN_EDITOR = re.compile(r"font(?:-family|-size)?\s*:|mso-|letter-spacing")
_STARTS_A_FIGURE = re.compile(r"[-+\u2212]?[$\xa3\xa5\u20ac]?\d")
_ENDS_A_VALUE = re.compile(r"(?:[\d%)\xb0\u20ac]|[^\W\d]\.)$")


def boundary_between(first: tuple[str, Attributes], second: tuple[str, Attributes]) -> Boundary:
    """Each element is given as its tag and its attributes."""
    for tag, attributes in (first, second):
        if tag in _PART_OF_A_WORD or _FROM_AN_EDITOR.search(attributes.get("style") or ""):
            return ""
    if first[0] != second[0]:
        return "neighbours"
    if first[0] in _EMPHASIS:
        return ""
    name = first[1].get("class")
    is_an_item = first[0] == "a" or "-" in first[0]  # A custom element is never part of a word.
    return "peers" if is_an_item or (name and name == second[1].get("class")) else "neighbours"


def are_two_values(left: str, right: str, boundary: Boundary) -> bool:
    last, first = left[-1:], right[:1]
    if boundary == "edge":  # The element may only colour a part of a word, such as the 2 of CO2.
        if first.isdigit():
            return last.isdigit() or (left[-3:].isalpha() and len(left) > 2 and last.islower())
        return (last.islower() or last.isdigit()) and first.isupper() and " " in right.strip()
    # Letters with no case, such as Chinese ones, are written without spaces.
    ends_a_word, starts_a_word = last.lower() != last.upper(), first.lower() != first.upper()
    if _ENDS_A_VALUE.search(left[-2:]):
        return bool(_STARTS_A_FIGURE.match(right)) or (starts_a_word and last != ".")
    if not ends_a_word:
        return False
    if _STARTS_A_FIGURE.match(right):
        return True
    if first.isupper():
        return len(left.strip()) > 1  # One letter is a large initial.
    return starts_a_word and boundary == "peers" and min(len(left), len(right)) > 2
