"""Detect a prompt that is too long. Ollama would silently drop messages, even the question."""

import json
import logging
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from agent.core.tool_calls import tool_call
from agent.models.base.protocol import Completion
from agent.models.base.refusals import RequestError
from agent.models.messages import Json

logger = logging.getLogger(__name__)

Call = Callable[[str, Json | None, threading.Event], Any]
"""Calls a route of Ollama's own API, by POST if there is a body, and returns the reply's JSON."""

DEFAULT_CONTEXT = 4096
ENOUGH_CONTEXT = 16_384
_CAN_REFUSE_FROM = (0, 13)  # These versions take `truncate: false` on their own chat route.
_PICTURE_BYTES = 4000
_MESSAGE_BYTES = 20  # For the chat template.
_NO_ANSWER = (RequestError, TypeError, KeyError, AttributeError, ValueError)


class Ollama:
    """Knows the context that a model is loaded with, and refuses a prompt that would be cut."""

    def __init__(self, model_id: str, call: Call, assumed_context: int | None) -> None:
        self.context: int | None = None
        """None until the model has been loaded."""
        self._model_id, self._call = model_id, call
        self._assumed_context = assumed_context or DEFAULT_CONTEXT
        self._can_refuse = False
        self._last: tuple[list[Json], int] = [], 0

    def is_there(self, cancel: threading.Event) -> bool:
        """Whether the server is an Ollama that runs this model itself."""
        if self._model_id.endswith((":cloud", "-cloud")):
            return False
        try:
            self._read_context(cancel)
        except _NO_ANSWER as error:
            if isinstance(error, RequestError) and error.status is None:
                raise  # An Ollama that is only slow must not be taken for another server.
            return False
        with suppress(RequestError, TypeError, KeyError):
            numbers = re.findall(r"\d+", self._call("version", None, cancel)["version"])
            self._can_refuse = tuple(map(int, numbers)) >= _CAN_REFUSE_FROM
        return True

    def sees(self, cancel: threading.Event) -> bool | None:
        """Whether the model sees (None if unknown). If not, Ollama silently drops pictures."""
        if self._can_refuse:
            with suppress(RequestError, TypeError, KeyError):
                shown = self._call("show", {"model": self._model_id}, cancel)
                return "vision" in shown["capabilities"]
        return None

    def complete(
        self, request: Json, send: Callable[[Json], Completion], cancel: threading.Event
    ) -> Completion:
        """Return `send(request)`, or raise `RequestError` if the prompt does not fit."""
        messages = [_native(entry) for entry in request["messages"]]
        prompt = {"messages": messages, "tools": request.get("tools") or []}
        # In bytes. No token is shorter than a byte.
        size = sum(map(_size, messages)) + sum(len(json.dumps(tool)) for tool in prompt["tools"])
        tokens = self._count(prompt, cancel) if size > (self.context or 0) else None
        if tokens and self.context:
            # Limit the reply too: if it overflows the context, Ollama drops the question.
            room = self.context - tokens
            if room < self.context / 20:
                raise self._too_long()
            request = request | {"max_tokens": min(request.get("max_tokens", room), room)}
        completion = send(request)
        self._update_context(cancel)  # Loading the model again can change it.
        is_in_doubt = not tokens and self.context and size > self.context
        if is_in_doubt and self._seems_cut(messages, size, completion.tokens.input_tokens):
            raise self._too_long()
        self._last = messages, completion.tokens.input_tokens
        return completion

    def _count(self, prompt: Json, cancel: threading.Event) -> int | None:
        """Ask Ollama for the prompt's token count. It caches that work for the next request."""
        if not self._can_refuse:
            return None
        options = {"truncate": False, "stream": False, "options": {"num_predict": 1}}
        try:
            reply = self._call("chat", {"model": self._model_id} | prompt | options, cancel)
        except RequestError as error:
            if error.meaning == "too_long":
                self._update_context(cancel)
                raise self._too_long() from None
            if error.meaning in ("temporary", "unreachable", "cannot_load"):
                raise
            return None
        self._update_context(cancel)
        tokens = reply.get("prompt_eval_count") if isinstance(reply, dict) else None
        return tokens if isinstance(tokens, int) else None

    def _seems_cut(self, messages: list[Json], size: int, tokens: int) -> bool:
        """Guess whether an older Ollama cut the prompt. A false alarm only shortens the prompt."""
        before, tokens_before = self._last
        has_grown = len(messages) > len(before) and messages[: len(before)] == before
        fewer_tokens = has_grown and 0 < tokens <= tokens_before
        tokens_per_byte = max(1 / 3, tokens_before / (sum(map(_size, before)) or 1))
        return fewer_tokens or max(tokens, size * tokens_per_byte) >= (self.context or 0)

    def _update_context(self, cancel: threading.Event) -> None:
        with suppress(*_NO_ANSWER):
            self._read_context(cancel)

    def _read_context(self, cancel: threading.Event) -> None:
        names = {self._model_id.lower(), f"{self._model_id.lower()}:latest"}
        for loaded in self._call("ps", None, cancel)["models"] or []:
            if names & {str(loaded.get(key)).lower() for key in ("name", "model")}:
                self._set_context(int(loaded.get("context_length") or self._assumed_context))

    def _set_context(self, context: int) -> None:
        if context != self.context and context < ENOUGH_CONTEXT:
            logger.warning(
                "Ollama gives %s a context of only %s tokens, so prompts are shortened to fit. "
                "For long tasks, start Ollama with OLLAMA_CONTEXT_LENGTH=32768.",
                self._model_id,
                f"{context:,}",
            )
        self.context = context

    def _too_long(self) -> RequestError:
        context = f"its context of {self.context} tokens" if self.context else "its context"
        problem = f"Ollama would drop text to fit {context} (OLLAMA_CONTEXT_LENGTH raises it)"
        return RequestError(None, problem, meaning="too_long")


def _native(entry: Json) -> Json:
    """Convert a message to the format of Ollama's own API."""
    content = entry["content"]
    parts: list[Json] = content if isinstance(content, list) else [{"text": content or ""}]
    urls = [part["image_url"]["url"] for part in parts if "image_url" in part]
    functions = (call["function"] for call in entry.get("tool_calls", ()))
    calls = [tool_call("", function["name"], function["arguments"]) for function in functions]
    return {
        "role": entry["role"],
        "thinking": entry.get("reasoning", ""),
        "tool_calls": [{"function": call} for call in calls],
        "content": "\n".join(part["text"] for part in parts if "text" in part),
        "images": [url.partition(",")[2] for url in urls],
    }


def _size(message: Json) -> int:
    calls = "".join(map(json.dumps, message["tool_calls"]))
    text = len(f"{message['thinking']}{message['content']}{calls}".encode(errors="replace"))
    return text + _MESSAGE_BYTES + _PICTURE_BYTES * len(message["images"])
