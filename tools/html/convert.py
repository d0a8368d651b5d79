"""Convert a web page to Markdown: its metadata, its body and its menus."""

import re
from typing import TypedDict

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tools.html.elements import Converter
from tools.html.forms import Form, describe, forms_in
from tools.html.links import absolute, with_addresses
from tools.html.markers import clean
from tools.html.nesting import limit_nesting
from tools.html.styles import Styles
from tools.html.tables import Table

_UNSEEN = (
    "script, style, template, title, datalist, noframes, noembed, desc, metadata, rp, "
    ".mw-editsection, img[class*=mwe-math-fallback], .katex-html"
)
_MENUS = (
    "nav, body > header, [role=navigation], [role=banner], [role=contentinfo], "
    r".mw-portlet, ix\:header"
)
_FOOTER_OF_A_PART = ("blockquote", "figure", "article", "li", "td")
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


class Converted(TypedDict):
    """A converted page, in JSON types only. Its links are marked as links.py describes."""

    title: str
    about: str
    body: str
    menus: str
    tables: list[Table]
    forms: list[Form]
    colours: list[str]
    """The colours of text outside tables. A table's colours are listed below that table."""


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
    tree = LexborHTMLParser(limit_nesting(_SELF_CLOSED.sub(r"<\1\2></\1>", html)))
    base_tag = tree.css_first("base[href]")
    base = (base_tag and absolute(url, base_tag.attrs["href"])) or url
    titles = (each for each in tree.css("title") if each.parent and each.parent.tag != "svg")
    title = next((" ".join(clean(each.text()).split()) for each in titles), "")
    forms, fields = forms_in(tree, url, base)
    # Skip a form's <select> elements, since the form's description lists their choices.
    skipped = {node.mem_id for node in tree.css("select") if node.mem_id in fields}
    skipped |= {node.mem_id for node in tree.css(_UNSEEN)}
    descriptions = {key: describe(form) for key, form in forms.items()}
    converter = Converter(base, Styles(tree), skipped, _menus(tree), descriptions)
    body = converter.text_of(tree.root) if tree.root else ""
    return Converted(
        title=title,
        about=_about(tree, url),
        body=body,
        menus="\n\n".join(filter(None, converter.menu_texts)),
        tables=converter.tables,
        forms=list(forms.values()),
        colours=sorted(converter.colours),
    )


def _menus(tree: LexborHTMLParser) -> set[int]:
    """Return the `mem_id`s of menus and footers, except those that contain the main content."""
    known: dict[int, bool] = {}
    footers = [each for each in tree.css("footer") if not _is_in_a_part(each, known)]
    holders: set[int] = set()
    node: LexborNode | None
    for node in tree.css("body, main, h1"):
        while node and node.mem_id not in holders:
            holders.add(node.mem_id)
            node = node.parent
    return {menu.mem_id for menu in [*tree.css(_MENUS), *footers]} - holders


def _is_in_a_part(footer: LexborNode, known: dict[int, bool]) -> bool:
    """Whether the footer belongs to a part such as a quote. `known` caches results by element."""
    passed, node = [], footer.parent
    while node and node.mem_id not in known and node.tag not in _FOOTER_OF_A_PART:
        passed.append(node.mem_id)
        node = node.parent
    answer = node is not None and known.get(node.mem_id, True)
    known.update(dict.fromkeys(passed, answer))
    return answer


def _about(tree: LexborHTMLParser, url: str) -> str:
    said: dict[str, list[str]] = {}
    for meta in tree.css("meta[content]"):
        name = meta.attrs.get("name") or meta.attrs.get("property") or meta.attrs.get("http-equiv")
        if name and (content := " ".join(clean(meta.attrs.sget("content")).split())):
            said.setdefault(name.lower(), []).append(content)
    lines = [
        f"{label}: {'; '.join(dict.fromkeys(values))}"
        for label, names in _META.items()
        if (values := next(filter(None, map(said.get, names)), None))
    ]
    if target := re.search(r"(?i)url\s*=\s*['\"]?([^'\"]+)", said.get("refresh", [""])[0]):
        lines.append(f"This page leads on to {absolute(url, target[1])}")
    return "\n".join(lines)
