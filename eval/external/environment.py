"""The variables that someone else's agent is given, and the secrets among its settings."""

import base64
import json
import logging
import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from dotenv import dotenv_values
from pydantic import BaseModel, SecretStr

from agent.core.config import AgentConfig
from agent.models.remote.providers import provider_of
from eval.base.user_code import UserCode

logger = logging.getLogger(__name__)

_NOT_PASSED_ON = ("agent", "scorer", "judge_")
_DEFAULTS = {
    "PYTHONHASHSEED": "0",  # A set's order may be in a request, which must match after a resume.
    "GRADIO_ANALYTICS_ENABLED": "False",
}
# Shorter values may be ordinary words, such as the key "ollama" or a header's "true".
_SHORTEST_KEY, _SHORTEST_SECRET = 8, 6


def variables_for(config: AgentConfig, code: UserCode) -> dict[str, str]:
    """Our environment with the run's settings, and without the keys that only the judge uses."""
    variables = _DEFAULTS | dict(os.environ) | _settings(config)
    withheld = _only_for_the_judge(config, code)
    variables = {name: value for name, value in variables.items() if name.upper() not in withheld}
    # `load_dotenv()` leaves a variable alone if it is set, even to nothing.
    variables |= {
        name: "" for name in dotenv_values(".env", encoding="utf-8-sig") if name.upper() in withheld
    }
    return variables | {"PYTHONIOENCODING": "utf-8:replace"}


def secrets_of(config: AgentConfig) -> list[str]:
    """The keys, the headers' values, and the passwords and queries in addresses."""
    secrets = [secret for secret in config.secrets() if len(secret) >= _SHORTEST_KEY]
    for name, value in vars(config).items():
        shortest = _SHORTEST_KEY if isinstance(value, SecretStr) else _SHORTEST_SECRET
        if name != "extra_body":
            secrets += (secret for secret in _secrets_in(value) if len(secret) >= shortest)
    return secrets


def _secrets_in(value: Any) -> Iterator[str]:
    match value:
        case SecretStr():
            yield value.get_secret_value()
        case BaseModel():
            yield from _secrets_in(vars(value))
        case dict() | list():
            for item in value.values() if isinstance(value, dict) else value:
                yield from _secrets_in(item)
        case str() if value.startswith(("http://", "https://")):
            url = urlsplit(value)
            login, secret = url.netloc.rpartition("@")[0], url.password or url.username or ""
            yield from (login, secret, unquote(secret), url.query)
            yield base64.b64encode(unquote(login).encode()).decode()  # As a header carries it.
            yield from (part for _, part in parse_qsl(url.query))


def _settings(config: AgentConfig) -> dict[str, str]:
    """Turn the run's settings into variables for the agent's `AgentConfig()`."""

    def unwrapped(value: Any) -> Any:
        if isinstance(value, SecretStr):
            return value.get_secret_value()
        return vars(value) if isinstance(value, BaseModel) else str(value)

    variables = {}
    for name in config.model_fields_set:
        value = json.loads(json.dumps(getattr(config, name), default=unwrapped))
        if value is not None and not name.startswith(_NOT_PASSED_ON):
            variable = "HF_TOKEN" if name == "hf_token" else f"GAIA_AGENT_{name.upper()}"
            variables[variable] = value if isinstance(value, str) else json.dumps(value)
    return variables


def _only_for_the_judge(config: AgentConfig, code: UserCode) -> set[str]:
    """The judge's variables, with its provider's key if no other model or the code names it."""
    names = {"GAIA_AGENT_JUDGE_API_KEY", "GAIA_AGENT_JUDGE_BASE_URL"}
    judge = config.for_role("judge")
    if not (found := judge and provider_of(judge)):
        return names
    provider, key = found.name, found.key_setting.upper()
    others = [value for name, value in config.public().items() if name != "judge_model"]
    # A client has the provider in its name, its package or its address, as `ChatOpenAI` has.
    if f'"{provider}:' in json.dumps(others) or code.mentions(f"(?i){provider}(?!_API_KEY)"):
        return names
    if key in os.environ:
        logger.warning("%s is not given %s, since only the judge names that provider.", code, key)
    return names | {key, f"GAIA_AGENT_{key}"}
