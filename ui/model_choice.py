"""Turn the model choice at the top of the page into the agent's settings."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, SecretStr, ValidationError

from agent import AgentConfig
from agent.models.remote.server import HOSTED_DEFAULT
from tools import InputError
from tools.base.settings import explain, package_data

DEFAULT = "Default"
"""The server and the model that the page was started with."""
# These belong to the server that the page was started with, and must not reach another.
_OF_ONE_SERVER = {
    "api_key", "extra_headers", "extra_body", "vision", "vision_model", "speech_model",
    "context_tokens", "max_tokens", "reasoning_effort", "input_price", "output_price",
    "cached_price",
}  # fmt: skip
# So do these, unless the format model has an address of its own.
_OF_THE_FORMAT_MODEL = {
    "format_model", "format_api_key", "format_input_price", "format_output_price",
}  # fmt: skip


class Provider(BaseModel):
    """providers.yaml explains the fields."""

    address: str = ""
    ask_address: bool = False
    key: str = ""
    model: str = ""
    hint: str = ""
    settings: dict[str, Any] = {}

    @property
    def takes_key(self) -> bool:
        return bool(self.key or (not self.address and self.ask_address))


PROVIDERS = {
    name: Provider(**fields) for name, fields in package_data(__file__, "providers.yaml").items()
}


@dataclass(frozen=True)
class ModelChoice:
    provider: str = DEFAULT
    model: str = ""
    address: str = ""
    key: str = field(default="", repr=False)

    @property
    def base_url(self) -> str | None:
        provider = PROVIDERS.get(self.provider, Provider())
        typed = self.address if provider.ask_address else ""
        return typed.rstrip("/") or provider.address or None

    def apply(self, config: AgentConfig) -> AgentConfig:
        """Return `config` with this model and server. Raise if a box is missing or invalid."""
        if not (provider := PROVIDERS.get(self.provider)):
            return config.model_copy(update={"model": self.model or config.model})
        if provider.ask_address and not self.base_url:
            raise InputError("Type the server's address, such as http://localhost:8080/v1.")
        try:
            typed = AgentConfig(base_url=self.base_url, api_key=SecretStr(self.key))
        except ValidationError as error:
            problem = explain(error).replace(": Value error,", "")
            problem = problem.replace("base_url", "address").replace("api_key", "API key")
            raise InputError(f"The {problem}.") from None
        if self.base_url != (config.base_url and config.base_url.rstrip("/")):
            config = _without(config, _OF_ONE_SERVER)
            config = config if config.format_base_url else _without(config, _OF_THE_FORMAT_MODEL)
        settings: dict[str, Any] = {"model": self._model_on(provider), "base_url": self.base_url}
        if typed.api_key:
            settings["api_key"] = typed.api_key
        elif provider.key and not config.api_key:
            raise InputError(f"Paste your {self.provider} API key. Get one at {provider.key}")
        if settings["model"] == provider.model:
            unset = [name for name in provider.settings if getattr(config, name) is None]
            settings |= {name: provider.settings[name] for name in unset}
        return config.model_copy(update=settings)

    def _model_on(self, provider: Provider) -> str:
        if provider.model == "local" and self.model.partition(":")[0] not in ("", "local"):
            return f"local:{self.model}"
        if model := self.model or provider.model:
            return model
        if self.base_url:
            raise InputError(f"Type the model's name in the Model box. {provider.hint}.")
        return HOSTED_DEFAULT


def _without(config: AgentConfig, names: set[str]) -> AgentConfig:
    """Return `config` with the settings in `names` reset to their defaults."""
    defaults = AgentConfig.model_construct()
    changed = names & config.model_fields_set
    return config.model_copy(update={name: getattr(defaults, name) for name in changed})


def choice_of(model: str, base_url: str) -> ModelChoice:
    """Return the values of the boxes that select `model` at `base_url`."""
    base_url = base_url.rstrip("/")
    name = next((name for name, each in PROVIDERS.items() if each.address == base_url), None)
    return ModelChoice(name or "Another server", model, base_url)
