"""Each HTML element as Markdown, with what a question might turn on: numbers, dates, addresses.

A no-break space stands for a space that must stay, as in an indent, until the very end.
"""

import re
from urllib.parse import urldefrag, urljoin

from selectolax.lexbor import LexborNode

from tools.web.tables import table_to_markdown

_KEPT = "\xa0"
_BLOCKS = (
    "address article aside center details div dl fieldset figcaption figure footer form header "
    "legend main nav p section summary"
)
# What stands before and after an element's text.
_AROUND = {
    **dict.fromkeys(_BLOCKS.split(), ("\n\n", "\n\n")),
    **{f"h{level}": (f"\n\n{'#' * level} ", "\n\n") for level in range(1, 7)},
    **dict.fromkeys(["button", "label", "option", "text"], (" ", " ")),
    "br": ("\n", ""),
    "hr": ("\n\n---\n\n", ""),
    "dt": ("\n\n", ""),
    "dd": ("\n: ", ""),
    "q": ('"', '"'),
}
_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "code": "`"}
_MARKS |= dict.fromkeys(["s", "del", "strike"], "~~")
# A picture that loads late has a stand-in as its `src`.
_PICTURE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_SPACES = re.compile(r"[ \t\r\n\f]+")


def absolute(base: str, link: str | None) -> str:
    """The absolute address, or nothing if it is not one on the web."""
    try:
        url = urljoin(base, (link or "").strip())
    except ValueError:
        return ""
    return url.replace(" ", "%20") if link and re.match("(?i)https?:|mailto:", url) else ""


class Converter:
    """Converts children before their parents, and without recursion: unclosed tags nest deeply."""

    def __init__(self, url: str, plain_links: str) -> None:
        self._url = url
        self._plain_links = plain_links
        self._cells: dict[int, str] = {}

    def text_of(self, root: LexborNode) -> str:
        verbatim = {
            node.mem_id for pre in root.css("pre") for node in pre.traverse(include_text=True)
        }
        done: dict[int, str] = {}
        for node in reversed(list(root.traverse(include_text=True))):
            if node.is_text_node:
                text = node.text_content or ""
                done[node.mem_id] = text if node.mem_id in verbatim else _SPACES.sub(" ", text)
                continue
            children = [(child, done.pop(child.mem_id, "")) for child in node.iter(True)]
            if node.tag in ("ul", "ol"):
                text = _list(node, children)
            else:
                text = "".join([text for _, text in children])
            is_plain = node.mem_id in verbatim and node.tag in _MARKS
            done[node.mem_id] = text if is_plain else self._convert(node, text)
        return "\n".join(map(str.rstrip, _tidy(done[root.mem_id]).split("\n"))).replace(_KEPT, " ")

    def _convert(self, node: LexborNode, text: str) -> str:
        """`text` is that of the element's children."""
        match tag := node.tag or "":
            case "td" | "th" | "caption":
                self._cells[node.mem_id] = _tidy(text) if text.strip() else ""
            case "table":
                return f"\n\n{table_to_markdown(node, self._cells)}\n\n"
            case "a" | "area":
                return self._link(node, text)
            case "img":
                return self._picture(node)
            case "video" | "audio" | "iframe" | "frame" | "embed" | "object":
                return self._player(node) + (text if tag == "object" else "")
            case "pre":
                lines = text.strip("\n").expandtabs().replace(" ", _KEPT).split("\n")
                return "\n".join(["\n\n```", *(line or _KEPT for line in lines), "```\n\n"])
            case "blockquote":
                return "\n\n> " + _tidy(text).replace("\n", "\n> ") + "\n\n"
            case "li":
                return f"\n{text}\n"
            case "sup":
                return _raised(node, text)
            case "math" if formula := node.attrs.get("alttext"):
                return f"${formula}$"
            case "time" if (moment := node.attrs.sget("datetime")) not in text:
                return f"{text} ({moment})"
            case "input" if node.attrs.get("type") in ("checkbox", "radio"):
                return "[x] " if "checked" in node.attrs else "[ ] "
            case _ if tag in _MARKS and text.strip() and "\n" not in text.strip(" "):
                return _spaced_like(text, f"{_MARKS[tag]}{text.strip()}{_MARKS[tag]}")
            case _ if tag in _AROUND:
                before, after = _AROUND[tag]
                return before + (text.strip(" \n") if text.strip() else "") + after
        return text

    def _link(self, link: LexborNode, text: str) -> str:
        url = absolute(self._url, link.attrs.get("href"))
        is_plain = self._plain_links and re.search(self._plain_links, url)
        if not url or is_plain or urldefrag(url).url == self._url:
            return text
        if "\n\n" in text.strip():  # A whole card, or a link that was never closed.
            return f"{text.rstrip()} [link]({url})\n\n"
        names = (link.attrs.get(name) for name in ("aria-label", "title", "alt"))
        label = " ".join(text.split()) or next(filter(None, names), "link")
        return _spaced_like(text, f"[{label}]({url})")

    def _picture(self, image: LexborNode) -> str:
        given = {name: image.attrs.sget(name).strip() for name in _PICTURE_SOURCES}
        for name in ("data-srcset", "srcset"):  # Such as "small.jpg 1x, large.jpg 2x".
            given[name] = re.split(r",\s+|(?<=\d[wx]),", given[name])[-1].partition(" ")[0]
        url = next(filter(None, (absolute(self._url, each) for each in given.values() if each)), "")
        alt, width = " ".join(image.attrs.sget("alt").split()), _whole_number(image, "width", 99)
        return f"![{alt}]({url})" if url and not (width < 32 and alt) else alt

    def _player(self, player: LexborNode) -> str:
        places = [each.attrs for each in [player, *player.css("source")]]
        links = (each.get("data-src") or each.get("src") or each.get("data") for each in places)
        label = player.tag if player.tag in ("video", "audio") else "embedded"
        return "".join(
            f" [{label}]({url}) " for link in links if (url := absolute(self._url, link))
        )


