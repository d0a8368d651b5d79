"""The main path, from a question to the text that is scored."""

import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from smolagents import AgentLogger, LogLevel, Model, RunResult, Tool
from smolagents.models import ApiModel

from agent.attempt import Attempt, Question
from agent.core.answer import Answer, Step
from agent.core.config import AgentConfig, check_options
from agent.core.errors import AttemptError, ModelError, ModelUnavailableError
from agent.core.limits import Cancel, Limits
from agent.history import Sizes
from agent.loop import Loop, fresh_copy
from agent.models.base.chat import ChatModel
from agent.models.base.retry import OnWait
from agent.models.choose import Roles, choose_model
from agent.models.metered import MeteredModel
from agent.postprocess.stages import postprocess
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import load_prompt, render
from agent.toolbox.builtin import BuiltinTool, enabled
from agent.toolbox.user_tools import load_tools
from agent.voting import CHECKING, Candidate, vote, winner
from tools.base.errors import InputError
from tools.base.record import Record
from tools.sandbox.plain import plain


class GaiaAgent(Loop):
    """A smolagents `CodeAgent` whose answers come out ready for exact-match scoring.

    Calling it, or `answer`, runs a fresh copy of it, so questions share no memory or variables.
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
        if config.actions == "tool" and not isinstance(self.model, ChatModel):
            raise InputError("`actions: tool` does not work with a smolagents model of your own.")
        self.roles = Roles(config)
        self.prompt = named_prompt or load_prompt(self.info.tier.prompt)
        self.max_print_outputs_length = options.get("max_print_outputs_length")
        self._under_way: list[Cancel] = []

        idle = Question(Limits(config))
        self.attempt = Attempt(idle, 1, self._metered(idle), self.roles, self._sizes())
        weakref.finalize(self, self.attempt.executor.cleanup)  # `run` leaves its sandbox open.
        tools = [*map(BuiltinTool, enabled(self.attempt.tools, config.disabled_tools)), *tools]
        templates = self.prompt.as_templates()
        for key, given in (options.pop("prompt_templates", None) or {}).items():
            templates[key] = templates.get(key, {}) | given if isinstance(given, dict) else given
        defaults = {
            "max_steps": config.max_steps or self.info.tier.max_steps,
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
        on_code: Callable[[str, str], object] | None = None,
        on_wait: OnWait | None = None,
        record: Record | None = None,
    ) -> Answer:
        """Answer `question`, and return the text after each stage, the steps and the cost.

        Raises `InputError` for an empty question or a missing file, and an `AttemptError` with
        the steps so far when the model fails or `cancel` is set. A run passes a `record`, which
        keeps each step, and holds those of an earlier try that was cut off. `on_code` gets a
        step's reply and its code, just before that runs.
        """
        if not question.strip():
            raise InputError("The question is empty.")
        limits = Limits(self.config, Cancel(cancel), record or Record())
        path = Path(file) if file else None
        asked = Question(limits, question, path, additional_args, task_id, on_step, on_code)
        model = self._metered(asked, on_wait)
        solve = partial(self._attempt, asked, model)
        with self._working_on(asked):
            cast = vote(solve, asked, at_once=self._serves_many())
            best = winner(solve, asked, cast, room=2 * self._sizes().observation)
        is_vote = self.config.attempts > 1
        votes = [candidate.stages.final if candidate else None for candidate in cast]
        return Answer(
            raw=best.raw,
            **asdict(best.stages),
            stopped_by=best.stopped_by,
            votes=votes if is_vote else [],
            first_attempt=cast[0].usage if is_vote and cast[0] else None,
            **asked.totals(),
            seconds=round(limits.record.seconds, 3),
            model=model.model_id,
            task_id=task_id,
        )

    def run(self, task: str, *args: Any, **options: Any) -> Any:
        """smolagents' own entry point: the loop alone, with its variables kept between calls."""
        question, own_variables = self.attempt.question, set(self.state)
        if question.limits.cancel not in self._under_way:  # No question is open, so open one.
            question = Question(Limits(self.config), task)
            self.attempt.begin(question, self._metered(question))
        try:
            with self._working_on(question):
                return super().run(task, *args, **options)
        finally:  # The sandbox keeps the `additional_args`, and later questions must not get them.
            for name in self.state.keys() - own_variables:
                del self.state[name]

    @contextmanager
    def _working_on(self, question: Question) -> Iterator[None]:
        """Open the question, so that `interrupt` stops it and an error carries its steps."""
        cancel = question.limits.cancel
        self._under_way.append(cancel)
        try:
            yield
        except AttemptError as error:
            vars(error).update(question.totals(), usage=question.limits.meter.usage)
            raise
        finally:
            self._under_way.remove(cancel)

    def _attempt(
        self, question: Question, model: MeteredModel, number: int, addition: str
    ) -> Candidate:
        """Solve the question with a fresh copy of this agent, and put the answer into form."""
        if (voters := self.config.vote_models) and number != CHECKING:
            role = f"vote {voters[(number - 1) % len(voters)]}"
            model = model.with_model(self.roles.get(role), role)
        agent: GaiaAgent = fresh_copy(self)
        agent.model, agent._under_way = model, [question.limits.cancel]
        if (tier := agent.info.tier) != self.info.tier and not self.config.prompt:
            agent.prompt = load_prompt(tier.prompt)  # A vote may mix small and strong models.
            agent.prompt_templates = agent.prompt.as_templates()
            agent.max_steps = self.config.max_steps or tier.max_steps
        agent.attempt = attempt = Attempt(question, number, model, self.roles, agent._sizes())
        agent.model, agent.python_executor = attempt.model, agent.create_python_executor()
        with agent:  # Leaving it ends the child processes and removes the workspace.
            raw = plain(agent._solve(question, addition))
        formatter = attempt.model_for("format").used_for("format", number)
        stages = postprocess(question.text, raw, self.config, formatter, reraise=question.pauses)
        usage = attempt.model.usage + question.limits.skipped(f"attempt {number},")
        return Candidate(number, raw, stages, agent.stopped_by, usage)

    def _solve(self, question: Question, addition: str) -> Any:
        task = render(self.prompt.task, question=question.text, attachment=self.attempt.attach())
        task = f"{task}\n\n{addition}".strip()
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
        return Sizes.of(prompt, self.info)

    def _metered(self, question: Question, on_wait: OnWait | None = None) -> MeteredModel:
        limits = question.limits
        return MeteredModel(self.model, limits.cancel, limits.meter, limits.record, on_wait)

    def _serves_many(self) -> bool:
        """Whether attempts can overlap. A model on this computer answers one request at a time."""
        voters = [self.roles.get(f"vote {name}") for name in self.config.vote_models] or [None]
        models = [voter or self.model for voter in voters]
        return all(isinstance(m, ApiModel) or getattr(m, "is_remote", False) for m in models)
