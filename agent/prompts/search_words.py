"""The words of a question to search for, when a small model does not choose its own."""

import re

from tools.text.ranking import keywords

ADDRESS = re.compile(r'https?://[^\s<>"\\]*[\w/]')
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = "(?:January|February|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber)"
DATE = re.compile(
    rf"\b(?:(?:{_DAY} (?:of )?{_MONTH}|{_MONTH}(?: {_DAY})?),? )?20[0-4]\d(?:-\d\d-\d\d)?\b"
)
# These words say where to look or how to answer, so they would match the wrong passages.
_ABOUT_THE_TASK = {"according", "english", "wikipedia", "article", "page", "version", "latest"}
_ABOUT_THE_TASK |= {"give", "answer", "please", "only", "just", "digits", "you", "can", "use"}
_MOST_WORDS = 14


def figure_named(question: str) -> str:
    """The key of `extract_financials` that the question names in Japanese or English, or ""."""
    from tools.finance.text.vocabulary import ENGLISH, FIELDS

    keys = {name.casefold(): key for key in FIELDS for name in (key, ENGLISH.get(key, key))}
    named = [name for name in keys if name in question.casefold()]
    return keys[max(named, key=len)] if named else ""


def search_words(question: str) -> str:
    words = dict.fromkeys(keywords(ADDRESS.sub("", question)))
    return " ".join([word for word in words if word not in _ABOUT_THE_TASK][:_MOST_WORDS])
