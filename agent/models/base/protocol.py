"""What a protocol provides: the body of a request, and a reader of the reply."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from smolagents import ChatMessage, TokenUsage

from agent.core.tool_calls import ToolCall
from agent.core.usage import token_count
from agent.models.base.refusals import RequestError
from agent.models.messages import Details, Json, Turn, reply_message

LOOP = re.compile(r"(?s)(.{40,300}?)\1{3}")
"""Matches a reversed text that ends by saying the same thing four times."""
# Our name for the end of a reply, and the providers' names. The first match decides.
_FINISHES = {
    "malformed_call": "malformed.*call|unexpected_tool_call",
    "error": "error|abort|insufficient_system_resource",
    "content_filter": "filter|safety|recitation|prohibited|sensitive|blocklist",
    "length": "length|max_(output_)?tokens|context_window",
    "tool_calls": "tool_use",
    "stop": "end_turn|stop_sequence",
}
_CACHE_READS = (
    "cached_tokens", "prompt_cache_hit_tokens", "cache_read_input_tokens", "num_cached_tokens",
)  # fmt: skip
_CACHE_WRITES = ("cache_write_tokens", "cache_creation_input_tokens")


@dataclass(frozen=True)
class Content:
    """What the model wrote. `items` is the same in the provider's JSON, to be sent back."""

    text: str
    reasoning: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    items: list[Json] = field(default_factory=list)


class Completion(ABC):
    """Collects one reply, from the events of a stream or from one JSON object."""

    def __init__(self) -> None:
        self.finish_reason: str | None = None
        """Set once all that the model wrote has arrived."""
        self.has_content = False
        self.may_pause = False
        """Whether the model is thinking, in a protocol that sends nothing meanwhile."""
        self.size = 0
        """The characters so far, reasoning included."""
        self.refusal = ""
        self.served_model: str | None = None
        self.counts: Json = {}

    @abstractmethod
    def add(self, event: Json) -> None:
        """Take an event or a whole reply. Raise `RequestError` if it reports a failure."""

    @abstractmethod
    def content(self) -> Content: ...

    @classmethod
    def of(cls, body: Any) -> Self:
        completion = cls()
        completion.add(json_object(body))
        if not completion.has_content:
            if isinstance(body, dict):
                raise RequestError(200, "the reply held nothing from a model")
            raise RequestError(200, "the reply was not a model's JSON", meaning="not_a_model")
        return completion

    def finish(self, reason: Any) -> None:
        if not (isinstance(reason, str) and reason):
            return
        ours = (name for name, theirs in _FINISHES.items() if re.search(theirs, reason, re.I))
        self.finish_reason = next(ours, reason)
        if self.finish_reason == "error":
            raise RequestError(200, f"the provider ended the reply with {reason}")

    def note(self, holder: Json) -> None:
        """Keep the usage and the model's name that `holder` has."""
        usage = json_object(holder.get("usage")).items()
        self.counts = self.counts | {name: n for name, n in usage if n or name == "cost"}
        self.served_model = json_text(holder.get("model")) or self.served_model

    @property
    def is_looping(self) -> bool:
        content = self.content()
        return any(LOOP.match(text[:-1201:-1]) for text in (content.text, content.reasoning))

    @property
    def tokens(self) -> TokenUsage:
        """Thinking counts as output. Some providers count it only in the total, or on its own."""
        sent = self._count("prompt_tokens") or self._count("input_tokens")
        written = self._count("completion_tokens") or self._count("output_tokens")
        total, thought = self._count("total_tokens"), self._count("reasoning_tokens")
        if sent and total > sent + written:
            written = total - sent
        elif thought > written:
            written += thought
        return TokenUsage(sent or max(total - written, 0), written)

    def message(self, dropped: tuple[str, ...] = (), turn: Turn | None = None) -> ChatMessage:
        content, tokens = self.content(), self.tokens
        cached = min(self._count(*_CACHE_READS), tokens.input_tokens)
        details = Details(
            finish_reason=self.finish_reason,
            reasoning=content.reasoning,
            served_model=self.served_model,
            cached_tokens=cached,
            cache_write_tokens=min(self._count(*_CACHE_WRITES), tokens.input_tokens - cached),
            cost=self._cost(),
            refusal=self.refusal,
            dropped=dropped,
            turn=turn,
        )
        reply = reply_message(content.text, content.calls, details)
        reply.token_usage = tokens
        return reply

    def counts_only(self) -> ChatMessage:
        """An empty reply with the usage so far. Another thread may still be adding to this one."""
        empty = type(self)()
        empty.counts = self.counts
        return empty.message()

    def _count(self, *names: str) -> int:
        """The largest count with one of these names, in the usage or in its details."""
        holders = [self.counts, *map(json_object, self.counts.values())]
        return max(token_count(holder.get(name)) for holder in holders for name in names)

    def _cost(self) -> float | None:
        costs = [self.counts.get("cost")]
        if self.counts.get("is_byok"):  # OpenRouter's `cost` is then only its own fee.
            costs.append(
                json_object(self.counts.get("cost_details")).get("upstream_inference_cost")
            )
        known = [cost for cost in costs if isinstance(cost, int | float) and 0 <= cost < math.inf]
        return sum(known) if known == costs else None


@dataclass(frozen=True)
class Protocol:
    """`body` gets a request's fields and messages in the form of Chat Completions.

    A message's content is always a list of parts there, and an assistant's may have its `turn`.
    """

    path: str
    body: Callable[[Json, list[Json]], Json]
    completion: type[Completion]
    optional: Mapping[str, str]
    """The parts of a body that can be left out if refused, each with the field that it is from."""
    headers: Callable[[str, str | None], dict[str, str]] = lambda model, key: (
        {"Authorization": f"Bearer {key}"} if key else {}
    )
    prefix: Callable[[Json], str] = lambda body: ""
    """Gives the `prefix` of the turn that answers this body."""


def json_object(value: Any) -> Json:
    """`value`, or its first item, if that is a JSON object. Otherwise an empty one."""
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def json_objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def json_text(*values: Any) -> str:
    """Join the values that are text. A character can arrive as two halves, in two events."""
    joined = "".join(value for value in values if isinstance(value, str))
    return joined.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def extend(target: Json, piece: Json, texts: tuple[str, ...]) -> int:
    """Add a streamed piece: append its `texts`, and set the rest. Return how much text it had."""
    added = 0
    for name, value in piece.items():
        if name in texts and isinstance(value, str):
            before = target.get(name)
            target[name] = before + value if isinstance(before, str) else value
            added += len(value)
        elif value or (value is not None and name not in target):
            target[name] = value
    return added
