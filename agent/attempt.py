"""One question, from its attachment to a raw value, in a loop that nothing else uses."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from smolagents import ActionStep

from agent.answer import ModelError, ModelUnavailableError, Step
from agent.attachment import attach
from agent.loop import Loop
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import render
from agent.review import Review
from agent.sandbox.plain import plain


@dataclass
class Attempt:
    """Runs a loop once. What happened stays here, also when `run` raises."""

    loop: Loop
    on_step: Callable[[Step], object] | None = None
    steps: list[Step] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    stopped_by: Literal["final_answer", "max_steps", "error"] = "final_answer"

    def run(self, question: str, file: Path | None, variables: dict[str, Any] | None) -> Any:
        with self.loop as loop:  # Leaving kills the children and removes the workspace.
            shown = attach(loop, question, file)
            task = render(loop.prompt.task, question=question, attachment=shown)
            evidence = [shown.text, shown.output] if shown else []
            evidence += map(str, (variables or {}).values())
            loop.review = Review(question, "\n".join(evidence))
            try:
                value = self._follow(task, variables)
            except ModelError as error:
                if not loop.review.has_doubted or isinstance(error, ModelUnavailableError):
                    raise
                value, self.stopped_by = loop.review.better_of(UNKNOWN), "error"
        self.flags += sorted(loop.senses.flags)
        if shown and shown.failed:
            self.flags.append("preview_failed")
        if loop.review.has_doubted:
            self.flags.append("sent_back")
        return plain(value)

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
