"""Convert smolagents' steps, requests and replies to JSON types. Names differ between versions."""

from __future__ import annotations

import base64
import dataclasses
import io
import json
import re
import sys
from typing import Any

from .parent import Message

_OPTIONS = ("stop_sequences", "max_tokens", "temperature")
_OF_A_TOOL = ("name", "description", "inputs")
_UNREACHABLE = re.compile("Outage|Connect|Timeout|Transport")
_OUR_MESSAGES = "agent.models.messages"
_WAYS = ("input", "output")


def of_step(step: Any, agent: Any) -> Message:
    usage = getattr(step, "token_usage", None)
    if not hasattr(step, "token_usage"):  # Before smolagents 1.17 the model keeps the counts.
        model = getattr(agent, "model", None)
        usage = {f"{way}_tokens": _get(model, f"last_{way}_token_count") for way in _WAYS}
    calls = [(call.name, call.arguments) for call in _get(step, "tool_calls") or ()]
    code = "\n".join(
        str(arguments) if name == "python_interpreter" else _as_code(name, arguments)
        for name, arguments in calls
    )
    error = _get(step, "error")
    is_at_limit = type(error).__name__ == "AgentMaxStepsError"
    return {
        "plan": _get(step, "plan"),
        "reply": _text(_get(step, "action_output" if is_at_limit else "model_output")),
        "code": code or None,
        "observation": _text(_get(step, "observations")),
        "error": str(error) if error else None,
        "is_at_limit": is_at_limit,
        "seconds": _get(_get(step, "timing") or step, "duration") or 0,
        **_counts(usage),
    }


def of_call(model: Any, messages: Any, options: dict[str, Any]) -> Message:
    tools = options.get("tools_to_call_from") or ()
    messages = messages if isinstance(messages, (list, tuple)) else [{"content": messages}]
    return {
        "model": str(_get(model, "model_id") or type(model).__name__),
        # A reply with only tool calls has "" or None as its text, and a replay must match either.
        "messages": [m for m in map(_of_message, messages) if m["text"] or m["pictures"]],
        "options": {name: options[name] for name in _OPTIONS if options.get(name) is not None},
        "tools": [{name: _get(tool, name) for name in _OF_A_TOOL} for tool in tools],
    }


def of_reply(reply: Any) -> Message:
    raw = _get(reply, "raw")
    choice = (_get(raw, "choices") or [None])[0]
    said = _get(choice, "message")
    cached = _get(_get(_get(raw, "usage"), "prompt_tokens_details"), "cached_tokens")
    reasoning = _get(said, "reasoning_content") or _get(said, "reasoning")
    details = {
        "finish_reason": _get(choice, "finish_reason"),
        "reasoning": _text(reasoning),
        "served_model": _text(_get(raw, "model")) or None,
        "cached_tokens": cached,
    }
    return {
        "text": _text(_get(reply, "content")),
        "tool_calls": _tool_calls(reply),
        "details": dataclasses.asdict(raw) if type(raw).__module__ == _OUR_MESSAGES else details,
        **_counts(_get(reply, "token_usage")),
    }


def of_usage(usage: Message) -> Message:
    """The counts in LangChain's `usage_metadata`."""
    cached = _get(usage.get("input_token_details"), "cache_read")
    return _counts(usage) | {"cached_tokens": cached or 0}


def of_failure(error: BaseException) -> Message:
    """Describe a failed call. Clients differ in their errors' types, so these go by name."""
    status = _get(_get(error, "response"), "status_code") or _get(error, "status_code")
    kinds = [kind.__name__ for kind in type(error).__mro__]
    is_unreachable = any(map(_UNREACHABLE.search, kinds))
    return {
        "error": f"{kinds[0]}: {error}",
        "is_refused": status in (401, 402) or "ModelUnavailableError" in kinds,
        "is_outage": is_unreachable or status in (408, 429, *range(500, 600)),
    }


def as_reply(smolagents: Any, stored: Message, model: Any) -> Any:
    if type(model).__module__.startswith("agent.models."):
        ours = sys.modules[_OUR_MESSAGES]
        details = ours.Details(**stored["details"])
        reply = ours.reply_message(stored["text"], stored["tool_calls"], details)
    else:
        calls = [
            {"id": call.pop("id"), "type": "function", "function": call}
            for call in stored["tool_calls"]
        ]
        fields = {"role": smolagents.MessageRole.ASSISTANT, "content": stored["text"]}
        if calls and not stored["text"]:
            fields["content"] = None
        reply = smolagents.ChatMessage.from_dict(fields | {"tool_calls": calls or None})
    if hasattr(smolagents, "TokenUsage"):
        reply.token_usage = smolagents.TokenUsage(**_counts(stored))
    return reply


def _of_message(message: Any) -> Message:
    role, content = _get(message, "role") or "user", _get(message, "content")
    parts = content if isinstance(content, list) else []
    pictures = [_get(part, "image") for part in parts]
    calls = [_as_code(call["name"], call["arguments"]) for call in _tool_calls(message)]
    return {
        "role": getattr(role, "value", role),
        "text": "\n".join(filter(None, [_text(content), *calls])),
        "pictures": [_as_png(picture) for picture in pictures if hasattr(picture, "convert")],
    }


def _tool_calls(message: Any) -> list[Message]:
    calls = [
        (_get(call, "id"), _get(call, "function")) for call in _get(message, "tool_calls") or ()
    ]
    return [
        {"id": key, "name": _get(function, "name"), "arguments": _get(function, "arguments")}
        for key, function in calls
    ]


def _as_png(picture: Any) -> str:
    file = io.BytesIO()
    picture.convert("RGB").save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def _as_code(name: str, arguments: Any) -> str:
    return (
        f"{name}({arguments if isinstance(arguments, str) else json.dumps(arguments, default=str)})"
    )


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(_text(_get(part, "text") or "") for part in content)
    return "" if content is None else str(content)


def _counts(usage: Any) -> Message:
    return {f"{way}_tokens": _get(usage, f"{way}_tokens") or 0 for way in _WAYS}


def _get(source: Any, name: str) -> Any:
    return source.get(name) if isinstance(source, dict) else getattr(source, name, None)
