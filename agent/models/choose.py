"""Create the model that the settings `model` and `base_url` name."""

import logging
from contextlib import suppress

from agent.core.config import AgentConfig
from agent.core.errors import ModelError, ModelUnavailableError
from agent.models.base.chat import ChatModel
from agent.models.base.info import FREE, Prices, info_of
from agent.models.embedded.local import LocalModel
from agent.models.human import HUMAN, HumanModel
from agent.models.messages import message
from agent.models.remote.providers import PROVIDERS, provider_of
from agent.models.remote.server import (
    HOSTED_DEFAULT,
    HubModel,
    ProviderModel,
    ServerModel,
    hub_token,
)
from tools.base.errors import InputError

logger = logging.getLogger(__name__)


def choose_model(config: AgentConfig) -> ChatModel:
    name = config.model
    if name == HUMAN:
        return HumanModel(config)
    if (source := embedded_source(config)) is not None:
        return LocalModel(source, config)
    if config.base_url:
        if not name:
            raise InputError("--base-url needs --model, the model's name on that server.")
        return ServerModel(name, config.base_url, config)
    if provider := provider_of(config):
        return ProviderModel(name or "", provider, config)
    if not name:
        return hosted_default(config) or LocalModel("", config)
    if "/" not in name.partition(":")[0] or "://" in name:
        raise InputError(
            f"{name} is not a Hub id (org/name), and does not begin with one of "
            f"{', '.join(f'{prefix}:' for prefix in PROVIDERS)}. For a model on another server, "
            "give its address with --base-url. For the embedded model, use --model local."
        )
    return HubModel(name, config)


class Roles:
    """The models that the settings name beside `model`, such as `format_model`, by their role."""

    def __init__(self, config: AgentConfig) -> None:
        self._config = config
        self._models: dict[str, ChatModel | None] = {}
        for role in config.roles():
            if role != "vision":  # Most questions need none, and a task goes on if it fails.
                self.get(role)

    def get(self, role: str) -> ChatModel | None:
        """None if the main model has that role too."""
        if role not in self._models:
            own = self._config.for_role(role) if role in self._config.roles() else None
            self._models[role] = choose_model(own) if own else None
        return self._models[role]

    def prices(self, role: str) -> Prices | None:
        own = self._config.for_role(role)
        if own and embedded_source(own) is not None:
            return FREE  # Known without a download.
        with suppress(ModelError, InputError):  # A task that needs the model reports this.
            return info_of(self.get(role), own).prices
        return None


def embedded_source(config: AgentConfig) -> str | None:
    """What follows `local:`, which is empty for the default. None if the model runs elsewhere."""
    name = config.model or ("" if hub_token(config) else "local")
    # A model on a server may be named "local", but is unlikely to be named "local:something".
    is_embedded = name.startswith("local:") or (name == "local" and not config.base_url)
    return name.partition(":")[2] if is_embedded else None


def hosted_default(config: AgentConfig) -> HubModel | None:
    """The default hosted model, or None if a one-token test request shows it is unavailable."""
    try:
        impatient = config.model_copy(update={"retry_deadline": 3, "request_timeout": 30})
        HubModel(HOSTED_DEFAULT, impatient).generate([message("user", "Hi")], max_tokens=1)
    except ModelUnavailableError as error:
        logger.warning("%s\nUsing the embedded model instead.", error.problem)
        return None
    except ModelError as error:  # The provider may just be busy, so assume the account works.
        logger.info("Could not check for credit: %s", error)
    return HubModel(HOSTED_DEFAULT, config)
