"""Anthropic's Messages protocol."""

import json
import re
from collections.abc import Iterator
from functools import reduce

from smolagents import TokenUsage

from agent.core.tool_calls import tool_call
from agent.core.usage import token_count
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
from agent.models.base.request import CACHE_MARKS
from agent.models.messages import Json
from tools.base.record import digest

MAX_TOKENS = 32_000  # The protocol needs a limit, and every model since Claude 3.7 takes this one.
# Models before 4.6 take a number of tokens to think with, and do not bind it to the history.
_TAKES_BUDGET = re.compile(r"claude-(?:3|[a-z]+-4(?:-[0-5])?(?:-\d{8}|-latest)?$)")
_BUDGETS = {"minimal": 1024, "low": 2048, "medium": 8192}
_LEAST_BUDGET = 1024
_THINKING = ("thinking", "redacted_thinking")
_MARK = {CACHE_MARKS: {"type": "ephemeral"}}


def headers(model: str, key: str | None) -> dict[str, str]:
    own = {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})
    if _TAKES_BUDGET.search(model):  # Without this they think only before their first call.
        own["anthropic-beta"] = "interleaved-thinking-2025-05-14"
    return own


def body(fields: Json, entries: list[Json]) -> Json:
    fields.pop("stream_options", None)
    own: Json = {"max_tokens": fields.pop("max_tokens", MAX_TOKENS)}
    own["stop_sequences"] = fields.pop("stop", None)
    own |= _thinking(fields["model"], fields.pop("reasoning_effort", None), own["max_tokens"])
    if "claude" in fields["model"] and own.get("thinking", {}).get("type") in (
        "adaptive",
        "enabled",
    ):
        fields.pop("temperature", None)  # Claude takes none while it thinks.
    if schema := json_object(fields.pop("response_format", None)).get("json_schema"):
        own.setdefault("output_config", {})["format"] = {
            "type": "json_schema",
            "schema": schema["schema"],
        }
    if tools := fields.pop("tools", None):
        own["tools"] = list(map(_tool, tools))
    mark = _MARK if fields.pop(CACHE_MARKS, None) else {}
    if system := [part for e in entries if e["role"] == "system" for part in e["content"]]:
        own["system"] = [*system[:-1], system[-1] | mark]
    if tools or any(entry["role"] == "assistant" for entry in entries):
        own |= mark  # A write costs extra, so it is only for a conversation that will go on.
    binds_thinking = not _TAKES_BUDGET.search(fields["model"])
    return own | fields | {"messages": list(_messages(entries, _start(own), binds_thinking))}


