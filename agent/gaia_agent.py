"""The main path, from a question to the text that is scored."""

import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from smolagents import AgentLogger, LogLevel, Model, RunResult, Tool

from agent.attempt import Attempt, Question
from agent.core.answer import Answer, Step
from agent.core.config import AgentConfig, check_options
from agent.core.errors import AttemptError, ModelError, ModelUnavailableError
from agent.core.limits import DEFAULT_STEPS, Cancel, Limits
from agent.history import Sizes
from agent.loop import fresh_copy
from agent.models.base.retry import OnWait
from agent.models.choose import choose_format_model, choose_model
from agent.models.metered import MeteredModel
from agent.postprocess.stages import postprocess
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import DEFAULT_PROMPTS, load_prompt, render
from agent.small.guidance import GuidedLoop
from agent.toolbox.builtin import BuiltinTool, enabled
from agent.toolbox.user_tools import load_tools
from agent.voting import Candidate, vote, winner
from tools.base.errors import InputError
from tools.base.record import Record
from tools.sandbox.plain import plain


class GaiaAgent(GuidedLoop):
    """A smolagents `CodeAgent` whose answers come out ready for exact-match scoring.

    Calling it, or `answer`, runs a fresh copy of it, so questions and threads share nothing.
    `run` keeps its memory and variables and does no post-processing, as in smolagents.

    `model` overrides the configured one. `tools` are added to the built-in ones, and replace one
    of the same name. `options` are those of `CodeAgent`, and override the same settings.
    """

    def __init__(
        self,
        config: AgentConfig | None = None,
        *,
        model: Model | None = None,
        tools: Sequence[Tool] = (),
        **options: Any,
    ) -> None:
        check_options(options, tools)
        self.config = config = config or AgentConfig()
        named_prompt = load_prompt(config.prompt) if config.prompt else None
        connections = ExitStack()
        tools = [*load_tools(config.tools, connections), *tools]
        weakref.finalize(self, connections.close)
        self.model = choose_model(config) if model is None else model
        self.format_model = choose_format_model(config)
        self.prompt = named_prompt or load_prompt(DEFAULT_PROMPTS[self.tier])
        self.max_print_outputs_length = options.get("max_print_outputs_length")
        self._is_copy = False
        self._under_way: set[Cancel] = set()
        self._variables_of_run: set[str] = set()

        limits = Limits(config)  # `run` uses this attempt, and `answer` makes new ones.
        metered = MeteredModel(self.model, limits.cancel, limits.usage)
        self.attempt = Attempt(Question(limits), 1, metered, self._sizes())
        weakref.finalize(self, self.attempt.executor.cleanup)  # `run` leaves its sandbox open.
        tools = [*map(BuiltinTool, enabled(self.attempt.tools, config.disabled_tools)), *tools]
        templates = self.prompt.as_templates()
        for key, given in (options.pop("prompt_templates", None) or {}).items():
            templates[key] = templates.get(key, {}) | given if isinstance(given, dict) else given
        defaults = {
            "max_steps": config.max_steps or DEFAULT_STEPS[self.tier],
            "planning_interval": config.planning_interval,
            "verbosity_level": LogLevel.OFF,
        }
        super().__init__(
            tools=list({tool.name: tool for tool in tools}.values()),
            model=self.model,
            prompt_templates=templates,
            **defaults | options,
        )

    def __call__(
        self,
        task: str,
        additional_args: dict[str, Any] | None = None,
        *,
        file: str | Path | None = None,
    ) -> str:
        """Answer `task`. `additional_args` become variables of the generated code."""
        if not self.name:
            return self.answer(task, additional_args, file=file).final
        templates = self.prompt_templates["managed_agent"]
        task = render(templates["task"], name=self.name, task=task)
        final = self.answer(task, additional_args, file=file).final
        return render(templates["report"], name=self.name, final_answer=final)

    def answer(
        self,
        question: str,
        additional_args: dict[str, Any] | None = None,
        *,
        file: str | Path | None = None,
        task_id: str | None = None,
        cancel: threading.Event | None = None,
        on_step: Callable[[Step], object] | None = None,
        on_wait: OnWait | None = None,
        record: Record | None = None,
    ) -> Answer:
        """Answer `question`, and return the text after each stage, the steps and the cost.

        Raises `InputError` for an empty question or a missing file, and an `AttemptError` with
        the steps so far when the model fails or `cancel` is set. A run passes a `record`, which
        keeps each step, and holds those of an earlier try that was cut off.
        """
        if not question.strip():
            raise InputError("The question is empty.")
        limits = Limits(self.config, Cancel(cancel), record or Record())
        path = Path(file) if file else None
        asked = Question(limits, question, path, additional_args, task_id, on_step)
        model = MeteredModel(self.model, limits.cancel, limits.usage, limits.record, on_wait)
        self._under_way.add(limits.cancel)
        try:
            cast = vote(partial(self._attempt, asked, model), asked)
            best = winner(asked, cast, model.used_for("vote"), room=2 * self._sizes().observation)
        except AttemptError as error:
            vars(error).update(asked.totals())
            raise
        finally:
            self._under_way.discard(limits.cancel)
        votes = [candidate.stages.final if candidate else None for candidate in cast]
        return Answer(
            raw=best.raw,
            **asdict(best.stages),
            stopped_by=best.stopped_by,
            votes=votes if self.config.votes > 1 else [],
            **asked.totals(),
            seconds=round(limits.record.seconds, 3),
            model=model.model_id,
            task_id=task_id,
        )

    def _attempt(self, question: Question, model: MeteredModel, number: int) -> Candidate:
        """Solve the question with a fresh copy of this agent, and put the answer into form."""
        agent: GaiaAgent = fresh_copy(self)
        agent._is_copy, agent._under_way = True, set()
        agent.state = {k: v for k, v in self.state.items() if k not in self._variables_of_run}
        agent.attempt = Attempt(question, number, model, self._sizes())
        agent.model, agent.python_executor = agent.attempt.model, agent.create_python_executor()
        with agent:  # Leaving it ends the child processes and removes the workspace.
            raw = plain(agent._solve(question))
        model = model.as_format_model(self.format_model) if self.format_model else model
        model = model.used_for("format", number)
        stages = postprocess(question.text, raw, self.config, model, reraise=question.pauses)
        return Candidate(number, raw, stages, agent.stopped_by)

    def _solve(self, question: Question) -> Any:
        task = render(self.prompt.task, question=question.text, attachment=self.attempt.attach())
        extras = {
            "images": self.attempt.files.take_pictures(),
            "additional_args": question.variables,
        }
        try:
            result = self.run(task, **{name: value for name, value in extras.items() if value})
        except ModelError as error:
            ends_all = isinstance(error, (ModelUnavailableError, *question.pauses))
            if ends_all or not self.attempt.check.has_doubted:
                raise
            self.stopped_by = "error"
            return self.attempt.check.better_of(UNKNOWN)  # The answer that was sent back stands.
        return result.output if isinstance(result, RunResult) else result

    def run(self, task: str, *args: Any, **options: Any) -> Any:
        """smolagents' own entry point: the loop alone, with its variables kept between calls."""
        if self._is_copy:
            return super().run(task, *args, **options)
        self.attempt.restart(task, self.model)
        before = set(self.state)
        try:
            return super().run(task, *args, **options)
        finally:
            self._variables_of_run |= self.state.keys() - before

    def interrupt(self) -> None:
        """Stop every question that this agent is working on. Later ones are not affected."""
        super().interrupt()
        for cancel in list(self._under_way):
            cancel.set()

    def replay(self, detailed: bool = False) -> None:
        """Print the steps of the last `run`, also when the agent is otherwise silent."""
        self.memory.replay(AgentLogger(LogLevel.INFO, self.logger.console), detailed=detailed)

    def save(self, *args: Any, **options: Any) -> NoReturn:
        raise InputError(
            "save and push_to_hub are not supported, because the built-in tools need this project.",
            "Share your script and its settings file instead.",
        )

    push_to_hub = save

    def _sizes(self) -> Sizes:
        own = self.max_print_outputs_length
        prompt = self.prompt.model_copy(update={"observation_chars": own} if own else {})
        return Sizes.of(prompt, self.context)
