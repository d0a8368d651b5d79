"""Wrap a model as a plain function from a prompt to a reply, for tools to call."""

import threading
from collections.abc import Sequence
from typing import Any

from smolagents import Model

from agent.core.errors import ModelError, ModelUnavailableError, TooLongError
from agent.models.base.replies import drop_reasoning
from agent.models.messages import message, text_of
from agent.models.metered import MeteredModel
from tools.base.record import Record


class Asker:
    """Calls a model. It counts tokens in `meter`, and keeps each call in `calls` for a trace."""

    def __init__(self, model: Model, cancel: threading.Event, record: Record | None = None) -> None:
        self._model = MeteredModel(model, cancel, record=record)
        self.meter = self._model.meter
        self.calls: list[dict[str, str]] = []

    def __call__(self, prompt: str, images: Sequence[Any], schema: dict[str, Any] | None) -> str:
        options: dict[str, Any] = {}
        if schema:
            described = {"name": "reply", "schema": schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": described}
        try:
            reply = self._model.generate([message("user", prompt, images)], **options)
        except ModelError as error:
            if not schema or isinstance(error, ModelUnavailableError | TooLongError):
                raise
            return self(prompt, images, None)  # Some servers do not support a JSON schema.
        text = drop_reasoning(text_of(reply))
        self.calls.append({"prompt": prompt, "reply": text})
        return text
