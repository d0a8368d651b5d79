"""Convert HTML elements to Markdown, keeping what a question may need: numbers, dates, addresses.

The tree is walked once, without recursion, and text is appended to one list. An element that
changes its text (a link, a list item, a cell) takes that text off the list when it ends. Such
elements only count up to a few levels of nesting, so the time is in proportion to the page's size.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from urllib.parse import urldefrag

from selectolax.lexbor import LexborNode

from tools.html import lists, markers, media
from tools.html.links import absolute, marked
from tools.html.mathml import formula
from tools.html.styles import Look, Styles
from tools.html.tables import Cell, Table, read_table

_BLOCKS = (
    "address article aside blockquote center details div dl fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header legend main nav ol p pre section summary table ul"
)
# The text that goes before and after an element's own text.
_AROUND = {
    **dict.fromkeys(_BLOCKS.split(), ("\n\n", "\n\n")),
    **dict.fromkeys(["button", "label", "option", "text", "td", "th"], (" ", " ")),
    **dict.fromkeys(["li", "tr"], ("\n", "\n")),
    "br": ("\n", ""),
    "hr": ("\n\n---\n\n", ""),
    "q": ('"', '"'),
    "rt": ("(", ")"),
}
_EMPHASIS = {"b": markers.BOLD, "strong": markers.BOLD, "i": markers.ITALIC, "em": markers.ITALIC}
_EMPHASIS |= {"code": markers.CODE}
# How many nested levels of each effect are applied. For other effects, only the outermost is.
_MAX_NESTING = {"table": 20, "cell": 20, "list": 12, "item": 12, "quote": 12, "link": 3, "shift": 3}
# Hidden text that is longer, or outside a table, is usually a closed tab and not a sort key.
_LONGEST_SORT_KEY = 100

# An effect's name, and the function that changes the element's text. None only tracks the depth.
_Effect = tuple[str, Callable[[str], str] | None]


class _End(NamedTuple):
    start: int
    """Where the element's text starts in the output."""
    effects: list[_Effect]
    after: str


