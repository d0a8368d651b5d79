"""OpenAI's Chat Completions, which nearly every server speaks."""

import json
import secrets
from collections.abc import Iterator
from itertools import groupby
from typing import Any, Self

from agent.core.tool_calls import tool_call
from agent.models.base.protocol import (
    Completion,
    Content,
    Protocol,
    extend,
    json_object,
    json_objects,
    json_text,
)
from agent.models.base.refusals import RequestError
from agent.models.base.request import CACHE_MARKS, NEEDS_REASONING, plain_content
from agent.models.messages import Json

# The fields of a reply that hold its reasoning. Each server gets back those that it sent.
_REASONING = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
_PICTURES_FOLLOW = {"type": "text", "text": "The pictures from that call:"}


def body(fields: Json, entries: list[Json]) -> Json:
    messages = list(_messages(entries))
    if fields.pop(NEEDS_REASONING, None) or any(
        "reasoning_content" in message for message in messages
    ):
        for message in messages:
            if message["role"] == "assistant":
                message.setdefault("reasoning_content", "")  # DeepSeek demands it in every turn.
    if fields.pop(CACHE_MARKS, None):
        for message in (messages[0], messages[-1]):  # Cache the system prompt and the history.
            message["content"] = _with_cache_mark(message["content"])
    return fields | {"messages": messages}


def _messages(entries: list[Json]) -> Iterator[Json]:
    """A call's result can hold only text, so its pictures follow the results as the user's."""
    for role, group in groupby(entries, key=lambda entry: entry["role"]):
        pictures = []
        for entry in group:
            parts = entry["content"]
            if role == "tool":
                pictures += [part for part in parts if part["type"] != "text"]
                parts = [part for part in parts if part["type"] == "text"]
            if "turn" in entry:
                yield from map(dict, entry["turn"]["items"])
            else:
                yield entry | {"content": plain_content(parts)}
        if pictures:
            yield {"role": "user", "content": [_PICTURES_FOLLOW, *pictures]}


def _with_cache_mark(content: Any) -> list[Json]:
    *parts, last = content if isinstance(content, list) else [{"type": "text", "text": content}]
    return [*parts, last | {CACHE_MARKS: {"type": "ephemeral"}}]


class ChatCompletion(Completion):
    """A chunk of a stream and a whole reply have nearly the same shape."""

    def __init__(self) -> None:
        super().__init__()
        self._message: Json = {}
        self._reasoning = ""
        self._pieces: list[tuple[str, str]] = []  # Each is "text" or "thinking", and its text.
        self._details: dict[str, Json] = {}
        self._calls: list[Json] = []

    @classmethod
    def of_text(cls, text: str, finish_reason: str | None = None) -> Self:
        return cls.of({"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]})

    def add(self, event: Json) -> None:
        choice = json_object(event.get("choices"))
        for holder in (json_object(event.get("x_groq")), choice, event):
            self.note(holder)
        if event.get("error") or choice.get("error") or event.get("object") == "error":
            raise RequestError.of(200, event)
        if isinstance(delta := choice.get("message") or choice.get("delta"), dict):
            self.has_content = True
            self._add_delta(delta)
        if reason := json_text(choice.get("finish_reason")):
            native = json_text(choice.get("native_finish_reason"))  # OpenRouter's says more.
            self.finish(native if "MALFORMED" in native or native == "refusal" else reason)
            self.has_content |= self.finish_reason in ("content_filter", "malformed_call")
        if self.refusal and self.has_content and (self.finish_reason or "message" in choice):
            self.finish("refusal")

    def _add_delta(self, delta: Json) -> None:
        whole = {name: delta.get(name) for name in _REASONING if name != "reasoning_details"}
        self.size += extend(self._message, whole, ("reasoning_content", "reasoning"))
        thought = delta.get("reasoning_content") or delta.get("reasoning")
        self._reasoning += thought if isinstance(thought, str) else ""
        self.refusal += json_text(delta.get("refusal"))
        content = delta.get("content")
        for part in json_objects(content) or [{"text": content}]:
            thinking = [piece.get("text") for piece in json_objects(part.get("thinking"))]
            for kind, text in [("text", part.get("text")), *(("thinking", t) for t in thinking)]:
                if isinstance(text, str) and text:
                    self._pieces.append((kind, text))
                    self.size += len(text)
        for piece in json_objects(delta.get("reasoning_details")):
            is_whole = "data" in piece or "index" not in piece
            key = f"{len(self._details)}" if is_whole else f"{piece['index']} {piece.get('type')}"
            self.size += extend(self._details.setdefault(key, {}), piece, ("text", "summary"))
        for piece in json_objects(delta.get("tool_calls")):
            self._add_call(piece)

    def _add_call(self, piece: Json) -> None:
        """Gemini sends no index, or the same one for each call, and its ids may be empty."""
        function, call_id = json_object(piece.get("function")), piece.get("id")
        key = "id" if call_id else "index"
        known = [call for call in self._calls if piece.get(key) in (None, call.get(key))]
        if not known or (key == "index" and function.get("name") and _is_complete(known[-1])):
            known = [{"id": secrets.token_hex(5)[:9], "type": "function", "function": {}}]
            self._calls += known
        if isinstance(function.get("arguments"), dict):
            function = function | {"arguments": json.dumps(function["arguments"])}
        extend(known[-1], {name: piece.get(name) for name in ("id", "index", "extra_content")}, ())
        self.size += extend(known[-1]["function"], function, ("arguments",))

    def content(self) -> Content:
        text, thinking = (
            json_text(*(piece for kind, piece in self._pieces if kind == wanted))
            for wanted in ("text", "thinking")
        )
        details = list(self._details.values())
        reasoning = (
            json_text(self._reasoning)
            or json_text(*(detail.get("text") or detail.get("summary") for detail in details))
            or thinking
        )
        calls, returned = [], []
        for call in self._calls:
            name, arguments = call["function"].get("name"), call["function"].get("arguments")
            calls.append(tool_call(call["id"], name, json_text(arguments)))
            # A server that parses the history refuses arguments that are not JSON.
            function = {"name": name, "arguments": arguments if _is_complete(call) else "{}"}
            returned.append(
                {k: v for k, v in call.items() if k != "index"} | {"function": function}
            )
        kept = self._message | {
            "reasoning_details": details or None,
            "tool_calls": returned or None,
        }
        item = {name: value for name, value in kept.items() if value is not None}
        content = self._parts() if thinking else text
        has_more_than_text = thinking or any(item.values())
        items = [{"role": "assistant", "content": content, **item}] if has_more_than_text else []
        return Content(text, reasoning, calls, items)

    def _parts(self) -> list[Json]:
        """Mistral's content, which holds its thinking."""
        parts = []
        for kind, pieces in groupby(self._pieces, key=lambda piece: piece[0]):
            part = {"type": "text", "text": json_text(*(text for _, text in pieces))}
            parts.append(part if kind == "text" else {"type": "thinking", "thinking": [part]})
        return parts


def _is_complete(call: Json) -> bool:
    try:
        return isinstance(json.loads(call["function"]["arguments"]), dict)
    except (KeyError, TypeError, ValueError, RecursionError):
        return False


_FIELDS = (
    "stop", "temperature", "reasoning_effort", "max_tokens", "max_completion_tokens",
    "stream", "stream_options", "tools", CACHE_MARKS, *(f"messages.{name}" for name in _REASONING),
)  # fmt: skip
CHAT_COMPLETIONS = Protocol(
    "chat/completions", body, ChatCompletion, {name: name for name in _FIELDS}
)
