"""Take the answer out of what an agent returns: a message, a result object, a dict or a tuple."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from datetime import date, time, timedelta
from enum import Enum
from numbers import Number
from pathlib import PurePath
from typing import Any

# The keys and attributes that may hold the answer, the surest first. `*` stands for a first word.
_FIELDS = (
    "final_answer", "submitted_answer", "model_answer", "answer", "*answer", "structured_response",
    "final_output", "final_response", "final_result", "output", "response", "result",
    "messages", "choices", "message", "content", "generation", "reply", "solution", "text",
    "*output", "*response",
)  # fmt: skip
_NOT_THE_AGENTS = re.compile(r"(has|is|expected|correct|true|gold|reference|tool|search|code)")
_REASONING = re.compile(r"(?i)reason|thought|thinking|explanation|rationale")
_VALUES = (str, bytes, Number, date, time, timedelta, PurePath)
_LIBRARIES_OF_VALUES = ("numpy", "pandas", "sympy", "Bio", "networkx")
_MARKER = re.compile(r"(?i)final answer\W*:")
# Four words, two lines, or two words and a full stop.
_PROSE = re.compile(r"(\S+\s+){3}\S|\S\s*\n\s*\S|\w\s+\w{2,}[.!?]\s*$")
_ABSENT = object()


def answer_in(result: Any) -> Any:
    """Raises a `TypeError` that names the type of a result in which no answer can be found."""
    if isinstance(result, str):
        return _from_text(result)
    if _is_value(result):
        return result
    if isinstance(result, Enum):
        return result.value
    if (answer := _from_fields(result)) is not _ABSENT:
        return answer
    names = _names(result)
    others = [name for name in names if not _REASONING.search(name)]
    is_alone = len(others) == 1 and (len(names) > 1 or isinstance(result, Mapping))
    if is_alone and others[0] not in ("error", "messages"):
        return answer_in(_get(result, others[0]))
    if isinstance(result, Mapping):
        raise _not_understood(result, f"with the keys {', '.join(map(str, result))}")
    if isinstance(result, tuple) and result:
        return _from_tuple(result)
    if isinstance(result, list) and result and _role(result[-1]):
        return _from_messages(result)
    if isinstance(result, list) and result and _get(result[-1], "type") == "text":
        return _from_blocks(result)
    if isinstance(result, Collection) and all(map(_is_data, result)):
        return result
    raise _not_understood(result)


def _from_text(text: str) -> Any:
    """A model that was asked for JSON gives its answer beside its reasoning, as text."""
    try:
        data = json.loads(re.sub(r"\A\s*```(json)?|```\s*\Z", "", text))
    except (ValueError, RecursionError):
        return text
    has_answer = isinstance(data, dict) and any(_letters(key).endswith("answer") for key in data)
    return answer_in(data) if has_answer else text


def _from_blocks(blocks: list[Any]) -> Any:
    return _from_text("".join(map(_text_of_block, blocks)))


def _from_fields(result: Any) -> Any:
    """The answer in the first field that is not empty. If all are empty, the agent gave up."""
    fields = {name: _get(result, name) for field in _FIELDS for name in _matching(result, field)}
    fields = {name: value for name, value in fields.items() if value is not _ABSENT}
    for name, value in fields.items():
        if _is_empty(value):
            continue
        if name == "messages":
            if _role(value[-1]) in ("human", "user"):  # Nothing has replied to it.
                continue
            return _from_messages(value)
        if name == "content" and isinstance(value, list):
            return _from_blocks(value)
        return answer_in(value[0] if name == "choices" else value)
    if isinstance(error := _get(result, "error"), str) and error:
        raise RuntimeError(f"It returned no answer, and this error: {error}")
    return None if fields.keys() - {"messages"} else _ABSENT


def _matching(source: Any, field: str) -> list[str]:
    if not field.startswith("*"):
        return [field]
    names = (name for name in _names(source) if _letters(name).endswith(field[1:]))
    names = (name for name in names if not _is_empty(_get(source, name)))
    return [name for name in names if not _NOT_THE_AGENTS.match(_letters(name))]


def _names(source: Any) -> list[str]:
    """The keys of a dict, or the fields of a named tuple or an object."""
    own = getattr(source, "_fields", None) or getattr(source, "__dict__", ())
    names = map(str, source if isinstance(source, Mapping) else own)
    return [name for name in names if not name.startswith("_")]


def _from_messages(messages: list[Any]) -> Any:
    last = messages[-1]
    # A graph may end on the model's call of a tool such as `final_answer`, or on its receipt.
    asker = next((message for message in reversed(messages) if _role(message) != "tool"), last)
    calls = _get(asker, "tool_calls")
    if isinstance(calls, list) and calls and "answer" in str(_get(calls[-1], "name")).lower():
        return answer_in(_get(calls[-1], "args"))
    return answer_in(last[-1] if isinstance(last, tuple) else last)


def _from_tuple(items: tuple[Any, ...]) -> Any:
    """Tell an answer beside its reasoning, steps or counts from an answer that is a list."""
    texts = [item for item in items if isinstance(item, str)]
    numbers = [item for item in items if isinstance(item, Number) and not isinstance(item, bool)]
    short = [text for text in texts if not _PROSE.search(text)]
    if len(numbers) == len(items) or len(short) == len(items) != 2:
        return items
    if isinstance(items[0], str) and items[0] in short and len(short) == 1:
        return items[0]
    if marked := [text for text in texts if _MARKER.search(text)]:
        return marked[0]
    if len(short) == 1:
        return short[0]
    if not short and not isinstance(items[0], str) and (not texts or _holds_answer(items[0])):
        return answer_in(items[0])
    if not short:
        return numbers[0] if numbers else min(texts, key=len, default=None)
    raise _not_understood(items, "in which more than one item could be the answer")


def _holds_answer(value: Any) -> bool:
    """Whether it is a list of short items, or a message or a result with an answer in it."""
    if isinstance(value, list):
        return not any(_PROSE.search(str(item)) for item in value)
    return not _is_value(value) and _from_fields(value) is not _ABSENT


def _text_of_block(block: Any) -> str:
    """The text of a part of a message. Thinking and tool calls have none."""
    text = block if isinstance(block, str) else _get(block, "text")
    return text if isinstance(text, str) else ""


def _role(message: Any) -> str | None:
    if isinstance(message, tuple):
        has_role = message and message[0] in ("human", "user", "ai", "assistant")
        return str(message[0]) if has_role else None
    if _is_value(message) or _get(message, "content") is _ABSENT:
        return None
    role = next(
        (role for name in ("role", "type") if (role := _get(message, name)) is not _ABSENT), None
    )
    return role and str(getattr(role, "value", role))


def _get(source: Any, name: str) -> Any:
    """A key in any spelling, such as "Final Answer", or an attribute that is not a method."""
    if isinstance(source, Mapping):
        keys = (key for key in source if _letters(key) == _letters(name))
        return next((source[key] for key in keys), _ABSENT)
    value = getattr(source, name, _ABSENT)
    return _ABSENT if callable(value) and not isinstance(value, str) else value


def _letters(name: Any) -> str:
    return re.sub(r"[\W_]", "", str(name)).lower()


def _is_value(value: Any) -> bool:
    library = type(value).__module__.partition(".")[0]
    return value is None or isinstance(value, _VALUES) or library in _LIBRARIES_OF_VALUES


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, (str, list)) and not value)


def _is_data(value: Any) -> bool:
    return _is_value(value) or isinstance(value, (list, tuple, dict))


def _not_understood(result: Any, detail: str = "") -> TypeError:
    what = f"{type(result).__name__} {detail}".strip()
    return TypeError(
        f"No answer can be taken from its result, a {what}. Return the answer itself (a list if "
        'it has several items), or a dict with the key "answer".'
    )
