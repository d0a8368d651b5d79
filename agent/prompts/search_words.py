"""The words of a question to search for, when a small model does not choose its own."""

import re

from tools.text.ranking import keywords

ADDRESS = re.compile(r'https?://[^\s<>"\\]*[\w/]')
# These words say where to look or how to answer, so they would match the wrong passages.
_ABOUT_THE_TASK = {"according", "english", "wikipedia", "article", "page", "version", "latest"}
_ABOUT_THE_TASK |= {"give", "answer", "please", "only", "just", "digits", "you", "can", "use"}
_MOST_WORDS = 14


def search_words(question: str) -> str:
    words = dict.fromkeys(keywords(ADDRESS.sub("", question)))
    return " ".join([word for word in words if word not in _ABOUT_THE_TASK][:_MOST_WORDS])
