"""Hide published answers from the model, recognising them by address and by content.

A question may quote its source, with or without quotation marks. So a run of its words on a page is
a leak only if the run is the "asking" (the clause that asks, such as "How many ...?"), is next to
an answer, or was written by the question's author.
"""

import html
import posixpath
import re
import unicodedata
from functools import cache
from urllib.parse import unquote

from tools.base.settings import package_data
from tools.web.http.errors import RefusedError

# Lengths in words.
SHORTEST_QUESTION = 5
RUN = 8
SHORTEST_ASKING = 10
ASKING_RUN = 12
LONG_RUN = 20
OWN_WORDS = 4  # A run needs this many words outside quotations and titles.
NEAR = 300  # In characters.

_KNOWN = package_data(__file__, "leaks.yaml")
_MINOR, _CITING, _REFERRERS = (
    "|".join(_KNOWN[k].split()) for k in ("minor", "citing", "referrers")
)
_IN_CODE = f"(?:{'|'.join(_KNOWN['code_hosts'])})(?:{'|'.join(_KNOWN['repositories'])})"
_PLACES = re.compile(rf"(?:^|[/.=@])(?:{'|'.join([*_KNOWN['places'], _IN_CODE])})")
_ASKING = re.compile(rf"(?ix)(?:^|[,;])\s*({_KNOWN['asking']})\b")
_ORDERING = re.compile(rf"(?ix)^({_KNOWN['ordering']})\b")
_CUES = re.compile(rf"(?P<strong>{_KNOWN['strong_cues']})|{_KNOWN['weak_cues']}")

_CJK = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]|[^\W_{_CJK}]+")
_QUOTED = re.compile(
    r'"[^"]*"|\u201c[^\u201d]*\u201d|\xab[^\xbb]*\xbb|[\u300c\u300e][^\u300d\u300f]*'
    r"|(?<!\w)['\u2018].*?['\u2019](?!\w)|\*[^*\n]+\*|(?m:^>.*)|https?://\S*[\w/]"
)
_TITLE = re.compile(rf"\b[A-Z]\w*(?:[ :,'\u2019-]+(?:(?:{_MINOR}|s) )*[A-Z\d]\w*){{2,}}")
_SENTENCE = re.compile(r"\S.*?(?:\?(?!\s*[a-z,])|(?<!\b[A-Z])[.!](?=\s+[^a-z\s])|\n\n|\Z)", re.S)
_MARKUP = re.compile(r"\]\([^()\s]*\)|</?[a-z][^<>]{0,300}>")
_LINE_NUMBER = re.compile(r"(?m)^[^\w\n]{0,20}\d+\b")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")


class LeakGuard:
    """Guards one question. With no question, it lets everything pass."""

    def __init__(self, question: str = "", task_id: str | None = None) -> None:
        self.is_on, self.tripped = bool(question), False
        self._question = _Question(question) if question else None
        self._id = _id_pattern(task_id or "")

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
        address = _plain_address(url)
        readings = [reading for text in texts for reading in _readings(text)]
        caught = bool(
            _PLACES.search(address)
            or (self._id and any(map(self._id.search, [address, *readings])))
            or any(map(self._question.is_in, readings))
        )
        self.tripped |= caught
        return caught


