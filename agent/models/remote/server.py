"""The routes over the network: a named provider, any other server, and Inference Providers."""

import json
import logging
import math
import os
import re
import ssl
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx2
from huggingface_hub import get_session, get_token

from agent.core.config import AgentConfig
from agent.core.errors import AccountError, ModelUnavailableError
from agent.models.base.chat import ChatModel
from agent.models.base.info import ModelInfo
from agent.models.base.protocol import Completion
from agent.models.base.refusals import RequestError
from agent.models.base.request import CACHE_MARKS
from agent.models.messages import Json
from agent.models.remote.chat_completions import CHAT_COMPLETIONS, ChatCompletion
from agent.models.remote.exchange import Connection, Connections, Exchange
from agent.models.remote.listings import (
    hub_listing,
    listed_sight,
    server_entry,
    server_listing,
    with_known_facts,
)
from agent.models.remote.messages import MESSAGES
from agent.models.remote.ollama import Ollama
from agent.models.remote.providers import PROVIDERS, Provider
from agent.models.remote.responses import RESPONSES
from tools.base.errors import InputError
from tools.web.http.addresses import public_url

logger = logging.getLogger(__name__)

HOSTED_DEFAULT = "Qwen/Qwen3.8-27B"
ROUTER = "router.huggingface.co"
LISTING_TIMEOUT = 5
IDLE_SECONDS = 50  # A proxy often drops a connection that has been idle for a minute.
UNKNOWN_CONTEXT = 128_000
"""The context of a named provider's model that nothing lists."""
PROTOCOLS = {"chat_completions": CHAT_COMPLETIONS, "messages": MESSAGES, "responses": RESPONSES}
# Listings are optional, and each server shapes its own in its own way.
_ODD_LISTING = (ValueError, LookupError, TypeError, AttributeError, OverflowError)
# Other providers cache the start of a prompt without being asked.
_CACHES_ON_REQUEST = re.compile(r"(?i)claude|^anthropic/")


class RemoteModel(ChatModel):
    """A model at `base_url`. Its replies are streamed."""

    protocol = CHAT_COMPLETIONS
    is_remote = True

    def __init__(self, model_id: str, base_url: str, key: str | None, config: AgentConfig) -> None:
        super().__init__(model_id, config)
        url = urlsplit(base_url)
        path = url.path.rstrip("/").removesuffix(f"/{self.protocol.path}") or "/v1"
        self._url = url._replace(path=path)
        self.headers = httpx2.Headers(self.protocol.headers(model_id, key))
        self.headers.update({n: v.get_secret_value() for n, v in config.extra_headers.items()})
        self.secrets += filter(None, [key, url.password, url.query])
        self.defaults = {"stream": True, "stream_options": {"include_usage": True}} | self.defaults
        if self.protocol is MESSAGES or _CACHES_ON_REQUEST.search(model_id):
            self.defaults.setdefault(CACHE_MARKS, True)
        self._listing: ModelInfo | None = None
        self._is_listing_final = False
        self._connections = Connections(_new_client)

    def _connect(self) -> AbstractContextManager[Connection]:
        return self._connections.take()

    def _read_listing(self, cancel: threading.Event) -> ModelInfo:
        return self._server_listing(cancel)

    def _completed(self, listing: ModelInfo) -> ModelInfo:
        """Add what is known about the model apart from its server's listing."""
        return listing

    @property
    def listing(self) -> ModelInfo:
        if self._listing is None:
            self.prepare(threading.Event())
        return self._listing or ModelInfo()

    def prepare(self, cancel: threading.Event) -> None:
        if self._is_listing_final:
            return
        try:
            listing, is_final = self._read_listing(cancel), True
        except (RequestError, *_ODD_LISTING) as error:
            # A server that is down or busy is asked again, until it has shown that it works.
            may_pass = getattr(error, "meaning", None) in ("unreachable", "temporary")
            listing, is_final = ModelInfo(), self._has_answered or not may_pass
        self._listing, self._is_listing_final = self._completed(listing), is_final

    def send(self, request: Json, cancel: threading.Event) -> Completion:
        reply = self.protocol.completion()
        try:
            with self._exchange(f"{self._url.path}/{self.protocol.path}", cancel, request) as sent:
                reply = sent.completion(reply, stop_at_loop=self.tier.stops_loops)
        except RequestError as error:
            if error.meaning == "cut_off":
                return ChatCompletion.of_text("", "length")
            if error.meaning != "unwanted_tool_call":
                raise
            written = error.written or reply.content().text
            tag = "<tool_call>" if written.lstrip().startswith("{") else ""
            counts, reply = reply.counts, ChatCompletion.of_text(tag + written)
            reply.counts = counts
        # llama.cpp and Ollama call a response complete when it was cut off at the limit.
        is_at_limit = reply.tokens.output_tokens >= request.get("max_output_tokens", math.inf)
        if is_at_limit and reply.finish_reason in ("stop", "tool_calls"):
            reply.finish("length")
        return reply

    def post(self, route: str, cancel: threading.Event, **form: Any) -> Any:
        with self._exchange(f"{self._url.path}/{route}", cancel, **form) as exchange:
            return exchange.json()

    def _get(self, path: str, cancel: threading.Event) -> Any:
        with self._exchange(path, cancel, timeout=LISTING_TIMEOUT) as exchange:
            return exchange.json()

    @contextmanager
    def _exchange(
        self,
        path: str,
        cancel: threading.Event,
        body: Json | None = None,
        timeout: float | None = None,
        **content: Any,
    ) -> Iterator[Exchange]:
        headers = self.headers.copy()
        if body is not None:
            # Not the client's own encoder, which fails on half of a surrogate pair.
            content["content"] = json.dumps(body)
            headers["Content-Type"] = "application/json"
        url = self._url._replace(path=path).geturl()
        with self._connect() as connection:
            request = connection.client.build_request(
                "POST" if content else "GET", url, headers=headers, **content
            )
            yield Exchange(
                connection,
                request,
                cancel,
                timeout or self.config.request_timeout,
                self.config.silence_timeout,
                # A redirect to another host loses `Authorization`, but keeps the other headers.
                follow_redirects=not (self.config.extra_headers or "x-api-key" in headers),
            )

    def _server_listing(self, cancel: threading.Event) -> ModelInfo:
        """What `/models` says. It raises only if the server may say more later."""
        try:
            entry = server_entry(self._get(f"{self._url.path}/models", cancel), self.name)
            self._note_sight(listed_sight(entry))
            return server_listing(entry)
        except RequestError as error:
            if error.status is None or error.meaning == "temporary":
                raise
        except _ODD_LISTING:
            pass
        return ModelInfo()

    def _note_sight(self, sees: bool | None) -> None:
        if sees is False and self.config.vision is None:
            self.adjustments = replace(self.adjustments, cannot_see=True)


