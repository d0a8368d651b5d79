"""Wrap a model for one question: count tokens, record replies and raise our own error types."""

import copy
import hashlib
import threading
import time
import uuid
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from smolagents import ChatMessage, Model, TokenUsage

from agent.core.errors import (
    AttemptError,
    ModelError,
    ModelUnavailableError,
    RefusedError,
    TooLongError,
    check_cancelled,
)
from agent.core.tracing import is_traced, traced
from agent.core.usage import LONG, Meter, Usage, token_count, usage_of_reply
from agent.models.base.calls import Position, Purpose, as_request, describe_call
from agent.models.base.chat import ChatModel
from agent.models.base.info import ModelInfo, info_of
from agent.models.base.refusals import is_too_long
from agent.models.base.retry import OnWait
from agent.models.messages import Details, calls_of, details_of, pictures_of, reply_message, text_of
from tools.base.record import Record, digest

VARIED_TEMPERATURE = 0.7


class MeteredModel(Model):  # type: ignore[misc]
    """Wraps any smolagents model, which many questions may share. Threads may share this too.

    If `record` already holds a reply, that reply is returned and the model is not called.
    """

    def __init__(
        self,
        model: Model,
        cancel: threading.Event,
        meter: Meter | None = None,
        record: Record | None = None,
        on_wait: OnWait | None = None,
    ) -> None:
        self.wrapped = model
        super().__init__(model_id=_name_of(model))
        self.meter = meter or Meter()
        self.record = record or Record()
        self.cancel = cancel
        self.position = Position()
        self._purpose: Purpose = "other"
        self._on_wait = on_wait
        self._label = "question"
        self._sampling: dict[str, float] = {}
        self._role: str | None = None

    def __getattr__(self, name: str) -> Any:
        """A subclass of the agent, or a callback, may read the wrapped model's attributes."""
        if name == "wrapped" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.wrapped, name)

    @property
    def info(self) -> ModelInfo:
        return info_of(self.wrapped)

    @property
    def usage(self) -> Usage:
        return self.meter.usage

    def used_for(self, purpose: Purpose, attempt: int | None = None) -> "MeteredModel":
        """Return a copy whose calls are logged with this purpose and this attempt number."""
        other = copy.copy(self)
        other._purpose = purpose
        other.position = self.position if attempt is None else Position(attempt)
        return other

    def with_model(self, model: Model | None, role: str | None = None) -> "MeteredModel":
        """Return a copy that calls `model`, if there is one. A `role` has prices of its own."""
        if model is None:
            return self
        other = copy.copy(self)
        other.wrapped, other.model_id = model, _name_of(model)
        other._sampling, other._role = {}, role
        return other

    def for_attempt(self, number: int) -> "MeteredModel":
        """Return a copy for one attempt. Later ones avoid temperature 0, so that they differ."""
        model, own = self.wrapped, copy.copy(self)
        own._label, own.position = f"attempt {number}", Position(number)
        own.meter = Meter(self.meter)
        if number > 1 and isinstance(model, ChatModel) and model.defaults.get("temperature") == 0:
            own._sampling = {"temperature": VARIED_TEMPERATURE}
        return own

    def generate(
        self, messages: list[ChatMessage], *, in_order: bool = False, **options: Any
    ) -> ChatMessage:
        """Return a recorded reply, or call the model. Recorded replies are matched by request.

        With `in_order` they are matched by position, so steps still replay if the prompt changes.
        """
        check_cancelled(self.cancel)
        by_request = self.record.is_kept and not in_order
        name = self._request_name(messages) if by_request else self._label
        entry = self.record.take("reply", name)
        # A record of an earlier release holds only a reply's text.
        if entry and ("tool_calls" in entry or not options.get("tools_to_call_from")):
            details = Details(**entry["details"])
            reply = reply_message(entry["text"], entry.get("tool_calls", ()), details)
        else:
            self.record.check_budget()
            reply = self._request(messages, options | self._sampling if in_order else options)
            self.record.add("reply", name, entry := self._as_entry(reply))
        reply.token_usage = TokenUsage(entry["input_tokens"], entry["output_tokens"])
        self.meter.add(usage_of_reply(entry), entry["details"]["dropped"])
        if _is_refusal(reply):
            reason = details_of(reply).refusal or "no reason was given"
            raise RefusedError(f"{self.model_id} refused: {reason[:400]}")
        return reply

    def has_recorded(self, messages: list[ChatMessage]) -> bool:
        """Whether `generate` would take its reply from the record."""
        return self.record.has("reply", self._request_name(messages))

    def _request_name(self, messages: list[ChatMessage]) -> str:
        return f"{self._label}, {_digest_of(messages)}"

    def _as_entry(self, reply: ChatMessage) -> dict[str, Any]:
        counts, role, prices = _counts_of(reply), self._role, self.info.prices
        if prices and prices.long and counts["input_tokens"] > prices.long[0]:
            role = f"{role}_{LONG}" if role else LONG
        written = {"text": text_of(reply), "tool_calls": calls_of(reply)}
        return {**counts, **written, "details": asdict(details_of(reply)), "role": role}

    def _count_lost(self, reply: ChatMessage) -> None:
        """Count a reply that broke off. No request matches its name, so it is never replayed."""
        entry = self._as_entry(reply) | {"is_lost": True}
        self.record.add("reply", f"{self._label}, lost {uuid.uuid4()}", entry)
        self.meter.add(usage_of_reply(entry))
        if not self.cancel.is_set():
            self.record.check_budget()

    def _request(self, messages: list[ChatMessage], options: dict[str, Any]) -> ChatMessage:
        """Ask the model, and log the call."""
        sent: dict[str, Any] = {}

        def generate(messages: list[ChatMessage], **kwargs: Any) -> ChatMessage:
            if isinstance(self.wrapped, ChatModel):  # Our models can be cancelled mid-request.
                kwargs |= {"cancel": self.cancel, "on_wait": self._on_wait, "on_sent": sent.update}
                kwargs["on_lost"] = self._count_lost
            reply = self._generate(messages, kwargs)
            reply.token_usage = TokenUsage(**_counts_of(reply))
            return reply

        began, started = datetime.now(UTC), time.monotonic()
        has_own_span = is_traced(self.wrapped.generate)
        named = self.wrapped if getattr(self.wrapped, "model_id", None) else self
        ask = generate if has_own_span else traced(generate, named, like=Model.generate)
        reply = ask(messages, **options)
        if self.record.keeps_calls:
            call = {
                "purpose": self._purpose,
                **asdict(self.position),
                "started": began.isoformat(timespec="milliseconds"),
                "seconds": round(time.monotonic() - started, 3),
                "model": self.model_id,
            }
            request = sent or as_request(messages, options)
            secrets = self.wrapped.secrets if isinstance(self.wrapped, ChatModel) else ()
            self.record.add_call(call | describe_call(request, reply, secrets))
        return reply

    def _generate(self, messages: list[ChatMessage], options: dict[str, Any]) -> ChatMessage:
        try:
            return self.wrapped.generate(messages, **options)
        except AttemptError:
            raise
        except Exception as error:
            status = getattr(getattr(error, "response", error), "status_code", None)
            if is_too_long(status, str(error)):
                raise TooLongError(self.model_id, str(error)) from error
            kind = ModelUnavailableError if status in (401, 402) else ModelError
            raise kind(f"{self.model_id} failed: {type(error).__name__}: {error}") from error


def _name_of(model: Model) -> str:
    return getattr(model, "model_id", None) or type(model).__name__


def _is_refusal(reply: ChatMessage) -> bool:
    """A filter that lets a reply begin has only cut it off, and the next may pass."""
    reason, has_begun = details_of(reply).finish_reason, text_of(reply) or reply.tool_calls
    return reason == "refusal" or (reason == "content_filter" and not has_begun)


def _counts_of(reply: ChatMessage) -> dict[str, int]:
    names = ("input_tokens", "output_tokens")
    return {name: token_count(getattr(reply.token_usage, name, 0)) for name in names}


def _digest_of(messages: list[ChatMessage]) -> str:
    messages = [ChatMessage.from_dict(dict(m)) if isinstance(m, dict) else m for m in messages]
    pictures = [picture.tobytes() for sent in messages for picture in pictures_of(sent)]
    return digest([*map(text_of, messages), hashlib.sha256(b"".join(pictures)).hexdigest()])
