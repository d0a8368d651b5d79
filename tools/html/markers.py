"""Temporary markers for emphasis, superscripts and spaces while a page is being converted.

The markers are control characters, so the page's own asterisks and brackets are never mistaken for
them. At the end they become Markdown, or are removed from a table's data.
"""

import re
from functools import lru_cache

SPACE = "\xa0"
"""A space that must stay, as in an indent."""
BOLD, ITALIC, CODE, STRUCK = "\x04", "\x05", "\x06", "\x07"
EMPTY_LINE = "\x12"
"""Marks an empty line in a code block, which must be kept."""
_GROUP_START, _GROUP_END = "\x0e", "\x0f"
_NOTE_START, _NOTE_END = "\x10", "\x11"
_ASIDE_START, _ASIDE_END = "\x13", "\x14"
_READING_START, _READING_END = "\x15", "\x16"

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b]")
_SPACES = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_DOUBLE_SPACES = re.compile("   *")
_EMPTY_LINES = re.compile("\n\n\n\n*")
_TOUCHING_GROUP = re.compile(rf"{_GROUP_START}(\W?\w+){_GROUP_END}(?=[\x04-\x06]*(?:\w|[.,]\d))")
_NOTE = re.compile(f"{_NOTE_START}[^{_NOTE_START}{_NOTE_END}]*{_NOTE_END}")
_ASIDE = re.compile(f"{_ASIDE_START}[^{_ASIDE_START}{_ASIDE_END}]*{_ASIDE_END}")
_READING = re.compile(f"{_READING_START}([^{_READING_START}{_READING_END}]*){_READING_END}")
_LINE_OR_CELL = re.compile(r"[^\n|]+")
_MARKDOWN = {BOLD: "**", ITALIC: "*", CODE: "`", STRUCK: "~~", SPACE: " "}
_MARKDOWN |= dict.fromkeys([_GROUP_START, _GROUP_END, _NOTE_START, _NOTE_END], "")
_MARKDOWN |= dict.fromkeys([_ASIDE_START, _ASIDE_END, _READING_START, _READING_END], "")
_EMPHASIS = re.compile(f"[{BOLD}{ITALIC}{CODE}]|</?u>")
_ORDINALS = ("st", "nd", "rd", "th")


@lru_cache(512)  # Most texts are the white space between two tags.
def clean(text: str, *, keep_spaces: bool = False) -> str:
    """Remove the control characters that serve as markers, and by default collapse whitespace."""
    if text.isprintable() and "  " not in text:
        return text
    text = _CONTROL.sub("", text)
    return text if keep_spaces else _SPACES.sub(" ", text)


def clean_line(text: str) -> str:
    """Like `clean`, and also trim the text and collapse every other kind of space."""
    return " ".join(clean(text).split())


def around(text: str, before: str, after: str) -> str:
    """Wrap `text` in `before` and `after`, leaving whitespace at its ends outside."""
    core = text.strip()
    return replace_core(text, f"{before}{core}{after}") if core else text


def replace_core(text: str, core: str) -> str:
    return text[: len(text) - len(text.lstrip())] + core + text[len(text.rstrip()) :]


def emphasised(mark: str, text: str) -> str:
    return text if "\n" in text.strip() else around(text, mark, mark)


def shifted(sign: str, text: str, *, is_link: bool = False) -> str:
    """Mark a superscript (^) or subscript (_), so 10^3 is not 103 and a footnote is no power."""
    core = _EMPHASIS.sub("", text.strip())
    if core.startswith("[") or (is_link and core):
        note = core if core.startswith("[") else f"[{core}]"
        return replace_core(text, f"{_NOTE_START}{note}{_NOTE_END}")
    if core in _ORDINALS or not re.search(r"\w", core) or "\n" in core:
        return text
    if re.fullmatch(r"\W?\w+", core):
        return replace_core(text, f"{sign}{_GROUP_START}{core}{_GROUP_END}")
    return replace_core(text, sign + (core if re.fullmatch(r"\([^()]*\)", core) else f"({core})"))


def aside(text: str) -> str:
    """Mark a label, such as an icon's, that is no part of the value beside it."""
    return f"{_ASIDE_START}{text}{_ASIDE_END}"


def without_asides(text: str) -> str:
    return _ASIDE.sub("", text)


def reading(text: str) -> str:
    """Mark a ruby reading. It goes to the end of its line, so that the sentence stays whole."""
    return f"{_READING_START}{' '.join(text.split())}{_READING_END}"


def _with_readings_last(line: re.Match[str]) -> str:
    readings = ", ".join(filter(None, _READING.findall(line[0])))
    text = _READING.sub("", line[0])
    return around(text, "", f" ({readings})") if readings and text.strip() else text + readings


def tidy(text: str) -> str:
    """Collapse spaces, trim each line, and leave at most one empty line in a row."""
    text = _DOUBLE_SPACES.sub(" ", text.strip(" \n"))
    if "\n" not in text:
        return text
    return _EMPTY_LINES.sub("\n\n", text.replace(" \n", "\n").replace("\n ", "\n"))


def as_markdown(text: str) -> str:
    for mark in (BOLD, STRUCK):  # One word is often split over several elements.
        text = text.replace(mark * 2, "")
    if _READING_START in text:
        text = _LINE_OR_CELL.sub(_with_readings_last, text)
    if _GROUP_START in text:
        text = _TOUCHING_GROUP.sub(r"(\1)", text)
    for mark, written in _MARKDOWN.items():
        text = text.replace(mark, written)
    text = "\n".join(map(str.rstrip, text.split("\n")))
    return _EMPTY_LINES.sub("\n\n", text).strip("\n").replace(EMPTY_LINE, "")


def as_data(text: str) -> str:
    """A cell's value, without emphasis and footnote marks."""
    text = _EMPHASIS.sub("", _NOTE.sub("", text))
    return "\n".join(filter(None, map(str.strip, as_markdown(text).split("\n"))))