class ProviderModel(RemoteModel):
    """A model named `PROVIDER:NAME`, in that provider's own protocol and with its own key."""

    def __init__(self, model_id: str, provider: Provider, config: AgentConfig) -> None:
        self.protocol, self._provider = PROTOCOLS[provider.protocol], provider
        key, address, prefix = (
            provider.key(config),
            provider.base_url(config),
            provider.name.upper(),
        )
        self.key_advice = f"Set {prefix}_API_KEY to a key from {provider.keys}."
        self.name_advice = f"Check the model's name, such as {provider.name}:{provider.model}."
        if not (name := model_id.partition(":")[2]):
            raise InputError(f"{model_id} names no model.", self.name_advice)
        if not re.match(r"https?://[^/]", address):
            raise InputError(f"{prefix}_BASE_URL must start with http:// or https://.")
        if not key and address == provider.address:
            raise AccountError(f"{model_id} needs a key for {provider.title}.", self.key_advice)
        super().__init__(model_id, address, key, config)
        self.name, self.route = name, public_url(address)
        if provider.effort:
            self.defaults.setdefault("reasoning_effort", provider.effort)

    def _completed(self, listing: ModelInfo) -> ModelInfo:
        provider = self._provider
        listing = with_known_facts(listing, self.name, provider.prices or provider.name, self.route)
        context = listing.context or UNKNOWN_CONTEXT
        return replace(listing, context=context, most_pictures=provider.pictures)


