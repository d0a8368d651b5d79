"""How an element looks, as far as that can carry meaning: emphasis, indent and colour.

Only `style` attributes and the simplest `<style>` rules are read. Other CSS needs a browser.
"""

import colorsys
import re
from dataclasses import dataclass
from functools import lru_cache

from PIL import ImageColor
from selectolax.lexbor import LexborHTMLParser

Attributes = dict[str, str | None]

MAX_INDENT = 24
_SPACES_PER_UNIT = {"em": 2, "rem": 2, "ch": 1, "px": 1 / 8, "pt": 1 / 6, "in": 12, "cm": 5}
_INDENTS = ["padding-left", "margin-left", "text-indent"]
_INDENTS += ["padding-inline-start", "margin-inline-start"]
# Colour names, keyed by the hue angle at which each colour ends.
_HUES = {15: "red", 45: "orange", 70: "yellow", 170: "green", 255: "blue", 295: "purple"}
_HUES |= {345: "pink", 361: "red"}
_LEAST_COLOURFUL = 0.1
_CLASS_SELECTOR = re.compile(r"(?:[a-z]+ )*([a-z]*\.[\w-]+)(?: ?>? ?t[dh])?")
# The properties read from classes. With font weight, all titles and buttons would be bold.
_FROM_CLASSES = re.compile(r"line-through|vertical-align|color|background|-left|indent|display")
_HIDES = re.compile(r"display\s*:\s*none")
_BOXES = ("block", "flex", "grid", "table-cell", "list-item")
# The classes of Tailwind and Bootstrap, whose style sheets are in files that we do not fetch.
_COMMON_RULES = {
    f".{prefix}{value}": f"display:{value}"
    for prefix in ("", "d-")
    for value in ("block", "flex", "grid", "inline-flex")
}


@dataclass(frozen=True, eq=False)  # It is a key of a cache, and its identity is quicker to hash.
class Look:
    bold: bool = False
    italic: bool = False
    struck: bool = False
    underlined: bool = False
    shift: str = ""
    """`^` for raised text, and `_` for lowered."""
    keeps_spaces: bool = False
    hidden: bool = False
    is_box: bool = False
    """It stands apart from the text around it."""
    holds_boxes: bool = False
    """Each of its children stands apart, as in a flex row."""
    indent: int = 0
    colour: str = ""
    """Such as "green background" or "red text". Black, white and grey are ignored."""


class Styles:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._rules = dict(_COMMON_RULES)
        for sheet in tree.css("style"):
            for rule in _without_comments(sheet.text()).split("}"):
                selectors, _, declarations = rule.partition("{")
                if "{" in declarations:  # Skip a conditional rule, such as `@media print {`.
                    continue
                wanted = filter(_FROM_CLASSES.search, declarations.split(";"))
                # A class that hides is no sign of a sort key, since scripts show such elements.
                kept = ";".join(part for part in wanted if not _HIDES.search(part))[:500]
                for selector in selectors.split(",") if kept else ():
                    if simple := _CLASS_SELECTOR.fullmatch(selector.strip()[:100]):
                        self._rules[simple[1]] = f"{self._rules.get(simple[1], '')[-500:]};{kept}"
        self._classes = {selector.partition(".")[2] for selector in self._rules}
        self._of = lru_cache(4096)(self._look_of)

    def of(self, tag: str, attributes: Attributes) -> Look:
        get = attributes.get
        return self._of(tag, get("class"), get("bgcolor"), get("color"), get("style"))

    def _look_of(self, tag: str, *attributes: str | None) -> Look:
        classes, background, ink, style = attributes
        declared = ""
        for name in filter(self._classes.__contains__, (classes or "").split()):
            for selector in (f".{name}", f"{tag}.{name}"):
                declared += f"{self._rules.get(selector, '')};"
        if background:
            declared += f"background:{background};"
        if ink:
            declared += f"color:{ink};"
        return _look(declared + (style or ""))


def _without_comments(css: str) -> str:
    first, *rest = css.split("/*")
    return first + "".join(piece.partition("*/")[2] for piece in rest)


@lru_cache(4096)
def _look(declarations: str) -> Look:
    pairs = (part.partition(":") for part in declarations.lower().split(";"))
    style = {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}
    lines = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    background = _colour_name(style.get("background-color") or style.get("background", ""))
    ink = _colour_name(style.get("color", ""))
    return Look(
        bold=style.get("font-weight") in ("bold", "bolder", "700", "800", "900"),
        italic=style.get("font-style") == "italic",
        struck="line-through" in lines,
        underlined="underline" in lines,
        shift={"super": "^", "sub": "_"}.get(style.get("vertical-align", ""), ""),
        keeps_spaces=style.get("white-space") in ("pre", "pre-wrap", "break-spaces"),
        hidden=style.get("display") == "none",
        is_box=style.get("display") in _BOXES or style.get("float") in ("left", "right"),
        holds_boxes=style.get("display", "").endswith(("flex", "grid")),
        indent=min(round(sum(_spaces(style.get(name, "")) for name in _INDENTS)), MAX_INDENT),
        colour=f"{background} background" if background else ink and f"{ink} text",
    )


def _spaces(length: str) -> float:
    parts = re.fullmatch(r"(-?\d{0,5}\.?\d{1,9})([a-z]+)", length)
    return float(parts[1]) * _SPACES_PER_UNIT.get(parts[2], 0) if parts else 0


@lru_cache(1024)
def _colour_name(value: str) -> str:
    if numbers := re.match(r"rgba?\((\d+)[, ]+(\d+)[, ]+(\d+)(?:[, /]+([\d.]+))?", value):
        is_clear = numbers[4] is not None and not numbers[4].strip("0.")
        value = "" if is_clear else "rgb({},{},{})".format(*numbers.groups())
    elif re.fullmatch(r"[\da-f]{6}", value):
        value = f"#{value}"
    try:
        rgb = ImageColor.getrgb(value if value.endswith(")") else value.partition(" ")[0])
    except ValueError:
        return ""
    shares = [min(channel, 255) / 255 for channel in rgb[:3]]
    if max(shares) - min(shares) < _LEAST_COLOURFUL:
        return ""
    angle = 360 * colorsys.rgb_to_hsv(*shares)[0]
    return next(name for end, name in _HUES.items() if angle < end)
