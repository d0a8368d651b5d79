"""Classify a failed request. The providers' error messages are listed in refusals.yaml."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from tools.base.settings import package_data

Meaning = Literal[
    # The request is sent again after a wait.
    "temporary",
    "unreachable",
    "not_a_model",
    "cannot_load",
    "too_slow",
    # The run pauses.
    "bad_key",
    "no_credit",
    "daily_limit",
    "no_access",
    "no_such_model",
    # The request is changed, and sent again at once.
    "refused_field",
    "renamed_max_tokens",
    "output_limit",
    "cannot_see",
    "too_many_pictures",
    "too_many_bytes",
    "no_system_role",
    "needs_reasoning",
    "refused_turn",
    # The error stands for a reply.
    "unwanted_tool_call",
    "cut_off",
    # The caller shortens the prompt.
    "too_long",
    # The model is asked for its best answer so far.
    "refusal",
    # This task fails.
    "refused_request",
]

_SEARCHED_CHARS = 2000  # An error can quote the whole prompt.


class Row(BaseModel):
    """One row of refusals.yaml. The fields are explained at the top of that file."""

    model_config = ConfigDict(extra="forbid")

    meaning: Meaning
    status: list[int] = []
    words: list[str] = []
    wait: bool = False
    field: str | None = None
    seen: list[tuple[str, int, str]]

    def search(self, text: str) -> re.Match[str] | None:
        return re.search("|".join(self.words), text, re.IGNORECASE | re.DOTALL)


@cache
def table() -> list[Row]:
    return [Row(**row) for row in package_data(__file__, "refusals.yaml")]


@dataclass
class RequestError(Exception):
    """One request failed. Unless `meaning` is given, it is looked up in the table."""

    status: int | None
    """None when no reply came, and 200 for a reply with nothing usable in it."""
    detail: str
    retry_after: str | None = None
    meaning: Meaning | None = None
    limit: int | None = None
    """The limit that the server named."""
    field: str | None = None
    written: str = ""
    """What the model wrote, if the error holds it."""
    partial: Any = None
    """The `Completion` that was arriving, if there was one."""

    def __post_init__(self) -> None:
        self.detail = self.detail[:_SEARCHED_CHARS]
        self.meaning = self.meaning or self._look_up()

    def __str__(self) -> str:
        return self.detail if self.status in (None, 200) else f"HTTP {self.status}: {self.detail}"

    @classmethod
    def of(cls, status: int, body: Any, retry_after: str | None = None) -> "RequestError":
        """Build the error from a reply's JSON. With status 200, the real status may be inside."""
        parts = list(_objects(body))
        if status == 200:
            codes = (str(part.get(key)) for part in parts for key in ("code", "status_code"))
            status = next((int(code) for code in codes if re.fullmatch(r"[45]\d\d", code)), 200)
        written = next(_strings(parts, "failed_generation"), "")
        return cls(status, _describe(body, parts), retry_after, written=written)

    def _look_up(self) -> Meaning:
        for row in table():
            if (row.status and self.status not in row.status) or (
                row.wait and not self.retry_after
            ):
                continue
            if found := row.search(self.detail):
                limit = next(filter(None, found.groupdict().values()), None)
                self.limit = int(limit.replace(",", "")) if limit else None
                self.field = row.field
                return row.meaning
        return "temporary" if self.status is None or self.status > 501 else "refused_request"


def is_too_long(status: int | None, detail: str) -> bool:
    """Whether an error says that the prompt is too long."""
    return RequestError(status, detail).meaning in ("too_long", "too_many_bytes")


def _objects(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """Each JSON object in an error. Gemini sends a list, and OpenRouter nests JSON in a string."""
    if depth > 12:
        return
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, dict):
        yield value
        value = [value[key] for key in value if key not in ("input", "failed_generation")]
    for inner in value if isinstance(value, list) else []:
        yield from _objects(inner, depth + 1)


def _strings(parts: list[dict[str, Any]], *keys: str) -> Iterator[str]:
    return (part[key] for part in parts for key in keys if isinstance(part.get(key), str))


def _describe(body: Any, parts: list[dict[str, Any]]) -> str:
    """The error's messages, followed by its codes in brackets."""
    texts = _strings(parts, "error", "message", "detail", "msg", "raw")
    messages = dict.fromkeys(text for text in texts if text and not any(_objects(text)))
    labels = [*_strings(parts, "type", "code", "param", "reason", "quotaId")]
    labels += [
        ".".join(map(str, loc)) for part in parts if isinstance(loc := part.get("loc"), list)
    ]
    detail = ": ".join(messages) or str(body)
    return f"{detail[:1500]} [{', '.join(dict.fromkeys(labels))}]" if labels else detail
