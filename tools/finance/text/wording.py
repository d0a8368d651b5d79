"""How reports word things: the patterns in wording.yaml, and the forms that text is matched in."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from tools.base.settings import package_data

TITLE_LENGTH = 130
_ASIDE = re.compile(
    r"\((?![^()]*(?:continu|継続))[^()]*\)|<[^<>]*除く>|\[[a-z+ ]{1,9}\]| [-\u2013] [a-e]$"
)
_NUMBERING = re.compile(r"^(?:[ivx]+(?=[^\x00-\x7f]|[ .])|[a-h][.)] )")
_TAIL = re.compile(r"(?:注記?|(?<=[a-z]{4})notes?(?=\W*\d))[\W\d]*$")
_OR_LOSS = re.compile(r"(?<=利益)(?:又は|または).*損失$|(?<=利益)損失$")
_JAPANESE = re.compile(r"[ぁ-ヿ一-鿿]")
_BESIDE_JAPANESE = re.compile(r" (?:(?=[、-鿿])|(?<=[、-鿿] ))")


WORDING = package_data(__file__, "wording.yaml")
_LOOKALIKES = str.maketrans(dict(pair for pair in WORDING["lookalikes"].split()))
_BROKEN = re.compile(WORDING["ends_of_broken_words"])


@cache
def pattern(*keys: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    """The entry of wording.yaml under `keys`. A list means any of its items.

    Searching long text is several times as fast in lower case, with no `flags`.
    """
    entry = WORDING
    for key in keys:
        entry = entry[key]
    return re.compile(entry if isinstance(entry, str) else "|".join(entry), flags)


@lru_cache(maxsize=4096)
def first_named(group: str, text: str) -> Any:
    """The first name in a group of wording.yaml whose pattern is in `text`, or None."""
    return next((name for name in WORDING[group] if pattern(group, name).search(text)), None)


@lru_cache(maxsize=4096)
def title_kind(text: str) -> str | None:
    """Which statement a line is the title of, if any."""
    if len(text) > TITLE_LENGTH or not (kind := first_named("titles", repaired(text))):
        return None
    return None if pattern("not_a_title").search(text.partition(" (")[0]) else str(kind)


def statements_named(text: str) -> set[str]:
    """The kinds of statement whose titles are lines of `text`, which may be Markdown."""
    lines = (line.strip("#|* ").partition("|")[0] for line in text.splitlines())
    words = [pattern("title_words", language) for language in ("english", "japanese")]
    likely = (line for line in lines if any(word.search(line) for word in words))
    kinds = {title_kind(plain(line)) for line in likely}
    return {kind for kind in kinds if kind and kind != "other"}


def repaired(text: str) -> str:
    """Restore ligatures that some fonts lose, and rejoin a last letter split from its word."""
    for broken, whole in WORDING["broken_words"].items() if _BROKEN.search(text) else ():
        text = re.sub(broken, whole, text)
    return text


def is_japanese(text: str) -> bool:
    return not text.isascii() and bool(_JAPANESE.search(text))


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """Normalise to half-width digits and single spaces, with no spaces next to Japanese text."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    return text if text.isascii() else _BESIDE_JAPANESE.sub("", text)


def same_name(text: object) -> str:
    """Normalise a name so that "Example, Inc." and "EXAMPLE INC" are equal."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(text or "")).casefold())


def company_key(name: object) -> str:
    """What a company's spellings share, as "COCA COLA CO" and "The Coca-Cola Company" do.

    The legal form stays, since Example plc and Example Limited may be two companies.
    """
    return _company_key(str(name or ""))


@lru_cache(maxsize=4096)
def _company_key(name: str) -> str:
    text = unicodedata.normalize("NFKC", name).casefold().replace(".", "")
    for short, spellings in WORDING["company_words"].items():
        text = re.sub(spellings, short, text)
    return same_name(text) or same_name(name) or name


def respelled(text: str) -> str:
    """Replace the Chinese character forms that OCR returns with their Japanese forms."""
    return text.translate(_LOOKALIKES)


@lru_cache(maxsize=4096)
def fold(label: str) -> str:
    """Reduce a label to its key letters: `Ⅱ 営業利益又は営業損失(△) ※1` gives `営業利益`."""
    text = _NUMBERING.sub("", plain(label).lower().replace("&", "and"))
    text = _TAIL.sub("", _ASIDE.sub("", text).strip() or text)
    # The long-vowel mark ー is dropped, as it may be typed as a dash or misread as 一 (one).
    return _OR_LOSS.sub("", re.sub(r"[\W\d_ー]|(?<=[ァ-ヶ])一", "", text))
