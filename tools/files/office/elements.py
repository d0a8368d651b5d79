"""Read the XML elements of Office and OpenDocument files, whatever their namespace."""

from typing import Any

Element = Any  # lxml has no types.


def tag_of(element: Element) -> str:
    """The element's tag without its namespace, which differs in Strict Office files."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """The attribute with this name in any namespace."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)


def link_id(element: Element) -> str:
    """The element's `r:id`. The namespace matters, because a slide also has a plain `id`."""
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def integer(value: str | None, default: int = 0) -> int:
    """Parse an attribute as an integer. Like Office, use `default` if it is empty or invalid."""
    try:
        return int(value or "")
    except ValueError:
        return default


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def is_set(switch: Element | None) -> bool:
    """Whether a property such as `<b/>` is there and not turned off."""
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off", "none")


def text_in(element: Element | None) -> str:
    """The text of the element's paragraphs or runs, on one line."""
    pieces = () if element is None else element.iter("{*}t", "{*}p", "{*}br", "{*}tab")
    return " ".join("".join((p.text or "") if tag_of(p) == "t" else " " for p in pieces).split())


def write_out_spaces(element: Element) -> None:
    """Give OpenDocument's elements for white space a text, so that `itertext` keeps words apart."""
    for space in element.iter("{*}s", "{*}tab", "{*}line-break"):
        space.text = " "
