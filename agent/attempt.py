"""One try at a question: its workspace, its tools, its sandbox and its recorded steps."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from PIL.Image import Image
from smolagents import ActionStep, Model, PlanningStep, TokenUsage

from agent.checks import AnswerCheck
from agent.core.answer import Step, ToolUse
from agent.core.errors import CancelledError, ModelUnavailableError, OutageError, check_cancelled
from agent.core.limits import Limits
from agent.history import MAX_PICTURES, Sizes
from agent.models.base.info import info_of
from agent.models.metered import MeteredModel
from agent.toolbox.attachment import Previewer
from agent.toolbox.builtin import builtin_tools, using
from agent.toolbox.file_reader import FileReader
from agent.toolbox.paging import PagedTool
from agent.toolbox.web import WebTools
from tools.base.workspace import Workspace
from tools.files.preview import Preview
from tools.sandbox.replay import ReplayingExecutor
from tools.web.http.leaks import LeakGuard

FATAL = (ModelUnavailableError, CancelledError)
"""Errors that end the question, even from inside a tool."""


@dataclass
class Question:
    """A question, and what all of its attempts have done so far."""

    limits: Limits
    text: str = ""
    file: Path | None = None
    variables: dict[str, Any] | None = None
    task_id: str | None = None
    on_step: Callable[[Step], object] | None = None
    steps: list[Step] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    tool_use: ToolUse = field(default_factory=ToolUse)
    fetched: dict[str, bytes] = field(default_factory=dict)
    """The web cache's entries, where they last only for this question."""

    @property
    def pauses(self) -> tuple[type[Exception], ...]:
        """The errors to raise even when there is a draft, because a resume loses nothing."""
        return (*FATAL, OutageError) if self.limits.record.is_kept else ()

    def totals(self) -> dict[str, Any]:
        """The fields that an `Answer` and an `AttemptError` both have."""
        usage = asdict(self.limits.usage)
        flags = self.flags | {f"dropped_{name}" for name in usage.pop("dropped")}
        return {"steps": self.steps, "flags": sorted(flags), "tool_use": self.tool_use, **usage}

    def add_step(self, step: Step) -> None:
        self.limits.record.once("step", f"attempt {step.attempt}", partial(asdict, step))
        self.steps.append(step)
        if self.on_step:
            self.on_step(step)


class Attempt:
    """Nothing in it is shared with another attempt, apart from `question`.

    If the question's record holds steps of this attempt, the model and the executor give those
    again, so the loop goes through them without paying.
    """

    def __init__(self, question: Question, number: int, model: MeteredModel, sizes: Sizes) -> None:
        limits, config = question.limits, question.limits.config
        self.question, self.number, self.limits, self.sizes = question, number, limits, sizes
        self.model = model.for_attempt(number)
        self.workspace = Workspace()
        self.files = FileReader(config, self.model, self.workspace, limits.cancel, limits.check)
        self.web_tools = WebTools(config, self.workspace, self.files, limits.check)
        self.web_tools.web.cache.memory = question.fetched
        brief = (config.tier or info_of(model).tier) != "full"
        tools = builtin_tools(self.files, self.web_tools, self.workspace, sizes.observation, brief)
        self.tools = {tool.name: tool for tool in tools}
        self.executor = ReplayingExecutor(
            limits.record,
            f"attempt {number}",
            self.workspace,
            timeout=config.step_timeout,
            check=partial(check_cancelled, limits.cancel),
            meter=self._tool_call,
            fatal=FATAL,
        )
        self._begin(question.text)

    def restart(self, text: str, model: Model) -> None:
        """`run` uses one attempt for question after question, and so keeps its variables."""
        self.model.wrapped = model
        self.limits.restart()
        self.question.steps.clear()
        self.question.fetched.clear()
        for tool in self.tools.values():
            if isinstance(tool, PagedTool):
                tool.forget_pages()
        self._begin(text)

    def _begin(self, text: str) -> None:
        guarded = text if self.limits.config.leak_guard else ""
        self.web_tools.web.guard = LeakGuard(guarded, self.question.task_id)
        self.check, self.is_unsupported = AnswerCheck(text), False
        self._counted = TokenUsage(self.limits.usage.input_tokens, self.limits.usage.output_tokens)
        self._step_started = self.limits.record.seconds

    def attach(self) -> Preview | None:
        """Put the attachment in the workspace, and return what to show beside the question."""
        question = self.question
        previewer = Previewer(self.workspace, self.files, self.executor, self.sizes.preview)
        shown = previewer.attach(question.text, question.file)
        if shown and shown.failed:
            question.flags.add("preview_failed")
        evidence = [shown.text, shown.output] if shown else []
        self.check.observe("\n".join([*evidence, *map(str, (question.variables or {}).values())]))
        return shown

    def run_code(self, executor: Callable[[str], Any], code: str) -> Any:
        """While the code runs, each built-in tool that it calls is this attempt's."""
        with using(self.tools):
            return executor(code)

    def take_shown(self) -> tuple[str, list[Image]]:
        """The notes and the pictures that a step's tools left for the model."""
        left = {
            "notes": self.web_tools.take_notes(),
            "pictures": self.files.pictures[-MAX_PICTURES:],
            "flags": sorted(self._flags()),
        }
        seen = self.limits.record.once("seen", f"attempt {self.number}", lambda: left)
        self.question.flags.update(seen["flags"])
        self.files.pictures = seen["pictures"]
        return seen["notes"], self.files.take_pictures()

    def take_usage(self) -> TokenUsage:
        """The tokens since the last call, with those of managed agents and other models."""
        before, usage = self._counted, self.limits.usage
        self._counted = TokenUsage(usage.input_tokens, usage.output_tokens)
        return TokenUsage(
            usage.input_tokens - before.input_tokens, usage.output_tokens - before.output_tokens
        )

    def add_step(self, step: ActionStep, plan: PlanningStep | None) -> None:
        paid = [step.token_usage, plan.token_usage] if plan else [step.token_usage]
        started, self._step_started = self._step_started, self.limits.record.seconds
        self.question.add_step(
            Step(
                number=step.step_number,
                reply=step.model_output,
                code=step.code_action,
                observation=step.observations or "",
                error=str(step.error) if step.error else None,
                input_tokens=sum(each.input_tokens for each in paid),
                output_tokens=sum(each.output_tokens for each in paid),
                seconds=round(max(self._step_started - started, 0), 3),
                attempt=self.number,
                plan=plan.plan if plan and plan.plan else None,
            )
        )

    def close(self) -> None:
        """End the child processes, remove the workspace, and add what happened to the question."""
        self.question.flags |= self._flags() | ({"unsupported"} if self.is_unsupported else set())
        use = self.question.tool_use
        use.cache_hits += self.web_tools.web.cache.hits
        use.search_providers = sorted({*use.search_providers, *self.web_tools.search.providers})
        self.executor.cleanup()
        self.web_tools.close()
        self.files.close()
        self.workspace.close()

    def _flags(self) -> set[str]:
        marks = {
            "sent_back": self.check.has_doubted,
            "leak_blocked": self.web_tools.web.guard.tripped,
            "search_failed": self.web_tools.search.has_failed,
            "state_lost": self.executor.has_lost_state,
        }
        return self.files.flags | {flag for flag, is_set in marks.items() if is_set}

    @contextmanager
    def _tool_call(self) -> Iterator[None]:
        self.limits.check()
        self.question.tool_use.calls += 1
        try:
            yield
        except Exception:
            self.question.tool_use.failures += 1
            raise
