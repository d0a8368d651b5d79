"""The main path, from a question to the text that is scored."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

from smolagents import Model, MultiStepAgent, Tool

from agent.answer import Answer, AttemptError, Step
from agent.attempt import Attempt
from agent.config import AgentConfig
from agent.loop import Loop
from agent.models.choose import choose_model
from agent.models.metered import MeteredModel
from agent.postprocess.stages import postprocess
from agent.prompts import load_prompt
from agent.review import Review
from tools.base.errors import InputError


class GaiaAgent(Loop):
    """A smolagents `CodeAgent` whose answers come out ready for exact-match scoring.

    Calling it, or `answer`, shares nothing between questions or threads. `run`
    keeps its variables from call to call and does no post-processing, as in smolagents.

    `model` beats the configured one. `tools` are added to the built-in ones, and replace one
    of the same name. With a `name` and a `description` it can be another agent's managed agent.
    """

    def __init__(
        self,
        config: AgentConfig | None = None,
        *,
        model: Model | None = None,
        tools: Sequence[Tool] = (),
        name: str | None = None,
        description: str | None = None,
        instructions: str | None = None,
        managed_agents: Sequence[MultiStepAgent] = (),
    ) -> None:
        config = config or AgentConfig()
        named_prompt = load_prompt(config.prompt) if config.prompt else None
        model = choose_model(config) if model is None else model
        super().__init__(
            config,
            named_prompt or load_prompt("compact" if getattr(model, "small", False) else "full"),
            model,
            tools,
            threading.Event(),
            max_steps=config.max_steps or (4 if getattr(model, "tiny", False) else 15),
            name=name,
            description=description,
            instructions=instructions,
            managed_agents=list(managed_agents),
        )

    def __call__(
        self,
        task: str,
        additional_args: dict[str, Any] | None = None,
        *,
        file: str | Path | None = None,
    ) -> str:
        """Answer `task`. `additional_args` become variables of the generated code."""
        return self.answer(task, additional_args, file=file).final

    def answer(
        self,
        question: str,
        additional_args: dict[str, Any] | None = None,
        *,
        file: str | Path | None = None,
        task_id: str | None = None,
        cancel: threading.Event | None = None,
        on_step: Callable[[Step], object] | None = None,
    ) -> Answer:
        """Answer `question`, and return the text after each stage, the steps and the cost.

        Raises `InputError` for an empty question or a missing file, and an `AttemptError` with
        the steps so far when the model fails or `cancel` is set.
        """
        if not question.strip():
            raise InputError("The question is empty.")
        started = time.monotonic()
        cancel = cancel or threading.Event()
        model = MeteredModel(self.model, cancel)
        attempt = Attempt(self._fresh_loop(model, cancel), on_step)
        try:
            raw = attempt.run(question, Path(file) if file else None, additional_args)
        except AttemptError as error:
            error.steps = attempt.steps
            error.input_tokens, error.output_tokens = astuple(model.usage)
            raise

        stages = postprocess(question, raw, self.config, model)
        return Answer(
            raw=raw,
            **asdict(stages),
            stopped_by=attempt.stopped_by,
            steps=attempt.steps,
            flags=attempt.flags,
            input_tokens=model.usage.input_tokens,
            output_tokens=model.usage.output_tokens,
            seconds=round(time.monotonic() - started, 3),
            model=model.model_id,
            task_id=task_id,
        )

    def run(self, task: str, *args: Any, **options: Any) -> Any:
        """smolagents' own entry point: the loop alone, with its variables kept between calls."""
        self.review = Review(task)
        return super().run(task, *args, **options)

    def _fresh_loop(self, model: Model, cancel: threading.Event) -> Loop:
        # The built-in tools belong to a workspace, so the new loop makes its own.
        tools = [tool for tool in self.tools.values() if tool not in self.default_tools]
        return Loop(
            self.config,
            self.prompt,
            model,
            tools,
            cancel,
            max_steps=self.max_steps,
            instructions=self.instructions,
            managed_agents=list(self.managed_agents.values()),
        )
