"""Convert HTML elements to Markdown, keeping what a question may need: numbers, dates, addresses.

The tree is walked once, without recursion, and text is appended to one list. An element that
changes its text (a link, a list item, a cell) takes that text off the list when it ends. Such
elements only count up to a few levels of nesting, so the time is in proportion to the page's size.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from tools.html import lists, markers, media
from tools.html.links import absolute, marked
from tools.html.mathml import formula
from tools.html.menus import is_a_long_menu
from tools.html.spacing import Boundary, are_two_values, boundary_between
from tools.html.styles import Attributes, Look, Styles
from tools.html.tables import Cell, Sections, Table, read_table, sections_of

_BLOCKS = (
    "address article aside blockquote center details dialog div dl fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hgroup legend main menu nav ol p pre section summary "
    "table ul"
)
# The text that goes before and after an element's own text.
_AROUND = {
    **dict.fromkeys(_BLOCKS.split(), ("\n\n", "\n\n")),
    **dict.fromkeys(["button", "label", "option", "text", "td", "th"], (" ", " ")),
    **dict.fromkeys(["li", "tr"], ("\n", "\n")),
    "br": ("\n", ""),
    "hr": ("\n\n---\n\n", ""),
    "q": ('"', '"'),
}
_EMPHASIS = {"b": markers.BOLD, "strong": markers.BOLD, "i": markers.ITALIC, "em": markers.ITALIC}
_EMPHASIS |= {"code": markers.CODE}
_SHIFTS = {"sup": "^", "sub": "_"}
_LINKS = ("a", "area")
_CELLS = ("td", "th", "caption")
_WITH_OWN_TEXT = {"img", "math", "form", "input", *media.PLAYERS}
_WITHOUT_CHILDREN = {"math", "video", "audio", "iframe"}
_ICONS = {"i", "span", "svg", "em", "td"}
_NEVER_COLOURED = {"a", "button", "body", "table", "tr", "td", "th"}
_TICK_MARKS = {"true": "[x] ", "false": "[ ] ", "mixed": "[-] "}
# How many nested levels of each effect are applied. For other effects, only the outermost is.
_MAX_NESTING = {"table": 20, "cell": 20, "list": 12, "item": 12, "quote": 12, "link": 3, "shift": 3}
_MAX_NESTING |= {"icon": 3, "possible menu": 4}
# Hidden text that is longer, or outside a table, is usually a closed tab and not a sort key.
_LONGEST_SORT_KEY = 100

_Change = Callable[["Converter", "_Element", str], str]
# An effect's name, and the function that changes the element's text. None only tracks the depth.
_Effect = tuple[str, _Change | None]


@dataclass(slots=True)
class _Element:
    """An element that has started."""

    node: LexborNode
    tag: str
    attributes: Attributes
    look: Look
    effects: tuple[_Effect, ...]
    start: int
    """Where its text starts in the output."""
    after: str = ""


@dataclass
class Converter:
    """Converts one page. The sets and dicts that it is given name elements by their `mem_id`."""

    url: str
    styles: Styles
    skipped: set[int]
    menus: set[int]
    possible_menus: set[int]
    forms: dict[int, str]
    aria_tables: dict[int, Sections]
    menu_texts: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    coloured: list[tuple[LexborNode, str]] = field(default_factory=list)
    """The elements of the content that have a colour, each with that colour."""
    _output: list[str] = field(default_factory=list)
    _depth: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    _open: list[_Element] = field(default_factory=list)
    _cells: dict[int, Cell] = field(default_factory=dict)
    _aria_cells: set[int] = field(default_factory=set)
    _cell_colour: str = ""
    _numbers: dict[int, str] = field(default_factory=dict)
    _heading: str = ""
    _spare_icon: str = ""
    """An icon's label, to be shown only if its link or cell has no other text."""
    _just_ended: _Element | None = None
    _last_text: str = ""
    _boundary: Boundary = ""

    def text_of(self, root: LexborNode) -> str:
        node = self._start(root)
        while self._open:
            if node is None:
                node = self._end()
            elif node.is_element_node and node.mem_id not in self.skipped:
                node = self._start(node)
            else:
                if node.is_text_node:
                    self._add_text(node.text_content or "")
                node = node.next
        return markers.as_markdown(markers.tidy("".join(self._output)))

    def _add_text(self, text: str) -> None:
        depth = self._depth
        keeps_spaces = depth["pre"] or depth["spaces"]
        text = markers.clean(text, keep_spaces=True) if keeps_spaces else markers.clean(text)
        last, self._last_text = self._last_text, text
        boundary, self._boundary, self._just_ended = self._boundary, "", None
        if text.strip():
            if depth["spaces"] and not depth["pre"]:
                text = re.sub(r"(?m)^ +", lambda indent: markers.SPACE * len(indent[0]), text)
            is_code = depth["pre"] or depth[markers.CODE]
            if boundary and not is_code and are_two_values(last, text, boundary):
                text = f" {text}"
            if depth["struck"]:
                text = markers.around(text, markers.STRUCK, markers.STRUCK)
            if depth["underlined"] and not depth["link"]:
                text = markers.around(text, "<u>", "</u>")
        self._output.append(text)

    def _start(self, node: LexborNode) -> LexborNode | None:
        """Open an element, and return its first child."""
        tag, attributes, depth = node.tag or "", node.attributes, self._depth
        look, key = self.styles.of(tag, attributes), node.mem_id
        is_image = attributes.get("role") == "img"
        block = self._block_of(key, tag, attributes, look)
        effects = _effects_of(tag, block, look, is_image, depth["pre"] > 0)
        if key in self.menus:
            effects += (("menu", Converter._menu),)
        elif key in self.possible_menus and not depth["menu"] and not depth["cell"]:
            effects += (("possible menu", Converter._unless_menu),)
        for name, _ in effects:
            depth[name] += 1
        if tag in _LINKS or block in _CELLS:
            self._spare_icon = ""
        elif block == "ol":
            self._numbers |= lists.item_numbers(node)
        element = _Element(node, tag, attributes, look, effects, len(self._output) + 1)
        before, element.after = _AROUND.get(tag) or self._gaps_around(element)
        self._open.append(element)
        self._just_ended = None
        has_own_text = tag in _WITH_OWN_TEXT or "aria-checked" in attributes
        self._output += (before, self._own_text(element) if has_own_text else "")
        return None if tag in _WITHOUT_CHILDREN else node.first_child

    def _end(self) -> LexborNode | None:
        """Close the innermost open element, and return the node after it."""
        element = self._just_ended = self._open.pop()
        output, depth = self._output, self._depth
        for name, change in element.effects:
            if change and depth[name] <= _MAX_NESTING.get(name, 1):
                output[element.start :] = [change(self, element, "".join(output[element.start :]))]
            depth[name] -= 1
        output.append(element.after)
        if "class" in element.attributes:
            self._boundary = self._boundary or "edge"
        return element.node.next

    def _block_of(self, key: int, tag: str, attributes: Attributes, look: Look) -> str:
        """Return the tag that the element acts as, or "sort key" if it may be one."""
        if key in self.aria_tables:
            rows = self.aria_tables[key][0]
            self._aria_cells.update(cell.mem_id for row in rows for cell in row)
            tag = "table"
        if key in self._aria_cells:
            return "td"
        if tag in ("span", "div"):
            is_hidden = self._depth["cell"] and (look.hidden or "hidden" in attributes)
            if is_hidden or "sortkey" in (attributes.get("class") or ""):
                return "sort key"
        return tag

    def _gaps_around(self, element: _Element) -> tuple[str, str]:
        """Return spaces for an inline element that is known to stand apart.

        For any other, note the boundary, so that the next text can settle the matter.
        """
        look, previous = element.look, self._just_ended
        if look.shift or element.tag in _SHIFTS or self._depth["pre"]:
            self._boundary = ""
        elif look.is_box or (self._open and self._open[-1].look.holds_boxes):
            return " ", " "
        elif previous:
            pair = (previous.tag, previous.attributes), (element.tag, element.attributes)
            self._boundary = boundary_between(*pair)
        elif "class" in element.attributes:
            self._boundary = self._boundary or "edge"
        return "", ""

    def _own_text(self, element: _Element) -> str:
        """What an element shows that is not in its children."""
        node, attributes = element.node, element.attributes
        match element.tag:
            case "img":
                picture = media.picture(node, self.url)
                return picture if picture.startswith("!") or not picture else f" {picture} "
            case "math":
                return markers.clean(formula(node))
            case "form" if node.mem_id in self.forms:
                return self.forms[node.mem_id].replace("\n  ", f"\n{markers.SPACE * 2}") + "\n\n"
            case "input" if attributes.get("type") in ("checkbox", "radio"):
                return "[x] " if "checked" in attributes else "[ ] "
            case tag if tag in media.PLAYERS:
                return media.player(node, self.url)
        return _TICK_MARKS.get(attributes.get("aria-checked") or "", "")

    def _icon(self, element: _Element, text: str) -> str:
        """An element with no text is an icon, if it has a label or a name."""
        if text.strip():
            return text
        if label := media.label_of(element.attributes):
            return self._as_label(element, label)
        name = media.icon_name(element.attributes)
        # Anywhere but in a cell, such an icon is nearly always decoration.
        if not name and self._depth["cell"] and not self._depth["link"]:
            name = media.drawn_icon_name(element.node)
        if name:
            if media.is_telling(name) and (self._depth["cell"] or self._depth["item"]):
                return self._as_label(element, f"({name} icon)")
            self._spare_icon = markers.aside(f"({name} icon)")
        return text

    def _as_label(self, element: _Element, text: str) -> str:
        label = markers.aside(" ".join(text.split())) if text.strip() else ""
        if self._depth["link"] or self._depth["button"] or self._depth["heading"]:
            self._spare_icon = label
            return ""
        return f" {label} "

    def _link(self, element: _Element, text: str) -> str:
        attributes = element.attributes
        url = absolute(self.url, attributes.get("href"))
        if not url or url.partition("#")[0] == self.url:
            return text
        if "\n\n" in text.strip():  # The link wraps several blocks, or was never closed.
            return f"{text.rstrip()} {marked('link', url)}\n\n"
        label = " ".join(text.split()) or media.label_of(attributes)
        label = label or markers.clean(attributes.get("alt") or "") or self._spare_icon or "link"
        return markers.replace_core(text, marked(label, url))

    def _item(self, element: _Element, text: str) -> str:
        return lists.list_item(self._numbers.pop(element.node.mem_id, "-"), text)

    def _title(self, element: _Element, text: str) -> str:
        if not (text := " ".join(text.split())):
            return ""
        self._heading = text
        return f"{'#' * int(element.tag[1])} {text}"

    def _note_colour(self, element: _Element, text: str) -> str:
        node, colour = element.node, element.look.colour or "yellow background"  # As in <mark>.
        if text.strip() and not (self._depth["menu"] or self._depth["link"] or self._depth["pre"]):
            self.coloured.append((node, colour))
            self._cell_colour = colour if self._depth["cell"] else ""
        return text

    def _cell(self, element: _Element, text: str) -> str:
        node = element.node
        colour, self._cell_colour = element.look.colour or self._cell_colour, ""
        text, self._spare_icon = markers.tidy(text) if text.strip() else self._spare_icon, ""
        if colour and not text and not self._depth["menu"]:
            self.coloured.append((node, colour))
        self._cells[node.mem_id] = Cell(node, text, colour)
        return ""

    def _table(self, element: _Element, outside_cells: str) -> str:
        node = element.node
        sections = self.aria_tables.get(node.mem_id) or sections_of(node)
        text, data = read_table(node, sections, self._cells, self.styles, self._heading)
        if data and not self._depth["menu"]:
            self.tables.append(data)
        return f"{outside_cells}\n\n{text}\n\n"

    def _menu(self, element: _Element, text: str) -> str:
        self.menu_texts.append(markers.as_markdown(markers.tidy(text)))
        return ""

    def _unless_menu(self, element: _Element, text: str) -> str:
        return self._menu(element, text) if is_a_long_menu(text) else text


