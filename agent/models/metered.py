"""One attempt's view of a model: it counts the tokens, and gives every failure a type."""

import threading
from typing import Any

from smolagents import ChatMessage, Model

from agent.answer import AttemptError, CancelledError, ModelError, ModelUnavailableError
from agent.models.chat import ChatModel


class MeteredModel(Model):  # type: ignore[misc]
    """Wraps any smolagents model, which many attempts may share."""

    def __init__(self, model: Model, cancel: threading.Event) -> None:
        super().__init__(model_id=getattr(model, "model_id", None) or type(model).__name__)
        self.takes_grammar = getattr(model, "takes_grammar", False)
        self._model = model
        self._cancel = cancel
        self.input_tokens = 0
        self.output_tokens = 0

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        if self._cancel.is_set():
            raise CancelledError("Cancelled.")
        if isinstance(self._model, ChatModel):  # Ours can also stop in the middle of a request.
            options["cancel"] = self._cancel
        try:
            reply = self._model.generate(messages, **options)
        except AttemptError:
            raise
        except Exception as error:
            status = getattr(getattr(error, "response", error), "status_code", None)
            kind = ModelUnavailableError if status in (401, 402) else ModelError
            raise kind(f"{self.model_id} failed: {type(error).__name__}: {error}") from error
        if reply.token_usage:
            self.input_tokens += reply.token_usage.input_tokens
            self.output_tokens += reply.token_usage.output_tokens
        return reply
