"""Put formatting into words, since questions say "the green cells" and files say 00B050."""

import colorsys
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tools.base.markdown import struck

STRUCK, MIXED = "struck out", "with several fonts (only raised and struck parts are marked)"
TYPEFACE, SIZE = "in the font ", "in size "

# Each key is the hue, in degrees, at which that colour's range ends.
_HUES = {15: "red", 46: "orange", 70: "yellow", 165: "green", 188: "cyan", 255: "blue"}
_HUES |= {290: "purple", 330: "magenta", 345: "pink", 361: "red"}


class Style(NamedTuple):
    number_format: str = ""
    fill: str | None = None
    font: tuple[str, ...] = ()
    """Words from `Font.words`."""

    def in_part(self) -> "Style":
        """The style of a cell whose text has parts with fonts of their own."""
        return self._replace(font=(*self.font, MIXED))

    def __str__(self) -> str:
        return ", ".join([f"filled {describe(self.fill)}", *self.font] if self.fill else self.font)


UNSTYLED = Style()


class Font(NamedTuple):
    name: str = ""
    size: str = ""
    colour: str | None = None
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    struck: bool = False

    def words(self, usual: "Font") -> tuple[str, ...]:
        """What sets this font apart from the workbook's `usual` one."""
        colour = describe(self.colour) if self.colour else "black"
        traits = {
            STRUCK: self.struck,
            "bold": self.bold,
            "italic": self.italic,
            "underlined": self.underlined,
            f"with text in {colour}": self.colour != usual.colour and not colour.endswith("black"),
            TYPEFACE + self.name: self.name not in ("", usual.name),
            SIZE + self.size: self.size not in ("", usual.size),
        }
        return tuple(trait for trait, holds in traits.items() if holds)


def marked_run(text: str, is_raised: bool, is_struck: bool) -> str:
    """A part of a cell's text. Raised digits get a `^`, which the "nd" of "2nd" does not need."""
    if is_raised and re.match(r"[-\u2212]?\d", text):
        text = f"^{text}"
    return struck(text) if is_struck else text


def rule_in_words(condition: str, style: Style | None, scale: Iterable[str | None]) -> str:
    """A conditional format, which applies either a style or a scale of colours."""
    effect = str(style) if style else " to ".join(map(describe, filter(None, scale)))
    return f"{condition}: {effect}" if effect else condition


def without_codes(margin: str) -> str:
    """An Excel header or footer without its codes for fonts, places and page numbers."""
    spaced = re.sub(r"(&&)|&[LCR]", lambda code: code[1] or " ", margin)
    return re.sub(r'&(?:(&)|"[^"]*"|\d+|K.{6}|[A-Z])', lambda code: code[1] or "", spaced)


@lru_cache(maxsize=1024)
def describe(rgb: str) -> str:
    """Add the colour's name: `00B050` becomes `#00B050 green`."""
    hue, lightness, saturation = _to_hls(rgb)
    if lightness < 0.08 or lightness > 0.97:
        name = "black" if lightness < 0.5 else "white"
    else:
        name = next(name for limit, name in _HUES.items() if hue * 360 < limit)
        shade = "light " if lightness > 0.72 else "dark " if lightness < 0.24 else ""
        name = shade + ("gray" if saturation < 0.12 else name)
        if name.endswith("orange") and lightness < 0.4:
            name = "brown"
        elif name.endswith("magenta") and lightness < 0.4:
            name = "purple"
        elif name in ("light red", "light magenta"):
            name = f"pink ({name})"
    return f"#{rgb.upper()} {name}"


def tinted(rgb: str, tint: float) -> str:
    """Lighten or darken a theme's colour, as Excel does."""
    hue, lightness, saturation = _to_hls(rgb)
    lightness += tint * (1 - lightness if tint > 0 else lightness)
    return bytes(
        round(part * 255) for part in colorsys.hls_to_rgb(hue, lightness, saturation)
    ).hex()


def _to_hls(rgb: str) -> tuple[float, float, float]:
    red, green, blue = (part / 255 for part in bytes.fromhex(rgb))
    return colorsys.rgb_to_hls(red, green, blue)