def _shifted(converter: Converter, element: _Element, text: str) -> str:
    sign = _SHIFTS.get(element.tag) or element.look.shift
    return markers.shifted(sign, text, is_link=sign == "^" and bool(element.node.css_first("a")))


def _with_moment(converter: Converter, element: _Element, text: str) -> str:
    moment = markers.clean(element.attributes.get("datetime") or "")
    return text if moment in text else f"{text} ({moment})"


def _whole_list(converter: Converter, element: _Element, text: str) -> str:
    return lists.whole_list(element.node, text)


def _quoted(text: str) -> str:
    return "> " + markers.tidy(text).replace("\n", "\n> ") if text.strip() else ""


def _fenced(text: str) -> str:
    lines = text.strip("\n").expandtabs().replace(" ", markers.SPACE).split("\n")
    return "\n".join(["```", *(line or markers.EMPTY_LINE for line in lines), "```"])


def _started(start: str, text: str) -> str:
    return start + text.strip(" \n")


def _indented(spaces: int, text: str) -> str:
    """Indent the text, unless it has several paragraphs, where an indent is only layout."""
    if not (lines := markers.tidy(text)) or "\n\n" in lines or lines.startswith(("|", "#", "```")):
        return text
    indent = markers.SPACE * spaces
    return markers.replace_core(text, indent + lines.strip().replace("\n", f"\n{indent}"))


