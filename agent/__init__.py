"""A smolagents `CodeAgent` for GAIA, and the stages that put its answers into form."""

import importlib
from typing import TYPE_CHECKING, Any

from agent.core.answer import Answer, Step
from agent.core.config import AgentConfig
from agent.core.errors import AttemptError, CancelledError, ModelError, ModelUnavailableError
from agent.postprocess.coerce import coerce_answer
from agent.postprocess.strip import strip_answer

if TYPE_CHECKING:
    from agent.gaia_agent import GaiaAgent
    from agent.postprocess.format_pass import final_format_pass

__all__ = [
    "AgentConfig",
    "Answer",
    "AttemptError",
    "CancelledError",
    "GaiaAgent",
    "ModelError",
    "ModelUnavailableError",
    "Step",
    "coerce_answer",
    "final_format_pass",
    "strip_answer",
]
_NEED_SMOLAGENTS = {"GaiaAgent": "gaia_agent", "final_format_pass": "postprocess.format_pass"}


def __getattr__(name: str) -> Any:
    """smolagents takes a second to load, and reading a run does without it."""
    if name in _NEED_SMOLAGENTS:
        return getattr(importlib.import_module(f"agent.{_NEED_SMOLAGENTS[name]}"), name)
    raise AttributeError(f"module 'agent' has no attribute {name!r}")
