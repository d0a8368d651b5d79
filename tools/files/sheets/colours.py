"""Name a colour, since questions say "the green cells" and files say 00B050."""

import colorsys
from functools import lru_cache

# Each key is the hue, in degrees, at which that colour's range ends.
_HUES = {15: "red", 46: "orange", 70: "yellow", 165: "green", 188: "cyan", 255: "blue"}
_HUES |= {290: "purple", 330: "magenta", 345: "pink", 361: "red"}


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
