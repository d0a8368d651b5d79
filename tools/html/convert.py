"""Convert a web page to Markdown: its metadata, its body and its menus."""

import re
from collections import Counter, defaultdict
from typing import TypedDict

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tools.html.elements import Converter
from tools.html.forms import Form, describe, forms_in
from tools.html.links import absolute, with_addresses
from tools.html.markers import clean_line
from tools.html.menus import menus_in, named_like_menus, split_leading_menu
from tools.html.nesting import limit_nesting
from tools.html.styles import Styles
from tools.html.tables import Table, aria_tables

_UNSEEN = (
    "head, script, style, template, title, datalist, noframes, noembed, desc, metadata, rp, "
    ".mw-editsection, img[class*=mwe-math-fallback], .katex-html"
)
_SHORTEST_BODY = 30
_META = {
    "Description": ["description"],
    "Author": ["author", "citation_author", "dc.creator"],
    "Published": ["article:published_time", "citation_publication_date", "date", "dc.date"],
    "Modified": ["article:modified_time"],
    "DOI": ["citation_doi"],
    "PDF": ["citation_pdf_url"],
}
# XHTML allows <script/>, which to an HTML parser would swallow the rest of the page.
_SELF_CLOSED = re.compile(r"<(script|title|textarea|iframe)\b([^<>]*[\"' ])?/>")

# A browser shows such a template's content in its place.
_SHADOW_TREE = re.compile(r"<template\b[^<>]{0,200}\bshadowrootmode=[^<>]{0,200}>")


class Converted(TypedDict):
    """A converted page, in JSON types only. Its links are marked as links.py describes."""

    title: str
    about: str
    body: str
    menus: str
    tables: list[Table]
    forms: list[Form]
    colours: list[str]
    """The colours of the content. A table's colours are also listed below that table."""
    patterned_colours: list[str]
    """Those that seem to mean something, even if the page does not say so."""


def to_markdown(html: str, url: str = "") -> dict[str, str]:
    """Return the page's `title`, `about` (the metadata in its head), `body` and `menus`.

    All are ordinary Markdown. Relative links need `url`, and are only text without it.
    """
    page = convert(html, url)
    return {
        "title": page["title"],
        "about": page["about"],
        "body": with_addresses(page["body"]),
        "menus": with_addresses(page["menus"]),
    }


def convert(html: str, url: str) -> Converted:
    # The parser repairs a page as a browser does.
    html = _SHADOW_TREE.sub("<span>", _SELF_CLOSED.sub(r"<\1\2></\1>", html))
    tree = LexborHTMLParser(limit_nesting(html))
    base_tag = tree.css_first("base[href]")
    base = (base_tag and absolute(url, base_tag.attrs["href"])) or url
    labels = {node.mem_id for node in tree.css("svg title")}
    titles = (node for node in tree.css("title") if node.mem_id not in labels)
    title = next((clean_line(node.text()) for node in titles), "")
    forms, fields = forms_in(tree, url, base)
    # Skip a form's <select> elements, since the form's description lists their choices.
    skipped = {node.mem_id for node in tree.css("select") if node.mem_id in fields}
    skipped |= {node.mem_id for node in tree.css(_UNSEEN)} - labels
    skipped |= {node.mem_id for node in tree.css("defs title, symbol title")} if labels else set()
    descriptions = {key: describe(form) for key, form in forms.items()}
    styles, menus, tables = Styles(tree), menus_in(tree), aria_tables(tree)
    for possible_menus in (named_like_menus(tree), set()):
        converter = Converter(base, styles, skipped, menus, possible_menus, descriptions, tables)
        leading_menu, body = split_leading_menu(converter.text_of(tree.root) if tree.root else "")
        if len(body) >= _SHORTEST_BODY or not possible_menus:  # Or else the menu is the content.
            break
    return Converted(
        title=title,
        about=_about(tree, url),
        body=body,
        menus="\n\n".join(filter(None, [leading_menu, *converter.menu_texts])),
        tables=converter.tables,
        forms=list(forms.values()),
        colours=sorted({colour for _, colour in converter.coloured}),
        patterned_colours=_patterned_colours(converter.coloured, body),
    )


def _patterned_colours(coloured: list[tuple[LexborNode, str]], body: str) -> list[str]:
    """Return the colours that set some items of a list apart, or that fill many empty cells."""
    items: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
    holders, empty_cells = {}, Counter[str]()
    for node, colour in coloured:
        item = node if node.tag == "li" else node.parent
        if node.tag in ("td", "th"):  # They may together form a picture.
            empty_cells[colour] += 1
        elif item and item.parent and _is_a_plain_item(item, node):
            holders[item.parent.mem_id] = item.parent
            items[item.parent.mem_id, colour].add(item.mem_id)
    sizes = {key: len(list(holder.iter())) for key, holder in holders.items()}
    colours = {colour for (key, colour), found in items.items() if 1 < len(found) < sizes[key]}
    filling = {colour for colour, count in empty_cells.items() if count >= 4}
    return sorted(colours | {colour for colour in filling if f"(With {colour}:" not in body})


def _is_a_plain_item(item: LexborNode, coloured: LexborNode) -> bool:
    """Whether `item` is a list item that is coloured as a whole, and is not a link or a button."""
    if item.tag != "li" or item.css_first("a, button"):
        return False
    return item.text().strip() == coloured.text().strip()


def _about(tree: LexborHTMLParser, url: str) -> str:
    said: dict[str, list[str]] = {}
    for meta in tree.css("meta[content]"):
        name = meta.attrs.get("name") or meta.attrs.get("property") or meta.attrs.get("http-equiv")
        if name and (content := clean_line(meta.attrs.sget("content"))):
            said.setdefault(name.lower(), []).append(content)
    lines = [
        f"{label}: {'; '.join(dict.fromkeys(values))}"
        for label, names in _META.items()
        if (values := next(filter(None, map(said.get, names)), None))
    ]
    if target := re.search(r"(?i)url\s*=\s*['\"]?([^'\"]+)", said.get("refresh", [""])[0]):
        lines.append(f"This page leads on to {absolute(url, target[1])}")
    return "\n".join(lines)
