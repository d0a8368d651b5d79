"""A smolagents model for anything that speaks OpenAI's chat format."""

import json
import logging
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from smolagents import ChatMessage, MessageRole, Model, TokenUsage
from smolagents.models import get_clean_message_list, tool_role_conversions

from agent.config import AgentConfig
from agent.errors import AccountError, ModelError, ModelUnavailableError, TooLongError
from agent.models.info import ModelInfo
from agent.models.retry import OnWait, RequestError, is_too_long, with_retries
from tools.files.read import BLIND

logger = logging.getLogger(__name__)

Json = dict[str, Any]
T = TypeVar("T")

_OPTIONAL_FIELDS = ("stop", "temperature", "reasoning_effort", "max_tokens")
_CANNOT_SEE = re.compile(r"(?i)(?:not|n.t) support.*(?:image|vision)|must be a string")


class ChatModel(Model, ABC):  # type: ignore[misc]
    """Retries, errors and replies are the same on every route. A subclass only sends."""

    model_id: str
    route = ""
    """Where the model runs, for people to read."""
    key_advice = "Set GAIA_AGENT_API_KEY to a valid key."
    credit_advice = "Add credit with the provider, or use --model local."
    bad_key_statuses: tuple[int, ...] = (401,)

    def __init__(self, model_id: str, config: AgentConfig) -> None:
        super().__init__(model_id=model_id)
        self.config = config
        self.timeout: float | None = config.request_timeout
        self.defaults: Json = config.model_dump(include=set(_OPTIONAL_FIELDS), exclude_none=True)
        self.secrets = [key.get_secret_value() for key in (config.api_key, config.hf_token) if key]
        self._sees = config.vision is not False
        self._refused_fields: set[str] = set()

    def __str__(self) -> str:
        return f"{self.model_id} ({self.route})"

    @property
    def info(self) -> ModelInfo:
        return replace(self.listing, sees=self._sees)

    @cached_property
    def listing(self) -> ModelInfo:
        """The model's context and prices, as far as its provider lists them."""
        return ModelInfo()

    @abstractmethod
    def send(self, request: Json, cancel: threading.Event) -> Any:
        """Make one request and return the reply's JSON, or raise `RequestError`."""

    def generate(
        self,
        messages: list[ChatMessage],
        stop_sequences: list[str] | None = None,
        response_format: Json | None = None,
        tools_to_call_from: Any = None,
        cancel: threading.Event | None = None,
        on_wait: OnWait | None = None,
        **options: Any,
    ) -> ChatMessage:
        options |= {"stop": stop_sequences, "response_format": response_format}
        request = {"model": self.model_id, "messages": _as_json(messages), **self.defaults}
        request |= {name: value for name, value in options.items() if value is not None}
        cancel = cancel or threading.Event()
        return self.retrying(lambda: self._complete(request, cancel), cancel, on_wait)

    def retrying(
        self, request: Callable[[], T], cancel: threading.Event, on_wait: OnWait | None = None
    ) -> T:
        """Make a request of any kind to this model, and raise `ModelError` if it keeps failing."""

        def without_secrets() -> T:
            try:
                return request()
            except RequestError as error:
                for secret in self.secrets:
                    error.detail = error.detail.replace(secret, "***")
                error.detail = " ".join(error.detail.split())[:300]
                raise

        deadline = self.config.retry_deadline
        try:
            return with_retries(
                without_secrets,
                timeout=self.timeout,
                deadline=deadline,
                cancel=cancel,
                on_wait=on_wait,
            )
        except RequestError as error:
            raise self._explain(error) from None

    def _complete(self, request: Json, cancel: threading.Event) -> ChatMessage:
        """One try. If the server refuses something optional, it is made again without that."""
        sent = {name: value for name, value in request.items() if name not in self._refused_fields}
        sent = sent if self._sees else _without_pictures(sent)
        try:
            return _as_message(self.send(sent, cancel))
        except RequestError as error:
            if not _blames_request(error):
                raise
            named = {name for name in _OPTIONAL_FIELDS if re.search(rf"\b{name}\b", error.detail)}
            if refused := named & sent.keys():
                logger.info("%s refuses %s, which is left out from now on.", self, refused)
                self._refused_fields |= refused
                return self._complete(request, cancel)
            if self.config.vision or sent == _without_pictures(sent):
                raise
            reply = self._complete(_without_pictures(request), cancel)
            # Any other refusal may be about these pictures alone, or about something else.
            self._sees = self._sees and not _CANNOT_SEE.search(error.detail)
            return reply

    def _explain(self, error: RequestError) -> ModelError:
        if error.status in self.bad_key_statuses:
            return AccountError(f"The key for {self} was refused: {error}", self.key_advice)
        if error.no_credit:
            return AccountError(f"No credit for {self}: {error}", self.credit_advice)
        if error.unreachable:
            return ModelUnavailableError(
                f"Cannot reach {self}: {error}", "Check the address, the server and the network."
            )
        if is_too_long(error.status, error.detail):
            return TooLongError(self, str(error))
        advice = "Check --model and --base-url." if error.status == 404 else ""
        return ModelError(f"{self} failed: {error}", advice)


def error_detail(body: Any) -> str:
    """The message in an error's JSON, wherever this server puts it."""
    if isinstance(body, list) and body:
        return error_detail(body[0])
    if not isinstance(body, dict):
        return str(body)
    inner = next((body[key] for key in ("error", "message", "detail") if body.get(key)), None)
    labels = {body[key] for key in ("type", "code", "param") if isinstance(body.get(key), str)}
    detail = str(body) if inner is None else error_detail(inner)
    return f"{detail} [{', '.join(sorted(labels))}]" if labels else detail


def _as_json(messages: list[ChatMessage]) -> list[Json]:
    """Text goes as a plain string, since some servers take a list of parts only with images."""
    cleaned = get_clean_message_list(
        messages, tool_role_conversions, convert_images_to_image_urls=True
    )
    for entry in cleaned:
        entry["role"] = MessageRole(entry["role"]).value
        parts = entry["content"]
        if isinstance(parts, list) and all(part["type"] == "text" for part in parts):
            entry["content"] = "\n".join(part["text"] for part in parts)
    return list(cleaned)


def _blames_request(error: RequestError) -> bool:
    if is_too_long(error.status, error.detail):
        return False
    # llama.cpp answers a picture with 500, and OpenRouter with 404.
    about_pictures = re.search("(?i)image|vision|multimodal", error.detail)
    return error.status in (400, 415, 422) or (error.status in (404, 500) and bool(about_pictures))


def _without_pictures(request: Json) -> Json:
    def as_text(content: Any) -> Any:
        if not isinstance(content, list):
            return content
        return "\n".join([*(part["text"] for part in content if "text" in part), f"({BLIND})"])

    messages = [entry | {"content": as_text(entry["content"])} for entry in request["messages"]]
    return request | {"messages": messages}


def _as_message(body: Any) -> ChatMessage:
    match body:
        case {"choices": [{"message": dict(reply)}, *_]}:
            usage = body.get("usage") or {}
            tokens = TokenUsage(
                usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
            )
            content = reply.get("content")
            if not content and (calls := reply.get("tool_calls")):  # It was offered no tools.
                content = f"<tool_call>{json.dumps(calls[0].get('function'))}"
            return ChatMessage(MessageRole.ASSISTANT, content, token_usage=tokens)
        case {"error": {"code": int(status)}} if 400 <= status < 600:
            raise RequestError(status, error_detail(body))
        case {"error": error} if error:
            raise RequestError(200, error_detail(body))
    raise RequestError(200, "the reply held no choices")
