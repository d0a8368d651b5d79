"""Pictures, players and frames, as links to what they show, and icons, as their labels."""

import re

from selectolax.lexbor import LexborNode

from tools.html.links import absolute, marked
from tools.html.lists import whole_number
from tools.html.markers import aside, clean
from tools.html.styles import Attributes

PLAYERS = ("video", "audio", "iframe", "frame", "embed", "object")
# A lazy-loaded picture has a placeholder as its `src`, so the data- attributes come first.
_PICTURE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset")
_SMALLEST_PICTURE = 32
_DATA = re.compile(r"\w+=\S+&|https?://|\{")  # Such as a citation for programs, in a `title`.
_FILE_NAME = re.compile(r"(?i)\.(?:svg|png|jpe?g|gif|webp)$")
# An icon font names the icon in a class, beside classes for its size and weight.
_ICON_CLASS = re.compile(
    r"(?<![\w-])(?:fa|bi|mdi|la|ti|ion|icon|glyphicon|octicon|lucide|feather)-+"
    r"(?!(?:solid|regular|light|brands|fw|li|xs|sm|lg|xl|small|large|\d\w*)\b)([a-z][\w-]*)"
)
_ICON_NAMES = ("icon", "data-icon", "data-lucide", "data-feather")
_LONGEST_ICON_NAME = 40
_TELLING_ICON = re.compile(r"(?:check|tick|ok|yes|no|times|xmark|x|cross|ban|star)(?:mark)?\b")


def picture(image: LexborNode, base: str) -> str:
    """Return a link to the image. For an icon with alt text, return only that text."""
    attributes = image.attributes
    given = {name: (attributes.get(name) or "").strip() for name in _PICTURE_SOURCES}
    links = (_last_of(text) if "srcset" in name else text for name, text in given.items() if text)
    url = next(filter(None, (absolute(base, link) for link in links)), "")
    alt = clean(attributes.get("alt") or "").strip() or label_of(attributes)
    alt = aside(alt) if _FILE_NAME.search(alt) else alt
    is_icon = whole_number(image, "width", _SMALLEST_PICTURE) < _SMALLEST_PICTURE
    return f"!{marked(alt, url)}" if url and not (is_icon and alt) else alt


def _last_of(sources: str) -> str:
    """The last address in a list such as "small.jpg 1x, large.jpg 2x"."""
    return re.split(r",\s+|(?<=\d[wx]),", sources)[-1].partition(" ")[0]


def label_of(attributes: Attributes) -> str:
    label = clean(attributes.get("aria-label") or attributes.get("title") or "").strip()
    return "" if _DATA.match(label) else label


def icon_name(attributes: Attributes) -> str:
    """Return the name in an icon's class, such as "check" for `fa fa-check`."""
    named = _ICON_CLASS.search(attributes.get("class") or "")
    return named[1] if named else ""


def drawn_icon_name(icon: LexborNode) -> str:
    """Return the name of an icon that is not in a font, from its attributes or its sprite."""
    given, sprite = icon.attributes, icon.css_first("use") if icon.tag == "svg" else None
    names = [given.get(name) for name in _ICON_NAMES]
    if icon.tag not in ("td", "span"):  # Those have such attributes for other reasons.
        names += [given.get("name"), given.get("data-testid")]
    if sprite:
        address = sprite.attributes.get("href") or sprite.attributes.get("xlink:href") or ""
        names.append(address.partition("#")[2])
    name = clean(next(filter(None, names), ""))[:_LONGEST_ICON_NAME]
    return re.sub(r"(?i)^icons?[-_]+|[-_]*icon$", "", name).lower()


def is_telling(icon: str) -> bool:
    """Whether an icon of this name says something about the text beside it, as a tick does."""
    return bool(_TELLING_ICON.match(icon))


def player(element: LexborNode, base: str) -> str:
    places = [element, *(child for child in element.iter() if child.tag == "source")]
    links = (next(filter(None, map(p.attrs.get, ("data-src", "src", "data"))), "") for p in places)
    label = str(element.tag) if element.tag in ("video", "audio") else "embedded"
    return "".join(f" {marked(label, url)} " for link in links if (url := absolute(base, link)))
