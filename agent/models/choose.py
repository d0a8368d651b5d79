"""Create the model that the settings `model` and `base_url` name."""

import logging

from agent.core.config import AgentConfig
from agent.core.errors import ModelError, ModelUnavailableError
from agent.models.base.chat import ChatModel
from agent.models.embedded.local import LocalModel
from agent.models.human import HUMAN, HumanModel
from agent.models.messages import message
from agent.models.remote.server import HOSTED_DEFAULT, HubModel, ServerModel, hub_token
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
    if not name:
        return hosted_default(config) or LocalModel("", config)
    if "/" not in name or "://" in name:
        raise InputError(
            f"{name} is not a Hub id (org/name). For a model on a server, give its name with "
            "--model and the address with --base-url. For the embedded model, use --model local."
        )
    return HubModel(name, config)


def choose_format_model(config: AgentConfig) -> ChatModel | None:
    """The separate model for the format pass, if one is named and the pass may run."""
    own = config.for_role("format")
    is_used = config.postprocess and config.format_pass != "never"
    return choose_model(own) if own and is_used else None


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
