"""One try at a question: its workspace, its tools, its sandbox and its recorded steps."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from PIL.Image import Image
from smolagents import ActionStep, PlanningStep, TokenUsage

from agent.checks import AnswerCheck
from agent.core.answer import Step, ToolUse
from agent.core.errors import CancelledError, ModelUnavailableError, OutageError, check_cancelled
from agent.core.limits import MAX_PICTURES, Limits
from agent.core.usage import Usage
from agent.history import Sizes
from agent.models.base.calls import Purpose
from agent.models.base.info import info_of
from agent.models.choose import Roles
from agent.models.metered import MeteredModel
from agent.toolbox.attachment import Previewer
from agent.toolbox.builtin import builtin_tools, using
from agent.toolbox.file_reader import FileReader
from agent.toolbox.paging import PagedTool
from agent.toolbox.reader import ReaderModel
from agent.toolbox.web import WebTools
from agent.toolbox.web_state import WebState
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
    on_code: Callable[[str, str], object] | None = None
    steps: list[Step] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    tool_use: ToolUse = field(default_factory=ToolUse)
    fetched: dict[str, bytes] = field(default_factory=dict)
    """The web cache's entries, where they last only for this question."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Guards the above, since the attempts of a vote run at the same time."""
    tool_lock: threading.RLock = field(default_factory=threading.RLock)
    """Held while a tool of the user's own runs."""

    @property
    def pauses(self) -> tuple[type[Exception], ...]:
        """The errors to raise even when there is a draft, because a resume loses nothing."""
        return (*FATAL, OutageError) if self.limits.record.is_kept else ()

    def totals(self) -> dict[str, Any]:
        """The fields that an `Answer` and an `AttemptError` both have."""
        meter = self.limits.meter
        flags = sorted(self.flags | {f"dropped_{name}" for name in meter.dropped})
        steps = sorted(self.steps, key=lambda step: (step.attempt == 0, step.attempt))
        return {"steps": steps, "flags": flags, "tool_use": self.tool_use, **vars(meter.usage)}

    def add_step(self, step: Step) -> None:
        self.limits.record.once("step", f"attempt {step.attempt}", partial(asdict, step))
        with self.lock:
            self.steps.append(step)
            if self.on_step:
                self.on_step(step)


class Attempt:
    """A workspace, tools and a sandbox, which work on the question last given to `begin`.

    If the question's record holds steps of this attempt, the model and the executor give those
    again, so the loop goes through them without paying.
    """

    def __init__(
        self, question: Question, number: int, model: MeteredModel, roles: Roles, sizes: Sizes
    ) -> None:
        config = question.limits.config
        self.question, self.number, self.sizes, self._roles = question, number, sizes, roles
        self.workspace = Workspace()
        self.files = FileReader(config, self.model_for, self.workspace, self._check_limits)
        self.web_tools = WebTools(config, self.workspace, self.files, self._check_limits)
        info = info_of(model, config)
        brief, self.web_tools.rerank = info.tier.brief_results, info.rerank
        reader = ReaderModel(partial(self.model_for, "reader"), lambda: self.limits).text_reader()
        tools = builtin_tools(
            self.files,
            self.web_tools,
            self.workspace,
            sizes.observation,
            brief,
            reader if config.reader_model or not brief else None,
        )
        self.tools = {tool.name: tool for tool in tools}
        self.executor = ReplayingExecutor(
            question.limits.record,
            f"attempt {number}",
            self.workspace,
            WebState(self.web_tools, tools),
            timeout=config.step_timeout,
            check=lambda: check_cancelled(self.limits.cancel),
            meter=self._tool_call,
            fatal=FATAL,
        )
        self.begin(question, model)

    @property
    def limits(self) -> Limits:
        return self.question.limits

    def begin(self, question: Question, model: MeteredModel) -> None:
        """Turn to `question`. The variables and files stay, as `run` promises."""
        self.question, self.model = question, model.for_attempt(self.number)
        guarded = question.text if self.limits.config.leak_guard else ""
        self.web_tools.web.guard = LeakGuard(guarded, question.task_id)
        self.web_tools.web.cache.memory = question.fetched
        for tool in self.tools.values():
            if isinstance(tool, PagedTool):
                tool.forget_pages()
        self.check = AnswerCheck(question.text)
        self.answer_flags: set[str] = set()
        """Flags that describe the latest answer, and so may be taken back."""
        self._counted = Usage()
        self._step_started = self.limits.record.seconds

    def model_for(self, role: Purpose) -> MeteredModel:
        """The model that the settings name for this role, or else the attempt's own."""
        return self.model.with_model(self._roles.get(role), role).used_for(role)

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
        new = self.model.usage - self._counted
        self._counted += new
        return TokenUsage(new.input_tokens, new.output_tokens)

    def add_step(self, step: ActionStep, plan: PlanningStep | None) -> None:
        paid = [step.token_usage, plan.token_usage] if plan else [step.token_usage]
        started, self._step_started = self._step_started, self.limits.record.seconds
        self.question.add_step(
            Step(
                number=step.step_number,
                reply=step.model_output or "",
                code=step.code_action,
                observation=step.observations or "",
                error=str(step.error) if step.error else None,
                input_tokens=sum(usage.input_tokens for usage in paid),
                output_tokens=sum(usage.output_tokens for usage in paid),
                seconds=round(max(self._step_started - started, 0), 3),
                attempt=self.number,
                plan=plan.plan if plan and plan.plan else None,
            )
        )

    def close(self) -> None:
        """End the child processes, remove the workspace, and add what happened to the question."""
        with self.question.lock:
            self.question.flags |= self._flags() | self.answer_flags
            use, providers = self.question.tool_use, self.web_tools.search.providers
            use.cache_hits += self.web_tools.web.cache.hits
            use.search_providers = sorted({*use.search_providers, *providers})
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

    def _check_limits(self) -> None:
        self.limits.check()

    @contextmanager
    def _tool_call(self) -> Iterator[None]:
        self.limits.check()
        with self.question.lock:
            self.question.tool_use.calls += 1
        try:
            yield
        except FATAL:  # The question has ended, and the tool is not at fault.
            raise
        except Exception:
            with self.question.lock:
                self.question.tool_use.failures += 1
            raise
