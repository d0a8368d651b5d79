"""A web page as Markdown: what its head says, its body, and the menus around that."""

import re

from selectolax.lexbor import LexborHTMLParser

from tools.web.elements import Converter, absolute

_UNSEEN = (
    "script, style, template, title, datalist, noframes, noembed, svg desc, svg metadata, "
    ".mw-editsection, .mwe-math-element img"
)
_HIDDEN_IN_CELLS = (
    ':is(td, th) :is(span, div):is([style*="display:none" i], [style*="display: none" i], '
    "[hidden], .sortkey)"
)
_LONGEST_SORT_KEY = 100  # What is longer, or hidden outside a table, is more often a closed tab.
_MENUS = (
    "nav, body > header, [role=navigation], [role=banner], [role=contentinfo], "
    "footer:not(:is(blockquote, figure, article, li, td) *)"
)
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


def to_markdown(html: str, url: str, plain_links: str = "") -> dict[str, str]:
    """The page's `title`, what its head says `about` it, its `body`, and the `menus` around that.

    Links whose address matches the pattern `plain_links` keep only their text.
    """
    tree = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", html))  # Mends it as a browser does.
    base, title = tree.css_first("base[href]"), tree.css_first("title:not(svg *)")
    converter = Converter((base and absolute(url, base.attrs["href"])) or url, plain_links)
    page = {"title": " ".join(title.text().split()) if title else "", "about": _about(tree, url)}

    keys = [key for key in tree.css(_HIDDEN_IN_CELLS) if len(key.text()) < _LONGEST_SORT_KEY]
    menus = [menu for menu in tree.css(_MENUS) if not menu.css_first("main, h1")]
    for element in [*tree.css(_UNSEEN), *keys, *menus]:
        element.remove(recursive=False)  # Only taken out of the tree, so a menu can still be read.
    page["body"] = converter.text_of(tree.root) if tree.root else ""
    page["menus"] = "\n\n".join(filter(None, map(converter.text_of, dict.fromkeys(menus))))
    return page


def _about(tree: LexborHTMLParser, url: str) -> str:
    said: dict[str, list[str]] = {}
    for meta in tree.css("meta[content]"):
        name = meta.attrs.get("name") or meta.attrs.get("property") or meta.attrs.get("http-equiv")
        if name and (content := " ".join(meta.attrs.sget("content").split())):
            said.setdefault(name.lower(), []).append(content)
    lines = [
        f"{label}: {'; '.join(dict.fromkeys(values))}"
        for label, names in _META.items()
        if (values := next(filter(None, map(said.get, names)), None))
    ]
    if target := re.search(r"(?i)url\s*=\s*['\"]?([^'\"]+)", said.get("refresh", [""])[0]):
        lines.append(f"This page leads on to {absolute(url, target[1])}")
    return "\n".join(lines)
