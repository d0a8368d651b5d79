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
from agent.checks import objection, wrong_type
from agent.config import AgentConfig
from agent.history import shorten, to_messages
from agent.models.messages import text_of
from agent.models.replies import Reply, parse_reply
from agent.postprocess.defeat import admits_defeat
from agent.postprocess.strip import strip_answer
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import Prompt, render
from agent.sandbox.executor import CodeError, SandboxExecutor
from agent.senses import Senses
from agent.toolbox import default_tools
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
        self.question = ""  # The task without the attachment's preview.
        self.doubted: list[Any] = []  # The answer that was sent back, once there is one.
        self.senses = Senses(config, model, self.workspace, cancel)
        self.default_tools = default_tools(self.senses, prompt.observation_chars)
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
        if memory_step.step_number == 1:
            self.doubted = []
        memory_step.observations_images = None  # smolagents would repeat the task's pictures.
        reply = self._think(memory_step)
        if reply.code is None:
            raise AgentParsingError(self.prompt.no_code, self.logger)
        answered = self._act(memory_step, reply.code)
        if answered and (reason := self._doubt(memory_step)):
            self.doubted.append(memory_step.action_output)
            shown = shorten(repr(memory_step.action_output), 200)
            sent_back = render(self.prompt.objection, answer=shown, reason=reason)
            raise AgentExecutionError(sent_back, self.logger)
        if answered:
            yield ActionOutput(self._better_of(memory_step.action_output), is_final_answer=True)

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
            step.observations = shorten(error.printed, limit)
            raise AgentExecutionError(shorten(str(error), limit // 2), self.logger) from None
        finally:
            step.observations_images = self.senses.take_pictures()
        step.observations = shorten(result.logs, limit)
        step.action_output = result.output
        return bool(result.is_final_answer)

    def _doubt(self, step: ActionStep) -> str | None:
        if not self.config.answer_checks or self.doubted:
            return None
        question = self.question or self.task
        if self.senses.shown:  # What the model saw in a picture is in no text.
            return wrong_type(question, step.action_output)
        steps = [past for past in self.memory.steps if isinstance(past, ActionStep)]
        seen = [self.task.replace(question, "", 1), *(s.observations or "" for s in [*steps, step])]
        return objection(question, step.action_output, step.code_action, "\n".join(seen))

    def _better_of(self, value: Any) -> Any:
        """The new answer, unless it is worse than the one that was sent back."""
        question = self.question or self.task
        text = strip_answer(question, value)
        for first in self.doubted:
            if not text or admits_defeat(question, text):
                return first
            if wrong_type(question, value) and not wrong_type(question, first):
                return first
        return value

    def _handle_max_steps_reached(self, task: str) -> Any:
        """Ask once for the best answer so far. smolagents would drop the system prompt here."""
        step = ActionStep(self.step_number, Timing(time.time()))
        reply = self._think(step, last_words=self.prompt.step_limit)
        value = reply.thought if reply.code is None else UNKNOWN
        with suppress(AgentExecutionError):
            if reply.code and self._act(step, reply.code):
                value = step.action_output
        step.error = AgentMaxStepsError("The step limit was reached.", self.logger)
        self._finalize_step(step)
        self.memory.steps.append(step)
        # Mere prose, such as "Let me look again", does not beat an answer.
        return self.doubted[0] if self.doubted and reply.code is None else self._better_of(value)