def _unless_sort_key(text: str) -> str:
    return "" if len(text) < _LONGEST_SORT_KEY else text


def _of_text(change: Callable[..., str], *first: object) -> _Change:
    """Make an effect's function from one that needs only the text, after the arguments `first`."""
    return lambda converter, element, text: change(*first, text)


_INLINE_EFFECTS: dict[str, _Effect] = {
    **dict.fromkeys(_LINKS, ("link", Converter._link)),
    "button": ("button", None),
    "time": ("time", _with_moment),
    "rt": ("reading", _of_text(markers.reading)),
    "title": ("label", Converter._as_label),  # Only those of an SVG picture are not skipped.
}
_BLOCK_EFFECTS: dict[str, _Effect] = {
    **dict.fromkeys(_CELLS, ("cell", Converter._cell)),
    **dict.fromkeys(["ul", "ol"], ("list", _whole_list)),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], ("heading", Converter._title)),
    "table": ("table", Converter._table),
    "li": ("item", Converter._item),
    "dt": ("item", _of_text(_started, "\n\n")),
    "dd": ("item", _of_text(_started, "\n: ")),
    "blockquote": ("quote", _of_text(_quoted)),
    "pre": ("pre", _of_text(_fenced)),
    "sort key": ("sort key", _of_text(_unless_sort_key)),
}


