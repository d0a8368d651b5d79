"""Build the JSON of a request, and change it when the server refuses a part of it."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from PIL.Image import Image
from smolagents import ChatMessage, MessageRole
from smolagents.models import tool_role_conversions

from agent.core.tool_calls import ToolCall
from agent.models.base.pictures import PICTURE_BYTES
from agent.models.base.protocol import Completion, Protocol
from agent.models.base.refusals import RequestError
from agent.models.messages import Json, Turn, calls_of, details_of
from tools.files.read import BLIND

CACHE_MARKS = "cache_control"
NEEDS_REASONING = "needs_reasoning"
NOT_RUN = "This call was not run. Only the first call of a reply is, so put all of the code in it."
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
_SMALLEST_PICTURE = 50_000
_LEFT_OUT = "(A picture is left out here, because the provider takes only {} in a request.)"


@dataclass(frozen=True)
class Adjustments:
    """How requests must be changed for one server. They are learned from its refusals."""

    left_out: frozenset[str] = frozenset()
    """Fields, or parts of the body such as `reasoning.summary`."""
    cap_name: str = "max_tokens"
    most_tokens: int | None = None
    most_pictures: int | None = None
    picture_bytes: int = PICTURE_BYTES
    cannot_see: bool = False
    system_role: str = "system"
    effort: str | None = None
    """The level to send in place of one that the model lacks."""
    needs_reasoning: bool = False
    """Whether each past turn must have `reasoning_content`, even an empty one."""
    takes_tools: bool = False
    """Whether a request with tools has been answered."""


@dataclass(frozen=True)
class Target:
    """What a request must know of the model that it is for."""

    protocol: Protocol
    name: str
    """The `model` of its turns."""
    encode: Callable[[Image, int], str]
    """Turns a picture into a data URL of at most the given number of bytes."""
    extra: tuple[str, ...]
    """The fields that came from `extra_body`."""
    needs_pictures: bool
    all_picture_bytes: int


class Request:
    """One call's messages and fields. A field that is None is removed from the body."""

    def __init__(
        self, messages: list[ChatMessage], fields: Json, adjustments: Adjustments, target: Target
    ) -> None:
        self.adjustments = adjustments
        self._messages = [ChatMessage.from_dict(m) if isinstance(m, dict) else m for m in messages]
        self._parts = list(map(_parts_of, self._messages))
        self._pictures = [part for parts in self._parts for part in parts if "image" in part]
        self._fields, self._target = fields, target
        self._skip_pictures = self._skip_turns = False  # These hold for this request only.
        self._picture_sizes: list[int] = []
        self._entries: list[Json] = []
        self._body: Json = {}

    def body(self) -> Json:
        self._picture_sizes = []
        self._entries = list(self._with_results(self._joined()))
        body = self._target.protocol.body(self._sent_fields(), self._entries)
        removed = {name for name, value in self._fields.items() if value is None}
        for path in removed | self.adjustments.left_out:
            body = _without(body, path)
        self._body = {name: value for name, value in body.items() if value not in (None, {})}
        return self._body

    def as_chat(self) -> Json:
        """The last body in the form of Chat Completions, without signatures or encrypted items."""
        messages = [
            {name: value for name, value in entry.items() if name != "turn"}
            | {
                "content": entry["turn"]["text"]
                if "turn" in entry
                else plain_content(entry["content"])
            }
            for entry in self._entries
        ]
        return self._sent_fields() | {"messages": messages}

    def turn(self, completion: Completion) -> Turn | None:
        """The reply as it should go back, unless its text says it all."""
        content = completion.content()
        if not (content.items or self._skip_turns):
            return None
        tokens, prefix = completion.tokens.output_tokens, self._target.protocol.prefix(self._body)
        return Turn(
            model=self._target.name,
            items=content.items,
            text=content.text,
            tokens=tokens,
            prefix=prefix,
            replaces_earlier=self._skip_turns,
        )

    def dropped(self) -> set[str]:
        """The fields that are left out or lowered, and "pictures" if some were refused."""
        optional, now = self._target.protocol.optional, self.adjustments
        names = {optional.get(path, path) for path in now.left_out}
        names |= {"temperature"} - self._body.keys()
        names |= {"reasoning_effort"} if now.effort else set()
        if now.most_tokens and now.most_tokens < (self._fields.get("max_tokens") or 0):
            names.add("max_tokens")
        names &= {name for name, value in self._fields.items() if value is not None}
        missed = len(self._sent_pictures) < len(self._pictures) and not now.cannot_see
        return names | ({"pictures"} if missed else set())

    def adjust(self, error: RequestError) -> bool:
        """Change the request as `error` asks. False if no change would help."""
        now, fields, pictures = self.adjustments, self._sent_fields(), len(self._sent_pictures)
        largest = max(self._picture_sizes, default=0)
        may_skip_pictures = pictures and not self._target.needs_pictures
        match error.meaning:
            case "renamed_max_tokens" if "max_tokens" in fields:
                return self._change(cap_name="max_completion_tokens")
            case "output_limit" if error.limit and now.most_tokens != error.limit:
                return self._change(most_tokens=error.limit)
            case "too_many_pictures" if pictures > 1:
                return self._change(most_pictures=min(error.limit or pictures, pictures - 1))
            case "too_many_bytes" if largest > _SMALLEST_PICTURE:
                return self._change(picture_bytes=largest // 2)
            case "cannot_see" if may_skip_pictures:
                return self._change(cannot_see=True)
            case "cannot_see" if CACHE_MARKS in fields:  # The server may accept only plain text.
                return self._leave_out(CACHE_MARKS)
            case "no_system_role" if now.system_role == "system":
                return self._change(system_role="user")
            case "needs_reasoning" if not now.needs_reasoning:
                return self._change(needs_reasoning=True)
            case "refused_field" if not now.effort and (level := _nearest_effort(fields, error)):
                return self._change(effort=level)
            case "refused_turn" if any("turn" in entry for entry in self._entries):
                self._skip_turns = True
                return True
            case "refused_field" | "renamed_max_tokens" if path := self._refused_part(error):
                return self._leave_out(path)
        may_refuse_tools = "tools" in fields and not now.takes_tools and _is_unexplained(error)
        if may_refuse_tools and re.search("(?i)tool|function", error.detail):
            return self._leave_out("tools")
        if may_skip_pictures and _may_be_about_pictures(error):
            self._skip_pictures = True
            return True
        return False

    def _change(self, **changes: Any) -> bool:
        self.adjustments = replace(self.adjustments, **changes)
        return True

    def _leave_out(self, path: str) -> bool:
        return self._change(left_out=self.adjustments.left_out | {path})

    def _refused_part(self, error: RequestError) -> str | None:
        """The first optional part that the error names. Standard fields come before `extra`."""
        optional, fields = self._target.protocol.optional, self._sent_fields()
        sent = [p for p in optional if p in fields or _without(self._body, p) != self._body]
        if error.field:
            named = (path for path in sent if optional[path] == error.field)
            return next(named, error.field if error.field in fields else None)
        by_word = {path.rpartition(".")[2]: path for path in sent}
        if by_word and (found := re.search(rf"\b(?:{'|'.join(by_word)})\b", error.detail)):
            return by_word[found[0]]
        # A name such as `provider` is also an ordinary word, so match it only in quotes or similar.
        marked = r"(?:['\"`.\[]|(?:argument|parameter|field|property|supplied):? ){0}\b|\b{0}:"
        theirs = (name for name in self._target.extra if name in fields)
        return next(
            (n for n in theirs if re.search(marked.format(re.escape(n)), error.detail)), None
        )

    def _sent_fields(self) -> Json:
        now = self.adjustments
        fields = {name: value for name, value in self._fields.items() if value is not None}
        if caps := [cap for cap in (fields.pop("max_tokens", None), now.most_tokens) if cap]:
            fields[now.cap_name] = min(caps)
        if "stream" in now.left_out or not fields.get("stream"):
            fields.pop("stream_options", None)
        if now.effort:
            fields["reasoning_effort"] = now.effort
        if now.needs_reasoning:
            fields[NEEDS_REASONING] = True
        if "reasoning.effort" in now.left_out:  # The other parts of `reasoning` need it.
            fields.pop("reasoning_effort", None)
        return {name: value for name, value in fields.items() if name not in now.left_out}

    def _joined(self) -> list[Json]:
        """The messages as JSON. Neighbours of one role are joined, as some servers demand."""
        turns = [details_of(message).turn for message in self._messages]
        starts = [number for number, turn in enumerate(turns) if turn and turn["replaces_earlier"]]
        first = len(turns) if self._skip_turns else max(starts, default=0)
        entries: list[Json] = []
        for number, (message, turn) in enumerate(zip(self._messages, turns, strict=True)):
            role = MessageRole(tool_role_conversions.get(message.role, message.role)).value
            role = self.adjustments.system_role if role == "system" else role
            entry = {"role": role, "content": self._content(self._parts[number])}
            calls = list(map(_as_chat_call, calls_of(message)))
            is_own = turn and turn["items"] and turn["model"] == self._target.name
            if is_own and number >= first and (not calls or "tools" in self._sent_fields()):
                entry |= {"turn": turn} | ({"tool_calls": calls} if calls else {})
            is_result = len(entries) > 1 and "tool_calls" in entries[-2]
            if entries and entries[-1]["role"] == role and not (is_result or "turn" in entry):
                entries[-1]["content"] += entry["content"]
            else:
                entries.append(entry)
        return entries

    def _with_results(self, entries: list[Json]) -> Iterator[Json]:
        """The message after a turn with calls is the first call's result. Each call needs one."""
        for before, entry in pairwise([{}, *entries]):
            ids = [call["id"] for call in before.get("tool_calls", ())]
            if not ids:
                yield entry
                continue
            for call_id in ids:
                result = entry["content"] if call_id == ids[0] else [_text(NOT_RUN)]
                yield {"role": "tool", "tool_call_id": call_id, "content": result}

    @property
    def _sent_pictures(self) -> list[Json]:
        """The pictures to send. If the server limits their number, these are the newest."""
        if self._skip_pictures or self.adjustments.cannot_see:
            return []
        return self._pictures[-(self.adjustments.most_pictures or 0) :]

    def _content(self, parts: list[Json]) -> list[Json]:
        texts = [part for part in parts if "image" not in part]
        if len(texts) < len(parts) and not self._sent_pictures:
            return [*texts, _text(f"({BLIND})")]
        return [self._picture(part) if "image" in part else part for part in parts]

    def _picture(self, part: Json) -> Json:
        sent = self._sent_pictures
        if not any(part is picture for picture in sent):
            return _text(_LEFT_OUT.format(len(sent)))
        most_bytes = min(
            self.adjustments.picture_bytes, self._target.all_picture_bytes // len(sent)
        )
        url = self._target.encode(part["image"], most_bytes)
        self._picture_sizes.append(len(url))
        return {"type": "image_url", "image_url": {"url": url}}


def plain_content(parts: list[Json]) -> str | list[Json]:
    """Text becomes a string, as some servers take a list only with pictures."""
    if all(part["type"] == "text" for part in parts):
        return "\n".join(part["text"] for part in parts)
    return parts


def _parts_of(message: ChatMessage) -> list[Json]:
    content = message.content
    return list(map(dict, content)) if isinstance(content, list) else [_text(content or "")]


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _as_chat_call(call: ToolCall) -> Json:
    function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
    return {"id": call["id"], "type": "function", "function": function}


def _without(value: Any, path: str) -> Any:
    """A copy that lacks the part at a dotted path. In a list, the path applies to each item."""
    name, _, rest = path.partition(".")
    if isinstance(value, list):
        return [_without(item, path) for item in value]
    if not (isinstance(value, dict) and name in value):
        return value
    if rest:
        return value | {name: _without(value[name], rest)}
    return {key: inner for key, inner in value.items() if key != name}


def _nearest_effort(fields: Json, error: RequestError) -> str | None:
    """Of the levels that a refusal of the effort lists, the nearest to the one that was sent."""
    sent = fields.get("reasoning_effort")
    listed = [
        level for level in _EFFORTS if level != sent and re.search(rf"\b{level}\b", error.detail)
    ]
    if sent not in _EFFORTS or "effort" not in error.detail or not listed:
        return None
    return min(
        reversed(listed), key=lambda level: abs(_EFFORTS.index(level) - _EFFORTS.index(sent))
    )


def _is_unexplained(error: RequestError) -> bool:
    meanings = ("refused_field", "refused_request", "too_many_pictures")
    return error.meaning in meanings and error.status in (400, 415, 422)


def _may_be_about_pictures(error: RequestError) -> bool:
    if error.meaning == "too_many_bytes":
        return error.status != 413  # The pictures are small by now, so the text is too long.
    names_pictures = re.search("(?i)image|vision|multimodal", error.detail)
    may_be = error.status in (404, 500) or error.meaning == "refusal"
    return _is_unexplained(error) or (may_be and bool(names_pictures))
