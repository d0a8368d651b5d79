"""Find a page's menus and footers, so that its content can come first."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tools.html.links import START, without_links

_MARKED = (
    "nav, body > header, [role=navigation], [role=banner], [role=contentinfo], [role=menubar], "
    r".mw-portlet, ix\:header"
)
_NAMED = "[id*=menu i], [class*=menu i], [id*=nav i], [class*=nav i], #sidebar, .sidebar"
_NAME = re.compile(r"(?i:menu|sidebar)|(?i:nav(?:bar|i|igation)?)(?![a-z])")
_FOOTER_OF_A_PART = ("blockquote", "figure", "article", "li", "td")
_MANY_LINKS = 30
_VERY_MANY_LINKS = 200
_OWN_LETTERS_PER_LINK = 4
_SHORTEST_PARAGRAPH = 80
_NOT_A_LETTER = re.compile(r"[\W\d]+")


def menus_in(tree: LexborHTMLParser) -> set[int]:
    """Return the `mem_id`s of menus and footers, except those that contain the main content."""
    known: dict[int, bool] = {}
    footers = [footer for footer in tree.css("footer") if not _is_in_a_part(footer, known)]
    holders: set[int] = set()
    node: LexborNode | None
    for node in tree.css("body, main, h1"):
        while node and node.mem_id not in holders:
            holders.add(node.mem_id)
            node = node.parent
    return {menu.mem_id for menu in [*tree.css(_MARKED), *footers]} - holders


def named_like_menus(tree: LexborHTMLParser) -> set[int]:
    """Return the `mem_id`s of the elements that are menus if their text `is_a_long_menu`."""
    found = (node for node in tree.css(_NAMED) if node.tag in ("div", "ul", "aside"))
    return {node.mem_id for node in found if _NAME.search(f"{node.id} {node.attrs.get('class')}")}


def is_a_long_menu(text: str) -> bool:
    """Whether the text is many links and little else, with no table and no main heading."""
    links = text.count(START)
    if links < _MANY_LINKS or "|---" in text or "\n# " in text:
        return False
    return _own_letters(text) < _OWN_LETTERS_PER_LINK * links


def split_leading_menu(body: str) -> tuple[str, str]:
    """Split off a long list of links that comes before the first heading or paragraph.

    A list below a heading is what that heading announces, and so it stays. But a very long one
    that comes before the main heading is a menu with headings of its own.
    """
    start, heading, rest = body.partition("\n# ")
    if heading and start.count(START) >= _VERY_MANY_LINKS and is_a_long_menu(f"\n{start}"):
        return start.rstrip(), f"# {rest}"
    lines = body.split("\n")
    for number, line in enumerate(lines):
        if line.startswith(("#", "|")) or _own_letters(line) >= _SHORTEST_PARAGRAPH:
            start = "\n".join(lines[:number]).rstrip()
            return (start, "\n".join(lines[number:])) if is_a_long_menu(start) else ("", body)
    return "", body


def _own_letters(text: str) -> int:
    return len(_NOT_A_LETTER.sub("", without_links(text)))


def _is_in_a_part(footer: LexborNode, known: dict[int, bool]) -> bool:
    """Whether the footer belongs to a part such as a quote. `known` caches results by element."""
    passed, node = [], footer.parent
    while node and node.mem_id not in known and node.tag not in _FOOTER_OF_A_PART:
        passed.append(node.mem_id)
        node = node.parent
    answer = node is not None and known.get(node.mem_id, True)
    known.update(dict.fromkeys(passed, answer))
    return answer
