"""An xlsx file's formatting: the style of each cell, and conditional formats."""

import re
from collections.abc import Iterator

from openpyxl.styles.colors import COLOR_INDEX

from tools.files.office.elements import Element, attribute, is_set, tag_of
from tools.files.office.number_formats import BUILT_IN
from tools.files.office.package import Package
from tools.files.sheets.formatting import Font, Style, rule_in_words, tinted

# Cells refer to theme colours by index in this order, which differs from the order in the file.
_THEME_SLOTS = ["lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7))]
_THEME_SLOTS += ["hlink", "folHlink"]


class Styles:
    def __init__(self) -> None:
        self.of_cells: dict[str | None, Style] = {}
        """By the number that a cell, row or column names."""
        self._of_rules: dict[str, Style] = {}
        self._palettes: dict[str, list[str]] = {}

    def read(self, package: Package, main: str, part: str) -> None:
        root = package.xml(part)
        layouts = {str(number): layout for number, layout in BUILT_IN.items()}
        for layout in root.iterfind("{*}numFmts/{*}numFmt"):
            layouts[layout.get("numFmtId")] = layout.get("formatCode", "")
        own = [colour.get("rgb", "") for colour in root.iter("{*}rgbColor")]
        self._palettes = {"indexed": own or list(COLOR_INDEX), "theme": _theme(package, main)}
        fills = {key: self._fill(fill) for key, fill in _numbered(root, "{*}fills/{*}fill")}
        fonts = {key: self._font(font) for key, font in _numbered(root, "{*}fonts/{*}font")}
        for key, style in _numbered(root, "{*}cellXfs/{*}xf"):
            font = fonts.get(style.get("fontId"), Font()).words(fonts.get("0", Font()))
            layout = layouts.get(style.get("numFmtId"), "")
            self.of_cells[key] = Style(layout, fills.get(style.get("fillId")), font)
        self.of_cells[None] = self.of_cells.get("0", Style())
        self._of_rules = {key: self._change(dxf) for key, dxf in _numbered(root, "{*}dxfs/{*}dxf")}

    def rule(self, rule: Element) -> str:
        """A `cfRule` in words, such as "cell is greater than 10: filled #00B050 green"."""
        kind = f"{rule.get('type', '')} {rule.get('operator', '')}".replace("top10", "top")
        if rule.get("bottom") in ("1", "true") or rule.get("aboveAverage") in ("0", "false"):
            kind = kind.replace("top", "bottom").replace("above", "below")
        words = re.sub("(?=[A-Z])", " ", kind).lower().split()
        formulas = [formula.text or "" for formula in rule.iter("{*}formula", "{*}f")]
        words += [rule.get("rank", ""), "percent" if rule.get("percent") in ("1", "true") else ""]
        condition = " ".join(filter(None, [*words, " and ".join(formulas)]))
        own = rule.find("{*}dxf")
        style = self._of_rules.get(rule.get("dxfId")) if own is None else self._change(own)
        scale = map(self._colour, rule.iterfind("{*}colorScale/{*}color"))
        return rule_in_words(condition, style, scale)

    def _change(self, dxf: Element) -> Style:
        """What a rule changes. Its solid fill is stored as the background, unlike a cell's."""
        colours = (dxf.find(f"{{*}}fill/*/{{*}}{tag}") for tag in ("bgColor", "fgColor"))
        fill = next(filter(None, map(self._colour, colours)), None)
        font = dxf.find("{*}font")
        return Style("", fill, () if font is None else self._font(font).words(Font()))

    def _font(self, font: Element) -> Font:
        name, size = (attribute(font.find(f"{{*}}{tag}"), "val") for tag in ("name", "sz"))
        switches = (is_set(font.find(f"{{*}}{tag}")) for tag in ("b", "i", "u", "strike"))
        return Font(name, size, self._colour(font.find("{*}color")), *switches)

    def _fill(self, fill: Element) -> str | None:
        if attribute(fill.find("{*}patternFill"), "patternType", "none") != "none":
            return self._colour(fill.find("{*}patternFill/{*}fgColor"))
        return self._colour(fill.find("{*}gradientFill/{*}stop/{*}color"))

    def _colour(self, colour: Element | None) -> str | None:
        if colour is None:
            return None
        rgb = colour.get("rgb", "")
        for name, palette in self._palettes.items():
            if (index := colour.get(name, "")).isdecimal():
                rgb = palette[int(index)] if int(index) < len(palette) else ""
        try:
            return tinted(rgb[-6:], float(colour.get("tint", 0)))
        except (ValueError, OverflowError):  # A system colour, or an invalid value.
            return None


def _numbered(root: Element, path: str) -> Iterator[tuple[str, Element]]:
    return ((str(number), element) for number, element in enumerate(root.iterfind(path)))


def _theme(package: Package, main: str) -> list[str]:
    colours = {}
    for part in filter(package.__contains__, package.linked(main, "theme")):
        for colour in package.xml(part).iterfind("{*}themeElements/{*}clrScheme/*/*"):
            colours[tag_of(colour.getparent())] = colour.get("lastClr") or colour.get("val", "")
    return [colours.get(slot, "") for slot in _THEME_SLOTS]
