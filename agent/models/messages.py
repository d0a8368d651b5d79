"""Chat messages in the shape that every smolagents model accepts."""

from collections.abc import Iterable
from typing import Any, Literal

from smolagents import ChatMessage, MessageRole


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
