"""A smolagents `CodeAgent` for GAIA, and the stages that put its answers into form."""

from agent.answer import (
    Answer,
    AttemptError,
    CancelledError,
    ModelError,
    ModelUnavailableError,
    Step,
)
from agent.config import AgentConfig
from agent.gaia_agent import GaiaAgent
from agent.postprocess.coerce import coerce_answer
from agent.postprocess.format_pass import final_format_pass
from agent.postprocess.strip import strip_answer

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
