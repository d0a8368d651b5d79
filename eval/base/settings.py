"""Tell the settings that a user chose from the defaults."""

from functools import cache
from typing import Any

from agent.core.config import AgentConfig


@cache
def defaults() -> dict[str, Any]:
    return AgentConfig.model_construct().public()


def chosen(config: dict[str, Any]) -> list[str]:
    """The names of the settings in `config` that are not at their default."""
    return sorted(name for name, value in config.items() if value != defaults().get(name))
