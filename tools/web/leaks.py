"""Keep published answers from the model, by their address and by their content."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import yaml

from tools.web.errors import RefusedError

SHORTEST_QUESTION = 5
RUN = 10
LONG_RUN = 20

_KNOWN = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
_PLACES = re.compile(rf"(?:^|[/.=@])(?:{'|'.join(_KNOWN['places'])})")
_ASKING, _MINOR, _CITING = (set(_KNOWN[key].split()) for key in ("asking", "minor", "citing"))

_CJK = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[?{_CJK}]|[^\W_{_CJK}]+")
_QUOTED = re.compile(
    r'"[^"]*"|\u201c[^\u201d]*\u201d|\xab[^\xbb]*\xbb|[\u300c\u300e][^\u300d\u300f]*'
    r"|(?<!\w)['\u2018].*?['\u2019](?!\w)|\*[^*\n]+\*|(?m:^>.*)"
    rf"|\b(?:{'|'.join(_CITING)})\b:?(?:(?!, (?:{'|'.join(_ASKING)})\b)[^.?])*"
)
_TITLE = re.compile(rf"\b[A-Z]\w*(?:[ :,'\u2019-]+(?:(?:{'|'.join(_MINOR)}|s) )*[A-Z\d]\w*){{2,}}")
_MARKUP = re.compile(r"\]\([^()\s]*\)|</?[a-zA-Z][^<>]{0,300}>|\\[nrt]")
_ANSWER_KEY = re.compile(r"(?i)\banswer\W{0,3}[:=]|final.answer|ground.truth|task.id")


class _Word(NamedTuple):
    text: str
    cited: bool
    """It is in a quotation or a title, so the source that the question is about has it too."""
    asks: bool


class LeakGuard:
    """Guards one question. With no question, it lets everything pass."""

    def __init__(self, question: str = "", task_id: str | None = None) -> None:
        self.tripped = False
        self._question = unicodedata.normalize("NFKC", question)
        # An id such as "12" or "sample-3" is on a great many pages.
        rare = task_id and len(task_id) >= 16 and len(re.findall(r"\d+", task_id)) >= 3
        self._id = task_id.lower() if task_id and rare else None

    def admit(self, url: str, *texts: str) -> None:
        """Raise `RefusedError` if the address or one of the texts is a leak."""
        if self.catches(url, *texts):
            raise RefusedError(
                "This page is withheld, since it may hold a ready-made answer to the question. "
                "Work the answer out from original sources."
            )

    def catches(self, url: str, *texts: str) -> bool:
        if not self._question:
            return False
        address = re.sub(r"\.?(?::\d+)?(?:[/\\]+|$)", "/", unquote(unquote(url)).lower())
        caught = bool(_PLACES.search(address)) or any(map(self._is_in, texts))
        caught = caught or bool(self._id and self._id in address)
        self.tripped |= caught
        return caught

    def _is_in(self, text: str) -> bool:
        if self._id and self._id in text.lower():
            return True
        bare = _MARKUP.sub(" ", re.sub(r"\\u([0-9a-fA-F]{4})", lambda m: chr(int(m[1], 16)), text))
        words = _WORD.findall(unicodedata.normalize("NFKC", html.unescape(bare)).lower())
        whole = _joined(word.text for word in self._words)
        if len(whole.split()) >= SHORTEST_QUESTION and whole in _joined(words):
            return True
        # A shorter run counts only if it does the asking, or stands on a page of answers.
        keyed = bool(_ANSWER_KEY.search(text))
        telling = {run for run, asks in self._own_runs(RUN) if asks or keyed}
        long = {run for run, _ in self._own_runs(LONG_RUN)}
        return _has_run(words, telling, RUN) or _has_run(words, long, LONG_RUN)

    def _own_runs(self, length: int) -> Iterator[tuple[tuple[str, ...], bool]]:
        """The runs of words that are mostly the question's own, and whether each one asks."""
        for start in range(len(self._words) - length + 1):
            run = self._words[start : start + length]
            if sum(word.cited for word in run) <= length // 4:
                yield tuple(word.text for word in run), any(word.asks for word in run)

    @cached_property
    def _words(self) -> list[_Word]:
        question, words = self._question, []
        spans = [match.span() for kind in (_QUOTED, _TITLE) for match in kind.finditer(question)]
        cited = {place for span in spans for place in range(*span)}
        for match in _WORD.finditer(question):
            text, is_cited = match[0].lower(), match.start() in cited
            before = question[max(match.start() - 3, 0) : match.start()].rstrip(" ")
            opens = text in _ASKING and (not before or before[-1] in ".?!:;\n")
            words.append(_Word(text, is_cited, (opens or text == "?") and not is_cited))
        return words


def _joined(words: Iterable[str]) -> str:
    return f" {' '.join(word for word in words if word != '?')} "


def _has_run(words: list[str], runs: set[tuple[str, ...]], length: int) -> bool:
    openings = {run[0] for run in runs}
    starts = (place for place, word in enumerate(words) if word in openings)
    return any(tuple(words[start : start + length]) in runs for start in starts)