def _thinking(model: str, effort: str | None, max_tokens: int) -> Json:
    if effort == "none":
        return {"thinking": {"type": "disabled"}}
    if not _TAKES_BUDGET.search(model):
        thinking = {"thinking": {"type": "adaptive", "display": "summarized"}}
        return thinking | ({"output_config": {"effort": effort}} if effort else {})
    budget = min(_BUDGETS.get(effort or "medium", max_tokens), max_tokens // 2)
    thinking = {"thinking": {"type": "enabled", "budget_tokens": budget}}  # type: ignore[dict-item]
    return thinking if budget >= _LEAST_BUDGET else {}


def _tool(tool: Json) -> Json:
    if not (function := tool.get("function")):
        return tool  # It is from `extra_body`, and so in this protocol's form.
    named = {name: function[name] for name in ("name", "description")}
    return named | {"input_schema": function["parameters"]}


def _messages(entries: list[Json], prefix: str, binds_thinking: bool) -> Iterator[Json]:
    """Thinking is void once anything before it was edited, and would be refused. So it is left out.

    What is left out stays out, since the digest of what stands before it stays different.
    """
    user: list[Json] = []
    for entry in entries:
        if entry["role"] == "tool":
            result = {"type": "tool_result", "tool_use_id": entry["tool_call_id"]}
            user.append(result | {"content": _blocks(entry)})
        elif entry["role"] == "user":
            user += _blocks(entry)
        elif entry["role"] == "assistant":
            asked, user = {"role": "user", "content": user}, []
            prefix = _chain(prefix, asked)
            turn = entry.get("turn")
            blocks = turn["items"] if turn else _blocks(entry)
            if turn and binds_thinking and turn["prefix"] != prefix:
                blocks = [block for block in blocks if block.get("type") not in _THINKING]
            answered = {"role": "assistant", "content": blocks or _blocks(entry)}
            prefix = _chain(prefix, answered)
            yield from (asked, answered)
    if user:
        yield {"role": "user", "content": user}


def _blocks(entry: Json) -> list[Json]:
    blocks = []
    for part in entry["content"]:
        if part["type"] == "image_url":
            kind, _, data = part["image_url"]["url"].removeprefix("data:").partition(";base64,")
            source = {"type": "base64", "media_type": kind, "data": data}
            blocks.append({"type": "image", "source": source})
        elif part["text"].strip():  # An empty block is refused.
            blocks.append(part)
    return blocks or [{"type": "text", "text": "(empty)"}]


def _start(sent: Json) -> str:
    return digest([[block["text"] for block in sent.get("system", [])], sent.get("tools")])


def _chain(prefix: str, message: Json) -> str:
    return digest([prefix, message])


def prefix(sent: Json) -> str:
    return reduce(_chain, sent["messages"], _start(sent))


class MessagesCompletion(Completion):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: dict[str, Json] = {}  # By index, since llama.cpp's blocks overlap.
        self._stop_reason = "stop"

    def add(self, event: Json) -> None:
        index = str(event.get("index"))
        match event.get("type"):
            case "error":
                raise RequestError.of(200, event)
            case "message_start":
                self.note(json_object(event.get("message")))
            case "content_block_start":
                self._blocks[index] = dict(json_object(event.get("content_block")))
            case "content_block_delta" if index in self._blocks:
                piece = {k: v for k, v in json_object(event.get("delta")).items() if k != "type"}
                texts = ("text", "thinking", "signature", "partial_json")
                self.size += extend(self._blocks[index], piece, texts)
            case "message_delta":
                self.note(event)
                self._note_stop(json_object(event.get("delta")))
            case "message_stop":
                self.has_content = True
                self.finish(self._stop_reason)
            case "message":
                blocks = enumerate(json_objects(event.get("content")))
                self._blocks = {str(number): block for number, block in blocks}
                self.note(event)
                self._note_stop(event)
                self.add({"type": "message_stop"})

    def _note_stop(self, holder: Json) -> None:
        self._stop_reason = json_text(holder.get("stop_reason")) or self._stop_reason
        self.refusal = json_text(json_object(holder.get("stop_details")).get("category"))

    @property
    def tokens(self) -> TokenUsage:
        """Here `input_tokens` leaves out what was read from the cache or written to it."""
        names = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        sent = sum(token_count(self.counts.get(name)) for name in names)
        return TokenUsage(sent, token_count(self.counts.get("output_tokens")))

    def content(self) -> Content:
        calls, items = [], []
        for block in map(dict, self._blocks.values()):
            if block.get("type") == "tool_use":
                written = block.pop("partial_json", "") or json.dumps(block.get("input") or {})
                calls.append(call := tool_call(block.get("id"), block.get("name"), written))
                block["input"] = call["arguments"] if isinstance(call["arguments"], dict) else {}
            if block.get("type") != "text" or json_text(block.get("text")).strip():
                items.append(block)
        text, thinking = (json_text(*(b.get(name) for b in items)) for name in ("text", "thinking"))
        has_more_than_text = any(block.get("type") != "text" for block in items)
        return Content(text, thinking, calls, items if has_more_than_text else [])


_OPTIONAL = {
    "stop_sequences": "stop",
    "temperature": "temperature",
    "output_config.effort": "reasoning_effort",
    "thinking": "reasoning_effort",
    CACHE_MARKS: CACHE_MARKS,
}
MESSAGES = Protocol("messages", body, MessagesCompletion, _OPTIONAL, headers, prefix)
