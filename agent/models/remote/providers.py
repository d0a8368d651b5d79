"""The providers that a model's name can begin with, as in `anthropic:claude-opus-5-5`."""

from dataclasses import dataclass, field
from typing import Any

from agent.core.config import AgentConfig
from tools.base.errors import InputError
from tools.base.settings import package_data


@dataclass(frozen=True)
class Provider:
    """One entry of providers.yaml, where the fields are explained."""

    name: str
    title: str
    address: str
    keys: str
    model: str
    protocol: str = "chat_completions"
    prices: str | None = None
    effort: str | None = None
    pictures: int = 5
    free_tier: dict[str, Any] = field(default_factory=dict)

    @property
    def key_setting(self) -> str:
        return f"{self.name}_api_key"

    def key(self, config: AgentConfig) -> str | None:
        key = getattr(config, self.key_setting)
        text: str = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            problem = f"The key for {self.title} holds a character that no key has."
            raise InputError(problem, "Copy it again.")
        return text or None

    def base_url(self, config: AgentConfig) -> str:
        """Its address, or the one in a variable that its SDK reads. Anthropic's has no `/v1`."""
        own: str | None = getattr(config, f"{self.name}_base_url", None)
        if own and self.protocol == "messages":
            return f"{own.rstrip('/').removesuffix('/v1')}/v1"
        return own or self.address


PROVIDERS = {
    name: Provider(name, **fields)
    for name, fields in package_data(__file__, "providers.yaml").items()
}


def provider_of(config: AgentConfig) -> Provider | None:
    """The provider that `model` names. With `base_url`, a name is that server's own."""
    prefix, colon, _ = (config.model or "").partition(":")
    return PROVIDERS.get(prefix) if colon and not config.base_url else None
