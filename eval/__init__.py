"""Tasks, scorers and runs."""

import importlib
from typing import TYPE_CHECKING, Any

from eval.base import shadowing  # noqa: F401
from eval.scorers.course import course_match
from eval.scorers.gaia import gaia_match
from eval.tasks.task import Task, load_tasks

if TYPE_CHECKING:
    from eval.api import evaluate, load_run

__all__ = ["Task", "course_match", "evaluate", "gaia_match", "load_run", "load_tasks"]


def __getattr__(name: str) -> Any:
    """Import `evaluate` and `load_run` on first use, since they load smolagents, which is slow."""
    if name in ("evaluate", "load_run"):
        return getattr(importlib.import_module("eval.api"), name)
    raise AttributeError(f"module 'eval' has no attribute {name!r}")
