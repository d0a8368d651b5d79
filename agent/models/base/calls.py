"""Describe a model call as JSON data, for the run's log."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from smolagents import ChatMessage, MessageRole
from smolagents.models import get_clean_message_list, get_tool_json_schema, tool_role_conversions

from agent.models.messages import Json, calls_of, details_of, text_of
from tools.base.masking import mask_secrets

Purpose = Literal["step", "plan", "format", "vision", "reader", "managed_agent", "other"]

# Only these fields are logged. Others may come from `extra_body`, which can hold an API key.
_KEPT_FIELDS = (
    "temperature", "top_p", "seed", "max_tokens", "max_completion_tokens", "reasoning_effort",
    "stop", "response_format", "tools",
)  # fmt: skip
_SHORTEST_SECRET = 12  # A key such as "ollama" is no secret, and is also an ordinary word.


@dataclass
class Position:
    """The attempt and the step in which a model call is made."""

    attempt: int | None = None
    step: int | None = None


def as_request(messages: list[ChatMessage], options: Json) -> Json:
    """Rebuild the request as smolagents would, for a model that does not report what it sent."""
    in_parts = list(map(_in_parts, messages))
    cleaned = get_clean_message_list(in_parts, tool_role_conversions, True)
    tools = options.get("tools_to_call_from")
    return {
        **options,
        "stop": options.get("stop_sequences"),
        "tools": tools and list(map(get_tool_json_schema, tools)),
        "messages": [entry | {"role": MessageRole(entry["role"]).value} for entry in cleaned],
    }


def describe_call(request: Json, reply: ChatMessage, secrets: Iterable[str]) -> Json:
    details = details_of(reply)
    fields = {name: request[name] for name in _KEPT_FIELDS if request.get(name) is not None}
    described = {
        "served_model": details.served_model,
        "options": fields,
        "messages": request["messages"],
        "reasoning": details.reasoning,
        "reply": text_of(reply),
        "tool_calls": [
            {"name": call["name"], "arguments": call["arguments"]} for call in calls_of(reply)
        ],
        "finish_reason": details.finish_reason,
        "input_tokens": reply.token_usage.input_tokens,
        "output_tokens": reply.token_usage.output_tokens,
        "cached_tokens": details.cached_tokens,
        "cache_write_tokens": details.cache_write_tokens,
    }
    # A server or a tool may repeat a key.
    hidden = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]
    return dict(mask_secrets(json.loads(json.dumps(described, default=str)), hidden))


def _in_parts(message: ChatMessage | Json) -> ChatMessage:
    """Make the content a list of parts, which smolagents needs to merge messages of one role."""
    fields = message if isinstance(message, dict) else vars(message)
    role, content = fields["role"], fields.get("content")
    parts = content if isinstance(content, list) else [{"type": "text", "text": content or ""}]
    return ChatMessage(MessageRole(role), parts)
