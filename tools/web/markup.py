"""From HTML to Markdown that loses nothing a question might turn on."""

import re
from typing import Any
from urllib.parse import urldefrag, urljoin

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from tools.web.tables import is_layout, table_to_markdown

_UNSEEN = "script, style, template, svg, datalist, .mw-editsection, .mwe-math-element img"
# Sort keys, as a rule. Outside tables, what is hidden is more often a closed tab.
_HIDDEN_IN_CELLS = 'td span[style*="display:none"], td span[style*="display: none"], .sortkey'
_AROUND = "nav, footer, body > header, [role=navigation], [role=banner], [role=contentinfo]"
_DEEPEST = 100  # Unclosed tags can nest past what Python's recursion allows.
_META = {"description": "Description", "citation_doi": "DOI", "citation_pdf_url": "PDF"}


def to_markdown(html: str, url: str, plain_links: str = "") -> dict[str, str]:
    """The page's `title`, what its head says `about` it, its `body`, and the `menus` around that.

    Links whose address matches the pattern `plain_links` keep only their text.
    """
    soup = BeautifulSoup(html, "lxml")
    base = soup.select_one("base[href]")
    converter = _Converter(_join(url, base["href"]) if base else url, plain_links)
    title = soup.select_one("head > title")
    page = {"title": title.get_text(" ", strip=True) if title else "", "about": _about(soup, url)}
    for unseen in soup.select(f"{_UNSEEN}, {_HIDDEN_IN_CELLS}, title"):
        unseen.extract()
    menus = [menu.extract() for menu in soup.select(_AROUND) if not menu.select_one("main, h1")]
    page["body"] = converter.text_of(soup)
    page["menus"] = "\n\n".join(filter(None, map(converter.text_of, menus)))
    return page


def _about(soup: BeautifulSoup, url: str) -> str:
    lines = [
        f"{label}: {meta['content']}"
        for name, label in _META.items()
        if (meta := soup.select_one(f'meta[name="{name}" i][content]:not([content=""])'))
    ]
    refresh = soup.select_one('meta[http-equiv="refresh" i][content]')
    if refresh and (target := re.search(r"(?i)url\s*=\s*['\"]?([^'\"]+)", str(refresh["content"]))):
        lines.append(f"This page leads on to {_join(url, target[1])}")
    return "\n".join(lines)


def _join(base: str, link: Any) -> str:
    """The absolute address, or nothing if it is not one on the web."""
    try:
        url = urljoin(base, str(link or "").strip())
    except ValueError:
        return ""
    return url.replace(" ", "%20") if link and re.match("(?i)https?:|mailto:", url) else ""


class _Converter(MarkdownConverter):
    """markdownify calls `convert_TAG` for each element, with its children already converted."""

    def __init__(self, url: str, plain_links: str) -> None:
        super().__init__(
            heading_style="ATX", bullets="-", escape_underscores=False, escape_asterisks=False
        )
        self._url = url
        self._plain_links = plain_links
        self._depth = 0

    def text_of(self, element: Tag) -> str:
        text = super().process_tag(element, set())  # type: ignore[misc]
        return re.sub(r"\n\s*\n", "\n\n", text.replace("\xa0", " ")).strip()

    def process_tag(self, element: Tag, parent_tags: set[str] | None = None) -> str:
        if self._depth > _DEEPEST:
            return element.get_text(" ")
        self._depth += 1
        text = self._convert(element, parent_tags)
        self._depth -= 1
        return text

    def _convert(self, element: Tag, parent_tags: set[str] | None) -> str:
        if element.name == "table" and not is_layout(element):
            return f"\n\n{table_to_markdown(element, self._inside)}\n\n"
        if element.name in ("table", "caption", "tr", "td", "th"):
            element.name = "div"
        return str(super().process_tag(element, parent_tags))  # type: ignore[misc]

    def _inside(self, cell: Tag) -> str:
        """A table within a cell becomes a line for each of its rows."""
        for inner in cell.find_all(["table", "td", "th"]):
            inner.name = "span"
            inner.append(" ")
        cell.name = "div"
        return self.text_of(cell)

    def convert_a(self, link: Tag, text: str, parent_tags: set[str]) -> str:
        url = _join(self._url, link.get("href"))
        is_here = urldefrag(url).url == self._url
        is_plain = self._plain_links and re.search(self._plain_links, url)
        if not url or is_here or is_plain or "_noformat" in parent_tags:
            return text
        label = " ".join(text.split()) or link.get("aria-label") or link.get("title") or "link"
        return f"{' ' * text[:1].isspace()}[{label}]({url}){' ' * text[-1:].isspace()}"

    def convert_img(self, image: Tag, text: str, parent_tags: set[str]) -> str:
        sources = (_join(self._url, image.get(name)) for name in ("data-src", "src"))
        url, alt = next(filter(None, sources), ""), " ".join(str(image.get("alt", "")).split())
        is_icon = str(image.get("width")).isdecimal() and int(str(image["width"])) < 32
        return f"![{alt}]({url})" if url and not (is_icon and alt) else alt

    def convert_video(self, player: Tag, text: str, parent_tags: set[str]) -> str:
        places = [player, *player.select("source")]
        urls = (_join(self._url, each.get("src") or each.get("data")) for each in places)
        label = player.name if player.name in ("video", "audio") else "embedded"
        return "".join(f" [{label}]({url}) " for url in urls if url)

    convert_audio = convert_iframe = convert_object = convert_frame = convert_video

    def convert_embed(self, player: Tag, text: str, parent_tags: set[str]) -> str:
        return self.convert_video(player, "", parent_tags) + text

    def convert_sup(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        """Ten cubed must not read as 103."""
        return f"^{text}" if re.match(r"[-+\u2212]?\d", text) else text

    def convert_math(self, formula: Tag, text: str, parent_tags: set[str]) -> str:
        return f"${formula['alttext']}$" if formula.get("alttext") else text

    def convert_option(self, option: Tag, text: str, parent_tags: set[str]) -> str:
        return f"{text} "

    convert_button = convert_label = convert_option
