"""Build the JSON of a chat request, and change it when the server refuses a part of it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PIL.Image import Image
from smolagents import ChatMessage, MessageRole
from smolagents.models import get_clean_message_list, tool_role_conversions

from agent.models.base.pictures import PICTURE_BYTES, REQUEST_BYTES
from agent.models.base.refusals import RequestError
from agent.models.messages import Json
from tools.files.read import BLIND

Encode = Callable[[Image, int], str]
"""Turns a picture into a data URL of at most the given number of bytes."""

OPTIONAL_FIELDS = (
    "stop", "temperature", "reasoning_effort", "max_tokens", "max_completion_tokens",
    "stream", "stream_options",
)  # fmt: skip
CACHE_MARKS = "cache_control"
_SMALLEST_PICTURE = 50_000
_LEFT_OUT = "(A picture is left out here, because the provider takes only {} in a request.)"


@dataclass(frozen=True)
class Adjustments:
    """How requests must be changed for one server. They are learned from its refusals."""

    left_out: frozenset[str] = frozenset()
    cap_name: str = "max_tokens"
    most_tokens: int | None = None
    most_pictures: int | None = None
    picture_bytes: int = PICTURE_BYTES
    cannot_see: bool = False


class Request:
    """One call's messages and fields. `extra` names the fields that came from `extra_body`."""

    def __init__(
        self,
        messages: list[ChatMessage],
        fields: Json,
        adjustments: Adjustments,
        encode: Encode,
        *,
        extra: tuple[str, ...] = (),
        mark_cache: bool = False,
        needs_pictures: bool = False,
    ) -> None:
        self.adjustments = adjustments
        self.last_body: Json = {}
        self._messages = _clean(messages)
        self._pictures = [part for each in self._messages for part in _parts(each, "picture")]
        self._fields, self._extra, self._encode = fields, extra, encode
        self._mark_cache, self._needs_pictures = mark_cache, needs_pictures
        self._skip_pictures = False  # For this request only, unlike `cannot_see`.
        self._picture_sizes: list[int] = []

    def body(self) -> Json:
        self._picture_sizes = []
        messages = [entry | {"content": self._content(entry)} for entry in self._messages]
        if self._marks_cache:
            for entry in (messages[0], messages[-1]):  # Cache the system prompt and the history.
                entry["content"] = _with_cache_mark(entry["content"])
        self.last_body = self._sent_fields() | {"messages": messages}
        return self.last_body

    def dropped(self) -> set[str]:
        """The fields that are left out or lowered, and "pictures" if some were refused."""
        sent = self._sent_fields()
        sent["max_tokens"] = sent.get(self.adjustments.cap_name)
        names = {name for name, value in self._fields.items() if sent.get(name) != value}
        missed = len(self._sent_pictures) < len(self._pictures) and not self.adjustments.cannot_see
        return names | ({"pictures"} if missed else set())

    def adjust(self, error: RequestError) -> bool:
        """Change the request as `error` asks. False if no change would help."""
        now, fields, pictures = self.adjustments, self._sent_fields(), len(self._sent_pictures)
        largest = max(self._picture_sizes, default=0)
        match error.meaning:
            case "renamed_max_tokens" if "max_tokens" in fields:
                return self._change(cap_name="max_completion_tokens")
            case "output_limit" if error.limit and now.most_tokens != error.limit:
                return self._change(most_tokens=error.limit)
            case "too_many_pictures" if pictures > 1:
                return self._change(most_pictures=min(error.limit or pictures, pictures - 1))
            case "too_many_bytes" if largest > _SMALLEST_PICTURE:
                return self._change(picture_bytes=largest // 2)
            case "cannot_see" if pictures and not self._needs_pictures:
                return self._change(cannot_see=True)
            case "cannot_see" if self._marks_cache:  # The server may accept only plain text.
                return self._change(left_out=now.left_out | {CACHE_MARKS})
            case "refused_field" | "renamed_max_tokens" if name := self._refused_field(error):
                return self._change(left_out=now.left_out | {name})
        if pictures and not self._needs_pictures and _may_be_about_pictures(error):
            self._skip_pictures = True
            return True
        return False

    def _change(self, **changes: Any) -> bool:
        self.adjustments = replace(self.adjustments, **changes)
        return True

    def _refused_field(self, error: RequestError) -> str | None:
        """The first optional field that the error names. Standard fields come before `extra`."""
        sent = [*self._sent_fields(), *([CACHE_MARKS] if self._marks_cache else [])]
        if error.field in sent:
            return error.field
        ours = "|".join(name for name in sent if name in (*OPTIONAL_FIELDS, CACHE_MARKS))
        if ours and (found := re.search(rf"\b(?:{ours})\b", error.detail)):
            return found[0]
        # A name such as `provider` is also an ordinary word, so match it only in quotes or similar.
        marked = r"(?:['\"`.\[]|(?:argument|parameter|field|property|supplied):? ){0}\b|\b{0}:"
        theirs = (name for name in self._extra if name in sent)
        return next(
            (n for n in theirs if re.search(marked.format(re.escape(n)), error.detail)), None
        )

    def _sent_fields(self) -> Json:
        fields, now = dict(self._fields), self.adjustments
        if caps := [cap for cap in (fields.pop("max_tokens", None), now.most_tokens) if cap]:
            fields[now.cap_name] = min(caps)
        if "stream" in now.left_out or not fields.get("stream"):
            fields.pop("stream_options", None)
        return {name: value for name, value in fields.items() if name not in now.left_out}

    @property
    def _marks_cache(self) -> bool:
        return self._mark_cache and CACHE_MARKS not in self.adjustments.left_out

    @property
    def _sent_pictures(self) -> list[Json]:
        """The pictures to send. If the server limits their number, these are the newest."""
        if self._skip_pictures or self.adjustments.cannot_see:
            return []
        return self._pictures[-(self.adjustments.most_pictures or 0) :]

    def _content(self, entry: Json) -> Any:
        """The content to send. Text is a string, as some servers take a list only with images."""
        if not isinstance(entry["content"], list):
            return entry["content"]
        if _parts(entry, "picture") and not self._sent_pictures:
            return "\n".join([*(part["text"] for part in _parts(entry, "text")), f"({BLIND})"])
        parts = [self._picture(p) if p["type"] == "picture" else p for p in entry["content"]]
        if all(part["type"] == "text" for part in parts):
            return "\n".join(part["text"] for part in parts)
        return parts

    def _picture(self, part: Json) -> Json:
        sent = self._sent_pictures
        if not any(part is each for each in sent):
            return {"type": "text", "text": _LEFT_OUT.format(len(sent))}
        most_bytes = min(self.adjustments.picture_bytes, REQUEST_BYTES // len(sent))
        url = self._encode(part["image"], most_bytes)
        self._picture_sizes.append(len(url))
        return {"type": "image_url", "image_url": {"url": url}}


def _clean(messages: list[ChatMessage]) -> list[Json]:
    """Merge adjacent messages of one role. Retype images, so smolagents does not encode them."""
    renamed = []
    for each in messages:
        each = ChatMessage.from_dict(each) if isinstance(each, dict) else each
        content = each.content
        if isinstance(content, list):
            content = [p | {"type": "picture"} if p["type"] == "image" else p for p in content]
        renamed.append(ChatMessage(each.role, content))
    cleaned = get_clean_message_list(renamed, tool_role_conversions)
    return [entry | {"role": MessageRole(entry["role"]).value} for entry in cleaned]


def _parts(entry: Json, kind: str) -> list[Json]:
    content = entry["content"]
    return [part for part in content if part["type"] == kind] if isinstance(content, list) else []


def _with_cache_mark(content: Any) -> list[Json]:
    *parts, last = content if isinstance(content, list) else [{"type": "text", "text": content}]
    return [*parts, last | {CACHE_MARKS: {"type": "ephemeral"}}]


def _may_be_about_pictures(error: RequestError) -> bool:
    if error.meaning == "too_many_bytes":
        return error.status != 413  # The pictures are small by now, so the text is too long.
    is_unexplained = error.meaning in ("refused_field", "refused_request", "too_many_pictures")
    names_pictures = re.search("(?i)image|vision|multimodal", error.detail)
    return (is_unexplained and error.status in (400, 415, 422)) or (
        error.status in (404, 500) and bool(names_pictures)
    )