def _list(element: LexborNode, children: list[tuple[LexborNode, str]]) -> str:
    """Items are numbered as a browser shows them."""
    step = -1 if "reversed" in element.attrs else 1
    count = sum(child.tag == "li" for child, _ in children)
    number, lines = _whole_number(element, "start", 1 if step > 0 else count), []
    for child, text in children:
        mark = _KEPT
        if child.tag == "li":
            number = _whole_number(child, "value", number)
            mark = (
                f"{_numeral(number, element.attrs.sget('type'))}." if element.tag == "ol" else "-"
            )
            number += step
        if text.strip():
            lines.append(f"{mark} " + re.sub(r"\n+", f"\n{_KEPT * 2}", _tidy(text)))
    return "\n\n" + "\n".join(lines) + "\n\n"


def _numeral(number: int, kind: str) -> str:
    if kind.lower() == "a" and 1 <= number <= 26:
        return chr(ord(kind) + number - 1)
    if kind.lower() != "i" or not 1 <= number < 4000:
        return str(number)
    numeral = ""
    for letters, value in _ROMAN.items():
        times, number = divmod(number, value)
        numeral += letters * times
    return numeral.upper() if kind == "I" else numeral


def _raised(element: LexborNode, text: str) -> str:
    """Ten cubed must not read as 103, nor a footnote's number as a power."""
    power = text.strip()
    if not re.match(r"\**[-+\u2212]?\w", power) or power in ("st", "nd", "rd", "th"):
        return text
    if element.css_first("a"):
        return f"[{power}]"
    return _spaced_like(text, f"^{power}" if re.fullmatch(r"\W*\w+\**", power) else f"^({power})")


def _whole_number(element: LexborNode, name: str, default: int) -> int:
    value = element.attrs.sget(name).strip()
    return int(value) if re.fullmatch(r"-?\d{1,9}", value) else default


def _spaced_like(text: str, marked: str) -> str:
    """The space or the break at either end of `text` goes outside its marks."""
    return text[: len(text) - len(text.lstrip())] + marked + text[len(text.rstrip()) :]


def _tidy(text: str) -> str:
    """Single spaces, none at a line's ends, and at most one empty line in a row."""
    text = re.sub(r"  +", " ", text).replace(" \n", "\n").replace("\n ", "\n")
    return re.sub(r"\n\n\n+", "\n\n", text).strip(" \n")
