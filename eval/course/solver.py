"""The agent, as it answers a scoring service's questions."""

import threading
from collections.abc import Callable
from typing import Any

from agent import AgentConfig, Step
from eval.solver import Solver


class CourseSolver(Solver):
    """Its run names the service, so that `course submit` knows where the answers belong."""

    def __init__(
        self,
        service: str,
        config: AgentConfig,
        cancel: threading.Event,
        on_step: Callable[[str, Step], object] | None = None,
    ) -> None:
        super().__init__(config, cancel, on_step)
        self._service = service

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"service": self._service}