@dataclass
class Converter:
    """Converts one page. `skipped`, `menus` and `forms` name elements by their `mem_id`."""

    url: str
    styles: Styles
    skipped: set[int]
    menus: set[int]
    forms: dict[int, str]
    menu_texts: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    colours: set[str] = field(default_factory=set)
    _output: list[str] = field(default_factory=list)
    _depth: Counter[str] = field(default_factory=Counter)
    _cells: dict[int, Cell] = field(default_factory=dict)
    _cell_colour: str = ""
    _numbers: dict[int, str] = field(default_factory=dict)
    _heading: str = ""

    def text_of(self, root: LexborNode) -> str:
        waiting: list[LexborNode | _End] = [root]
        while waiting:
            item = waiting.pop()
            if isinstance(item, _End):
                self._end(item)
            elif item.is_text_node:
                self._output.append(self._text(item.text_content or ""))
            elif item.is_element_node and item.mem_id not in self.skipped:
                waiting.append(self._start(item))
                if item.tag not in ("math", "video", "audio", "iframe"):
                    waiting += reversed(list(item.iter(include_text=True)))
        return markers.as_markdown(markers.tidy("".join(self._output)))

    def _text(self, text: str) -> str:
        depth = self._depth
        text = markers.clean(text, keep_spaces=bool(depth["pre"] or depth["spaces"]))
        if depth["spaces"] and not depth["pre"] and text.strip():
            text = re.sub(r"(?m)^ +", lambda indent: markers.SPACE * len(indent[0]), text)
        if depth["struck"]:
            text = markers.around(text, markers.STRUCK, markers.STRUCK)
        if depth["underlined"] and not depth["link"]:
            text = markers.around(text, "<u>", "</u>")
        return text

    def _start(self, node: LexborNode) -> _End:
        look = self.styles.of(node)
        effects = [*self._inline_effects(node, look), *self._block_effects(node, look)]
        self._depth.update(name for name, _ in effects)
        before, after = _AROUND.get(node.tag or "", ("", ""))
        self._output.append(before)
        end = _End(len(self._output), effects, after)
        self._output.append(self._own_text(node))
        return end

    def _end(self, end: _End) -> None:
        for name, change in end.effects:
            if change and self._depth[name] <= _MAX_NESTING.get(name, 1):
                self._output[end.start :] = [change("".join(self._output[end.start :]))]
            self._depth[name] -= 1
        self._output.append(end.after)

    def _own_text(self, node: LexborNode) -> str:
        """What an element shows that is not in its children."""
        match tag := node.tag:
            case "img":
                return media.picture(node, self.url)
            case "math":
                return markers.clean(formula(node))
            case "form" if node.mem_id in self.forms:
                return self.forms[node.mem_id].replace("\n  ", f"\n{markers.SPACE * 2}") + "\n\n"
            case "input" if node.attrs.get("type") in ("checkbox", "radio"):
                return "[x] " if "checked" in node.attrs else "[ ] "
        return media.player(node, self.url) if tag in media.PLAYERS else ""

    def _inline_effects(self, node: LexborNode, look: Look) -> list[_Effect]:
        tag, effects = node.tag or "", list[_Effect]()
        mark = _EMPHASIS.get(tag) or markers.BOLD * look.bold or markers.ITALIC * look.italic
        if mark and not self._depth["pre"]:
            effects.append((mark, partial(markers.emphasised, mark)))
        if look.struck or tag in ("s", "del", "strike"):
            effects.append(("struck", None))
        if look.underlined or tag == "u":
            effects.append(("underlined", None))
        if look.keeps_spaces:
            effects.append(("spaces", None))
        if tag in ("a", "area"):
            effects.append(("link", partial(self._link, node)))
        elif tag == "time":
            effects.append(("time", partial(_with_moment, node)))
        if sign := {"sup": "^", "sub": "_"}.get(tag) or look.shift * (tag not in _AROUND):
            effects.append(("shift", partial(_shifted, sign, node)))
        colour = look.colour or "yellow background" * (tag == "mark")
        if colour and tag not in ("a", "button", "body", "table", "tr", "td", "th"):
            effects.append(("colour", partial(self._note_colour, colour)))
        return effects

    def _block_effects(self, node: LexborNode, look: Look) -> list[_Effect]:
        effects = list[_Effect]()
        match tag := node.tag or "":
            case "td" | "th" | "caption":
                effects.append(("cell", partial(self._cell, node, look)))
            case "table":
                effects.append(("table", partial(self._table, node)))
            case "ul" | "ol":
                self._numbers |= lists.item_numbers(node) if tag == "ol" else {}
                effects.append(("list", partial(lists.whole_list, node)))
            case "li":
                mark = self._numbers.pop(node.mem_id, "-")
                effects.append(("item", partial(lists.list_item, mark)))
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                effects.append(("heading", partial(self._title, int(tag[1]))))
            case "blockquote":
                effects.append(("quote", _quoted))
            case "pre":
                effects.append(("pre", _fenced))
            case "dt" | "dd":
                effects.append(("item", partial(_started, "\n\n" if tag == "dt" else "\n: ")))
            case "span" | "div" if self._depth["cell"] and _is_hidden(node, look):
                effects.append(("sort key", _unless_sort_key))
            case "span" | "div" | "p" if look.indent > 1:
                effects.append(("indent", partial(_indented, look.indent)))
        if node.mem_id in self.menus:
            effects.append(("menu", self._menu))
        return effects

    def _link(self, link: LexborNode, text: str) -> str:
        url = absolute(self.url, link.attrs.get("href"))
        if not url or urldefrag(url).url == self.url:
            return text
        if "\n\n" in text.strip():  # The link wraps several blocks, or was never closed.
            return f"{text.rstrip()} {marked('link', url)}\n\n"
        names = (markers.clean(link.attrs.sget(name)) for name in ("aria-label", "title", "alt"))
        label = " ".join(text.split()) or next(filter(None, names), "link")
        return markers.replace_core(text, marked(label, url))

    def _title(self, level: int, text: str) -> str:
        if not (text := " ".join(text.split())):
            return ""
        self._heading = text
        return f"{'#' * level} {text}"

    def _note_colour(self, colour: str, text: str) -> str:
        if text.strip() and not (self._depth["menu"] or self._depth["link"] or self._depth["pre"]):
            self.colours.add(colour)
            self._cell_colour = colour if self._depth["cell"] else ""
        return text

    def _cell(self, node: LexborNode, look: Look, text: str) -> str:
        colour, self._cell_colour = look.colour or self._cell_colour, ""
        # Empty coloured cells may together form a picture.
        if colour and not text.strip() and not self._depth["menu"]:
            self.colours.add(colour)
        self._cells[node.mem_id] = Cell(node, markers.tidy(text) if text.strip() else "", colour)
        return ""

    def _table(self, node: LexborNode, outside_cells: str) -> str:
        text, data = read_table(node, self._cells, self.styles, self._heading)
        if data and not self._depth["menu"]:
            self.tables.append(data)
        return f"{outside_cells}\n\n{text}"

    def _menu(self, text: str) -> str:
        self.menu_texts.append(markers.as_markdown(markers.tidy(text)))
        return ""


def _shifted(sign: str, node: LexborNode, text: str) -> str:
    return markers.shifted(sign, text, is_link=sign == "^" and bool(node.css_first("a")))


def _with_moment(time: LexborNode, text: str) -> str:
    moment = markers.clean(time.attrs.sget("datetime"))
    return text if moment in text else f"{text} ({moment})"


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


def _is_hidden(node: LexborNode, look: Look) -> bool:
    return look.hidden or "hidden" in node.attrs or "sortkey" in node.attrs.sget("class").split()


def _unless_sort_key(text: str) -> str:
    return "" if len(text) < _LONGEST_SORT_KEY else text
