"""Score passages by the words that they share with a query. Rare words count for more.

SQLite's full-text index splits the words and reduces them to their stems, so that "founded" finds
"founding". Its own score is not used, since that favours short texts too much.
"""

import math
import re
import sqlite3
import threading
import weakref
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from tools.base.settings import package_data
from tools.text.matching import CJK, fold, plain_text

_MINOR_WORDS = (
    "a an and are as at be by did do does for from had has have how in is it its many much of on "
    "or s that the this to was were what when where which who whom whose why with"
)
_UNSPACED = re.compile(f"([{CJK}])")
_RELATED = package_data(__file__, "related.yaml")
_MAX_WORDS = 40
_IN_CONTEXT = 0.8  # The weight of a word that is only in a heading or a table's header.
_AS_A_PAIR = 0.3  # The extra weight for two words that are adjacent, as they are in the query.
_AS_A_PREFIX = 0.5  # The weight of a word that only starts others, as "owned" does "ownership".
_AS_RELATED = 0.7  # The weight of a word from related.yaml, as "wed" is for "marriage".
_SHORTEST_PREFIX = 4
_USUAL_LENGTH = 1000
_CLOSE_ENOUGH = 0.6  # The share of the best passage's score that another one needs.

Rerank = Callable[[str, Sequence[str]], list[float]]
"""A model that scores how well each passage answers a query."""


def scores(query: str, passages: Sequence[tuple[str, str]]) -> list[float]:
    """Score each passage, given as (text, context). Zero means that nothing matches `query`."""
    return [sum(points.values()) for points in WordIndex(passages).points(query)]


class WordIndex:
    """An index of passages, each given as (text, context), for any number of queries."""

    def __init__(self, passages: Sequence[tuple[str, str]]) -> None:
        self._passages, self._lock = passages, threading.Lock()
        self._index = index = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, index.close)
        index.execute("CREATE VIRTUAL TABLE p USING fts5(text, context, tokenize=porter)")
        index.execute("CREATE VIRTUAL TABLE related USING fts5(words, tokenize=porter)")
        index.executemany("INSERT INTO related VALUES (?)", zip(_RELATED))
        contexts = {context: _prepared(context) for context in {text for _, text in passages}}
        rows = ((_prepared(text), contexts[context]) for text, context in passages)
        index.executemany("INSERT INTO p VALUES (?, ?)", rows)

    def points(self, query: str) -> list[dict[str, float]]:
        """For each passage, the query's words and word pairs that it has, with their points."""
        every, words = _words(query), keywords(query)
        passages, holding = self._passages, self._holding
        points: list[dict[str, float]] = [{} for _ in passages]
        pairs = [" ".join(pair) for pair in pairwise(every) if set(pair) <= set(words)]
        for phrase, share in (dict.fromkeys(words, 1.0) | dict.fromkeys(pairs, _AS_A_PAIR)).items():
            in_text, in_context = holding("text", f'"{phrase}"'), holding("context", f'"{phrase}"')
            if not (in_text or in_context) and phrase.isalpha() and len(phrase) >= _SHORTEST_PREFIX:
                prefix, share = f'"{phrase}"*', _AS_A_PREFIX
                in_text, in_context = holding("text", prefix), holding("context", prefix)
            # Count each context once, or a word in a long table's header would seem common.
            count = len(in_text) + len({passages[number][1] for number in in_context})
            weight = share * math.log(1 + len(passages) / max(count, 1))
            weights = dict.fromkeys(in_context, weight * _IN_CONTEXT)
            weights |= dict.fromkeys(in_text, weight)
            if related := self._related_to(phrase):
                in_other_words = holding("text", related) - in_text
                rarity = math.log(1 + len(passages) / max(count + len(in_other_words), 1))
                weights = dict.fromkeys(in_other_words, _AS_RELATED * rarity) | weights
            for number, value in weights.items():
                length = 1 + 0.1 * len(passages[number][0]) / _USUAL_LENGTH
                points[number][phrase] = value / length
        return points

    def _holding(self, column: str, pattern: str) -> set[int]:
        rows = self._select("SELECT rowid FROM p WHERE p MATCH ?", f"{column}:{pattern}")
        return {rowid - 1 for rowid in rows}

    def _related_to(self, phrase: str) -> str:
        """A pattern for any word that is related to `phrase`, or "" if none is known."""
        groups = self._select("SELECT words FROM related WHERE related MATCH ?", f'"{phrase}"')
        words = [f'"{word}"' for group in groups for word in group.split()]
        return f"({' OR '.join(words)})" if words and " " not in phrase else ""

    def _select(self, statement: str, pattern: str) -> list[Any]:
        with self._lock:
            return [value for (value,) in self._index.execute(statement, [pattern])]


def near_best(points: Sequence[float]) -> list[int]:
    """The indexes of the scores that are close enough to the highest, with the best first."""
    least = max(points, default=0) * _CLOSE_ENOUGH
    close = [index for index, score in enumerate(points) if score > least]
    return sorted(close, key=lambda index: -points[index])


def keywords(query: str) -> list[str]:
    """The query's words without stop words such as "the", unless it has no others."""
    every = _words(query)
    return [word for word in every if word not in _MINOR_WORDS.split()] or every


def _words(query: str) -> list[str]:
    return re.findall(r"[^\W_]+", _prepared(query))[:_MAX_WORDS]


def _prepared(text: str) -> str:
    text = plain_text(text).replace("<br>", " ").encode(errors="replace").decode()
    return text.lower() if text.isascii() else _UNSPACED.sub(r" \1 ", fold(text))
