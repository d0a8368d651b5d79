"""The two routes over the network: an OpenAI-compatible server, and Inference Providers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import httpx2
import requests
from huggingface_hub import InferenceClient, get_session, get_token
from huggingface_hub.errors import HfHubHTTPError, InferenceTimeoutError
from urllib3.exceptions import MaxRetryError

from agent.config import AgentConfig
from agent.errors import ModelUnavailableError
from agent.models.chat import ChatModel, Json, error_detail
from agent.models.info import ModelInfo, hub_listing, server_listing
from agent.models.retry import RequestError
from tools.base.errors import root_cause
from tools.web.addresses import public_url

HOSTED_DEFAULT = "Qwen/Qwen3.8-27B"
ROUTER = "router.huggingface.co"
LISTING_TIMEOUT = 5
# A listing is a courtesy, and each server shapes it in its own way.
_NO_LISTING = (OSError, httpx2.HTTPError, ValueError, LookupError, TypeError, AttributeError)


class ServerModel(ChatModel):
    """Ollama, vLLM, Groq, OpenRouter, Azure, or any other server with `/chat/completions`."""

    def __init__(self, model_id: str, base_url: str, config: AgentConfig) -> None:
        super().__init__(model_id, config)
        url = urlsplit(base_url)
        path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.route = public_url(base_url)
        self._url = url._replace(path=path)
        key = config.api_key.get_secret_value() if config.api_key else None
        if not key and (url.scheme, url.hostname) == ("https", ROUTER):
            key = hub_token(config)
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.secrets += filter(None, [key, url.password, url.query])

    @cached_property
    def listing(self) -> ModelInfo:
        with suppress(*_NO_LISTING):
            reply = requests.get(self._at("models"), headers=self._headers, timeout=LISTING_TIMEOUT)
            return server_listing(reply.json(), self.model_id)
        return ModelInfo()

    def send(self, request: Json, cancel: threading.Event) -> Any:
        return self.post("chat/completions", json=request)

    def post(self, route: str, **content: Any) -> Any:
        try:
            response = requests.post(
                self._at(route), headers=self._headers, timeout=(10, self.timeout), **content
            )
        except requests.RequestException as error:
            never_connected = bool(error.args) and isinstance(error.args[0], MaxRetryError)
            raise RequestError(None, _cause(error), unreachable=never_connected) from error
        if not response.ok:
            raise _refusal(response)
        return _body(response)

    def _at(self, route: str) -> str:
        return self._url._replace(path=f"{self._url.path}/{route}").geturl()


class HubModel(ChatModel):
    """A model on Hugging Face Inference Providers, named `org/name` or `org/name:provider`."""

    route = "Hugging Face Inference Providers"
    key_advice = (
        "Set HF_TOKEN to a token that may call Inference Providers "
        "(https://huggingface.co/settings/tokens), or use --model local."
    )
    credit_advice = "Add credit at https://huggingface.co/settings/billing, or use --model local."
    bad_key_statuses = (401, 403)  # Here 403 is a token without the permission.

    def __init__(self, model_id: str, config: AgentConfig) -> None:
        super().__init__(model_id, config)
        token = hub_token(config)
        if not token or not token.startswith("hf_"):
            raise ModelUnavailableError(f"{model_id} needs a Hugging Face token.", self.key_advice)
        if model_id.partition(":")[0] == HOSTED_DEFAULT:
            self.defaults.setdefault("reasoning_effort", "medium")  # Its own is the highest.
        self.secrets.append(token)
        self._client = InferenceClient(token=token, timeout=self.timeout)

    @cached_property
    def listing(self) -> ModelInfo:
        name, _, provider = self.model_id.partition(":")
        with suppress(*_NO_LISTING):
            reply = get_session().get(f"https://{ROUTER}/v1/models/{name}", timeout=LISTING_TIMEOUT)
            return hub_listing(reply.json(), provider)
        return ModelInfo()

    def send(self, request: Json, cancel: threading.Event) -> Any:
        options = {name: value for name, value in request.items() if name != "messages"}
        with self.calling() as client:
            return client.chat_completion(
                request["messages"], model=self.model_id, extra_body=options
            )

    @contextmanager
    def calling(self) -> Iterator[InferenceClient]:
        """The client, with its errors turned into `RequestError`."""
        try:
            yield self._client
        except HfHubHTTPError as error:
            raise _refusal(error.response) from error
        except (httpx2.HTTPError, InferenceTimeoutError, ValueError) as error:
            never_connected = isinstance(error, httpx2.ConnectError)
            raise RequestError(None, _cause(error), unreachable=never_connected) from error


def hub_token(config: AgentConfig) -> str | None:
    return config.hf_token.get_secret_value() if config.hf_token else get_token()


def _body(response: requests.Response | httpx2.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        return "the reply was not JSON" if "<" in response.text else response.text


def _refusal(response: requests.Response | httpx2.Response) -> RequestError:
    detail = error_detail(_body(response))
    return RequestError(response.status_code, detail, response.headers.get("Retry-After"))


def _cause(error: BaseException) -> str:
    cause = root_cause(error)
    return str(cause) or type(cause).__name__
