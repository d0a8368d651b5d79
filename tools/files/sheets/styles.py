"""An xlsx file's cell styles: the number format and the fill of each."""

from typing import NamedTuple

from openpyxl.styles.colors import COLOR_INDEX

from tools.files.office.number_formats import BUILT_IN
from tools.files.office.package import Element, Package, attribute, tag_of
from tools.files.sheets.colours import tinted

# Cells refer to theme colours by index in this order, which differs from the order in the file.
_THEME_SLOTS = ["lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7))]
_THEME_SLOTS += ["hlink", "folHlink"]


class Style(NamedTuple):
    number_format: str
    fill: str | None


def read_styles(package: Package, main: str) -> list[Style]:
    parts = package.linked(main, "styles")
    if not parts:
        return []
    root = package.xml(parts[0])
    layouts = {str(number): layout for number, layout in BUILT_IN.items()}
    for each in root.iterfind("{*}numFmts/{*}numFmt"):
        layouts[each.get("numFmtId")] = each.get("formatCode", "")
    own_palette = [each.get("rgb", "") for each in root.iter("{*}rgbColor")]
    palettes = {"indexed": own_palette or list(COLOR_INDEX), "theme": _theme(package, main)}
    stored = root.iterfind("{*}fills/{*}fill")
    fills = {str(index): _fill(fill, palettes) for index, fill in enumerate(stored)}
    return [
        Style(layouts.get(style.get("numFmtId"), ""), fills.get(style.get("fillId")))
        for style in root.iterfind("{*}cellXfs/{*}xf")
    ]


def _theme(package: Package, main: str) -> list[str]:
    colours = {}
    for part in filter(package.__contains__, package.linked(main, "theme")):
        for colour in package.xml(part).iterfind("{*}themeElements/{*}clrScheme/*/*"):
            colours[tag_of(colour.getparent())] = colour.get("lastClr") or colour.get("val", "")
    return [colours.get(slot, "") for slot in _THEME_SLOTS]


def _fill(fill: Element, palettes: dict[str, list[str]]) -> str | None:
    colour = fill.find("{*}gradientFill/{*}stop/{*}color")
    if attribute(fill.find("{*}patternFill"), "patternType", "none") != "none":
        colour = fill.find("{*}patternFill/{*}fgColor")
    if colour is None:
        return None
    rgb = colour.get("rgb", "")
    for name, palette in palettes.items():
        if (index := colour.get(name, "")).isdecimal():
            rgb = palette[int(index)] if int(index) < len(palette) else ""
    try:
        return tinted(rgb[-6:], float(colour.get("tint", 0)))
    except (ValueError, OverflowError):  # A system colour, or an invalid value.
        return None
