"""The first stage: turn any Python value into plain text, without labels, boxes or quotes."""

import json
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from agent.models.base.replies import drop_reasoning
from agent.postprocess.demands import Demands, demands
from agent.postprocess.vocabulary import ABBREVIATIONS
from tools.sandbox.plain import plain

MAX_ROUNDS = 12
_INVISIBLE = str.maketrans({"\u200b": "", "\u2060": "", "\ufeff": "", "\xa0": " ", "\u202f": " "})
_WRAPPERS = [("**", "**"), ("`", "`"), ('"', '"'), ("'", "'"), ("“", "”"), ("\u2018", "\u2019")]
_WRAPPERS += [("«", "»"), ("「", "」")]
# "Final answer:" anywhere, "Answer:" at the start of a line, or a leading "The answer is".
_LABEL = re.compile(
    r"(?:\*\*)?(?:\bfinal[ _]answer(?: is)?|^[ \t#*]{0,8}answer)(?:\*\*)? ?[:\uff1a]"
    r"|\A(?:\*\*)?(?!(?-i:The Answer Is ))the (?:final )?answer is(?:\*\*)?(?::|(?=\s))",
    re.IGNORECASE | re.MULTILINE,
)
_TAG = re.compile(r"<(answer|final_answer|solution)>", re.IGNORECASE)
_COMMENTARY = re.compile(
    r"\n[ \t#*]{0,8}(?:explanation|reasoning|sources?)(?:\*\*)?:", re.IGNORECASE
)


def strip_answer(question: str, raw: Any) -> str:
    """Write `raw` as text and remove what surrounds the answer in it.

    `3.0` becomes `3` because it is a float, while the string `"3.0"` keeps its digits.
    """
    asked = demands(question)
    try:
        text = _as_text(plain(raw), asked)
    except Exception:  # An unknown object's __str__ or __iter__ can raise anything.
        return ""
    return repeat_until_stable(lambda current: strip_once(current, asked), text)


def repeat_until_stable(rule: Callable[[str], str], text: str) -> str:
    """Apply `rule` until nothing changes, so that a second pass has nothing left to do.

    Text that is still changing after a few rounds is not an answer, and is returned unchanged.
    Limiting the rounds keeps the running time linear in the length of the text.
    """
    current = text
    for _ in range(MAX_ROUNDS):
        previous, current = current, rule(current)
        if current == previous:
            return current
    return text


def strip_once(text: str, asked: Demands) -> str:
    text = unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()
    text = re.sub(r"\A\u2212(?=\d)", "-", text)
    text = _marked_answer(drop_reasoning(text) or text)
    if "quotes" not in asked.keeps:
        text = unwrap(text)
    return text if "sentence" in asked.keeps else drop_full_stop(text)


def unwrap(text: str) -> str:
    """Remove one pair of quotes, stars or backticks, if that pair encloses everything."""
    if text.startswith("```") and text.endswith("```") and text.count("```") == 2:
        return re.sub(r"\A[\w+-]*\n", "", text[3:-3]).strip() or text
    body = text.removesuffix(".")
    for opening, closing in _WRAPPERS:
        if body.startswith(opening) and body.endswith(closing):
            inner = body[len(opening) : -len(closing)]
            without_apostrophes = re.sub(r"(?<=\w)['\u2019](?=\w)", "", inner)
            if inner.strip() and closing not in without_apostrophes:
                return inner.strip()
    return text


def drop_full_stop(text: str) -> str:
    """Drop the final full stop from a text of up to four words, unless it ends an abbreviation."""
    if not text.endswith(".") or text.endswith("..") or text == "." or len(text.split()) > 4:
        return text
    last = text.split()[-1][:-1]
    dotted = re.fullmatch(r"(?:[^\W\d]{1,2}\.)+[^\W\d]", last)  # D.C., Ph.D., a.m.
    initial = re.search(r"(?:, |\b[A-Z]\. )[A-Z]\.\Z", text)  # Hale, P.
    return text if last in ABBREVIATIONS or dotted or initial else text[:-1].rstrip()


def _as_text(value: Any, asked: Demands) -> str:
    match value:
        case None:
            return ""
        case bool() if asked.yes_no:
            return "Yes" if value else "No"
        case float():
            return _float_text(value, asked.decimals)
        case list() if "brackets" in asked.keeps:
            return str(value)
        case [_, _, *_] if "everything" in asked.keeps and not asked.separator:
            return str(value)  # Write the list as the question's program would print it.
        case list():
            return (asked.separator or ", ").join(_as_text(item, asked) for item in value)
        case {"answer": inner} | {"final_answer": inner} if len(value) == 1:
            return _as_text(inner, asked)
        case dict():
            return json.dumps(value, ensure_ascii=False)
    return str(value)


def _float_text(value: float, decimals: int | None) -> str:
    """Write `value` in plain digits, without floating-point error (0.30000000000000004)."""
    number = Decimal(repr(value + 0.0)).normalize()
    if len(number.as_tuple().digits) >= 15 and not value.is_integer():
        for precision, kept in ((15, 12), (13, 9)):
            rounded = Decimal(f"{value:.{precision}g}").normalize()
            if len(rounded.as_tuple().digits) <= kept:
                number = rounded
    text = f"{number:f}"
    # A float drops the last zero of 4.50, so pad to the number of decimals that was asked for.
    if decimals and len(text.partition(".")[2]) < decimals:
        return f"{number:.{decimals}f}"
    return text


def _marked_answer(text: str) -> str:
    """The answer given by the last label, box or tag in `text`, or all of `text` if it has none."""
    marked = [found for find in (_labelled, _boxed, _tagged) if (found := find(text)) and found[1]]
    if marked:
        return max(marked)[1]
    if commentary := _COMMENTARY.search(text):
        first = text[: commentary.start()].strip()
        if first and "\n" not in first and len(first.split()) <= 12:
            return first
    return text


def _labelled(text: str) -> tuple[int, str] | None:
    labels = list(_LABEL.finditer(text))
    if not labels:
        return None
    label = labels[-1]
    rest = text[label.end() :]
    if label[0].count("**") % 2:  # The bold closes after the colon, or after the answer.
        rest = rest.replace("**", "", 1)
    paragraph = re.split(r"\n[ \t\r]*\n", rest.strip(), maxsplit=1)[0]
    return label.start(), _COMMENTARY.split(paragraph, maxsplit=1)[0].strip()


def _boxed(text: str) -> tuple[int, str] | None:
    start = text.rfind("\\boxed{")
    if start < 0:
        return None
    rest, depth = text[start + len("\\boxed") :], 0
    for brace in re.finditer(r"[{}]", rest):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            inner = re.sub(r"\\(?:text|textbf|mathrm)\{([^{}]*)\}", r"\1", rest[1 : brace.start()])
            inner = re.sub(r"\\([%$&_ ])", r"\1", inner.replace("{,}", ","))
            return start, inner.strip()
    return None


def _tagged(text: str) -> tuple[int, str] | None:
    tags = list(_TAG.finditer(text))
    if not tags:
        return None
    inner, *closed = re.split(f"(?i)</{tags[-1][1]}>", text[tags[-1].end() :], maxsplit=1)
    return (tags[-1].start(), inner.strip()) if closed else None
