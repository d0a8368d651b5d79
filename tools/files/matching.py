"""Find a phrase in Markdown, however a model types it."""

import re
import unicodedata

# Signs that a model types more plainly, and letters whose stroke Unicode does not split off.
_PLAIN = str.maketrans(
    "\u2018\u2019\u02bc\u201c\u201d\u2010\u2011\u2013\u2014\u2212\u0142\xf8\u0111\u0131",
    "'''\"\"-----lodi",
)
_ACCENTS = "[\u0300-\u036f]"
_LINK_OR_BOLD = re.compile(r"\]\((?:#|https?:|mailto:)(?:[^\s()]|\([^\s()]*\))*\)|!?\[|\]|\*\*")
# Within a phrase there may be emphasis, a raised letter, or the end of a link with its address.
_MARKS = r"(?:\]\(\S{0,500}\)|</?u>|[*`~^_()\[\]\u0300-\u036f]){0,12}"
_GAP = rf"{_MARKS}(?:\s|<br>)+{_MARKS}"


def fold(text: str) -> str:
    """Lower case without accents. A place in the result is the same place in `text`."""

    def plain(letter: str) -> str:
        bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", letter).lower())
        return (bare if len(bare) == 1 else letter).translate(_PLAIN)

    return text.translate({ord(letter): plain(letter) for letter in set(text)})


def plain_text(markdown: str) -> str:
    """Without links' brackets and addresses, and without bold."""
    return _LINK_OR_BOLD.sub("", markdown).strip()


def places_of(phrases: list[str], text: str) -> list[tuple[int, int]]:
    """Where each phrase starts and ends, in the order of the text."""
    folded = fold(text)
    wanted = (re.sub(_ACCENTS, "", fold(phrase)).split() for phrase in phrases)
    patterns = (_GAP.join(_MARKS.join(map(re.escape, word)) for word in words) for words in wanted)
    matches = (match for each in patterns if each for match in re.finditer(each, folded))
    return sorted({match.span() for match in matches})
