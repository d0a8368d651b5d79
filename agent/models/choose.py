"""From the settings `model` and `base_url` to a model."""

import logging

from agent.answer import ModelError, ModelUnavailableError
from agent.config import AgentConfig
from agent.models.chat import ChatModel
from agent.models.local import LocalModel
from agent.models.messages import message
from agent.models.remote import HOSTED_DEFAULT, HubModel, ServerModel, hub_token
from tools.base.errors import InputError

logger = logging.getLogger(__name__)


def choose_model(config: AgentConfig) -> ChatModel:
    name = config.model
    # A server may call its model "local", but hardly "local:something".
    if name and (name.startswith("local:") or (name == "local" and not config.base_url)):
        return LocalModel(name.partition(":")[2], config)
    if config.base_url:
        if not name:
            raise InputError("--base-url needs --model, the model's name on that server.")
        return ServerModel(name, config.base_url, config)
    if not name:
        return _hosted_default(config) or LocalModel("", config)
    if "/" not in name or "://" in name:
        raise InputError(
            f"{name} is not a Hub id (org/name). For a model on a server, give its name with "
            "--model and the address with --base-url. For the embedded model, use --model local."
        )
    return HubModel(name, config)


def _hosted_default(config: AgentConfig) -> HubModel | None:
    """The hosted default, if the token can pay for it. Only a request can tell."""
    if not hub_token(config):
        return None
    try:
        impatient = config.model_copy(update={"retry_deadline": 10, "request_timeout": 30})
        HubModel(HOSTED_DEFAULT, impatient).generate([message("user", "Hi")], max_tokens=1)
    except ModelUnavailableError as error:
        logger.warning("%s\nUsing the embedded model instead.", str(error).splitlines()[0])
        return None
    except ModelError as error:  # A busy provider says nothing about the account.
        logger.info("Could not check for credit: %s", error)
    return HubModel(HOSTED_DEFAULT, config)
