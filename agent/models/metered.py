"""One attempt's view of a model: it counts the tokens, and gives every failure a type."""

import threading
from dataclasses import dataclass
from typing import Any

from smolagents import ChatMessage, Model

from agent.errors import (
    AttemptError,
    ModelError,
    ModelUnavailableError,
    TooLongError,
    check_cancelled,
)
from agent.models.chat import ChatModel
from agent.models.info import ModelInfo, info_of
from agent.models.retry import is_too_long

VARIED_TEMPERATURE = 0.7


@dataclass
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0


class MeteredModel(Model):  # type: ignore[misc]
    """Wraps any smolagents model, which many attempts may share."""

    def __init__(self, model: Model, cancel: threading.Event, usage: Usage | None = None) -> None:
        super().__init__(model_id=getattr(model, "model_id", None) or type(model).__name__)
        self.usage = usage or Usage()
        self._model = model
        self._cancel = cancel
        self._sampling: dict[str, float] = {}

    @classmethod
    def of(cls, model: Model, cancel: threading.Event, usage: Usage) -> "MeteredModel":
        """`model`, on this bill unless it is on one already."""
        return model if isinstance(model, cls) else cls(model, cancel, usage)

    @property
    def info(self) -> ModelInfo:
        return info_of(self._model)

    def varied(self) -> "MeteredModel":
        """For a further attempt. At temperature 0 it would only repeat the first."""
        varied, model = self.also(self._model), self._model
        if isinstance(model, ChatModel) and model.defaults.get("temperature") == 0:
            varied._sampling = {"temperature": VARIED_TEMPERATURE}
        return varied

    def also(self, model: Model) -> "MeteredModel":
        """Another model on the same bill."""
        return MeteredModel(model, self._cancel, self.usage)

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        check_cancelled(self._cancel)
        if isinstance(self._model, ChatModel):  # Ours can also stop in the middle of a request.
            options["cancel"] = self._cancel
        try:
            reply = self._model.generate(messages, **options | self._sampling)
        except AttemptError:
            raise
        except Exception as error:
            status = getattr(getattr(error, "response", error), "status_code", None)
            if is_too_long(status, str(error)):
                raise TooLongError(self.model_id, str(error)) from error
            kind = ModelUnavailableError if status in (401, 402) else ModelError
            raise kind(f"{self.model_id} failed: {type(error).__name__}: {error}") from error
        if reply.token_usage:
            self.usage.input_tokens += reply.token_usage.input_tokens
            self.usage.output_tokens += reply.token_usage.output_tokens
        return reply
