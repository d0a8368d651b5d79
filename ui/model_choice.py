"""Turn the model choice at the top of the page into the agent's settings."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import SecretStr, ValidationError

from agent import AgentConfig
from agent.models.remote.providers import PROVIDERS, Provider, provider_of
from agent.models.remote.server import HOSTED_DEFAULT
from tools import InputError
from tools.base.settings import explain

DEFAULT = "Default"
"""The server and the model that the page was started with."""
ANOTHER_SERVER = "Another server"
# These belong to the server or provider that the page was started with, and must not reach another.
_OF_ONE_SERVER = {
    "api_key", "extra_headers", "extra_body", "vision", "speech_model", "vote_models",
    "context_tokens", "max_tokens", "reasoning_effort", "input_price", "output_price",
    "cached_price",
}  # fmt: skip
# With `base_url`, these are names on that server, so they mean nothing without it.
_OTHER_MODELS = {"vision_model", "reader_model"}
# The same holds for these, unless the format model has an address of its own.
_OF_THE_FORMAT_MODEL = {
    "format_model", "format_api_key", "format_input_price", "format_output_price",
}  # fmt: skip


@dataclass(frozen=True)
class Route:
    """An entry of the Provider list."""

    model: str = ""
    """The default for the Model box. If there is none, `hint` says what to type."""
    hint: str = ""
    key_setting: str | None = None
    """The setting that the API key box fills."""
    asks_address: bool = False
    address: str = ""
    """The default for the Address box."""
    provider: Provider | None = None


ROUTES = {
    **{
        provider.title: Route(provider.model, key_setting=provider.key_setting, provider=provider)
        for provider in PROVIDERS.values()
    },
    "Hugging Face": Route(HOSTED_DEFAULT, key_setting="hf_token"),
    "Embedded": Route("local"),
    "Ollama": Route(
        hint="One that you have downloaded in Ollama",
        asks_address=True,
        address="http://localhost:11434/v1",
    ),
    ANOTHER_SERVER: Route(hint="Its name on that server", key_setting="api_key", asks_address=True),
}


@dataclass(frozen=True)
class ModelChoice:
    """What the boxes hold."""

    provider: str = DEFAULT
    model: str = ""
    address: str = field(default="", repr=False)
    key: str = field(default="", repr=False)

    @property
    def route(self) -> Route:
        return ROUTES.get(self.provider, Route())

    @property
    def base_url(self) -> str | None:
        typed = self.address.rstrip("/") if self.route.asks_address else ""
        return typed or self.route.address or None

    def apply(self, config: AgentConfig) -> AgentConfig:
        """Return `config` with this model and server. Raise if a box is missing or invalid."""
        is_default = self.provider not in ROUTES
        settings = {"model": self.model or config.model} if is_default else self._settings()
        chosen = config.model_copy(update=settings)
        dropped: set[str] = set()
        if _address(chosen) != _address(config):
            dropped |= _OF_ONE_SERVER | _OTHER_MODELS
            dropped |= set() if config.format_base_url else _OF_THE_FORMAT_MODEL
        elif provider_of(chosen) != provider_of(config):
            dropped |= _OF_ONE_SERVER
        chosen = _without(chosen, dropped - settings.keys())
        provider = self.route.provider
        return self._for_provider(provider, chosen) if provider else chosen

    def _settings(self) -> dict[str, Any]:
        route = self.route
        if route.asks_address and not self.base_url:
            raise InputError("Type the server's address, such as http://localhost:8080/v1.")
        try:
            typed = AgentConfig(base_url=self.base_url, api_key=SecretStr(self.key))
        except ValidationError as error:
            problem = explain(error).replace(": Value error,", "")
            problem = problem.replace("base_url", "address").replace("api_key", "API key")
            raise InputError(f"The {problem}.") from None
        key = {route.key_setting: typed.api_key} if route.key_setting and typed.api_key else {}
        return {"model": self._model_name(), "base_url": self.base_url, **key}

    def _model_name(self) -> str:
        route = self.route
        if not (name := self.model or route.model):
            raise InputError(f"Type the model's name in the Model box. {route.hint}.")
        if route.provider:
            return f"{route.provider.name}:{name.removeprefix(f'{route.provider.name}:')}"
        if route.model == "local" and name.partition(":")[0] != "local":
            return f"local:{name}"
        return name

    def _for_provider(self, provider: Provider, config: AgentConfig) -> AgentConfig:
        if not provider.key(config) and provider.base_url(config) == provider.address:
            raise InputError(f"Paste your {provider.title} API key. Get one at {provider.keys}")
        if config.model != f"{provider.name}:{provider.model}":
            return config
        limits = provider.free_tier.items()
        unset = {name: value for name, value in limits if getattr(config, name) is None}
        return config.model_copy(update=unset)


def choice_of(model: str, base_url: str | None) -> ModelChoice:
    """Return the boxes' values for a model of a provider or a server. Any other is the default."""
    prefix, _, name = model.partition(":")
    if not base_url:
        return ModelChoice(PROVIDERS[prefix].title, name) if prefix in PROVIDERS else ModelChoice()
    base_url = base_url.rstrip("/")
    for title, route in ROUTES.items():
        if base_url == (route.provider or route).address:
            return ModelChoice(title, model)
    return ModelChoice(ANOTHER_SERVER, model, base_url)


def _address(config: AgentConfig) -> str:
    return (config.base_url or "").rstrip("/")


def _without(config: AgentConfig, names: set[str]) -> AgentConfig:
    """Return `config` with the settings in `names` reset to their defaults."""
    defaults = AgentConfig.model_construct()
    changed = names & config.model_fields_set
    return config.model_copy(update={name: getattr(defaults, name) for name in changed})
