"""Find a phrase in Markdown, ignoring case, accents and formatting."""

import re
import unicodedata
from functools import cache

# Map curly quotes, dashes and letters such as ø, which Unicode does not decompose, to ASCII.
_PLAIN = str.maketrans(
    "\u2018\u2019\u02bc\u201c\u201d\u2010\u2011\u2013\u2014\u2212\u0142\xf8\u0111\u0131",
    "'''\"\"-----lodi",
)
_ACCENTS = "[\u0300-\u036f]"
CJK = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, which have no spaces between words.
LINK_ADDRESS = r"\]\((?:#|https?:|mailto:)(?:[^\s()]|\([^\s()]*\))*\)"
_LINK_OR_BOLD = re.compile(rf"{LINK_ADDRESS}|!?\[|\]|\*\*")
# Within a phrase there may be emphasis, a raised letter, or the end of a link with its address.
_MARKS = r"(?:\]\(\S{0,500}\)|</?u>|[*`~^_()\[\]\u0300-\u036f]){0,12}"
_GAP = rf"{_MARKS}(?:\s|<br>)+{_MARKS}"


def fold(text: str) -> str:
    """Return `text` in lower case without accents. Every character keeps its index."""
    return text.translate({ord(letter): _folded(letter) for letter in set(text)})


@cache
def _folded(letter: str) -> str:
    bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", letter).lower())
    return (bare if len(bare) == 1 else letter).translate(_PLAIN)


def plain_text(markdown: str) -> str:
    """Remove bold marks, and the brackets and addresses of links."""
    return _LINK_OR_BOLD.sub("", markdown).strip()


def places_of(phrases: list[str], folded: str) -> list[tuple[int, int]]:
    """Where each phrase starts and ends in a text from `fold`, in the order of that text."""
    return sorted({place for phrase in phrases for place in _places(phrase, folded)})


def _places(phrase: str, folded: str) -> list[tuple[int, int]]:
    """Find one phrase. A short one, like "NV", matches mid-word only if no word starts with it."""
    words = re.sub(_ACCENTS, "", fold(phrase)).split()
    pattern = _GAP.join(_MARKS.join(map(re.escape, word)) for word in words)
    places = [match.span() for match in re.finditer(pattern, folded)] if words else []
    if not re.fullmatch("[a-z]{1,3}", " ".join(words)):
        return places
    starts = [(a, b) for a, b in places if not re.match("[a-z]", folded[max(a - 1, 0) : a])]
    return starts or places