@lru_cache(4096)
def _effects_of(
    tag: str, block: str, look: Look, is_image: bool, is_in_pre: bool
) -> tuple[_Effect, ...]:
    """Return an element's effects, in the order in which they are applied."""
    effects: list[_Effect] = []
    mark = _EMPHASIS.get(tag) or (markers.BOLD if look.bold else look.italic and markers.ITALIC)
    if mark and not is_in_pre:
        effects.append((mark, _of_text(markers.emphasised, mark)))
    if is_image or tag in _ICONS or tag.endswith("-icon"):
        effects.append(("icon", Converter._icon))
    if look.struck or tag in ("s", "del", "strike"):
        effects.append(("struck", None))
    if look.underlined or tag == "u":
        effects.append(("underlined", None))
    if look.keeps_spaces:
        effects.append(("spaces", None))
    if tag in _INLINE_EFFECTS:
        effects.append(_INLINE_EFFECTS[tag])
    if tag in _SHIFTS or (look.shift and tag not in _AROUND):
        effects.append(("shift", _shifted))
    if (look.colour or tag == "mark") and tag not in _NEVER_COLOURED:
        effects.append(("colour", Converter._note_colour))
    if block in _BLOCK_EFFECTS:
        effects.append(_BLOCK_EFFECTS[block])
    elif block in ("span", "div", "p") and look.indent > 1:
        effects.append(("indent", _of_text(_indented, look.indent)))
    return tuple(effects)
