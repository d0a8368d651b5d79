"""Links in a converted page: shown with their addresses or without, and found again by name.

The converter writes a link as START, its label, ADDRESS, its address and END. These are control
characters that it removes from the page's own text, so no text can pass for a link.

A link without its address is `[label]`. If that label leads to several addresses, it is
`[label](#code)`. The code is a hash of the address, so it means the same link whenever the page is
read, also in another process.
"""

import difflib
import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin

from tools.base.errors import InputError

START, ADDRESS, END = "\x01", "\x02", "\x03"
MAX_CANDIDATES = 10
_CODE_LENGTH = 4
_DIGITS = "abcdefghijklmnopqrstuvwxyz234567"
_FEW_ADDRESSES = 500  # In characters.
_UNSAFE = re.compile(r"[\x00-\x20\s|]")
# A link's root, and a rest in which there is nothing to resolve, such as ".." or an empty query.
_PLAIN_PATH = re.compile(
    r"((?:(?:https?:)?//[\w.-]++)?/)((?:[^./?#;\s][^/?#;\s]*+/?)*+(?:\?[^#\s]++)?(?:#\S++)?)"
)
_root = lru_cache(256)(urljoin)
_ADDRESS = re.compile(f"{ADDRESS}([^{END}]*){END}")
_INNERMOST = re.compile(f"{START}([^{START}{ADDRESS}]*+){_ADDRESS.pattern}")
_PICTURE = re.compile(f"!{_INNERMOST.pattern}")
_NOT_IN_A_NAME = re.compile(r"</?u>|[*`~!\[\]\\]")


class Link(NamedTuple):
    label: str
    url: str


@lru_cache(1024)  # Pages repeat their links.
def absolute(base: str, link: str | None) -> str:
    """The absolute address, or nothing if it is not one on the web."""
    try:
        url = _joined(base, (link or "").strip())
    except ValueError:
        return ""
    if not link or not url[:7].lower().startswith(("http:", "https:", "mailto:")):
        return ""
    return _UNSAFE.sub(lambda character: quote(character[0]), url)


def _joined(base: str, link: str) -> str:
    """Like `urljoin`, which is slow, and so is given only the start of a link with a plain path."""
    if plain := _PLAIN_PATH.fullmatch(link):
        return f"{_root(base, plain[1])}{plain[2]}"
    return urljoin(base, link)


def marked(label: str, url: str) -> str:
    return f"{START}{label}{ADDRESS}{url}{END}"


def with_addresses(text: str) -> str:
    """Turn the marked links into ordinary Markdown links."""
    return text.replace(START, "[").replace(ADDRESS, "](").replace(END, ")")


def labels_only(text: str) -> str:
    """Replace each link by its label, and each picture by its description."""
    return _ADDRESS.sub("", text.replace(f"!{START}", "").replace(START, ""))


def without_links(text: str) -> str:
    return rewrite(text, lambda label, url: "")


def without_pictures(text: str) -> str:
    """Replace each picture by its description."""
    return _PICTURE.sub(r"\1", text) if START in text else text


def picture_names(text: str) -> list[str]:
    """Return the file name of each picture."""
    return [unquote(url.partition("?")[0].rpartition("/")[2]) for _, url in _PICTURE.findall(text)]


def shortened(text: str, wiki: str = "") -> str:
    """Write the links without their addresses, unless all the addresses together are short.

    A link to an article of the `wiki` is plain text if its label is that article's title.
    """

    def is_title(label: str, url: str) -> bool:
        if not wiki:
            return False
        title = unquote(url.removeprefix(wiki)).replace("_", " ")
        return name_of(title) == name_of(label) or "redlink=1" in url

    links = links_in(text)
    are_few = sum(len(link.url) for link in links if not is_title(*link)) <= _FEW_ADDRESSES
    names = [name_of(link.label) for link in links]
    addresses = Counter(name for name, _ in {*zip(names, (url for _, url in links), strict=True)})
    in_order, code = iter(names), _coder(link.url for link in links)

    def shorten(label: str, url: str) -> str:
        name = next(in_order)
        if is_title(label, url):
            return label
        if are_few:
            return f"[{label}]({url})"
        return f"[{label}]" if name and addresses[name] == 1 else f"[{label}](#{code(url)})"

    return rewrite(text, shorten)


def rewrite(text: str, write: Callable[[str, str], str]) -> str:
    """Replace each link by `write(label, url)`. A picture in a link is replaced first."""
    replaced = 1
    while replaced and START in text:
        text, replaced = _INNERMOST.subn(lambda link: write(link[1], link[2]), text)
    return _ADDRESS.sub("", text.replace(START, ""))  # A cut may have left half of a link.


def links_in(text: str) -> list[Link]:
    links = []

    def collect(label: str, url: str) -> str:
        links.append(Link(label, url))
        return label

    rewrite(text, collect)
    return links


def name_of(label: str) -> str:
    """Normalise a label for matching, by ignoring case, emphasis and brackets."""
    return " ".join(_NOT_IN_A_NAME.sub("", label).casefold().split())


def as_words(name: str) -> re.Pattern[str]:
    """A pattern that finds `name` in a label, but not inside a longer word."""
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")


def code_of(text: str, length: int = _CODE_LENGTH) -> str:
    """The start of the text's hash, in base 32."""
    number = _hash(text, length)
    return "".join([_DIGITS[number >> 5 * place & 31] for place in reversed(range(length))])


def _hash(text: str, length: int = _CODE_LENGTH) -> int:
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    return int.from_bytes(digest) >> 256 - 5 * length


def _coder(urls: Iterable[str]) -> Callable[[str], str]:
    """A function that gives an address's code, which is longer if the short one is not unique."""
    uses = Counter(map(_hash, set(urls)))
    return cache(lambda url: code_of(url, _CODE_LENGTH if uses[_hash(url)] == 1 else 10))


def coded_link(text: str, wanted: str) -> str:
    """The address whose code `wanted` holds, as in `#k3fa` or `[PDF](#k3fa)`, or nothing."""
    if not (code := re.search(r"(?:^|#)([a-z2-7]{4}|[a-z2-7]{10})\)?$", wanted.strip())):
        return ""
    urls = [link.url for link in links_in(text)]
    code_for = _coder(urls)
    return next((url for url in urls if code_for(url) == code[1]), "")


def find_link(text: str, wanted: str) -> str:
    """The address of the one link that `wanted` names: by its label, its code, or some words."""
    links, name = links_in(text), name_of(wanted)
    found = [link for link in links if name and name_of(link.label) == name]
    if not found and (url := coded_link(text, wanted)):
        return url
    words = as_words(name)
    found = found or [link for link in links if name and words.search(name_of(link.label))]
    found = found or [link for link in links if link.url == wanted.strip()]
    if len({link.url for link in found}) == 1:
        return found[0].url
    if found:
        raise InputError(f"Several links match {wanted!r}. Visit one of them:\n{_listed(found)}")
    by_name = {name_of(link.label): link for link in links}
    close = [by_name[near] for near in difflib.get_close_matches(name, by_name, 5, 0.4)]
    raise InputError(
        f"This page has no link {wanted!r}. Give the address of the page that showed the link. "
        "If that page came from a form, pass the same data= too."
        + (f" The closest links:\n{_listed(close)}" if close else "")
    )


def _listed(links: list[Link]) -> str:
    by_url = {link.url: link for link in links}
    lines = [f"- {link.label[:80]}: {url}" for url, link in by_url.items()]
    more = len(lines) - MAX_CANDIDATES
    if more > 0:
        lines[MAX_CANDIDATES:] = [f"({more} more. Use search=.)"]
    return "\n".join(lines)
