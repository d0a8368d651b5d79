"""Read a chat completion, whether it arrives as a stream of chunks or as one JSON object."""

import json
import re
from collections import defaultdict
from typing import Any

from smolagents import ChatMessage, MessageRole, TokenUsage

from agent.models.base.refusals import RequestError
from agent.models.messages import Details, Json

LOOP = re.compile(r"(?s)(.{40,300}?)\1{3}")
"""Matches a reversed text that ends by saying the same thing four times."""
_CUT_OFF = {"length", "max_tokens", "model_length"}
_MOST_TOKENS = 10**9  # A larger count is a server's mistake.


class Completion:
    """Collects a reply. `add` takes a chunk or a whole reply, since both have nearly one shape."""

    def __init__(self) -> None:
        self.finish_reason: str | None = None
        self.has_choice = False
        self.size = 0
        """The characters so far, reasoning included."""
        self._pieces: dict[str, list[str]] = defaultdict(list)
        self._usage: Json = {}
        self._model: str | None = None

    @classmethod
    def of(cls, body: Any) -> "Completion":
        completion = cls()
        completion.add(body)
        if not completion.has_choice:
            if isinstance(body, dict):
                raise RequestError(200, "the reply held no choices")
            raise RequestError(200, "the reply was not a model's JSON", meaning="not_a_model")
        return completion

    @classmethod
    def of_text(cls, text: str) -> "Completion":
        return cls.of({"choices": [{"message": {"content": text}}]})

    def add(self, chunk: Any) -> None:
        chunk = _object(chunk)
        choice = _object(chunk.get("choices"))
        if chunk.get("error") or choice.get("error") or chunk.get("object") == "error":
            raise RequestError.of(200, chunk)
        for holder in (_object(chunk.get("x_groq")), choice, chunk):
            usage = _object(holder.get("usage"))
            self._usage |= {name: value for name, value in usage.items() if value}
        if isinstance(model := chunk.get("model"), str) and model:
            self._model = model
        if isinstance(reason := choice.get("finish_reason"), str) and reason:
            self.finish_reason = "length" if reason.lower() in _CUT_OFF else reason
        if self.finish_reason == "error":
            raise RequestError(200, "the provider ended the reply with an error")
        if isinstance(delta := choice.get("message") or choice.get("delta"), dict):
            self.has_choice = True
            self._add_delta(delta)

    def _add_delta(self, delta: Json) -> None:
        self._keep("reasoning", delta.get("reasoning_content") or delta.get("reasoning"))
        content = delta.get("content") or delta.get("refusal")
        for part in content if isinstance(content, list) else [{"text": content}]:
            self._keep("content", _object(part).get("text"))
            self._keep("reasoning", _object(_object(part).get("thinking")).get("text"))
        call = _object(delta.get("tool_calls"))
        if not call.get("index"):  # Only the first call is used.
            function = _object(call.get("function"))
            arguments = function.get("arguments")
            self._keep("name", function.get("name"))
            self._keep(
                "arguments", json.dumps(arguments) if isinstance(arguments, dict) else arguments
            )

    def _keep(self, kind: str, piece: Any) -> None:
        if isinstance(piece, str) and piece:
            self._pieces[kind].append(piece)
            self.size += len(piece)

    def _text(self, kind: str) -> str:
        # A character outside the basic plane can arrive as two halves, in two chunks.
        joined = "".join(self._pieces[kind])
        return joined.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    @property
    def is_looping(self) -> bool:
        endings = ("".join(self._pieces[kind][-1200:]) for kind in ("content", "reasoning"))
        return any(LOOP.match(ending[::-1]) for ending in endings)

    @property
    def tokens(self) -> TokenUsage:
        """Thinking counts as output. Some providers count it only in the total, or on its own."""
        usage = self._usage
        sent = token_count(usage.get("prompt_tokens") or usage.get("input_tokens"))
        written = token_count(usage.get("completion_tokens") or usage.get("output_tokens"))
        total = token_count(usage.get("total_tokens"))
        thought = token_count(
            _object(usage.get("completion_tokens_details")).get("reasoning_tokens")
        )
        if sent and total > sent + written:
            written = total - sent
        elif thought > written:
            written += thought
        return TokenUsage(sent or max(total - written, 0), written)

    def message(self, dropped: tuple[str, ...] = ()) -> ChatMessage:
        content, usage, tokens = self._text("content"), self._usage, self.tokens
        if self._pieces["name"] and "```" not in content:  # It was offered no tools.
            call = {"name": self._pieces["name"][0], "arguments": self._text("arguments")}
            content += f"<tool_call>{json.dumps(call)}"
        cached = (
            _object(usage.get("prompt_tokens_details")).get("cached_tokens"),
            *map(
                usage.get, ("prompt_cache_hit_tokens", "cache_read_input_tokens", "cached_tokens")
            ),
        )
        details = Details(
            finish_reason=self.finish_reason,
            reasoning=self._text("reasoning"),
            served_model=self._model,
            cached_tokens=min(max(map(token_count, cached)), tokens.input_tokens),
            dropped=dropped,
        )
        return ChatMessage(MessageRole.ASSISTANT, content, raw=details, token_usage=tokens)


def _object(value: Any) -> Json:
    """`value`, or its first item, if that is a JSON object. Otherwise an empty one."""
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def token_count(value: Any) -> int:
    """A count of tokens as a whole number, or 0. Servers have sent 12.5, "12", -1 and nothing."""
    try:
        number = float(str(value))
    except ValueError:
        return 0
    return int(number) if 0 <= number < _MOST_TOKENS else 0
