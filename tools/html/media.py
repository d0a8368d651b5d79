"""Pictures, players and frames, as links to what they show."""

import re

from selectolax.lexbor import LexborNode

from tools.html.links import absolute, marked
from tools.html.lists import whole_number
from tools.html.markers import clean

PLAYERS = ("video", "audio", "iframe", "frame", "embed", "object")
# A lazy-loaded picture has a placeholder as its `src`, so the data- attributes come first.
_PICTURE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset")
_SMALLEST_PICTURE = 32


def picture(image: LexborNode, base: str) -> str:
    """Return a link to the image. For an icon with alt text, return only that text."""
    given = {name: image.attrs.sget(name).strip() for name in _PICTURE_SOURCES}
    for name in ("data-srcset", "srcset"):  # Such as "small.jpg 1x, large.jpg 2x".
        given[name] = re.split(r",\s+|(?<=\d[wx]),", given[name])[-1].partition(" ")[0]
    url = next(filter(None, (absolute(base, each) for each in given.values() if each)), "")
    alt = clean(image.attrs.sget("alt")).strip()
    is_icon = whole_number(image, "width", _SMALLEST_PICTURE) < _SMALLEST_PICTURE
    return f"!{marked(alt, url)}" if url and not (is_icon and alt) else alt


def player(element: LexborNode, base: str) -> str:
    places = [element, *(child for child in element.iter() if child.tag == "source")]
    links = (next(filter(None, map(p.attrs.get, ("data-src", "src", "data"))), "") for p in places)
    label = str(element.tag) if element.tag in ("video", "audio") else "embedded"
    return "".join(f" {marked(label, url)} " for link in links if (url := absolute(base, link)))
