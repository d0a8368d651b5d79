"""The main path, from a question to the text that is scored."""

import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, astuple
from functools import partial
from pathlib import Path
from typing import Any

from smolagents import Model, MultiStepAgent, Tool

from agent.answer import Answer, Step
from agent.attempt import Attempt, Question
from agent.config import AgentConfig
from agent.errors import AttemptError
from agent.ledger import Ledger
from agent.loop import Loop
from agent.models.choose import choose_model
from agent.models.info import info_of
from agent.models.metered import MeteredModel
from agent.postprocess.stages import postprocess
from agent.prompts import Prompt, load_prompt
from agent.thinker import context_of
from agent.toolbox.extra import load_tools
from agent.voting import Candidate, vote, winner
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
        connections = ExitStack()
        tools = [*load_tools(config.tools, connections), *tools]
        weakref.finalize(self, connections.close)
        model = choose_model(config) if model is None else model
        super().__init__(
            config,
            named_prompt or load_prompt("compact" if info_of(model).tier != "full" else "full"),
            model,
            tools,
            Ledger(config),
            max_steps=config.max_steps or (4 if info_of(model).tier == "tiny" else 15),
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
        asked = Question(question, Path(file) if file else None, additional_args, task_id)
        ledger = Ledger(self.config, cancel or threading.Event(), on_step)
        model = MeteredModel(self.model, ledger.cancel, ledger.usage)
        try:
            cast = vote(partial(self._attempt, asked, model, ledger), ledger)
            best = winner(
                question, cast, model, ledger, 2 * self._fitted_prompt().observation_chars
            )
        except AttemptError as error:
            error.steps, error.tool_use = ledger.steps, ledger.tool_use
            error.flags = sorted(ledger.flags)
            error.input_tokens, error.output_tokens = astuple(ledger.usage)
            raise
        votes = [candidate.stages.final if candidate else None for candidate in cast]
        return Answer(
            raw=best.raw,
            **asdict(best.stages),
            stopped_by=best.stopped_by,
            steps=ledger.steps,
            flags=sorted(ledger.flags),
            votes=votes if self.config.votes > 1 else [],
            tool_use=ledger.tool_use,
            **asdict(ledger.usage),
            seconds=round(ledger.seconds, 3),
            model=model.model_id,
            task_id=task_id,
        )

    def run(self, task: str, *args: Any, **options: Any) -> Any:
        """smolagents' own entry point: the loop alone, with its variables kept between calls."""
        self.ledger.restart()
        self.begin(task)
        return super().run(task, *args, **options)

    def _attempt(
        self, question: Question, model: MeteredModel, ledger: Ledger, number: int
    ) -> Candidate:
        """Solve the question in a loop of its own, and put the answer into form."""
        loop = Loop(
            self.config,
            self._fitted_prompt(),
            model if number == 1 else model.varied(),
            # The built-in tools belong to a workspace, so the new loop makes its own.
            [tool for tool in self.tools.values() if tool not in self.default_tools],
            ledger,
            max_steps=self.max_steps,
            instructions=self.instructions,
            managed_agents=list(self.managed_agents.values()),
        )
        raw = Attempt(loop, number).run(question)
        stages = postprocess(question.text, raw, self.config, model)
        return Candidate(number, raw, stages, loop.stopped_by)

    def _fitted_prompt(self) -> Prompt:
        """One observation may take about a fifth of a short context."""
        context = context_of(self.model, self.config)
        chars = min(self.prompt.observation_chars, context * 2 // 3) if context else None
        return self.prompt.model_copy(update={"observation_chars": chars} if chars else {})
