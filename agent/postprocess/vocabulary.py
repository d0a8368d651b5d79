"""The word lists in vocabulary.yaml, and functions that split text into words."""

import re

from tools.base.settings import package_data

_DATA = package_data(__file__, "vocabulary.yaml")

NUMBER_WORDS: dict[str, int] = {word: value for value, word in enumerate(_DATA["number_words"])}
TENS: dict[str, int] = _DATA["tens"]
SCALES: dict[str, int] = _DATA["scales"]
SEPARATORS: dict[str, str] = _DATA["separators"]
UNITS: dict[str, str] = {name: row[0] for row in _DATA["units"] for name in row}
QUANTITIES = frozenset(_DATA["quantities"])
BOUNDS = frozenset(_DATA["bounds"])
NEGATIONS = frozenset(_DATA["negations"])
FAILURES = frozenset(_DATA["failures"])
ABBREVIATIONS = frozenset(_DATA["abbreviations"])
SENTENCE_WORDS = frozenset(_DATA["sentence_words"])

UNKNOWN = "UNKNOWN"  # The answer of a model that gave up.


def any_of(name: str) -> str:
    """A pattern for any entry of one of the lists under `wording`, as whole words."""
    return rf"\b(?:{'|'.join(_DATA['wording'][name])})\b"


def words(text: str) -> list[str]:
    """The words of `text` in lower case, with "n't" read as "not"."""
    return re.findall(r"\w+", re.sub(r"n['\u2019]t\b", " not", text.casefold()))


def singular(word: str) -> str:
    """Remove a simple plural ending, so that "inches" becomes "inch"."""
    word = word.casefold()
    return word if word in UNITS else re.sub(r"(?<=[hsx])es$|(?<=.)s$", "", word)


def unit(word: str) -> str:
    """The standard name of a unit, however it is spelt. Any other word is made singular."""
    return UNITS.get(singular(word), singular(word))
