"""One question, from its attachment to a raw value, in a loop that nothing else uses."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from smolagents import ActionStep

from agent.answer import ModelError, ModelUnavailableError, Step
from agent.history import shorten
from agent.loop import Loop
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import render
from agent.review import Review
from agent.sandbox.executor import CodeError
from agent.sandbox.plain import plain
from tools.files.preview import Preview, preview
from tools.files.text import PROGRAM

PREVIEW_SECONDS = 300  # Of a recording. The model can ask for the rest.
_ASKS_TO_RUN = re.compile(
    r"(?is)(?!.*(?:not|n't|without) (?:run|execut))"
    r".*\b(?:print|output|run|execut|display|screen|result|produce)"
)


@dataclass
class Attempt:
    """Runs a loop once. What happened stays here, also when `run` raises."""

    loop: Loop
    on_step: Callable[[Step], object] | None = None
    steps: list[Step] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    stopped_by: Literal["final_answer", "max_steps", "error"] = "final_answer"

    def run(self, question: str, file: Path | None, variables: dict[str, Any] | None) -> Any:
        with self.loop as loop:  # Leaving kills the child and removes the workspace.
            shown = self._attach(file, question) if file else self._run_snippet(question)
            evidence = [shown.text, shown.output] if shown else []
            evidence += map(str, (variables or {}).values())
            loop.review = Review(question, "\n".join(evidence))
            try:
                value = self._follow(
                    render(loop.prompt.task, question=question, attachment=shown), variables
                )
            except ModelError as error:
                if not loop.review.has_doubted or isinstance(error, ModelUnavailableError):
                    raise
                value, self.stopped_by = loop.review.better_of(UNKNOWN), "error"
        self.flags += sorted(loop.senses.flags)
        if loop.review.has_doubted:
            self.flags.append("sent_back")
        return plain(value)

    def _attach(self, file: Path, question: str) -> Preview:
        loop = self.loop
        name = loop.workspace.add(file).name
        read = partial(loop.senses.read, name, question=question, listen=PREVIEW_SECONDS)
        shown = preview(name, read, question, loop.prompt.preview_chars)
        loop.python_executor.setup = shown.load
        if shown.failed:
            self.flags.append("preview_failed")
        # Models guess what a program prints, so it is run for them, but only if that is asked.
        if shown.kind.startswith(PROGRAM) and _ASKS_TO_RUN.match(question):
            return self._with_output(shown)
        return shown

    def _run_snippet(self, question: str) -> Preview | None:
        """A program that is fenced in the question itself."""
        fenced = re.findall(r"(?s)```(?:python|py)?\n(.*?\bprint\(.*?)```", question)
        if len(fenced) != 1 or not _ASKS_TO_RUN.match(question.replace(fenced[0], "")):
            return None
        (self.loop.workspace.root / "snippet.py").write_text(fenced[0], encoding="utf-8")
        shown = self._with_output(Preview("snippet.py", PROGRAM, "(The code above.)", whole=True))
        return shown if shown.output else None

    def _with_output(self, program: Preview) -> Preview:
        limit = self.loop.prompt.preview_chars
        try:
            printed = self.loop.python_executor(f"print(run_python({program.name!r}))").logs
        except CodeError as error:
            failure = f"Running it failed. {shorten(str(error), limit)}"
            return replace(program, text=f"{program.text}\n\n{failure}")
        return replace(program, output=shorten(printed, limit))

    def _follow(self, task: str, variables: dict[str, Any] | None) -> Any:
        pictures = self.loop.senses.take_pictures()
        events = self.loop.run(task, stream=True, images=pictures, additional_args=variables)
        for event in events:  # noqa: B007
            # From memory, since the stream repeats one step at the limit and omits the next.
            taken = [step for step in self.loop.memory.steps if isinstance(step, ActionStep)]
            for step in taken[len(self.steps) :]:
                self._record(step)
        return event.output  # The last event holds the answer.

    def _record(self, step: ActionStep) -> None:
        if step.model_output is None:  # The model failed, and the error says how.
            return
        if step.step_number > self.loop.max_steps:
            self.stopped_by = "max_steps"
        self.steps.append(
            Step(
                number=step.step_number,
                reply=step.model_output,
                code=step.code_action,
                observation=step.observations or "",
                error=str(step.error) if step.error else None,
                input_tokens=step.token_usage.input_tokens,
                output_tokens=step.token_usage.output_tokens,
                seconds=round(step.timing.duration, 3),
            )
        )
        if self.on_step:
            self.on_step(self.steps[-1])
