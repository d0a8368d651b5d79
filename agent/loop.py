"""The loop: the model writes code, the sandbox runs it, and the model sees what it printed."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from smolagents import ActionStep, CodeAgent, LogLevel, Model, Timing, TokenUsage, Tool
from smolagents.agents import EMPTY_PROMPT_TEMPLATES, ActionOutput
from smolagents.local_python_executor import fix_final_answer_code
from smolagents.utils import AgentExecutionError, AgentMaxStepsError, AgentParsingError

from agent.answer import ModelError, check_cancelled
from agent.config import AgentConfig
from agent.history import shorten, to_messages
from agent.models.messages import text_of
from agent.models.replies import Reply, parse_reply
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import Prompt, render
from agent.review import Review
from agent.sandbox.executor import CodeError, SandboxExecutor
from agent.senses import Senses
from agent.toolbox.files import ReadFile
from tools.base.workspace import Workspace

EMPTY_REPLY_TRIES = 3
CODE_BLOCK = r'root ::= "```python\n" [^`]+ "```"'  # In llama.cpp's notation for grammars.


class Loop(CodeAgent):  # type: ignore[misc]
    """smolagents' `CodeAgent` with our prompt, parser, executor and answer check."""

    def __init__(
        self,
        config: AgentConfig,
        prompt: Prompt,
        model: Model,
        tools: Sequence[Tool],
        cancel: threading.Event,
        **options: Any,
    ) -> None:
        self.config = config
        self.prompt = prompt
        self.workspace = Workspace()
        self.review = Review("")
        self.senses = Senses(config, model, self.workspace, cancel)
        self.default_tools = [ReadFile(self.senses, prompt.observation_chars)]
        super().__init__(
            tools=list({tool.name: tool for tool in [*self.default_tools, *tools]}.values()),
            model=model,
            prompt_templates=EMPTY_PROMPT_TEMPLATES,
            executor=SandboxExecutor(
                self.workspace, config.step_timeout, partial(check_cancelled, cancel)
            ),
            verbosity_level=LogLevel.OFF,
            **options,
        )

    def initialize_system_prompt(self) -> str:
        # Nothing here depends on the question, so that a server can cache this prefix.
        tools = [tool for name, tool in self.tools.items() if name != "final_answer"]
        return render(
            self.prompt.system,
            tools=tools,
            managed_agents=list(self.managed_agents.values()),
            instructions=self.instructions or "",
        )

    def cleanup(self) -> None:
        super().cleanup()
        self.senses.close()
        self.workspace.close()

    def _step_stream(self, memory_step: ActionStep) -> Iterator[ActionOutput]:
        memory_step.observations_images = None  # smolagents would repeat the task's pictures.
        reply = self._think(memory_step)
        if reply.code is None:
            raise AgentParsingError(self.prompt.no_code, self.logger)
        if self._act(memory_step, reply.code):
            self._check(memory_step)
            yield ActionOutput(
                self.review.better_of(memory_step.action_output), is_final_answer=True
            )

    def _think(self, step: ActionStep, last_words: str = "") -> Reply:
        """Ask the model. An empty reply is asked for again, and does not cost a step."""
        messages = to_messages(self.memory, self.prompt, last_words)
        step.token_usage = TokenUsage(0, 0)
        held = self.prompt.code_only and getattr(self.model, "takes_grammar", False)
        options = {"grammar": CODE_BLOCK} if held else {}
        for tries in range(EMPTY_REPLY_TRIES):
            # The stop sequence may be what cut a reasoning model short.
            stop = ["\nObservation:"] if tries == 0 else None
            response = self.model.generate(messages, stop_sequences=stop, **options)
            if usage := response.token_usage:
                step.token_usage = TokenUsage(
                    step.token_usage.input_tokens + usage.input_tokens,
                    step.token_usage.output_tokens + usage.output_tokens,
                )
            reply = parse_reply(text_of(response))
            if str(reply):
                step.model_output = str(reply)
                return reply
        raise ModelError(
            f"{self.model.model_id} sent {EMPTY_REPLY_TRIES} empty replies in a row.\n"
            "If it thinks before it answers, raise max_tokens or lower reasoning_effort."
        )

    def _act(self, step: ActionStep, code: str) -> bool:
        """Run the code, and say whether it called `final_answer`."""
        limit = self.prompt.observation_chars
        step.code_action = fix_final_answer_code(code)
        try:
            result = self.python_executor(step.code_action)
        except CodeError as error:
            self._observe(step, error.printed)
            raise AgentExecutionError(shorten(str(error), limit // 2), self.logger) from None
        self._observe(step, result.logs)
        step.action_output = result.output
        return bool(result.is_final_answer)

    def _observe(self, step: ActionStep, printed: str) -> None:
        step.observations = shorten(printed, self.prompt.observation_chars)
        step.observations_images = self.senses.take_pictures()
        self.review.observe(step.observations)

    def _check(self, step: ActionStep) -> None:
        """Fail the step, with the reason, if its final answer is to be sent back."""
        if not self.config.answer_checks:
            return
        value = step.action_output
        if reason := self.review.doubt(
            value, step.code_action, saw_picture=self.senses.saw_picture
        ):
            shown = shorten(repr(value), 200)
            sent_back = render(self.prompt.objection, answer=shown, reason=reason)
            raise AgentExecutionError(sent_back, self.logger)

    def _handle_max_steps_reached(self, task: str) -> Any:
        """Ask once for the best answer so far. smolagents would drop the system prompt here."""
        step = ActionStep(self.step_number, Timing(time.time()))
        reply = self._think(step, last_words=self.prompt.step_limit)
        value = UNKNOWN
        if reply.code:
            with suppress(AgentExecutionError):
                value = step.action_output if self._act(step, reply.code) else UNKNOWN
        elif not reply.is_only_a_plan and not self.review.has_doubted:
            value = reply.thought
        step.error = AgentMaxStepsError("The step limit was reached.", self.logger)
        self._finalize_step(step)
        self.memory.steps.append(step)
        return self.review.better_of(value)