class ServerModel(RemoteModel):
    """Ollama, vLLM, Azure, or any other server that speaks Chat Completions."""

    def __init__(self, model_id: str, base_url: str, config: AgentConfig) -> None:
        url = urlsplit(base_url)
        key = config.api_key.get_secret_value() if config.api_key else None
        self._is_router = (url.scheme, url.hostname) == ("https", ROUTER)
        super().__init__(
            model_id, base_url, key or (hub_token(config) if self._is_router else None), config
        )
        self.route = public_url(base_url)
        self._ollama: Ollama | None = None
        for provider in PROVIDERS.values():
            is_theirs = url.hostname == urlsplit(provider.address).hostname
            if is_theirs and PROTOCOLS[provider.protocol] is not self.protocol:
                _suggest_prefix(provider.name, model_id)

    @property
    def listing(self) -> ModelInfo:
        listing = super().listing
        return replace(listing, context=self._ollama.context) if self._ollama else listing

    def _completed(self, listing: ModelInfo) -> ModelInfo:
        if self._url.scheme != "https":  # No provider is there, so save the time to look.
            return listing
        listing = with_known_facts(listing, self.name, None, self.route)
        if listing.prices and self.route.startswith(PROVIDERS["anthropic"].address[:-3]):
            # Anthropic caches nothing that comes by Chat Completions.
            return replace(listing, prices=replace(listing.prices, cached=None, cache_write=None))
        return listing

    def send(self, request: Json, cancel: threading.Event) -> Completion:
        self.prepare(cancel)  # The server may have been started since the last try.
        send = partial(super().send, cancel=cancel)
        return self._ollama.complete(request, send, cancel) if self._ollama else send(request)

    def _read_listing(self, cancel: threading.Event) -> ModelInfo:
        listing = self._server_listing(cancel)
        ollama = Ollama(self.model_id, self._call_ollama, self.config.context_tokens)
        if not listing.context and ollama.is_there(cancel):
            self._note_sight(ollama.sees(cancel))
            self._ollama = ollama
        return listing

    def _call_ollama(self, route: str, body: Json | None, cancel: threading.Event) -> Any:
        path = f"{self._url.path.removesuffix('/v1')}/api/{route}"
        timeout = None if route == "chat" else LISTING_TIMEOUT
        with self._exchange(path, cancel, body, timeout) as exchange:
            return exchange.json()


class HubModel(RemoteModel):
    """A model on Hugging Face Inference Providers, named `org/name` or `org/name:provider`."""

    route = "Hugging Face Inference Providers"
    key_advice = (
        "Set HF_TOKEN to a token that may call Inference Providers "
        "(https://huggingface.co/settings/tokens), or use --model local."
    )
    credit_advice = "Add credit at https://huggingface.co/settings/billing, or use --model local."

    def __init__(self, model_id: str, config: AgentConfig) -> None:
        token = hub_token(config)
        if not token or not token.startswith("hf_"):
            raise ModelUnavailableError(f"{model_id} needs a Hugging Face token.", self.key_advice)
        super().__init__(model_id, f"https://{ROUTER}/v1", token, config)
        if model_id.partition(":")[0] == HOSTED_DEFAULT:
            self.defaults.setdefault("reasoning_effort", "medium")  # Its own is the highest.

    def _connect(self) -> AbstractContextManager[Connection]:
        """huggingface_hub's own client, so that what the user has set up for it applies.

        Others share it, so a request on an open connection can be shut only once its reply begins.
        """
        return nullcontext(Connection(get_session()))

    def _read_listing(self, cancel: threading.Event) -> ModelInfo:
        name, _, provider = self.model_id.partition(":")
        body = self._get(f"/v1/models/{name}", cancel)
        self._note_sight(listed_sight(body.get("data", body)))
        return hub_listing(body, provider)


def hub_token(config: AgentConfig) -> str | None:
    return config.hf_token.get_secret_value() if config.hf_token else get_token()


@cache
def _suggest_prefix(prefix: str, name: str) -> None:
    """It is cached, so that it is said once."""
    logger.warning(
        "Use --model %s:%s with no --base-url. That speaks the provider's own protocol, which "
        "keeps the model's reasoning between steps and is cheaper on long tasks.",
        prefix,
        name,
    )


def _new_client() -> httpx2.Client:
    bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    limits = httpx2.Limits(max_connections=1, keepalive_expiry=IDLE_SECONDS)
    try:
        return httpx2.Client(verify=_certificates(bundle), limits=limits)
    except (OSError, ImportError, ValueError) as error:
        raise RequestError(None, str(error), meaning="unreachable") from None


@cache
def _certificates(bundle: str | None) -> ssl.SSLContext:
    """A network that inspects HTTPS names its own authority in a variable that `requests` reads."""
    if not bundle:
        return httpx2.create_ssl_context()
    if Path(bundle).is_dir():
        return ssl.create_default_context(capath=bundle)
    return ssl.create_default_context(cafile=bundle)