class _Question:
    """The phrases that show that a text repeats the question, normalised as by `_words`."""

    def __init__(self, question: str) -> None:
        text = unicodedata.normalize("NFKC", question)
        found = list(_WORD.finditer(text))
        unquoted = _blank(_QUOTED, text)
        own_text = _blank(_TITLE, unquoted)
        self._words = [word[0].lower() for word in found]
        self._is_own = [own_text[word.start()] != "_" for word in found]

        def index(place: int) -> int:
            return sum(word.start() < place for word in found)

        sentences = list(_SENTENCE.finditer(unquoted))
        opening, ask, end = map(index, _find_asking(sentences))
        self._asking = self._runs(end - ask, [ask]) if end - ask >= SHORTEST_ASKING else set()
        # Use the whole sentence that asks, and earlier words too if that sentence is short.
        length = max(end - opening, SHORTEST_ASKING)
        self._sure = self._asking | self._runs(length, [end - length])
        if len(found) >= SHORTEST_QUESTION:
            self._sure.add(_words(_unescaped(text)))
        # Only at the start of a sentence, since a later "which" may not begin a question.
        if ask == opening and end - ask >= ASKING_RUN:
            self._sure |= self._runs(ASKING_RUN, [ask])
        # A question that cites nothing is in its author's own words, so long runs count too.
        if not re.search(rf"(?i):|\b(?:{_CITING})\b", unquoted):
            breaks = [index(sentence.start()) for sentence in sentences[1:]]
            starts = [start - before for start in breaks for before in range(3, LONG_RUN - 2)]
            self._sure |= self._runs(LONG_RUN, starts)
        self._whole = _words(text)
        self._openings = self._runs(RUN, [0, ask])
        self._any_run = self._runs(RUN, list(range(len(found))))

    def is_in(self, text: str) -> bool:
        if _has_any(text, self._sure):
            return True
        for cue in _CUES.finditer(text) if _may_have(text, self._any_run) else ():
            before = text[max(cue.start() - NEAR, 0) : cue.start()]
            if cue["strong"]:
                if _has_any(before, self._any_run):
                    return True
            elif self._breaks_off(before):
                return True
        # A snippet may start in the middle of the asking.
        endings = (_words(ending) for ending in re.findall(r"\.\.\.([^.?]{30,300})\?", text))
        long_enough = [ending for ending in endings if len(ending.split()) >= RUN]
        return any(asking.endswith(ending) for asking in self._asking for ending in long_enough)

    def _breaks_off(self, text: str) -> bool:
        """Whether `text` has the start of the question or its asking, and ends in its words."""
        last = " ".join(_WORD.findall(text[-60:])[-3:])
        return f" {last} " in self._whole and _has_any(text, self._openings)

    def _runs(self, length: int, starts: list[int]) -> set[str]:
        return {
            f" {' '.join(self._words[start : start + length])} "
            for start in starts
            if 0 <= start <= len(self._words) - length
            and sum(self._is_own[start : start + length]) >= OWN_WORDS
        }


def _find_asking(sentences: list[re.Match[str]]) -> tuple[int, int, int]:
    """Return the offsets of the last sentence that asks: its start, its asking, and its end."""
    questions = [sentence for sentence in sentences if sentence[0].endswith("?")]
    for sentence in reversed(questions or sentences):
        start, end = sentence.span()
        if asks := list((_ASKING if questions else _ORDERING).finditer(sentence[0])):
            return start, start + asks[0 if asks[0].start() == 0 else -1].start(1), end
        if questions:  # As in "It sank in which year?"
            return start, end, end
    return 0, 0, 0


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: "_" * len(match[0]), text)


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "


def _has_any(text: str, phrases: set[str]) -> bool:
    words = _words(text) if _may_have(text, phrases) else ""
    return any(phrase in words for phrase in phrases)


def _may_have(text: str, phrases: set[str]) -> bool:
    """Whether every word of some phrase is somewhere in `text`, which is quick to rule out."""
    has = cache(text.lower().__contains__)
    return any(all(map(has, phrase.split())) for phrase in phrases)


def _readings(text: str) -> set[str]:
    """Return the versions of `text` to check: whole, without tags, and without line numbers too.

    The whole text is needed because a tag's attributes can hold a leak.
    """
    text = _unescaped(text)
    bare = _MARKUP.sub(" ", text)
    return {text, bare, _LINE_NUMBER.sub(" ", bare)}


def _unescaped(text: str) -> str:
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "\n", text)
    return unicodedata.normalize("NFKC", html.unescape(text)).lower()


def _plain_address(url: str) -> str:
    address = re.sub(rf"[?&](?:{_REFERRERS})=[^&]*", "", url.lower())
    address = unquote(unquote(address)).lower().replace("\\", "/")
    # Google Translate serves a.example as a-example.translate.goog, and doubles a real hyphen.
    address = re.sub(
        r"([\w-]+)\.translate\.goog",
        lambda host: host[1].replace("-", ".").replace("..", "-"),
        address,
    )
    address = re.sub(r"(://[^/?#&]*?)\.?(?::\d+)?(?=[/?#&]|$)", r"\1/", address)
    return posixpath.normpath(address) + ("/" if address.endswith("/") else "")


def _id_pattern(task_id: str) -> re.Pattern[str] | None:
    """Return a pattern for the task id, or None for a common id such as "12" or "sample-3"."""
    if len(task_id) < 16 or len(re.findall(r"\d+", task_id)) < 3:
        return None
    parts = re.split("[-_]", task_id.lower())
    pattern = r"[\W_]?".join(map(re.escape, parts))
    # People often shorten a UUID to its first group.
    if re.fullmatch(r"(?=.*\d)(?=.*[a-f])[\da-f]{8}", parts[0]):
        pattern += rf"|{parts[0]}\b(?!-[\da-f]{{4}})"
    return re.compile(pattern)
