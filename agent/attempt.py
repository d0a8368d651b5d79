"""One try at a question, from its attachment to a raw value, in a loop that nothing else uses."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smolagents import ActionStep, PlanningStep

from agent.answer import Step
from agent.attachment import attach
from agent.errors import ModelError, ModelUnavailableError
from agent.loop import Loop
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import render
from tools.sandbox.plain import plain


@dataclass(frozen=True)
class Question:
    text: str
    file: Path | None
    variables: dict[str, Any] | None
    task_id: str | None


@dataclass
class Attempt:
    """Runs a loop once. What happened goes into the loop's ledger, also when `run` raises."""

    loop: Loop
    number: int
    _recorded: int = 0

    def run(self, question: Question) -> Any:
        with self.loop as loop:  # Leaving kills the children and removes the workspace.
            shown = attach(loop, question.text, question.file)
            if shown and shown.failed:
                loop.ledger.flags.add("preview_failed")
            evidence = [shown.text, shown.output] if shown else []
            evidence += map(str, (question.variables or {}).values())
            loop.begin(question.text, "\n".join(evidence), question.task_id)
            task = render(loop.prompt.task, question=question.text, attachment=shown)
            try:
                return plain(self._follow(task, question.variables))
            except ModelError as error:
                if not loop.review.has_doubted or isinstance(error, ModelUnavailableError):
                    raise
                loop.stopped_by = "error"
                return plain(loop.review.better_of(UNKNOWN))
            finally:
                self._settle()

    def _follow(self, task: str, variables: dict[str, Any] | None) -> Any:
        pictures = self.loop.files.take_pictures()
        events = self.loop.run(task, stream=True, images=pictures, additional_args=variables)
        for event in events:  # noqa: B007
            # From memory, since the stream repeats one step at the limit and omits the next.
            memory = self.loop.memory.steps
            for index in range(self._recorded, len(memory)):
                # A step with no output is one in which the model failed, and the error says how.
                if isinstance(memory[index], ActionStep) and memory[index].model_output:
                    self._record(memory[index], before=memory[index - 1])
            self._recorded = len(memory)
        return event.output  # The last event holds the answer.

    def _record(self, step: ActionStep, before: object) -> None:
        plan = before if isinstance(before, PlanningStep) else None
        paid = [step, plan] if plan else [step]
        self.loop.ledger.record(
            Step(
                number=step.step_number,
                reply=step.model_output,
                code=step.code_action,
                observation=step.observations or "",
                error=str(step.error) if step.error else None,
                input_tokens=sum(each.token_usage.input_tokens for each in paid),
                output_tokens=sum(each.token_usage.output_tokens for each in paid),
                seconds=round(sum(each.timing.duration for each in paid), 3),
                attempt=self.number,
                plan=plan.plan if plan and plan.plan else None,
            )
        )

    def _settle(self) -> None:
        loop, web_tools = self.loop, self.loop.web_tools
        marks = {"sent_back": loop.review.has_doubted, "leak_blocked": web_tools.web.guard.tripped}
        loop.ledger.flags |= loop.files.flags | {flag for flag, is_set in marks.items() if is_set}
        use = loop.ledger.tool_use
        use.cache_hits += web_tools.web.cache.hits
        use.search_providers = sorted({*use.search_providers, *web_tools.search.providers})
