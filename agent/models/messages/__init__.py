"""Chat messages in the shape that every smolagents model accepts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from smolagents import ChatMessage, MessageRole

Json = dict[str, Any]


def message(
    role: Literal["system", "user", "assistant"], text: str, images: Iterable[Any] | None = None
) -> ChatMessage:
    pictures = [{"type": "image", "image": image} for image in images or ()]
    return ChatMessage(role=MessageRole(role), content=[{"type": "text", "text": text}, *pictures])


def text_of(reply: ChatMessage) -> str:
    """A message's text, whether its content is a string, a list of parts or null."""
    content: Any = reply.content
    if isinstance(content, list):
        return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    return str(content or "")


def pictures_of(sent: ChatMessage) -> list[Any]:
    parts = sent.content if isinstance(sent.content, list) else []
    return [part["image"] for part in parts if part.get("type") == "image"]


@dataclass(frozen=True)
class Details:
    """What a server says about a reply, besides its text. Our models put it in `raw`."""

    finish_reason: str | None = None
    reasoning: str = ""
    served_model: str | None = None
    cached_tokens: int = 0
    """How many of the input tokens came from the provider's cache."""
    dropped: tuple[str, ...] = ()
    """What was left out because the server refused it: fields that the user set, or "pictures"."""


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
