"""Chat messages in the shape that every smolagents model accepts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from smolagents import ChatMessage, ChatMessageToolCall, MessageRole
from smolagents.models import ChatMessageToolCallFunction

from agent.core.tool_calls import ToolCall, tool_call

Json = dict[str, Any]


class Turn(TypedDict):
    """A reply as its provider sent it, with its thinking, signatures and encrypted items."""

    model: str
    """Names the protocol, the host and the model. No other gets `items`."""
    items: list[Json]
    text: str
    tokens: int
    prefix: str
    """A digest of the request, to which Claude's thinking is bound."""
    replaces_earlier: bool
    """Whether the server refused the earlier turns, which go as plain text from here on."""


@dataclass(frozen=True)
class Details:
    """What a server says about a reply, besides its text. Our models put it in `raw`."""

    finish_reason: str | None = None
    reasoning: str = ""
    served_model: str | None = None
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    cost: float | None = None
    """In dollars, if the provider reports it."""
    refusal: str = ""
    """The provider's reason, if it gave one for a refusal."""
    dropped: tuple[str, ...] = ()
    """What was left out because the server refused it: fields that the user set, or "pictures"."""
    turn: Turn | None = field(default=None, repr=False, compare=False)

    @property
    def is_whole(self) -> bool:
        return self.finish_reason not in ("length", "content_filter", "refusal", "malformed_call")


def message(
    role: Literal["system", "user", "assistant"], text: str, images: Iterable[Any] | None = None
) -> ChatMessage:
    pictures = [{"type": "image", "image": image} for image in images or ()]
    return ChatMessage(role=MessageRole(role), content=[{"type": "text", "text": text}, *pictures])


def reply_message(text: str, calls: Iterable[ToolCall], details: Details) -> ChatMessage:
    tool_calls = [
        ChatMessageToolCall(
            ChatMessageToolCallFunction(call["arguments"], call["name"]), call["id"], "function"
        )
        for call in calls
    ]
    return ChatMessage(MessageRole.ASSISTANT, text, tool_calls or None, raw=details)


def text_of(reply: ChatMessage) -> str:
    """A message's text, whether its content is a string, a list of parts or null."""
    content: Any = reply.content
    if isinstance(content, list):
        return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    return str(content or "")


def pictures_of(sent: ChatMessage) -> list[Any]:
    parts = sent.content if isinstance(sent.content, list) else []
    return [part["image"] for part in parts if part.get("type") == "image"]


def calls_of(reply: ChatMessage) -> list[ToolCall]:
    return [
        tool_call(call.id, call.function.name, call.function.arguments)
        for call in reply.tool_calls or ()
    ]


def details_of(reply: ChatMessage) -> Details:
    """Read the details from `reply.raw`, where smolagents' models keep an OpenAI-style response."""
    if isinstance(reply.raw, Details):
        return reply.raw
    choices = getattr(reply.raw, "choices", None) or [None]
    written = getattr(choices[0], "message", None)
    reasoning = getattr(written, "reasoning_content", None) or getattr(written, "reasoning", None)
    served = getattr(reply.raw, "model", None)
    return Details(
        getattr(choices[0], "finish_reason", None),
        reasoning if isinstance(reasoning, str) else "",
        served if isinstance(served, str) else None,
    )
