"""The base class of our models: it builds a request, retries it and explains its failure."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit

from PIL.Image import Image
from smolagents import ChatMessage, Model

from agent.core.config import AgentConfig
from agent.core.errors import (
    AccountError,
    CancelledError,
    ModelError,
    ModelUnavailableError,
    OutageError,
    RefusedError,
    TooLongError,
)
from agent.core.tiers import TIERS
from agent.models.base.info import ModelInfo
from agent.models.base.pictures import PICTURE_BYTES, data_url
from agent.models.base.protocol import Completion, Protocol
from agent.models.base.refusals import RequestError
from agent.models.base.request import Adjustments, Request, Target
from agent.models.base.retry import OnWait, with_retries
from agent.models.messages import Json
from tools.base.masking import mask_secrets
from tools.base.waiting import retry_after

logger = logging.getLogger(__name__)

T = TypeVar("T")
OnLost = Callable[[ChatMessage], object]
"""A callback that gets the usage of a reply that broke off, which is paid for all the same."""

_SETTINGS = {"temperature", "reasoning_effort", "max_tokens"}
_SPENT_SECONDS = 900  # A rate limit that lasts this long means that the quota is used up.


class ChatModel(Model, ABC):  # type: ignore[misc]
    """Builds requests, retries them and explains errors. A subclass implements `send`."""

    model_id: str
    protocol: Protocol
    route = ""
    """Where the model runs, as shown to the user."""
    key_advice = "Set GAIA_AGENT_API_KEY to a valid key."
    credit_advice = "Add credit with the provider, or use --model local."
    name_advice = "Check --model and --base-url."
    is_remote = False

    def __init__(self, model_id: str, config: AgentConfig) -> None:
        super().__init__(model_id=model_id)
        self.config = config
        self.name = model_id
        """The model's name in a request."""
        self.adjustments = Adjustments(cannot_see=config.vision is False)
        extra = dict(config.extra_body)
        if "max_completion_tokens" in extra:
            self.adjustments = replace(self.adjustments, cap_name="max_completion_tokens")
            extra["max_tokens"] = extra.pop("max_completion_tokens")
        self.defaults: Json = config.model_dump(include=_SETTINGS, exclude_none=True) | extra
        self.tier = TIERS[config.tier or "full"]
        self.secrets = config.secrets()
        self._set_by_user = set(self.defaults)
        self._reported: set[str] = set()
        self._has_answered = False

    def __str__(self) -> str:
        return f"{self.model_id} ({self.route})"

    @property
    def info(self) -> ModelInfo:
        listing, actions = self.listing, self.config.actions
        wants_tools = actions == "tool" if actions else self.is_remote and self.tier.keeps_turns
        return replace(
            listing,
            sees=not self.adjustments.cannot_see,
            most_pictures=self.adjustments.most_pictures or listing.most_pictures,
            tier=self.tier,
            takes_tools=wants_tools and "tools" not in self.adjustments.left_out,
        )

    @property
    def listing(self) -> ModelInfo:
        """The model's context and prices, as far as its provider lists them."""
        return ModelInfo()

    @abstractmethod
    def send(self, request: Json, cancel: threading.Event) -> Completion:
        """Make one request, or raise `RequestError`. Stop promptly when `cancel` is set."""

    def prepare(self, cancel: threading.Event) -> None:
        """Find out what must be known about the model before a request is built."""

    def encode_picture(self, picture: Image, most_bytes: int) -> str:
        return data_url(picture, most_bytes)

    def generate(
        self,
        messages: list[ChatMessage],
        stop_sequences: list[str] | None = None,
        response_format: Json | None = None,
        tools_to_call_from: Any = None,
        cancel: threading.Event | None = None,
        on_wait: OnWait | None = None,
        on_sent: Callable[[Json], object] | None = None,
        on_lost: OnLost | None = None,
        **options: Any,
    ) -> ChatMessage:
        """Return the model's reply. `on_sent` gets the request that succeeded, for a log."""
        cancel = cancel or threading.Event()
        options |= {"stop": stop_sequences, "response_format": response_format}
        if options.get("tools"):
            options["tools"] = [*options["tools"], *(self.defaults.get("tools") or [])]
        fields = {"model": self.name, **self.defaults}
        fields |= {name: value for name, value in options.items() if value is not None}
        self.prepare(cancel)
        before = self.adjustments
        request = Request(messages, fields, before, self._target())
        complete = partial(self._complete, request, cancel, on_lost)
        completion = self.retrying(complete, cancel, on_wait)
        # Keep adjustments only after a reply, because the refusal may have had another cause.
        self._keep(request.adjustments, before, offered_tools=bool(fields.get("tools")))
        overridden = {name for name in fields if fields[name] != self.defaults.get(name)}
        dropped = request.dropped() & (self._set_by_user - overridden | {"pictures"})
        self._report(dropped)
        if on_sent:
            on_sent(request.as_chat())
        keeps_turn = self.tier.keeps_turns or fields.get("tools")
        turn = request.turn(completion) if keeps_turn else None
        return completion.message(tuple(sorted(dropped)), turn)

    def _target(self) -> Target:
        host = urlsplit(self.route).hostname or self.route  # A server may restart on another port.
        return Target(
            self.protocol,
            name=f"{self.protocol.path} {host} {self.model_id}",
            encode=self.encode_picture,
            extra=tuple(self.config.extra_body),
            needs_pictures=bool(self.config.vision),
            all_picture_bytes=PICTURE_BYTES * self.listing.most_pictures,
        )

    def _keep(self, now: Adjustments, before: Adjustments, *, offered_tools: bool) -> None:
        if offered_tools and "tools" not in now.left_out:
            now = replace(now, takes_tools=True)
        if now != before:
            self.adjustments = now
        if now.cannot_see and not before.cannot_see:
            logger.warning("%s takes no pictures, so it gets only their text.", self)
        if "tools" in now.left_out - before.left_out:
            logger.warning("%s takes no tools, so it writes its code as text.", self)

    def retrying(
        self, request: Callable[[], T], cancel: threading.Event, on_wait: OnWait | None = None
    ) -> T:
        """Make a request of any kind to this model, and raise `ModelError` if it keeps failing."""

        def without_secrets() -> T:
            try:
                return request()
            except RequestError as error:
                error.detail = self._printable(error.detail)
                raise

        try:
            result = with_retries(
                without_secrets,
                deadline=self.config.retry_deadline,
                has_answered=self._has_answered,
                cancel=cancel,
                on_wait=on_wait,
            )
        except RequestError as error:
            failure = self._explain(error)
        else:
            self._has_answered = True
            return result
        raise failure

    def _complete(
        self, request: Request, cancel: threading.Event, on_lost: OnLost | None
    ) -> Completion:
        """Send the request. If it is refused and a change may help, adjust it and send it again."""
        while True:
            try:
                return self.send(request.body(), cancel)
            except (RequestError, CancelledError) as error:
                if on_lost and error.partial and error.partial.tokens.total_tokens:
                    on_lost(error.partial.counts_only())
                if isinstance(error, CancelledError) or not request.adjust(error):
                    raise
                logger.info("Changing the request to %s: %s", self, self._printable(str(error)))

    def _report(self, dropped: set[str]) -> None:
        for name in sorted(dropped - self._reported):
            self._reported.add(name)
            if name == "max_tokens" and (limit := self.adjustments.most_tokens):
                logger.warning(
                    "%s allows replies of %d tokens, so max_tokens is lowered.", self, limit
                )
            elif name == "reasoning_effort" and (level := self.adjustments.effort):
                logger.warning("%s lacks that reasoning_effort, so %s is used.", self, level)
            elif name == "pictures":
                logger.warning("%s refused some pictures, and got only their text.", self)
            else:
                logger.warning("%s refuses the setting %s, so it is left out.", self, name)

    def _printable(self, text: str) -> str:
        """Shorten `text` to one line and mask secrets: a server may repeat what it was sent."""
        return " ".join(mask_secrets(text, self.secrets).split())[:400]

    def _explain(self, error: RequestError) -> ModelError:
        meaning = "no_credit" if error.status == 402 else error.meaning
        if meaning == "temporary" and error.status == 429:
            is_spent = retry_after(error.retry_after) >= _SPENT_SECONDS
            meaning = "daily_limit" if is_spent else meaning
        failed = f"{self} failed: {error}"
        match meaning:
            case "bad_key":
                return AccountError(f"The key for {self} was refused: {error}", self.key_advice)
            case "no_credit":
                return AccountError(f"No credit for {self}: {error}", self.credit_advice)
            case "daily_limit":
                problem = f"The account has reached its limit for {self}: {error}"
                return AccountError(
                    problem, f"{_wait_advice(error)}, or raise the account's limit."
                )
            case "no_access":
                problem = f"The account cannot use {self}: {error}"
                advice = "Check the model's name and the account's settings, or choose another."
                return AccountError(problem, advice)
            case "unreachable":
                advice = "Check the address, the server and the network."
                return ModelUnavailableError(f"Cannot reach {self}: {error}", advice)
            case "not_a_model" | "no_such_model":
                return ModelUnavailableError(failed, self.name_advice)
            case "refusal":
                return RefusedError(f"{self} refused: {error}")
            case "cannot_load":
                advice = "Read the server's log. It may need more memory, or a smaller model."
                return ModelUnavailableError(f"The server cannot load {self}: {error}", advice)
            case "temporary":
                return OutageError(failed, "Try again later, or raise retry_deadline.")
            case "too_slow":
                return OutageError(failed, "Raise request_timeout, or lower reasoning_effort.")
            case "too_long" | "too_many_bytes":
                return TooLongError(self, str(error))
        return ModelError(failed)


def _wait_advice(error: RequestError) -> str:
    minutes = retry_after(error.retry_after) / 60
    if minutes < 2:
        return "Wait until the limit resets"
    return f"Wait {minutes:.0f} minutes" if minutes < 120 else f"Wait {minutes / 60:.0f} hours"
