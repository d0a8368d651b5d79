"""Record the steps of generated code, and run them again to resume after a pause."""

from tools.sandbox.replay.executor import ReplayingExecutor

__all__ = ["ReplayingExecutor"]
